"""Find the phrases that name a day or a period, and read each against the day of publication and against the others."""

import calendar
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby, zip_longest
from typing import NamedTuple

from extraction.lexicon import MONTH_NAMES, MONTHS, WEEKDAYS, any_of

_PUBLISHED = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_YEARS = range(1800, 2200)

_COUNTS = dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True))
_COUNTS |= {"a": 1, "few": 3, "several": 4, "couple": 2}
_ROUGH = frozenset(["few", "several", "couple"])
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "new year's eve": (12, 31), "new year's": (1, 1)}
_HOLIDAYS |= {"halloween": (10, 31), "fourth of july": (7, 4), "valentine's day": (2, 14)}
# The month, the first day on which it can fall, and its weekday.
_MOVING_HOLIDAYS = {"thanksgiving": (11, 22, 3), "memorial day": (5, 25, 0), "labor day": (9, 1, 0)}
_MOVING_HOLIDAYS |= {"mother's day": (5, 8, 6), "father's day": (6, 15, 6)}
_SEASONS = {"spring": 3, "summer": 6, "fall": 9, "autumn": 9, "winter": 12}
_MONTH, _WEEKDAY = any_of(MONTHS), any_of(WEEKDAYS)
_YEAR = r"(?:19|20)\d\d\b(?! ?-?block)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b(?!:\d| ?[ap]\.?m\b|,\d{3}\b(?!\d))"
# The patterns read lower-case text.
_PATTERNS = {
    "calendar": rf"(?:(?:last |past )?(?P<weekday>{_WEEKDAY})(?: \w+)?,? \(?)?"
    rf"(?P<month>{_MONTH})\b\.? {{0,2}}(?:the )?(?P<day>{_DAY})"
    rf"(?:(?:,| of|, of)? {{0,2}}(?P<year>{_YEAR})|,? (?:of )?(?P<last_year>last year))?",
    "day_first": rf"(?P<day>{_DAY}) (?:of )?(?P<month>{_MONTH})\b(?!\.? \d\d?\b)(?:,? (?P<year>{_YEAR}))?",
    "numeric": r"(?P<month>[01]?\d)(?:/|-(?=\d+-))(?P<day>[0-3]?\d)(?:[/-](?P<year>\d{4}|\d\d))?\b"
    r"(?!/|-(?!\d\d?/))",
    "iso": r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    "weekday": rf"(?:(?P<which>last|past|next) )?(?P<weekday>{_WEEKDAY})\b",
    "near": r"(?P<word>yesterday|today|tonight|overnight|last night|last evening|this (?:morning|afternoon|evening))\b",
    "period": r"(?P<which>last|this|this past|over the|during the) (?P<unit>weekend|week|month|year)\b",
    "season": rf"(?P<which>last|this) (?P<season>{any_of(_SEASONS)})\b",
    "term": rf"(?P<season>{any_of(_SEASONS)}) (?:quarter|semester|term)\b",
    "dated season": rf"(?P<season>{any_of(_SEASONS)})(?: quarter| semester| term)?,? (?:of )?(?P<year>{_YEAR})",
    "ago": rf"(?P<count>\d\d?|{any_of(_COUNTS)}) (?:of )?(?P<unit>day|week|month|year)s? ago\b",
    "relative": rf"(?P<count>\d\d?|{any_of(_COUNTS.keys() - _ROUGH)}) (?:days?|nights?) (?P<way>later|earlier)\b"
    r"|(?P<step>next|following|previous|same) (?:day|morning|afternoon|night|evening)\b",
    "holiday": rf"(?P<holiday>{any_of(_HOLIDAYS)})\b(?:(?: day)?,? (?:in |of )?(?P<year>{_YEAR}))?",
    "moving holiday": rf"(?P<holiday>{any_of(_MOVING_HOLIDAYS)})\b(?P<weekend> weekend| break)?"
    rf"(?:,? (?:in |of )?(?P<year>{_YEAR}))?",
    "month": rf"(?P<month>{any_of(MONTH_NAMES)})\b(?:,? (?:of )?(?P<year>{_YEAR})| (?:of )?(?P<last_year>last year))?",
    "year": rf"(?:in|an?|the|since|of) (?P<year>{_YEAR})",
}
_RULES = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _PATTERNS.items()}
_KINDS_BY_WORD = (
    dict.fromkeys(MONTHS, ("calendar", "month"))
    | dict.fromkeys(WEEKDAYS, ("calendar", "weekday"))
    | dict.fromkeys(["yesterday", "today", "tonight", "overnight"], ("near",))
    | dict.fromkeys(["last", "this", "past", "next"], ("calendar", "weekday", "near", "period", "season", "relative"))
    | dict.fromkeys(["following", "previous", "same"], ("relative",))
    | dict.fromkeys(_SEASONS, ("dated season", "term"))
    | dict.fromkeys(["christmas", "new year", "halloween", "fourth of", "valentine"], ("holiday",))
    | dict.fromkeys(_MOVING_HOLIDAYS, ("moving holiday",))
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

_BEFORE_FRACTION = re.compile(rf"\b(?:on|between|since|from|dated?:?|occurred:?|[ap]\.?m\.?|{_WEEKDAY}),? +$")
_AFTER_FRACTION = re.compile(r",? (?:at|around|about) \w")
_UNSPACED = re.compile(r"[,:]|-(?=\d\d?/)")
_NIGHT = re.compile(r" (?:night|evening)")
_ECHOES = 2  # of the years that a story names, how many a day without a year may lie in
_LONGEST_UPDATE = 21  # days for which a story may be rewritten under its first date

_AROUND_LINK = (
    r"(?:[\d :.,()@]|- \d\d?:\d\d(?=.{0,9}(?:-|to|thr))|[ap]\.?m\b|hours|hrs"
    r"|\b(?:at|on|about|around|approx\w*|early|late|noon|midnight|morning|afternoon|evening|night)\b)*+"
)
_RANGE_LINK = re.compile(rf"(?i){_AROUND_LINK}(?:-|to|and|through|thru|until|or|into){_AROUND_LINK}")
_RANGE_END = re.compile(r" ?(?:-|to|and|or|through) ?([0-3]?\d)\b(?!:| ?[ap]\.?m)")


class Days(NamedTuple):
    first: date
    last: date

    def shifted(self, days: int) -> "Days":
        return Days(self.first + timedelta(days), self.last + timedelta(days))

    def overlaps(self, other: "Days") -> bool:
        return self.first <= other.last and other.first <= self.last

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
    for trigger in _TRIGGER.finditer(" " + _UNSPACED.sub(" ", lower)):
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
    """Such as "may", "march", a girl named April, the half of "10 1/2 Street", or a thread's "(1/3)"."""
    if kind == "numeric" and len(found[0]) == 3 and found["month"] <= found["day"]:
        is_led = _BEFORE_FRACTION.search(lower, max(0, found.start() - 14), found.start())
        return not (is_led or _AFTER_FRACTION.match(lower, found.end()))
    if kind == "numeric":
        return not found["year"] and (found[0] == "9/11" or "-" in found[0])
    if kind == "year":  # "a 2011 Honda", "of 1991 Alder Avenue"
        following = text[found.end() : found.end() + 2]
        if found[0].startswith("of"):
            return following[:1] == " " and following[1:].isupper()
        return found[0].startswith(("a", "the")) and not following[1:].islower()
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
        yield from _without_year(kind, published, month, day or None, parts.get("weekday"))


def _without_year(kind: str, published: Days | None, month: int, day: int | None, weekday: str | None) -> Meanings:
    """The latest such day, or one just after publication. A weekday beside it settles which."""
    days = published and _latest(published, month, day)
    later = published and day and _latest(published.shifted(_LONGEST_UPDATE), month, day)
    if not (days and days.day and later and later.day and later != days):
        yield kind, days, day is not None
    elif weekday and WEEKDAYS[later.first.weekday()] == weekday:
        yield kind, later, True
    else:
        yield kind, days, True
        yield "date of an update", later, True


def _moving_holiday(found: re.Match[str], published: Days | None) -> Meanings:
    month, earliest, weekday = _MOVING_HOLIDAYS[found["holiday"]]
    year = int(found["year"]) if found["year"] else published and published.day and published.day.year
    days = None
    for first in (date(year, month, earliest), date(year - 1, month, earliest)) if year else ():
        day = first + timedelta((weekday - first.weekday()) % 7)
        # Its weekend runs from the Friday before a Monday, or from a Thursday to the Sunday.
        before, after = (0, 0) if not found["weekend"] else (1, 3) if weekday == calendar.THURSDAY else (3, 0)
        days = Days(day - timedelta(before), day + timedelta(after))
        if found["year"] or (published and days.first <= published.last):
            break
    yield "weekend" if found["weekend"] else "holiday", days, not found["weekend"]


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
    elif days and lag in (4, 5, 6) and not found["which"]:
        yield "weekday of an update", days.shifted(7), True
    if days and lag and _NIGHT.match(found.string, found.end()):
        yield "weekday's night after midnight", days.shifted(1), True


def _near(found: re.Match[str], published: Days | None) -> Meanings:
    word = found["word"]
    if word == "overnight":
        yield word, published, True
        yield "overnight before midnight", published and published.shifted(-1), True
        yield "all night", published and Days(published.shifted(-1).first, published.last), False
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
    if days and published and found[0].startswith("last") and days.last >= published.first:
        days = Days(days.shifted(-366).first, days.last)  # it may mean the one still running, or the one before
    yield "season", days, False


def _dated_season(found: re.Match[str], _: Days | None) -> Meanings:
    first = date(int(found["year"]), _SEASONS[found["season"]], 1)
    # A winter goes by the year in which it ends, or by that in which it begins.
    yield "full season", Days(first.replace(month=1) if first.month == 12 else first, first + timedelta(112)), False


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
        step = {"earlier": -count, "previous": -1, "same": 0}.get(found["way"] or found["step"], count)
        yield "relative", anchor.days and anchor.days.shifted(step), True


_MEANINGS: dict[str, Callable[[re.Match[str], Days | None], Meanings]] = dict.fromkeys(_RULES, _calendar)
_MEANINGS |= {"weekday": _weekday, "near": _near, "period": _period, "season": _season, "ago": _ago}
_MEANINGS |= {"dated season": _dated_season, "term": _season, "moving holiday": _moving_holiday}


def with_years_stated(readings: list[Reading]) -> list[Reading]:
    """A story that says "May 5, 2011" or "May 2011" once means that year by "May 5"."""
    years = {
        (r.days.first.month, r.days.first.day if r.is_day else None): r.days.first.year
        for r in readings
        if r.kind in ("full date", "full month") and r.days
    }
    return [_in_stated_year(reading, years) for reading in readings] if years else readings


def with_echoes(readings: Sequence[Reading]) -> list[Reading]:
    """Add what a phrase means if it leans on another: "June 4" on "in 2016", or "Tuesday" on "last week"."""
    years = {r.days.first.year for r in readings if r.days and r.kind in ("full year", "year", "years ago")}
    weeks = {r.days for r in readings if r.days and r.kind in ("week", "weeks ago")}
    if not (years or weeks):
        return list(readings)
    found: list[Reading] = []
    for _, group in groupby(readings, key=lambda reading: reading.start):
        own = list(group)
        found += own
        plain, echoes = own[0], []
        if plain.kind == "date" and plain.days:
            month, day = plain.days.last.month, plain.days.last.day
            earlier = sorted(year for year in years if year < plain.days.last.year)[-_ECHOES:]
            echoes = [("date of a stated year", _calendar_days(year, month, day)) for year in earlier]
        elif plain.kind == "weekday" and plain.days and plain.days.day:
            before = plain.days.shifted(-7)
            is_stated = any(map(before.overlaps, weeks)) and not any(map(plain.days.overlaps, weeks))
            echoes = [("weekday of a stated week", before)] * is_stated
        known = {reading.days for reading in own}
        found += [plain._replace(kind=kind, days=days) for kind, days in echoes if days and days not in known]
    return found


def links_range(text: str, start: int, end: int) -> bool:
    """Whether the stretch between two phrases is no more than " 1700 hours through "."""
    return bool(_RANGE_LINK.fullmatch(text, start, end))


def stated_ranges(text: str, readings: Sequence[Reading]) -> dict[int, Days]:
    """The days of "May 25 to 6 a.m. May 26" or "May 25-26", by the offset of either end. Give a reading a phrase."""
    ranges: dict[int, Days] = {}
    for reading, following in zip_longest(readings, readings[1:]):
        if not (reading.days and (first := reading.days.day)):
            continue
        if following and following.days and following.days.day and links_range(text, reading.end, following.start):
            if first < following.days.day:
                ranges[reading.start] = ranges[following.start] = Days(first, following.days.day)
        elif reading.kind == "date" and (end := _RANGE_END.match(text, reading.end)):
            last = _calendar_days(first.year, first.month, int(end[1]))
            if last and first < last.last:
                ranges[reading.start] = Days(first, last.last)
    return ranges


def _in_stated_year(reading: Reading, years: dict[tuple[int, int | None], int]) -> Reading:
    if reading.kind != "date" or not reading.days:
        return reading
    month, day = reading.days.last.month, reading.days.last.day
    year = years.get((month, day)) or years.get((month, None))
    return reading._replace(days=_calendar_days(year, month, day) or reading.days) if year else reading
