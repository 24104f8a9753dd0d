from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from darkfigure.readers.dates import AmbiguousDatesError, parse_dates
from darkfigure.readers.police.guessing import parse_clock_column

FORMATS = [
    "%Y-%m-%d %H:%M",
    "%Y-%m-%dT%H:%M:%S.000Z",
    "%Y/%m/%d %H:%M:%S+00",
    "%m/%d/%Y %I:%M:%S %p",
    "%m/%d/%y %H%M hrs",
    "%m/%d/%Y - %H:%M",
    "%d.%m.%Y %H.%M",
    "%d-%b-%y %H:%M",
    "%d%b%Y:%H:%M:%S",
    "%A, %B %d, %Y at %I:%M %p",
    "%a %b %d %H:%M:%S EST %Y",
    "%I:%M %p %m/%d/%Y",
    "%Y %b %d %I:%M:%S %p",
    "%Y%m%d%H%M",
]
MOMENTS = st.datetimes(datetime(1970, 1, 1), datetime(2050, 1, 1)).map(lambda at: at.replace(second=0, microsecond=0))


@given(st.lists(MOMENTS, max_size=4), st.sampled_from(FORMATS))
def test_any_moment_comes_back(moments, form):
    moments = [*moments, datetime(1999, 1, 31, 22, 30)]
    dates = parse_dates([moment.strftime(form) for moment in moments])
    assert dates.start.tolist() == moments
    assert dates.has_time.all()


@given(st.lists(st.text("0123456789/-:. TZ+apmAPMJanto,–²٣", max_size=24) | st.text(max_size=12), max_size=4))
def test_any_text_gives_a_date_or_none(cells):
    assert len(parse_dates(cells, order="mdy").start) == len(cells)
    assert ((clock := parse_clock_column(cells)) >= -1).all() and (clock < 86_400).all()


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("11/20/2017 23:00 - 11/24/2017 08:00", "2017-11-20T23:00", "2017-11-24T08:00"),
        ("11/20/17 23:00 to 01:00", "2017-11-20T23:00", "2017-11-21T01:00"),
        ("Between 11/20/2017 and 11/22/2017", "2017-11-20", "2017-11-22"),
        ("11/20/2017-11/22/2017", "2017-11-20", "2017-11-22"),
        ("2020-02", "2020-02-01", "2020-02-29T23:59:59"),
        ("February 2020", "2020-02-01", "2020-02-29T23:59:59"),
        ("Jan. 2nd, 2020 at 3 p.m.", "2020-01-02T15:00", "NaT"),
        ("20200102", "2020-01-02", "NaT"),
        ("43832.5", "2020-01-02T12:00", "NaT"),
        ("1577966400000", "2020-01-02T12:00", "NaT"),
        ("2020-01-02T10:00:00-05:00", "2020-01-02T10:00", "NaT"),
        ("1900-01-01", "NaT", "NaT"),
        ("2020-02-30", "NaT", "NaT"),
        ("Unknown", "NaT", "NaT"),
    ],
)
def test_ranges_months_and_numbers(text, start, end):
    dates = parse_dates([text])
    np.testing.assert_array_equal([dates.start[0], dates.end[0]], np.array([start, end], "datetime64[s]"))


def test_doubtful_order_is_never_guessed():
    with pytest.raises(AmbiguousDatesError, match="01/02/2024"):
        parse_dates(["01/02/2024", "03/03/2024"])
    with pytest.raises(AmbiguousDatesError, match="mixes"):
        parse_dates(["13/02/2024", "02/13/2024"])
    assert str(parse_dates(["01/02/2024"], order="dmy").start[0]).startswith("2024-02-01")
    assert str(parse_dates(["01/02/2024", "25/02/2024"]).start[0]).startswith("2024-02-01")


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [(["30", "2230", "5"], [30, 1350, 5]), (["0", "7", "23"], [0, 420, 1380]), (["0.5", "0.9375"], [720, 1350])],
)
def test_a_time_column_is_read_as_a_whole(cells, minutes):
    assert (parse_clock_column(cells) // 60).tolist() == minutes


@pytest.mark.parametrize(
    ("cell", "start", "end"),
    [
        ("01/15/24 - MON at 13:05", "2024-01-15T13:05:00", "NaT"),
        ("Between 1/15/24 10:00 and 1/16/24 11:00", "2024-01-15T10:00:00", "2024-01-16T11:00:00"),
        ("1/15/24 1300-1400", "2024-01-15T13:00:00", "2024-01-15T14:00:00"),
        ("1/15/24 1:05 PM 1/16/24 2:00 AM", "2024-01-15T13:05:00", "2024-01-16T02:00:00"),
        ("1/15/24 Unknown time", "2024-01-15T00:00:00", "NaT"),
    ],
)
def test_dates_as_campus_logs_print_them(cell, start, end):
    dates = parse_dates([cell])
    assert (str(dates.start[0]), str(dates.end[0])) == (start, end)
