"""Publication dates as papers and vendors write them, and the local day and hour that they stand for.

A reader gives a stamp: a year, an ISO day, or a day with its hour ("2024-01-31T22:05", then a Z for UTC, or
the offset of a sender who may be in another time zone).
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from darkfigure.errors import InputError
from extraction.dates.clock import clock_in_stamp, parse_clock
from extraction.dates.spellings import DateOrder, month_number, parse_days

_WORD = r"[^\W\d_]{3,12}"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_UNTIL = rf"(?: ?[-–] ?(?:{_WORD}\.? )?\d\d?)?"  # a weekly's "Sep 20-Sep 26, 2024" came out on the first day
_CLOCK = r"(?:\d\d:\d\d:\d\d \S+ )?"
_SPELT_DAYS = (
    re.compile(rf"\b(?P<month>{_WORD})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?{_UNTIL}(?:, ?| ){_CLOCK}{_YEAR}"),
    re.compile(
        rf"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?P<month>{_WORD})[.,]?[ -](?:de )?{_YEAR}"
    ),
    re.compile(rf"(?<!\d){_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d)"),
)
_PERIOD = re.compile(rf"(?:({_WORD})\.?(?: ?[-/] ?{_WORD})?,? )?{_YEAR}\b")
_SEASONS = ("spring", "summer", "autumn", "fall", "winter")
_NUMERIC = re.compile(r"(?<![\d:])\d\d?([-/.]) ?\d\d?\1 ?(?:\d{4}|\d\d)(?![\d:])")
_UPDATE = re.compile(r"(?i)(?<=\d)\D*(?:updat|modif)")
_LANGUAGES = ["de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "ru"]


def find_day(text: str) -> str | None:
    """The first whole date in a line, where its spelling leaves no doubt."""
    found = _search(_one_line(text))
    return found[1] if found else None


def date_line(text: str) -> str | None:
    """The day (or the year, for a month or a season) of a line that opens with a date, after a weekday at most."""
    text = _one_line(text)
    if (found := _search(text)) and len(text[: found[0]].split()) <= 1:
        return found[1]
    period = _PERIOD.match(text)
    if period and (period[1].lower() in _SEASONS or _month(period[1]) if period[1] else len(text) == 4):
        return period["year"]
    return None


def find_stamp(text: str) -> str | None:
    return with_hour(find_day(text), text)


def date_span(line: str) -> tuple[int, int] | None:
    """Where the first whole date stands in a line, in any order of day and month."""
    spelt = (match for pattern in _SPELT_DAYS for match in pattern.finditer(line) if find_day(match[0]))
    return min((match.span() for match in (*spelt, *_NUMERIC.finditer(line))), default=None)


def stamp_if_clear(written: str, order: DateOrder | None) -> str | None:
    """For a date on its own, where no others can show whether 03/04/2020 is in March."""
    with suppress(InputError):
        return DateField("", order, lambda: [written]).read(written)
    return None


def with_hour(day: str | None, written: str) -> str | None:
    """The stamp of a day, from the line or cell in which it was written. Exports give a bare day the time 00:00."""
    update = _UPDATE.search(written[:200])
    clock = parse_clock(clock_in_stamp(_one_line(written[: update.end() if update else None])))
    return f"{day}T{clock}{'Z' * clock.marked_utc}" if day and len(day) > 4 and clock and clock.seconds else day


def local_day_and_minute(stamp: str | None, city: str, url: str = "") -> tuple[str | None, int | None]:
    """Without the city's time zone a UTC stamp has no local hour, though the day in the story's link is local."""
    if not stamp or "T" not in stamp:
        return stamp, None
    moment = datetime.fromisoformat(stamp)
    if moment.tzinfo and (zone := _time_zone(city)):
        moment = moment.astimezone(zone)
    elif stamp.endswith("Z"):
        linked = find_day(url)
        is_near = linked and abs(date.fromisoformat(linked) - moment.date()) <= timedelta(1)
        return linked if is_near else stamp[:10], None
    return moment.date().isoformat(), (moment.hour * 60 + moment.minute) or None


@lru_cache(maxsize=8)
def _time_zone(city: str) -> ZoneInfo | None:
    if not city:
        return None
    from geo.gazetteer import find_town

    town = find_town(city)
    return ZoneInfo(town.timezone) if town else None


class DateField:
    """Reads a file's date field. `all_values` is called only if a date such as 01/02/2024 needs the others' order."""

    def __init__(self, name: str, order: DateOrder | None, all_values: Callable[[], Iterable[str]]) -> None:
        self._name = name
        self._order = order
        self._all_values = all_values

    def read(self, text: str) -> str | None:
        """A stamp, or None. Raises InputError if the file does not show which of day and month is first."""
        text = _one_line(text)
        if not text or (stamp := find_stamp(text)):
            return stamp if text else None
        if numeric := _NUMERIC.search(text):
            return with_hour(_iso(numeric[0], self._order or self._find_order()), text)
        return _iso(text.removesuffix(".0"), "mdy") or date_line(text) or _by_column_parser(text, self._order)

    def spell_out(self, text: str) -> str:
        """The cell with its days in a spelling that needs no date order. It may hold a range, or "Spring 2016"."""
        if text.replace(".", "").isdecimal():
            return (self.read(text) or text).replace("T", " ")
        return _NUMERIC.sub(lambda day: self.read(day[0]) or day[0], text)

    def _find_order(self) -> DateOrder:
        from darkfigure.readers.dates import parse_dates

        days = {found[0] for value in self._all_values() if (found := _NUMERIC.search(_one_line(value)))}
        self._order = parse_dates(sorted(days), name=self._name).order or "mdy"
        return self._order


def _one_line(text: str) -> str:
    return " ".join(text[:400].split())


def _search(text: str) -> tuple[int, str] | None:
    matches = sorted((match for pattern in _SPELT_DAYS for match in pattern.finditer(text)), key=re.Match.start)
    for match in matches:
        month = match["month"] if match["month"].isdecimal() else _month(match["month"])
        if month and (day := _iso(f"{match['year']}-{month}-{match['day']}", "ymd")):
            return match.start(), day
    return None


@lru_cache(maxsize=20_000)
def _iso(text: str, order: DateOrder) -> str | None:
    days = parse_days(text, order)
    if not days:
        return None
    return days[0].isoformat() if days[0] == days[1] else str(days[0].year)


@lru_cache(maxsize=2000)
def _month(word: str) -> int | None:
    if number := month_number(word):
        return number
    import dateparser

    found = dateparser.parse(
        f"15 {word} 2001", languages=_LANGUAGES, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )
    return found.month if found and (found.year, found.day) == (2001, 15) else None


@lru_cache(maxsize=20_000)
def _by_column_parser(text: str, order: DateOrder | None) -> str | None:
    """The rarer spellings: a spreadsheet's day count, seconds since 1970, 20240131T1200Z."""
    if not re.search(r"\d", text):
        return None
    from darkfigure.readers.dates import parse_dates

    dates = parse_dates([text], order=order or "mdy")
    start, end = (str(moment[0]) for moment in (dates.start, dates.end))
    if start == "NaT":
        return None
    return with_hour(start[:10], start + "Z" * int(dates.marked_utc[0])) if end == "NaT" else start[:4]
