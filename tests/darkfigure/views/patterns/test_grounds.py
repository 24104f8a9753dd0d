"""Police files that cover the west of town in 2016 and 2017, and all of it in 2018 and 2019."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

from darkfigure.study.filters import Filters
from darkfigure.views.overview import incidents_by_year, share_placed, year_span
from darkfigure.views.patterns.by_year import by_year, change_between_periods
from darkfigure.views.patterns.cluster_findings import clusters, hot_spots
from darkfigure.views.patterns.density_findings import density_pair
from darkfigure.views.patterns.pairs_by_year import pairs_by_year
from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.sources import terrain_of
from geo.maps.layers import Surface

ALL = Filters()
WEST_HALF = (-2000, -2000, 0, 2000)


@pytest.fixture(params=["two files", "one file that grows"])
def study(request, town, rows, police_file):
    records = rows(12_000)
    early, late = records[(records["year"] < 2018) & (records["x"] < 0)], records[records["year"] >= 2018]
    files = [police_file(early, area=WEST_HALF), police_file(late)]
    if request.param != "two files":
        span = dt.date(2016, 1, 1), dt.date(2017, 12, 31)
        files = [police_file(pd.concat([early, late]), parts=[(span, WEST_HALF)])]
    return town([early, late], [rows(300)], files=files)


def test_the_pair_keeps_to_the_years_that_cover_the_whole_area(study):
    finding = density_pair(study, ALL)
    assert [panel.title[-9:] for panel in finding.map.panels] == ["2018–2019"] * 2
    assert "Chance could explain" in finding.sentence
    assert "Records from 2016–2017 are left out" in finding.cautions[1]
    assert clusters(study, ALL).table.empty


def test_years_of_part_of_the_area_are_compared_on_that_part(study):
    finding = density_pair(study, Filters((2016, 2017)))
    assert "cover only 50% of the area in 2016–2017" in finding.cautions[1]
    assert "Chance could explain" in finding.sentence
    table = pairs_by_year(study, ALL, years_a_map=3).table
    assert table[["Years", "Share of the area", "Clear difference"]].to_numpy().tolist() == [
        ["2016–2017", "50%", "No"],
        ["2018–2019", "100%", "No"],
    ]


def test_a_file_that_widens_is_no_rise_and_no_new_hot_spot(study):
    finding = by_year(study, ALL)
    assert "much the same rate" in finding.sentence and "50% of the area" in finding.cautions[0]
    rates = [np.nanmean(layer.values) * 8 for layer in finding.map.layers() if isinstance(layer, Surface)]
    assert rates == pytest.approx([1500] * 4, rel=0.1)
    assert "No one place changed" in change_between_periods(study, ALL).sentence
    assert hot_spots(study, ALL).sentence.startswith("No place")


def test_the_chart_marks_years_of_part_of_the_area(study):
    finding = incidents_by_year(study, ALL)
    assert finding.chart.data["Coverage"].tolist() == ["Partly covered"] * 2 + ["Covered"] * 2
    assert finding.cautions == ("For 2016–2017 the files lack part of the area.",)


def test_a_year_that_lacks_a_whole_type_is_partly_covered(town, rows):
    study = town([rows(2000, type="homicide"), rows(1200, type="sexual", first="2017-01-01", last="2017-12-31")])
    finding = incidents_by_year(study, ALL)
    assert finding.chart.data["Coverage"].str[0].tolist() == ["P", "C", "P", "P"]
    assert finding.cautions == ("For 2016 and 2018–2019 the files lack sexual violence.",)
    pale = finding.chart.data["Police cases"] - finding.chart.data["Of types held every year"]
    assert pale.tolist() == [0, 1200, 0, 0] and "The pale part" in finding.sentence
    assert not incidents_by_year(study, Filters(types=("homicide",))).cautions


def test_a_stray_date_stretches_no_chart_but_can_be_asked_for(town, rows, police_file):
    records = rows(300)
    study = town([records, rows(1, first="1916-05-01", last="1916-05-01")], files=[police_file(records)])
    finding = incidents_by_year(study, ALL)
    assert year_span(study) == (2016, 2019) and len(finding.chart.data) == 4
    assert finding.cautions[-1] == "The chart leaves out 1 police case with a stray date, in 1916."
    assert share_placed(study, ALL).chart.layer[1].data["Year"].min() == 2016
    assert Selection.of(terrain_of(study).police, ALL).title == "301 police records, mostly 2016–2019"
    assert incidents_by_year(study, Filters((1916, 1916))).chart.data["Police cases"].tolist() == [1]
