import numpy as np
import pandas as pd
import pytest

from darkfigure.study.filters import Filters
from darkfigure.views.patterns.by_time import by_time, hours_of_the_week
from darkfigure.views.patterns.by_year import by_year, change_between_periods

ALL = Filters()
STEADY = "much the same rate"


def yearly_rates(finding):
    return [np.nanmean(layer.values) * 16 for layer in finding.map.layers()]


def test_a_partial_year_is_not_a_quiet_one(town, rows):
    study = town([rows(13_000, first="2016-10-01")])
    finding = by_year(study, ALL)
    assert STEADY in finding.sentence
    assert finding.map.panels[0].title.startswith("2016 (3 months)")
    assert yearly_rates(finding) == pytest.approx([4000] * 4, rel=0.07)
    assert STEADY in by_time(study, ALL, cycle="season").sentence
    assert "No one place changed" in change_between_periods(study, ALL).sentence


def test_a_type_that_starts_midway_is_not_a_rise(town, rows):
    study = town([rows(4000), rows(1500, at=(1000, 0), first="2018-01-01", type="sexual")])
    finding = change_between_periods(study, ALL)
    assert "No one place changed" in finding.sentence and "sexual violence" in finding.cautions[0]
    assert STEADY in by_year(study, ALL).sentence


def test_change_names_the_rise_and_the_fall(town, rows):
    study = town([rows(4000), rows(200, at=(1000, 0), first="2018-01-01"), rows(200, at=(-1000, 0), last="2017-12-31")])
    rise, fall = change_between_periods(study, ALL).sentence.split("fell")
    assert "Dawn Ave" in rise and "Sunset St" in fall
    assert "must end before" in change_between_periods(study, ALL, spans=((2016, 2018), (2018, 2019))).sentence


def test_the_slider_has_a_frame_a_year_and_thin_years_are_pooled(town, rows):
    study = town([rows(400)], [rows(25)])
    assert [frame[:4] for frame in by_year(study, ALL, slider=True).map.frames] == ["2016", "2017", "2018", "2019"]
    assert [panel.title[:9] for panel in by_year(study, ALL, source="news").map.panels] == ["2016–2017", "2018–2019"]
    assert by_year(study, Filters(years=(2017, 2017))).too_few


def test_five_weekdays_do_not_outweigh_two_weekend_days(town, rows):
    finding = by_time(town([rows(8000)]), ALL, cycle="weekday or weekend")
    assert STEADY in finding.sentence
    assert yearly_rates(finding) == pytest.approx([2000, 2000], rel=0.07)


def test_summer_and_saturday_night_are_found(town, rows):
    extra = rows(6000)
    summer = extra[extra["date"].dt.month.isin([6, 7, 8])]
    assert "most frequent in summer" in by_time(town([rows(4000), summer]), ALL, cycle="season").sentence
    saturdays = extra[extra["date"].dt.day_of_week == 5]
    late = saturdays.assign(
        date=saturdays["date"].dt.floor("D") + pd.to_timedelta(23 * 60 + saturdays.index % 180, "m")
    )
    study = town([rows(4000), late])
    assert "most frequent at 22:00–04:00" in by_time(study, ALL).sentence
    assert "start at 23:00 on Saturday" in hours_of_the_week(study, ALL).sentence


@pytest.mark.parametrize("has_time", [False, True])
def test_unknown_times_are_not_a_midnight_peak(town, rows, has_time):
    untimed = rows(2000, has_time=has_time)
    study = town([rows(4000), untimed.assign(date=untimed["date"].dt.floor("D"))])
    finding = by_time(study, ALL)
    assert STEADY in finding.sentence and "67%" in finding.cautions[0]
    assert hours_of_the_week(study, ALL).sentence.startswith("No hours")


def test_files_with_no_clock_or_only_the_time_of_report_say_so(town, rows):
    assert "a time of day" in by_time(town([rows(500, has_time=False)]), ALL).sentence
    assert "was reported" in hours_of_the_week(town([rows(500, date_is_report=True)]), ALL).cautions[0]
