"""What one date phrase says about another."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from extraction.dates.days import calendar_days
from extraction.dates.phrases import Reading

_RANGE_LINK = re.compile(r"\.?,? ?(?:-|to|and|through|until|or|into) ?(?:[\d: ]+[ap]\.?m\.?|noon|midnight|early)? ?")
_RANGE_END = re.compile(r" ?(?:-|to|and|or|through) ?([0-3]?\d)\b(?!:| ?[ap]\.?m)")


def with_years_stated(readings: list[Reading]) -> list[Reading]:
    """A story that says "May 5, 2011" or "May 2011" once means that year by "May 5"."""
    years = {
        (r.days.first.month, r.days.first.day if r.is_day else None): r.days.first.year
        for r in readings
        if r.kind in ("full date", "full month") and r.days
    }
    return [_in_stated_year(reading, years) for reading in readings] if years else readings


def end_of_range(text: str, readings: Sequence[Reading], index: int) -> date:
    """The last day of "May 25 to 6 a.m. May 26" or "May 25-26", from the reading of its first."""
    reading = readings[index]
    assert reading.days
    first = reading.days.first
    for other in readings[index + 1 : index + 3]:
        if other.days and other.days.day and _RANGE_LINK.fullmatch(text, reading.end, other.start):
            return max(first, other.days.last)
    if reading.kind == "date" and (end := _RANGE_END.match(text, reading.end)):
        last = first + timedelta(max(0, int(end[1]) - first.day))
        return last if last.month == first.month else first
    return first


def _in_stated_year(reading: Reading, years: dict[tuple[int, int | None], int]) -> Reading:
    if reading.kind != "date" or not reading.days:
        return reading
    month, day = reading.days.last.month, reading.days.last.day
    year = years.get((month, day)) or years.get((month, None))
    return reading._replace(days=calendar_days(year, month, day) or reading.days) if year else reading
