"""Find the phrases that name a day or a period, and read each against the day of publication and against the others."""

import calendar
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from extraction.lexicon import MONTH_NAMES, MONTHS, WEEKDAYS, any_of

_PUBLISHED = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_YEARS = range(1800, 2200)

_COUNTS = dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True))
_COUNTS |= {"a": 1, "few": 3, "several": 4, "couple": 2}
_ROUGH = frozenset(["few", "several", "couple"])
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "new year's eve": (12, 31), "new year's": (1, 1)}
_HOLIDAYS |= {"halloween": (10, 31), "fourth of july": (7, 4), "valentine's day": (2, 14)}
_SEASONS = {"spring": 3, "summer": 6, "fall": 9, "autumn": 9, "winter": 12}
_MONTH, _WEEKDAY = any_of(MONTHS), any_of(WEEKDAYS)
_YEAR = r"(?:19|20)\d\d\b(?! ?-?block)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b(?!:\d| ?[ap]\.?m\b|,\d{3}\b(?!\d))"
# The patterns read lower-case text.
_PATTERNS = {
    "calendar": rf"(?:(?:last |past )?{_WEEKDAY}(?: \w+)?,? \(?)?"
    rf"(?P<month>{_MONTH})\b\.? {{0,2}}(?:the )?(?P<day>{_DAY})"
    rf"(?:(?:,| of|, of)? {{0,2}}(?P<year>{_YEAR})|,? (?:of )?(?P<last_year>last year))?",
    "day_first": rf"(?P<day>{_DAY}) (?:of )?(?P<month>{_MONTH})\b(?!\.? \d\d?\b)(?:,? (?P<year>{_YEAR}))?",
    "numeric": r"(?P<month>[01]?\d)(?:/|-(?=\d+-))(?P<day>[0-3]?\d)(?:[/-](?P<year>\d{4}|\d\d))?\b(?![/-])",
    "iso": r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    "weekday": rf"(?:(?P<which>last|past|next) )?(?P<weekday>{_WEEKDAY})\b",
    "near": r"(?P<word>yesterday|today|tonight|overnight|last night|last evening|this (?:morning|afternoon|evening))\b",
    "period": r"(?P<which>last|this|this past|over the|during the) (?P<unit>weekend|week|month|year)\b",
    "season": rf"(?P<which>last|this) (?P<season>{any_of(_SEASONS)})\b",
    "ago": rf"(?P<count>\d\d?|{any_of(_COUNTS)}) (?:of )?(?P<unit>day|week|month|year)s? ago\b",
    "relative": rf"(?P<count>\d\d?|{any_of(_COUNTS.keys() - _ROUGH)}) (?:days?|nights?) (?P<way>later|earlier)\b"
    r"|(?:next|following) (?:day|morning|night|evening)\b",
    "holiday": rf"(?P<holiday>{any_of(_HOLIDAYS)})\b(?:(?: day)?,? (?:in |of )?(?P<year>{_YEAR}))?",
    "month": rf"(?P<month>{any_of(MONTH_NAMES)})\b(?:,? (?:of )?(?P<year>{_YEAR})| (?:of )?(?P<last_year>last year))?",
    "year": rf"(?:in|an?|the|since|of) (?P<year>{_YEAR})",
}
_RULES = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _PATTERNS.items()}
_KINDS_BY_WORD = (
    dict.fromkeys(MONTHS, ("calendar", "month"))
    | dict.fromkeys(WEEKDAYS, ("calendar", "weekday"))
    | dict.fromkeys(["yesterday", "today", "tonight", "overnight"], ("near",))
    | dict.fromkeys(["last", "this", "past", "next"], ("calendar", "weekday", "near", "period", "season", "relative"))
    | {"following": ("relative",)}
    | dict.fromkeys(["christmas", "new year", "halloween", "fourth of", "valentine"], ("holiday",))
)
_KINDS_BY_LAST_WORD = {"ago": "ago", "the weekend": "period"}
_KINDS_BY_LAST_WORD |= {
    f"{unit} {way}": "relative" for unit in ("day", "days", "nights") for way in ("later", "earlier")
}
_BY_DIGITS = ("iso", "numeric", "day_first")
_TRIGGER = re.compile(
    rf" ({any_of([*_KINDS_BY_WORD, *_KINDS_BY_LAST_WORD])}\b|\d(?:\d?(?:[/-]\d|(?:st|nd|rd|th)?(?: of)? {_MONTH}\b)"
    r"|[09]\d\d\b))",
    re.ASCII,
)
_BEFORE_MONTH = re.compile(r"\b(?:in|last|since|early|late|mid|of|this|from)[ -]$")

_RANGE_LINK = re.compile(r"\.?,? ?(?:-|to|and|through|until|or|into) ?(?:[\d: ]+[ap]\.?m\.?|noon|midnight|early)? ?")
_RANGE_END = re.compile(r" ?(?:-|to|and|or|through) ?([0-3]?\d)\b(?!:| ?[ap]\.?m)")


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
    return _calendar_days(*(int(part) for part in found.groups() if part)) if found else None


def _calendar_days(year: int, month: int | None = None, day: int | None = None) -> Days | None:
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


def _latest(published: Days, month: int, day: int | None = None) -> Days | None:
    """The last such month or day by publication. Stories are updated, so the day after it still counts."""
    ends = []
    for end in dict.fromkeys(published):
        limit = end + timedelta(day is not None)
        options = (_calendar_days(year, month, day) for year in (limit.year, limit.year - 1))
        if found := next((days for days in options if days and days.first <= limit), None):
            ends.append(found)
    return Days(ends[0].first, ends[-1].last) if ends else None


def _latest_weekday(published: Days, weekday: int) -> Days:
    first, last = (end - timedelta((end.weekday() - weekday) % 7) for end in published)
    return Days(first, last)


def _periods_ago(published: Days, unit: str, count: int) -> Days | None:
    """The calendar week, weekend, month or year that many before publication; 0 is the current one."""
    if unit == "day":
        return published.shifted(-count)
    if unit == "weekend":
        saturday = _latest_weekday(published, calendar.SATURDAY)
        return Days(saturday.shifted(-1).first, saturday.shifted(1).last)
    if unit == "week":
        monday = _latest_weekday(published, calendar.MONDAY).shifted(-7 * count)
        return Days(monday.shifted(-1).first, monday.shifted(6).last)  # some start the week on Sunday
    first, last = (_period_before(end, unit, count) for end in published)
    return Days(first.first, last.last) if first and last else None


def _period_before(day: date, unit: str, count: int) -> Days | None:
    if unit == "year":
        return _calendar_days(day.year - count)
    year, month = divmod(day.year * 12 + day.month - 1 - count, 12)
    return _calendar_days(year, month + 1)


class Reading(NamedTuple):
    """One meaning of a phrase. "Monday", in print on a Monday, has two."""

    start: int
    end: int
    kind: str
    days: Days | None  # None: it hangs on a day of publication that is not known
    is_day: bool  # whether it names one day, known or not


Meanings = Iterator[tuple[str, Days | None, bool]]


def find_readings(text: str, published: Days | None) -> list[Reading]:
    """Every reading of every date phrase in tidied text, in order."""
    lower = text.encode("ascii", "replace").lower().decode().replace("\n", " ").replace("(", " ")
    readings: list[Reading] = []
    done = 0
    for trigger in _TRIGGER.finditer(" " + lower.replace(",", " ")):
        start = trigger.start()
        if start < done or not (matched := _match(lower, start, trigger[1], done)):
            continue
        kind, found = matched
        if _is_plain_word(text, lower, kind, found):
            continue
        done = found.end()
        meanings = _relative(found, readings) if kind == "relative" else _MEANINGS[kind](found, published)
        readings += [Reading(found.start(), done, *meaning) for meaning in meanings]
    return readings


def _match(lower: str, start: int, word: str, done: int) -> tuple[str, re.Match[str]] | None:
    for kind in _KINDS_BY_WORD.get(word, _BY_DIGITS):
        if found := _RULES[kind].match(lower, start):
            return kind, found
    kind = _KINDS_BY_LAST_WORD.get(word, "year")
    found = _RULES[kind].search(lower, max(done, start - (20 if kind == "ago" else 7)), start + len(word) + 7)
    return (kind, found) if found and found.start() < start < found.end() else None


def _is_plain_word(text: str, lower: str, kind: str, found: re.Match[str]) -> bool:
    """Such as "may", "march", a girl named April, or the half of "10 1/2 Street"."""
    if kind == "numeric":
        return not found["year"] and (found[0] in ("1/2", "1/4", "3/4", "9/11") or "-" in found[0])
    if kind == "year":  # "a 2011 Honda"
        return found[0].startswith(("a", "the")) and not text[found.end() + 1 : found.end() + 2].islower()
    if kind in ("month", "day_first") and text[found.start("month")].islower():
        return True
    before = lower[max(0, found.start() - 7) : found.start()]
    return kind == "month" and not found["year"] and not _BEFORE_MONTH.search(before)


def _calendar(found: re.Match[str], published: Days | None) -> Meanings:
    parts = found.groupdict()
    if holiday := parts.get("holiday"):
        month, day = _HOLIDAYS[holiday]
    else:
        month = MONTHS.get(parts.get("month", "")) or int(parts.get("month", 0))
        day = int(parts.get("day", "0").rstrip("stndrh"))
    kind = "holiday" if holiday else "date" if "day" in parts else "month" if month else "year"
    is_day = kind in ("holiday", "date")
    if is_day and not _calendar_days(2000, month, day):
        return
    if year := parts["year"] and int(parts["year"]):
        if year < 100:
            year += 2000 if year <= (published.last.year - 2000 if published else 50) else 1900
        if days := _calendar_days(year, month or None, day or None):
            yield f"full {kind}", days, is_day
    elif published and parts.get("last_year"):
        yield f"full {kind}", _calendar_days(published.last.year - 1, month, day or None), is_day
    else:
        yield kind, published and _latest(published, month, day or None), is_day


def _weekday(found: re.Match[str], published: Days | None) -> Meanings:
    if found["which"] == "next":
        return
    days = published and _latest_weekday(published, WEEKDAYS.index(found["weekday"]))
    lag = (published.last - days.last).days if published and days and published.day else None
    if days and found["which"] and lag == 0:
        yield "last weekday", days.shifted(-7), True
        return
    yield "last weekday" if found["which"] else "weekday", days, True
    if days and (lag == 0 or (found["which"] and lag in (1, 2))):
        yield "weekday of the week before", days.shifted(-7), True
    elif days and lag in (5, 6) and not found["which"]:
        yield "weekday of an update", days.shifted(7), True


def _near(found: re.Match[str], published: Days | None) -> Meanings:
    word = found["word"]
    if word == "overnight":
        yield word, published, True
        yield "overnight before midnight", published and published.shifted(-1), True
    else:
        yield word, published and published.shifted(-word.startswith(("yesterday", "last"))), True
        if word == "last night":
            yield "last night after midnight", published, True


def _period(found: re.Match[str], published: Days | None) -> Meanings:
    days = published and _periods_ago(published, found["unit"], int(found["which"] in ("last", "this past")))
    if days and published and found["unit"] == "weekend" and found["which"] == "last" and days.last >= published.last:
        days = Days(days.shifted(-7).first, days.last)
    yield found["unit"], days, False


def _season(found: re.Match[str], published: Days | None) -> Meanings:
    first = published and _latest(published, _SEASONS[found["season"]])
    days = first and Days(first.first, first.shifted(82).last)
    if days and published and found["which"] == "last" and days.last >= published.first:
        days = Days(days.shifted(-366).first, days.last)  # it may mean the one still running, or the one before
    yield "season", days, False


def _ago(found: re.Match[str], published: Days | None) -> Meanings:
    count, unit = _COUNTS.get(found["count"]) or int(found["count"]), found["unit"]
    length = {"day": 1, "week": 7, "month": 30.4, "year": 365.25}[unit]
    is_rough = found["count"] in _ROUGH
    slack = round(length * (count - 1 if is_rough else 0.5))
    middle = published and published.shifted(-round(length * count))
    yield f"{unit}s ago", middle and Days(middle.shifted(-slack).first, middle.shifted(slack).last), not slack


def _relative(found: re.Match[str], earlier: Sequence[Reading]) -> Meanings:
    """ "Two days later" counts from the likeliest reading of the phrase before, if that names a day."""
    anchor = next((reading for reading in earlier[-3:] if reading.start == earlier[-1].start), None)
    if anchor and anchor.is_day:
        count = _COUNTS.get(found["count"]) or int(found["count"] or 1)
        yield "relative", anchor.days and anchor.days.shifted(-count if found["way"] == "earlier" else count), True


_MEANINGS: dict[str, Callable[[re.Match[str], Days | None], Meanings]] = dict.fromkeys(_RULES, _calendar)
_MEANINGS |= {"weekday": _weekday, "near": _near, "period": _period, "season": _season, "ago": _ago}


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
    return reading._replace(days=_calendar_days(year, month, day) or reading.days) if year else reading
