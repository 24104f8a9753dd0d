import datetime as dt

import numpy as np
import pandas as pd
import pytest
import shapely

from darkfigure.police.coverage import CoverageEdit
from darkfigure.police.coverage_inference import infer_coverage
from darkfigure.police.footprint import infer_area

START = dt.date(2020, 1, 1)


def day(number):
    return START + dt.timedelta(number)


def steady(count, first=0, last=1000, seed=0):
    return np.random.default_rng(seed).integers(first, last + 1, count)


def coverage(edit=None, **days_of_type):
    rows = [(day(int(number)), kind) for kind, days in days_of_type.items() for number in days]
    records = pd.DataFrame(rows, columns=["date", "type"]).astype({"date": "datetime64[s]"})
    records = records.assign(files_mask=1, date_end=pd.NaT, date_is_report=False, offence=records["type"])
    records = records.assign(first_of_case=True, latitude=np.nan, longitude=np.nan, stand_in=False, weapon=None)
    return infer_coverage(records, {"file": edit or CoverageEdit()}, None)[0]


@pytest.mark.parametrize("count", [40, 400, 4000, 40_000])
@pytest.mark.parametrize("seed", range(3))
def test_steady_records_have_no_gap(count, seed):
    days = steady(count, seed=seed)
    assert coverage(theft=days).types["theft"].spans == [(day(int(days.min())), day(int(days.max())))]


def test_stray_old_records_do_not_lengthen_the_period():
    ((first, last),) = coverage(theft=[*steady(20_000), *steady(150, -3000, -1)]).spans
    assert day(0) <= first <= day(3)
    assert last == day(1000)


def test_a_missing_month_is_a_gap():
    days = steady(20_000)
    assert coverage(theft=days[(days < 300) | (days > 330)]).gaps == [(day(300), day(330))]


def test_a_type_can_stop_midway_or_be_withheld():
    types = coverage(theft=steady(9000), sexual=steady(150, last=500), robbery=steady(3), homicide=steady(9)).types
    ((_, last),) = types["sexual"].spans
    assert day(450) < last <= day(500)
    assert types["robbery"].spans == types["arson"].spans == []
    assert types["homicide"].spans == [(day(0), day(1000))]


def test_the_users_word_wins():
    edit = CoverageEdit(first=day(-10), gaps=((day(5), day(9)),), types=("arson",))
    file = coverage(edit, theft=steady(9000))
    assert file.types["arson"].spans == [(day(-10), day(4)), (day(10), day(1000))]
    assert file.types["theft"].spans == []


def test_the_area_leaves_out_strays_and_the_unpoliced_part_of_a_boundary():
    x, y = np.random.default_rng(0).uniform(0, 0.02, (2, 5000))
    longitude, latitude = np.append(x, [0.08] * 4) - 87, np.append(y, [0.08] * 4) + 47
    for boundary in None, shapely.box(-87, 47, -86.9, 47.1):
        area, _ = infer_area(longitude, latitude, boundary, choice=None)
        assert shapely.contains_xy(area, [-86.99, -86.92, -86.97], [47.01, 47.08, 47.01]).tolist() == [
            True,
            False,
            False,
        ]
    snug = shapely.box(-87, 47, -86.975, 47.025)
    assert infer_area(longitude, latitude, snug, choice=None)[0] is snug


def test_a_file_of_a_few_days_a_month_covers_only_those():
    days = steady(5000)
    spans = coverage(theft=days[days % 30 < 3]).types["theft"].spans
    assert spans[:2] == [(day(0), day(2)), (day(30), day(32))]


def test_a_file_may_widen_midway_and_a_rare_type_is_not_assumed_before_it():
    file = coverage(assault=steady(3000), theft=steady(30_000, first=700), arson=steady(8, first=700))
    assert file.spans == file.types["assault"].spans == [(day(0), day(1000))]
    assert file.types["theft"].spans == [(day(700), day(1000))]
    assert day(700) <= file.types["arson"].spans[0][0] < day(750)


def test_a_type_that_grows_fivefold_was_covered_all_along():
    file = coverage(theft=steady(9000), vehicle_theft=[*steady(100, last=499), *steady(800, first=500)])
    assert file.types["vehicle_theft"].spans[0][0] < day(30)


def test_the_late_reports_just_before_a_file_starts_do_not_move_its_start():
    assert coverage(theft=[*steady(20_000), *steady(60, -10, -1)]).spans[0][0] == day(0)
