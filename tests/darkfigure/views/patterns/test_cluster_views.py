import pytest
import shapely

from darkfigure.study.filters import Filters
from darkfigure.views.patterns.cluster_findings import clusters, hot_spots
from geo.maps.layers import Points, Shapes

ALL = Filters()
WEST, EAST, NORTH = (-1000, -1000), (1000, -1000), (1000, 1000)


@pytest.mark.parametrize("method", ["DBSCAN", "HDBSCAN"])
def test_the_table_marks_what_one_source_alone_sees(town, rows, method):
    police = [rows(500), rows(600, at=EAST), rows(300, at=NORTH, first="2018-01-01")]
    news = [rows(20), rows(60, at=EAST, spread=80), rows(40, at=WEST, spread=80)]
    finding = clusters(town(police, news), ALL, method=method)
    table = finding.table.set_index("Cluster")
    assert table["Seen by"].to_dict() == {
        "News 1": "Both",
        "News 2": "News only",
        "Police 1": "Both",
        "Police 2": "Police only",
    }
    assert table.loc["News 2", "Streets"] == "Sunset St"
    assert table.loc[["Police 1", "Police 2"], "Trend"].tolist() == ["No clear change", "Rising"]
    assert 450 < table.loc["Police 1", "Police records"] < 700
    assert "1 cluster shows only in the news and 1 cluster shows only in the police records" in finding.sentence


def test_thin_news_is_not_said_to_ignore_a_cluster(town, rows):
    table = clusters(town([rows(2000), rows(200, at=EAST)], [rows(12, at=WEST)]), ALL).table.set_index("Cluster")
    assert table.loc["Police 1", "Seen by"] == "Too few to tell"


def test_a_year_missing_from_the_news_makes_no_trend_in_the_records(town, rows):
    news = [rows(20, at=EAST, last="2016-12-31"), rows(40, at=EAST, first="2018-01-01")]
    table = clusters(town([rows(500), rows(2000, at=EAST)], news), ALL).table.set_index("Cluster")
    assert table.loc["Police 1", "Trend"] == "No clear change"


def test_an_even_scatter_has_neither_clusters_nor_hot_spots(town, rows):
    study = town([rows(3000)], [rows(100)])
    assert clusters(study, ALL).table.empty
    assert hot_spots(study, ALL).sentence.startswith("No place")


def test_hot_spots_are_classed_and_named(town, rows):
    spots = [rows(300, at=EAST), rows(150, at=WEST, last="2017-12-31"), rows(151, at=NORTH, first="2018-01-01")]
    study = town([rows(2000), *spots])
    largest = hot_spots(study, ALL).table.head(3)
    assert set(zip(largest["Class"], largest["Streets"], strict=True)) == {
        ("Persistent", "Dawn Ave"),
        ("Fading", "Sunset St"),
        ("New", "Dawn Ave"),
    }
    assert set(hot_spots(study, Filters(years=(2019, 2019))).table["Class"]) == {"Hot, no clear trend"}


@pytest.mark.parametrize("method", ["DBSCAN", "HDBSCAN"])
def test_a_clusters_label_markers_row_and_list_give_one_count(town, rows, method):
    spots = [(EAST, 600), ((400, -1000), 300), (NORTH, 200)]
    study = town([rows(800), *(rows(n, at=at) for at, n in spots)], [rows(n // 10, at=at) for at, n in spots])
    finding = clusters(study, ALL, method=method, all_markers=True)
    table = finding.table.set_index("Cluster")
    for panel, heading in zip(finding.map.panels, ("News incidents", "Police records"), strict=True):
        shapes = [shape for layer in panel.layers if isinstance(layer, Shapes) for shape in layer.shapes]
        inside = next(layer for layer in panel.layers if isinstance(layer, Points) and layer.within)
        counts = table.loc[table.index.str.startswith(heading.split()[0]), heading]
        assert len(counts) >= 2 and counts.is_monotonic_decreasing
        assert {shape.label for shape in shapes} == {f"{name} ({count:,})" for name, count in counts.items()}
        assert inside.rows.groupby("cluster").size().tolist() == counts.tolist()
        drawn = sum(len(layer.rows) for layer in panel.layers if isinstance(layer, Points))
        assert panel.title.startswith(f"{drawn:,} ")
        for shape in shapes:
            news, police = finding.members[shape.title]
            assert [len(news), len(police)] == table.loc[shape.title, ["News incidents", "Police records"]].tolist()
            places = study.cases().take(police)
            assert shapely.intersects_xy(shape.geometry, places["longitude"], places["latitude"]).all()
