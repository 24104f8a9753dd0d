import datetime as dt

import pytest

from darkfigure.study.filters import Filters
from darkfigure.views.police_files import search_records
from tests.reviewing import of, small_study

THAT_DAY = (dt.date(2020, 6, 10),) * 2


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return small_study(tmp_path_factory.mktemp("search"))


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("", [2, 0]),
        ("alder", [0]),
        ("the 300 block of ALDER STREET", [0]),
        ("347 Alder St.", [0]),
        ("theft ivy", [2]),
        ("larc", [2]),
        ("r00003", [2]),
        ("alder ivy", []),
        ("(a+)*[ \\", []),
        ("²", []),
    ],
)
def test_words_narrow_a_days_records(study, words, rows):
    assert search_records(study, Filters(), words, THAT_DAY).tolist() == rows


def test_records_come_nearest_first_from_an_incident(study):
    point = tuple(of(study, "n2")[["longitude", "latitude"]])
    assert search_records(study, Filters(), "", THAT_DAY, nearest_to=point).tolist() == [0, 2]


def test_the_filters_apply(study):
    found = study.records().take(search_records(study, Filters((2019, 2019), ("robbery",))))
    assert len(found) and set(found["year"]) == {2019} and set(found["type"]) == {"robbery"}
    assert found["date"].is_monotonic_decreasing
