from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.dates.clock import find_clocks
from extraction.dates.phrases import find_readings, publication_days, stated_ranges, with_years_stated

days = st.dates(date(1950, 1, 1), date(2090, 1, 1))
PIECES = "Feb. May 29 30 31st 0 00 2016 , last this Monday night week weekend year ago 99 a in of / - 1/2 13/13 2/30/16"
PIECES += (
    " 2016-13-01 0000-00-00 Christmas winter overnight years ٣ İ p.m. 12:60 days later next day 2460 hrs 0130 at noon"
)
phrases = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", " ", "\n"]), max_size=25).map("".join)


def read(text, published="2016-01-06"):  # a Wednesday
    return [r.days and tuple(map(str, r.days)) for r in find_readings(text, publication_days(published))]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Tuesday night", "2016-01-05"),
        ("last Wednesday", "2015-12-30"),
        ("on Dec. 30", "2015-12-30"),
        ("Sunday, January 3rd", "2016-01-03"),
        ("May 2, 2011", "2011-05-02"),
        ("on 2 May 2011", "2011-05-02"),
        ("on March 4 last year", "2015-03-04"),
        ("on 12/28/15", "2015-12-28"),
        ("2015-11-03", "2015-11-03"),
        ("On 11-03-2015 02:00:00", "2015-11-03"),
        ("Occurred:11/3/15", "2015-11-03"),
        ("on 1/3", "2016-01-03"),
        ("Sunday (1/3)", "2016-01-03"),
        ("yesterday", "2016-01-05"),
        ("this morning", "2016-01-06"),
        ("two days ago", "2016-01-04"),
        ("on Christmas Eve", "2015-12-24"),
        ("on Thanksgiving", "2015-11-26"),
        ("Labor Day 2012", "2012-09-03"),
        ("Dec. 30, 2000 block of Alder", "2015-12-30"),
        ("Alder Ct.,Dec. 30", "2015-12-30"),
    ],
)
def test_days(text, day):
    assert read(text)[0] == (day, day)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last month", "2015-12-01", "2015-12-31"),
        ("in October", "2015-10-01", "2015-10-31"),
        ("in 2009", "2009-01-01", "2009-12-31"),
        ("Fall 2014", "2014-09-01", "2014-12-22"),
        ("June 2013", "2013-06-01", "2013-06-30"),
        ("Memorial Day weekend", "2015-05-22", "2015-05-25"),
        ("in the fall semester", "2015-09-01", "2015-12-21"),
        ("over the weekend", "2016-01-01", "2016-01-03"),
        ("last week", "2015-12-27", "2016-01-03"),
    ],
)
def test_periods(text, first, last):
    assert read(text) == [(first, last)]


@pytest.mark.parametrize(
    "text",
    [
        *("they may march", "April said so", "10 1/2 Street", "a 2011 Honda", "Feb. 30", "in 2000 block"),
        *("next Monday", "(2/5) More to come", "More to come 2/2", "in front of 1987 Pell Avenue"),
    ],
)
def test_what_is_no_date(text):
    assert read(text) == []


def test_with_no_publication_only_a_full_date_has_days():
    assert read("Tuesday, and May 2, and May 3, 2011", None) == [None, None, ("2011-05-03", "2011-05-03")]


def test_a_year_of_publication_fixes_no_day():
    assert read("Feb. 7", "1999") == [("1998-02-07", "1999-02-07")]


def test_a_year_stated_once_holds_for_the_same_day():
    readings = with_years_stated(find_readings("the May 2 killing, on May 2, 2011", publication_days("2016-01-06")))
    assert {reading.days.day for reading in readings} == {date(2011, 5, 2)}


@pytest.mark.parametrize(
    "text",
    [
        "11 p.m. Jan. 2 to 6:30 a.m. Jan. 4",
        "Jan. 2-4",
        "between Saturday and Monday",
        "01/02/16 1830 hours through 01/04/16 0715 hours",
        "1/2/16-1/4/16",
        "Jan. 2, 2016 - 18:30 to Jan. 4, 2016 - 07:15",
    ],
)
def test_ranges(text):
    plainest = {r.start: r for r in reversed(find_readings(text, publication_days("2016-01-06")))}
    assert set(stated_ranges(text, sorted(plainest.values())).values()) == {(date(2016, 1, 2), date(2016, 1, 4))}


def test_a_date_just_after_publication_may_be_an_updates():
    assert read("on Jan. 9") == [("2015-01-09",) * 2, ("2016-01-09",) * 2]
    assert read("on Saturday, Jan. 9") == [("2016-01-09",) * 2]


@given(days, st.integers(0, 6))
def test_a_weekday_is_the_latest_one(published, lag):
    day = published - timedelta(lag)
    assert read(f"on {day:%A}", str(published))[0] == (str(day), str(day))


@given(days, st.integers(0, 360))
def test_a_month_and_day_fall_in_the_past_year(published, lag):
    day = published - timedelta(lag)
    assert read(f"on {day:%B} {day.day}", str(published))[0] == (str(day), str(day))


@given(
    phrases | st.text(),
    st.none() | days.map(str) | st.sampled_from(["2016", "2016-02", "0000", "1800", "9999-12-31", "x"]),
)
def test_any_text_gives_ordered_days_within_it(text, published):
    for reading in with_years_stated(find_readings(text, publication_days(published))):
        assert 0 <= reading.start < reading.end <= len(text)
        assert reading.days is None or reading.days.first <= reading.days.last
    assert all("00:00" <= clock.time <= "23:59" for clock in find_clocks(text))


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("on Dec. 30, and two days later", "2016-01-01"),
        ("on Dec. 30. The next morning", "2015-12-31"),
        ("on Dec. 30, but 3 days earlier", "2015-12-27"),
    ],
)
def test_a_day_counted_from_the_one_before(text, day):
    assert read(text)[-1] == (day, day)


@pytest.mark.parametrize("text", ["Two days later", "in October, and two days later"])
def test_no_day_is_counted_from_nothing(text):
    assert not any(reading.is_day for reading in find_readings(text, publication_days("2016-01-06")))
