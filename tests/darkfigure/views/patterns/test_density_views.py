import re

import numpy as np
import pandas as pd
import pytest

from darkfigure.study.filters import Filters
from darkfigure.views.patterns.cluster_findings import hot_spots
from darkfigure.views.patterns.density_findings import coverage_ratio, density_pair, unreported_ratio
from darkfigure.views.report import analysis_findings
from geo.addresses.address import stored_form
from geo.addresses.parser import parse_address
from geo.maps.layers import Surface

ALL = Filters()
WEST, EAST = (-1000, 0), (1000, 0)


def surfaces(finding):
    return [layer for layer in finding.map.layers() if isinstance(layer, Surface)]


def test_the_pair_shares_one_scale_and_each_sums_to_a_hundred(town, rows):
    finding = density_pair(town([rows(5000, at=EAST)], [rows(50, at=WEST)]), ALL)
    assert finding.sentence.index("Sunset St") < finding.sentence.index("Dawn Ave")
    assert "overlap by 0%" in finding.method
    assert len(finding.map.scales()) == 1
    assert [np.nanmean(layer.values) * 16 for layer in surfaces(finding)] == pytest.approx([100, 100], rel=0.01)


def test_years_and_types_that_one_source_lacks_are_left_out(town, rows):
    earlier = rows(3000, at=WEST, first="2010-01-01", last="2015-12-31")
    study = town([rows(1000, at=EAST), earlier, rows(3000, at=WEST, type="arson")], [rows(50, at=EAST)])
    finding = density_pair(study, ALL)
    assert "Sunset" not in finding.sentence
    assert "6,000 of the police records" in finding.cautions[0]
    assert "Sunset" in density_pair(study, ALL, like_with_like=False).sentence


def test_sources_of_different_years_are_both_mapped_and_it_says_so(town, rows):
    finding = density_pair(town([rows(500)], [rows(50, first="2001-01-01", last="2003-12-31")]), ALL)
    assert len(finding.map.panels) == 2
    assert "news incidents (2001–2003) and 500 police records (2016–2019), 0 and 0 are" in finding.cautions[0]


def test_stand_ins_are_kept_out_and_a_low_share_placed_is_flagged(town, rows):
    study = town([rows(700, at=EAST), rows(300, at=WEST, spread=1, mappable=False)], [rows(90, elsewhere=True)])
    finding = density_pair(study, ALL)
    assert finding.too_few and "Dawn Ave" in finding.sentence
    assert [panel.title for panel in finding.map.panels] == ["700 police records, 2016–2019"]
    assert len(finding.cautions) == 1 and "70% of the 1,000 police records" in finding.cautions[0]


def test_news_too_thin_for_a_density_is_drawn_point_by_point(town, rows):
    finding = density_pair(town([rows(500)], [rows(4)]), ALL)
    assert finding.too_few and finding.sentence.startswith("There are too few news incidents (4)")
    assert [type(layer).__name__ for layer in finding.map.layers()] == ["Points", "Surface"]


def test_coverage_names_the_favoured_place_and_nothing_under_no_effect(town, rows):
    even = [rows(4000), rows(200, in_news=True)]
    assert "No place differs" in coverage_ratio(town(even), ALL).sentence
    finding = coverage_ratio(town([*even, rows(80, at=WEST, in_news=True)]), ALL)
    assert "clearly more likely to make the news near" in finding.sentence and "Sunset St" in finding.sentence


def test_only_decided_incidents_count_as_having_a_record_or_none(town, rows):
    news = [rows(200), rows(30, at=EAST, status="unreported"), rows(99, at=WEST, status="not_covered")]
    sentence = unreported_ratio(town([rows(100)], news), ALL).sentence
    assert (
        sentence.startswith("Of 230 news incidents that could be checked, 30 had no record") and "Dawn Ave" in sentence
    )


@pytest.mark.parametrize("count", [0, 1, 12, 25, 60])
@pytest.mark.parametrize("filters", [ALL, Filters(years=(2017, 2017)), Filters(types=("arson",))])
def test_every_view_copes_with_few_points(town, rows, count, filters):
    places = rows(3).assign(category="bar")
    weather = pd.DataFrame({"date": pd.date_range("2016-01-01", periods=900), "heat": np.arange(900) % 37})
    police = [rows(count), rows(count // 2, at=EAST, spread=0, in_news=True)]
    findings = analysis_findings(
        town(police, [rows(count, at=WEST, spread=0)], places=places, weather=weather), filters
    )
    assert all(finding.sentence.endswith(".") and "nan" not in finding.sentence.split() for finding in findings)
    if count <= 1 or filters.types:
        assert all(finding.too_few for finding in findings)


LONG_STREET = {
    "W Long St": [(-1800, 1000), (0, 1000)],
    "E Long St": [(0, 1000), (1800, 1000)],
    "Far Rd": [(0, 0), (0, -900)],
}


def along(rows, count, street):
    return rows(
        count, at=(0, 1000), spread=0, mappable=False, precision="street", parsed=stored_form(parse_address(street))
    )


def test_an_incident_with_only_a_street_is_spread_evenly_along_it(town, rows):
    news = [rows(10, at=(0, -1000), spread=0), along(rows, 30, "Long Street"), along(rows, 5, "Unknown Lane")]
    finding = density_pair(town([rows(500)], news, streets=LONG_STREET), ALL, bandwidth=100)
    values = surfaces(finding)[0].values
    south, north = np.array_split(values, 2)
    assert finding.map.panels[0].title.startswith("40 news incidents")
    assert np.nansum(north) / np.nansum(south) == pytest.approx(3, rel=0.02)
    on_the_street = north[100, 60:340]
    assert on_the_street.max() / on_the_street.min() < 1.02 and np.nanmax(north[150]) < 0.001 * on_the_street.min()
    assert "Only the street is known for 30 of the news incidents, so each is spread" in " ".join(finding.cautions)


def test_a_street_with_a_direction_is_only_its_own_half_and_few_are_drawn_as_lines(town, rows):
    finding = density_pair(town([rows(500)], [along(rows, 3, "East Long Street")], streets=LONG_STREET), ALL)
    (street,) = finding.map.panels[0].layers[0].shapes
    assert (street.title, street.lines) == ("E Long St", ["3 news incidents, somewhere along this street"])
    assert street.geometry.bounds[0] == pytest.approx(-30)


def test_the_sentence_gives_shares_that_can_be_checked(town, rows):
    finding = density_pair(town([rows(4000)], [rows(60), rows(40, at=WEST, spread=0)]), ALL, bandwidth=200)
    shares = re.search(
        r"within 300 m of the \d+ block of Sunset St, which has (\d+)% .* and (\d)% of", finding.sentence
    )
    assert 40 <= int(shares[1]) <= 46 and 1 <= int(shares[2]) <= 3
    assert finding.sentence.endswith("more than chance would explain.")


def test_an_area_filter_makes_that_area_the_whole_map(town, rows):
    study, west = town([rows(4000)], [rows(99)]), Filters(areas=("West End",))
    finding = density_pair(study, west)
    assert [np.nanmean(layer.values) * 8 for layer in surfaces(finding)] == pytest.approx([100, 100], rel=0.01)
    assert finding.map.bounds[2] == pytest.approx(-30)
    assert hot_spots(study, west).sentence.startswith("No place")


def test_records_that_give_no_subtype_are_said_to_be_lost_to_that_filter(town, rows):
    police = [rows(50, type="assault", subtype="shooting"), rows(400, type="assault"), rows(900)]
    finding = density_pair(
        town(police, [rows(40, type="assault", subtype="shooting")]), Filters(subtypes=("shooting",))
    )
    assert finding.cautions[0].startswith("Another 400 police records of these types do not give their subtype")
