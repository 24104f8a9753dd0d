import datetime as dt
import json

import numpy as np
import pytest

from darkfigure.exports.catalogue import export_table
from darkfigure.linking.estimate import estimate
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from darkfigure.views.estimate import share_with_no_record
from tests import grid_town
from tests.reviewing import now

PLANTED, MISSING = 60, 15


def planted(folder):
    """Robberies and burglaries in turn. The first few have no record, and two more lie before the files begin."""
    days = [dt.date(2019, 1, 3) + dt.timedelta(11 * number) for number in range(PLANTED)]
    places = [f"{n % 19 + 1}00 block of {grid_town.STREETS[n % 10]} St" for n in range(PLANTED)]
    news = [
        (day, ("robbery", "burglary")[n % 2], place) for n, (day, place) in enumerate(zip(days, places, strict=True))
    ]
    police = [(f"{day} 12:00", kind.title(), place) for day, kind, place in news[MISSING:]]
    south = [[[-87.1, 47.4], [-86.9, 47.4], [-86.9, 47.507], [-87.1, 47.507], [-87.1, 47.4]]]
    area = {
        "type": "Feature",
        "properties": {"name": "Southside"},
        "geometry": {"type": "Polygon", "coordinates": south},
    }
    (folder / "areas.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [area]}))
    early = [("2009-05-01", "robbery", places[0]), ("2010-05-01", "robbery", places[1])]
    return grid_town.build(folder, news=[*news, *early], police=police, areas=folder / "areas.geojson")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return planted(tmp_path_factory.mktemp("planted"))


def test_it_finds_the_planted_share_overall_and_in_each_group(study):
    table = export_table(study, "estimates", Filters()).set_index(["group", "value"])
    truth = {("all", ""): 15 / 60, ("type", "robbery"): 8 / 30, ("year", "2019"): 15 / 33, ("year", "2020"): 0}
    truth |= {("area", "Southside"): 10 / 30, ("source", "news.csv"): 15 / 60}
    for group, share in truth.items():
        assert table.at[group, "low"] <= share <= table.at[group, "high"]
        assert table.at[group, "share"] == pytest.approx(share, abs=0.05)
    assert table.at[("all", ""), "incidents"] == pytest.approx(PLANTED, abs=2)


def test_the_sentence_names_what_is_counted_and_claims_no_total(study):
    finding = share_with_no_record(study, Filters(types=("robbery",)))
    assert " robberies in the news that these files could hold, about 2" in finding.sentence
    assert "not of all crime" in finding.cautions[0]


def test_with_too_few_incidents_it_says_so(study):
    filters = Filters(years=(2009, 2010))
    assert share_with_no_record(study, filters).sentence.startswith("Too few")
    assert export_table(study, "estimates", filters)[["share", "low", "high"]].isna().all(axis=None)


def test_verdicts_narrow_the_interval(tmp_path):
    study = planted(tmp_path)
    before = export_table(study, "estimates", Filters()).iloc[0]
    for incident in study.incidents().query("status == 'unreported'")["id"]:
        reviewing.confirm(study, incident)
    after = export_table(now(study), "estimates", Filters()).iloc[0]
    assert after["high"] - after["low"] < 0.8 * (before["high"] - before["low"])
    assert after["low"] <= MISSING / PLANTED <= after["high"]


def test_undecided_incidents_count_in_part_and_widen_the_interval():
    unreviewed = np.zeros(40, dtype=bool)
    sure = estimate(np.repeat([1.0, 0.0], 20), np.repeat([0.0, 1.0], 20), unreviewed)
    undecided = estimate(np.full(40, 0.5), np.full(40, 0.5), unreviewed)
    assert undecided.share == pytest.approx(sure.share, abs=0.01)
    assert undecided.high - undecided.low > 2 * (sure.high - sure.low)


@pytest.mark.parametrize("types", [(), ("robbery",), ("burglary",)])
def test_the_table_gives_the_same_interval_as_the_sentence(study, types):
    finding = share_with_no_record(study, Filters(types=types))
    low, high = finding.table.iloc[0, -2:]
    assert f"({low}% to {high}%)" in finding.sentence
