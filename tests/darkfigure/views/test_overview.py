from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.sample import sample_study
from darkfigure.views.maps import record_map, study_basemap
from darkfigure.views.overview import headlines, incidents_by_year, outcomes, poor_overlap, share_placed, year_span
from darkfigure.views.patterns.cluster_findings import clusters
from darkfigure.views.patterns.density_findings import density_pair
from darkfigure.views.patterns.drawing import shared_scale
from darkfigure.views.report import write_report
from darkfigure.views.unreported import left_off_list, unreported_list
from geo.maps.html import map_body

POLICE = "id,date,offense,address\n" + "".join(
    f"{number * 100 + day},{2020 + number // 12}-{number % 12 + 1:02}-{day:02},Theft,{day}00 BLOCK QUILL ST\n"
    for number in range(18)
    for day in range(1, 29, 3)
)
NEWS = "id,date,type,address\na,2018-03-04,theft,100 block of Quill St\nb,2018-05-06,theft,200 block of Quill St\n"


def built(folder, **texts):
    for kind, text in texts.items():
        (folder / f"{kind}.csv").write_text(text)
    build_study(folder / "study", Changes(**{kind: [folder / f"{kind}.csv"] for kind in texts}))
    return BuiltStudy.open(folder / "study")


@pytest.fixture(scope="module")
def apart(tmp_path_factory):
    """News of 2018, records from January 2020 to June 2021, and nothing to place either by."""
    return built(tmp_path_factory.mktemp("apart"), police=POLICE, news=NEWS)


def test_years_are_marked_by_how_much_of_them_the_files_cover(apart):
    table = incidents_by_year(apart, Filters()).chart.data.set_index("Year")
    assert year_span(apart) == (2018, 2021)
    assert table["News incidents"].tolist() == [2, 0, 0, 0]
    assert table["Police cases"].tolist() == [0, 0, 120, 60]
    assert table["Coverage"].str.split().str[0].tolist() == ["Not", "Not", "Covered", "Partly"]


def test_a_study_with_nothing_placed_speaks_of_no_map_that_it_lacks(apart):
    assert "None of them could be put on a map" in outcomes(apart, Filters()).sentence


def test_sources_that_do_not_overlap_are_said_to_and_list_nothing(apart):
    assert "barely overlap in time" in poor_overlap(apart, Filters())
    assert poor_overlap(apart, Filters((2020, 2021))) is None
    assert "None of the news incidents" in unreported_list(apart, Filters()).sentence
    assert [headline.count for headline in headlines(apart, Filters())] == [180, 2, 0, 0, 0]


def test_few_rows_placed_bring_a_caution(apart):
    assert len(share_placed(apart, Filters()).cautions) == 2


@pytest.mark.parametrize(("texts", "lacking"), [({"police": POLICE}, "no news"), ({"news": NEWS}, "no police")])
def test_a_study_with_one_source_still_has_a_report(tmp_path, texts, lacking):
    assert f"This study has {lacking}" in write_report(built(tmp_path, **texts), Filters())


def test_ten_visitors_at_once_get_what_each_would_alone():
    study = BuiltStudy.open(sample_study())

    basemap = study_basemap(study)

    def visit(first_year):
        views = (density_pair, clusters, unreported_list)
        return [map_body(view(study, Filters((first_year, 2024))).map, basemap) for view in views]

    years = range(2013, 2023)
    with ThreadPoolExecutor(len(years)) as visitors:
        together = list(visitors.map(visit, years))
    assert together == [visit(year) for year in years]


def test_incidents_left_off_the_list_come_with_their_reasons(apart):
    finding = left_off_list(apart, Filters())
    assert finding.sentence.startswith("Not covered (2)")
    assert finding.table["Status"].tolist() == ["Not covered"] * 2
    assert finding.table["Reason"].str.len().min() > 20


def test_records_that_cannot_be_placed_ask_for_a_street_file(apart):
    assert "Add a street file" in record_map(apart, Filters()).sentence


def test_a_faint_map_beside_a_peaked_one_gets_more_of_the_ramp():
    even, uneven = (shared_scale("Rate", [np.array([100.0]), np.array([peak])]) for peak in (60, 4))
    assert (even.position(4), uneven.position(4)) == pytest.approx((0.04, 0.2))
    assert [uneven.position(value) for value, _ in uneven.labelled_ticks()] == [0, 0.25, 0.5, 0.75, 1]
