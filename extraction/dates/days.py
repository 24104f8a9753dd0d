"""Calendar arithmetic: the days that a phrase allows, given when it was published."""

import calendar
import re
from datetime import date, timedelta
from typing import NamedTuple

_PUBLISHED = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_YEARS = range(1800, 2200)


class Days(NamedTuple):
    first: date
    last: date

    def shifted(self, days: int) -> "Days":
        return Days(self.first + timedelta(days), self.last + timedelta(days))

    @property
    def day(self) -> date | None:
        return self.first if self.first == self.last else None


def publication_days(published: str | None) -> Days | None:
    """From an ISO day, month or year."""
    found = _PUBLISHED.match(published or "")
    return calendar_days(*(int(part) for part in found.groups() if part)) if found else None


def calendar_days(year: int, month: int | None = None, day: int | None = None) -> Days | None:
    """A year, a month or a day; None if the calendar has no such thing."""
    if year not in _YEARS:
        return None
    try:
        if month is None:
            return Days(date(year, 1, 1), date(year, 12, 31))
        if day is None:
            return Days(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))
        return Days(date(year, month, day), date(year, month, day))
    except ValueError:
        return None


def latest(published: Days, month: int, day: int | None = None) -> Days | None:
    """The last such month or day by publication. Stories are updated, so the day after it still counts."""
    ends = []
    for end in dict.fromkeys(published):
        limit = end + timedelta(day is not None)
        options = (calendar_days(year, month, day) for year in (limit.year, limit.year - 1))
        if found := next((days for days in options if days and days.first <= limit), None):
            ends.append(found)
    return Days(ends[0].first, ends[-1].last) if ends else None


def latest_weekday(published: Days, weekday: int) -> Days:
    first, last = (end - timedelta((end.weekday() - weekday) % 7) for end in published)
    return Days(first, last)


def periods_ago(published: Days, unit: str, count: int) -> Days | None:
    """The calendar week, weekend, month or year that many before publication; 0 is the current one."""
    if unit == "day":
        return published.shifted(-count)
    if unit == "weekend":
        saturday = latest_weekday(published, calendar.SATURDAY)
        return Days(saturday.shifted(-1).first, saturday.shifted(1).last)
    if unit == "week":
        monday = latest_weekday(published, calendar.MONDAY).shifted(-7 * count)
        return Days(monday.shifted(-1).first, monday.shifted(6).last)  # some start the week on Sunday
    first, last = (_period_before(end, unit, count) for end in published)
    return Days(first.first, last.last) if first and last else None


def _period_before(day: date, unit: str, count: int) -> Days | None:
    if unit == "year":
        return calendar_days(day.year - count)
    year, month = divmod(day.year * 12 + day.month - 1 - count, 12)
    return calendar_days(year, month + 1)
