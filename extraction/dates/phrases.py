"""Find the phrases that name a day or a period, and read each against the day of publication."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from extraction.dates.days import Days, calendar_days, latest, latest_weekday, periods_ago
from extraction.lexicon import MONTH_NAMES, MONTHS, WEEKDAYS
from extraction.patterns import any_of


class Reading(NamedTuple):
    """One meaning of a phrase. "Monday", in print on a Monday, has two."""

    start: int
    end: int
    kind: str
    days: Days | None  # None: it hangs on a day of publication that is not known
    is_day: bool  # whether it names one day, known or not


Meanings = Iterator[tuple[str, Days | None, bool]]

_COUNTS = dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True))  # noqa: SIM905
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
    if is_day and not calendar_days(2000, month, day):
        return
    if year := parts["year"] and int(parts["year"]):
        if year < 100:
            year += 2000 if year <= (published.last.year - 2000 if published else 50) else 1900
        if days := calendar_days(year, month or None, day or None):
            yield f"full {kind}", days, is_day
    elif published and parts.get("last_year"):
        yield f"full {kind}", calendar_days(published.last.year - 1, month, day or None), is_day
    else:
        yield kind, published and latest(published, month, day or None), is_day


def _weekday(found: re.Match[str], published: Days | None) -> Meanings:
    if found["which"] == "next":
        return
    days = published and latest_weekday(published, WEEKDAYS.index(found["weekday"]))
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
    days = published and periods_ago(published, found["unit"], int(found["which"] in ("last", "this past")))
    if days and published and found["unit"] == "weekend" and found["which"] == "last" and days.last >= published.last:
        days = Days(days.shifted(-7).first, days.last)
    yield found["unit"], days, False


def _season(found: re.Match[str], published: Days | None) -> Meanings:
    first = published and latest(published, _SEASONS[found["season"]])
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
