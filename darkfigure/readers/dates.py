"""A column of dates, with their times and ranges. Each distinct value is parsed once."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.readers.columns import Column, distinct, encode, parse_numbers
from extraction.dates.clock import AM_OR_PM, clock_in_stamp, parse_clock
from extraction.dates.spellings import DateOrder, parse_days

DAY = np.timedelta64(86_400, "s")
NO_DATE = np.datetime64("NaT", "s")

_DAYS_TO_TELL_ORDER = 600
_HALF = rf"\s*{AM_OR_PM}\b\.?"
_ZONE = r"(?:\s*(?:z|utc|gmt|[a-z]{1,2}[sd]t|[ecmp]t)\b)?(?:\s*[-+]\d\d(?::?\d\d)?$)?"
_STAMP = (
    r"(?i)^(?P<before>(?:.*?[^\d.])??)(?P<clock>\d{1,2}:\d\d(?::\d\d)?)(?:[.,:]\d+)?"
    rf"(?P<marks>(?:{_HALF}|[ap]\b)?{_ZONE})(?P<after>.*)$"
)
# Times with no colon: "2230 hrs", "10 pm", "22.30". They come last, after a whole date.
_BARE_CLOCK = re.compile(
    rf"(?i)^(.*\d.*?\d)[\s,T@]+(?:at\s+)?(\d{{1,2}}(?:[.h]?\d\d){{0,2}}(?:{_HALF})?\s*(?:hrs?\.?|hours|z)?|noon|midnight)$"
)
_RANGE = r"(?i)^(?P<start>.*?\d.*?)(?:\s+(?:-|to|and|through|thru|until)\s+|\s*[–—]\s*)(?P<end>.*\d.*)$"
_TIGHT_RANGE = r"(?i)^(?P<start>.*(?:/\d{2,4}| \d\d?:\d\d(?: ?[ap]m)?))\s?-\s?(?P<end>\d\d?/\d.*)$"
# What campus logs print, and its plain form.
_REWORDINGS = {
    r"(?i)(\s+-)?\s+\(?(mon|tue|wed|thu|fri|sat|sun)[a-z]*\)?(\s+at)?(\s+|$)": " ",  # 1/2/20 - THU at 14:30
    r"(?i)^(between|from):?\s|[\s,-]+(at |time )?unk(nown)?( time)?$": " ",
    r"(?i)(/\d+ \d\d)(\d\d) ?- ?(\d\d)(\d\d)( ?hrs)?$": r"\1:\2 - \3:\4",  # 1/2/20 1300-1400
    r"(?i)^([\d/]{6,10}(?: [\d:]{4,8}(?: ?[ap]m)?)?)\s+(\d\d?/\d\d?/\d\d)": r"\1 - \2",  # an end under its start
}

_FRACTION_OF_A_DAY = re.compile(r"0[.,]\d{3,}|0[.,]\d")


class AmbiguousDatesError(InputError):
    """The column reads as well day first as month first."""


class MixedDatesError(AmbiguousDatesError):
    """Some of its dates read only day first, and others only month first."""


@dataclass(frozen=True)
class DateColumn:
    start: np.ndarray  # datetime64[s] as written, NaT where unreadable
    end: np.ndarray  # the end of a range, a month or a year; otherwise NaT
    has_time: np.ndarray
    marked_utc: np.ndarray
    order: DateOrder | None  # None where the spelling leaves no doubt


def parse_dates(
    column: Column | Sequence[str], *, order: DateOrder | None = None, name: str = "The date column"
) -> DateColumn:
    """Read a text column. Raises AmbiguousDatesError, naming `name`, if it needs an `order` and cannot tell."""
    cells = column if isinstance(column, Column) else pa.array(column, pa.string())
    sample = cells.take(np.linspace(0, len(cells) - 1, min(len(cells), 2000), dtype=int))
    if (counted := _counted_dates(cells, sample)) is not None:
        return counted
    for odd, plain in _REWORDINGS.items():
        if pc.any(pc.match_substring_regex(sample, odd)).as_py():
            cells, sample = (
                pc.utf8_trim_whitespace(pc.replace_substring_regex(one, odd, plain)) for one in (cells, sample)
            )
    ends = None
    for pattern in _RANGE, _TIGHT_RANGE:
        if pc.any(pc.match_substring_regex(sample, pattern)).as_py():
            halves = pc.extract_regex(cells, pattern)
            cells = pc.coalesce(pc.struct_field(halves, "start"), cells)
            ends = pc.coalesce(pc.struct_field(halves, "end"), "" if ends is None else ends)
    days, clocks = _split(cells)
    if ends is None:
        days = encode(days)
        return _combine(days, clocks, order or _find_order(days.dictionary.to_pylist(), name))
    end_days, end_clocks = _split(ends)
    order = order or _find_order(pc.unique(days).to_pylist() + pc.unique(end_days).to_pylist(), name)
    # "1/2/2020 - 14:30" is a day and its time, not a range.
    clock_only = pc.and_(pc.equal(end_days, ""), pc.not_equal(end_clocks, ""))
    is_own_time = pc.and_(clock_only, pc.equal(clocks, ""))
    dates = _combine(days, pc.if_else(is_own_time, end_clocks, clocks), order)
    last = _combine(pc.if_else(pc.xor(clock_only, is_own_time), days, end_days), end_clocks, order)
    end = np.where(np.isnat(last.end), last.start, last.end)
    end = np.where(np.asarray(clock_only) & (end < dates.start), end + DAY, end)
    return replace(dates, end=np.where(np.isnat(end), dates.end, end))


def read_either_way(cells: Column | list[str], order: DateOrder = "mdy") -> DateColumn:
    """Dates for a purpose where the order of day and month does not matter."""
    with suppress(AmbiguousDatesError):
        return parse_dates(cells)
    return parse_dates(cells, order=order)


def parse_clock_column(column: Column | Sequence[str]) -> np.ndarray:
    """Seconds after midnight, -1 where unreadable.

    Spreadsheets drop leading zeros, so "30" is half past midnight in a column that also holds "2230".
    """
    texts, positions = distinct(column if isinstance(column, Column) else pa.array(column, pa.string()))
    texts = [re.sub(r"^(\d+)[.,]0$|^(\d),(\d{3})$", r"\1\2\3", text.strip("'")) for text in texts]
    whole = [int(text) for text in texts if text.isdecimal() and len(text) < 7]
    usual = np.quantile(whole, 0.8, method="higher") if whole else 0
    width = 6 if usual > 9999 else 4 if usual > 24 else 2
    fractions = sum(bool(_FRACTION_OF_A_DAY.fullmatch(text)) for text in texts) > len(texts) / 2
    return _clock_seconds([_plain_clock(text, width, fractions) for text in texts])[0][positions]


def _plain_clock(text: str, width: int, fractions: bool) -> str:
    if text.isdecimal():
        return text.zfill(width)
    if fractions and re.fullmatch(r"0[.,]\d+", text):
        return "{}:{:02}".format(*divmod(round(float(text.replace(",", ".")) * 1440), 60))
    return clock_in_stamp(text) or text


def _counted_dates(cells: Column, sample: Column) -> DateColumn | None:
    """Dates kept as numbers: a spreadsheet's days since 1900, or seconds or milliseconds since 1970."""
    filled = sample.filter(pc.not_equal(sample, ""))
    counts = r"^(/Date\()?([2-6]\d{4}([.,]\d+)?|([3-9]\d{8}|1\d{9})(\d{3})?(\.0+)?|1[.,]\d+[eE]\+12)(\)/)?$"
    if not len(filled) or pc.mean(pc.match_substring_regex(filled, counts)).as_py() < 0.9:
        return None
    numbers = parse_numbers(pc.replace_substring_regex(cells, r"^/Date\(|\)/$", ""))
    is_serial = numbers < 1e5
    seconds = np.where(is_serial, (numbers - 25_569) * 86_400, np.where(numbers > 1e11, numbers / 1000, numbers))
    readable = (numbers > 1e4) & (seconds < 4.1e9)
    start = np.where(readable, np.where(readable, seconds, 0).round().astype("datetime64[s]"), NO_DATE)
    has_time = readable & (~is_serial | bool(np.any(numbers[readable] % 1)))
    return DateColumn(start, np.full(len(start), NO_DATE), has_time, readable & ~is_serial, None)


def _split(cells: Column) -> tuple[Column, Column]:
    """Each cell's day and its time, as text."""
    longest = pc.max(pc.binary_length(cells)).as_py()
    uniform = r"^[\d/.-]{10}[ T]\d\d:\d\d(:\d\d)?(\.0+)?( [AP]M|Z|[-+][\d:]+)?$|^$"
    if longest and pc.all(pc.match_substring_regex(cells, uniform)).as_py():
        return pc.utf8_slice_codeunits(cells, 0, 10), pc.utf8_slice_codeunits(cells, 11, longest)
    for odd, plain in (r"[\s\x{a0}\x{202f}]{2,}|[\n\r\t\x{a0}\x{202f}]", " "), (r"^(\d\d[A-Za-z]{3}\d{2,4}):", r"\1 "):
        cells = pc.replace_substring_regex(cells, odd, plain)
    cells = pc.replace_substring_regex(cells, r"^((?:19|20)\d{6})T?(\d\d)(\d\d)(\d\d)?(Z?)$", r"\1 \2:\3\5")
    parts = pc.extract_regex(cells, _STAMP)
    before, clock, marks, after = (pc.struct_field(parts, index) for index in range(4))
    days = pc.coalesce(pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, " ")), cells)
    return days, pc.binary_join_element_wise(clock, marks, "").fill_null("")


def _without_bare_clock(text: str) -> tuple[str, str]:
    if len(text) <= 10 and " " not in text:
        return text, ""
    match = _BARE_CLOCK.match(text[:80])
    if match and not _readings(text) and _readings(match[1]):
        return match[1], match[2]
    # What follows the time of "1/2/2020 10:00-11:30" or "1/2/2020 10:00 hrs".
    return re.sub(r"(?i)\s+(-\s*\d\d?:\d\d.*|hrs?\.?|hours|\(.*)$", "", text[:80]), ""


def _readings(text: str) -> dict[DateOrder, object]:
    orders: tuple[DateOrder, ...] = ("mdy", "dmy", "ymd")
    return {order: days for order in orders if (days := parse_days(text, order))}


def _find_order(texts: list[str], name: str) -> DateOrder | None:
    # Sorted, a spread of a long column's days has high and low numbers in each place.
    texts = sorted(texts)[:: len(texts) // _DAYS_TO_TELL_ORDER + 1]
    readings = {text: _readings(_without_bare_clock(text)[0]) for text in texts}
    telling = {text: found for text, found in readings.items() if 0 < len(found) < 3 or len(set(found.values())) > 1}
    month_first = [text for text, found in telling.items() if "mdy" in found and "dmy" not in found]
    day_first = [text for text, found in telling.items() if "dmy" in found and "mdy" not in found]
    if telling and sum(set(found) == {"ymd"} for found in telling.values()) > len(telling) / 2:
        return "ymd"
    if len(month_first) > 20 * len(day_first):
        return "mdy"
    if len(day_first) > 20 * len(month_first):
        return "dmy"
    if month_first:
        raise MixedDatesError(
            f'{name} mixes month-first dates ("{month_first[0]}") with day-first ones ("{day_first[0]}"). '
            "Write them all one way, such as 2024-01-31."
        )
    doubtful = next((text for text, found in telling.items() if found.get("mdy") != found.get("dmy")), None)
    if doubtful:
        raise AmbiguousDatesError(
            f'{name} does not show whether the day or the month comes first in "{doubtful}". '
            "Choose the date order, or write the dates as 2024-01-31."
        )
    return None


def _combine(days: Column, clocks: Column, order: DateOrder | None) -> DateColumn:
    day_texts, day_of_row = distinct(days)
    separated = [_without_bare_clock(text) for text in day_texts]
    spans = [parse_days(text, order or "mdy") or (None, None) for text, _ in separated]
    first, last = np.array(spans, "datetime64[s]").reshape(-1, 2).T
    clock_texts, clock_of_row = distinct(clocks)
    seconds, marked_utc = _clock_seconds(clock_texts)
    bare_seconds, _ = _clock_seconds([clock for _, clock in separated])
    time = np.maximum(seconds[clock_of_row], bare_seconds[day_of_row])
    start = first[day_of_row] + np.maximum(time, 0).astype("timedelta64[s]")
    end = np.where(last > first, last + DAY - np.timedelta64(1, "s"), NO_DATE)[day_of_row]
    return DateColumn(start, end, (time >= 0) & ~np.isnat(start), marked_utc[clock_of_row], order)


def _clock_seconds(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Seconds after midnight (-1 where unreadable), and whether each time is marked as UTC."""
    clocks = np.array([parse_clock(text) or (-1, False) for text in texts], np.int32).reshape(-1, 2)
    return clocks[:, 0], clocks[:, 1].astype(bool)
