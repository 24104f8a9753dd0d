"""Times of day, alone in a cell or within a text."""

import re
from typing import NamedTuple

AM_OR_PM = r"[ap]\.?\s?m"

_WORDS = {"noon": "12:00", "midnight": "00:00"}
_ALONE = re.compile(
    r"(?P<hour>\d{1,2}?)(?:[:.h]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d)(?:[.,]\d+)?)?)?\s*(?:(?P<half>[ap])\.?\s?m?\.?)?"
    r"\s*(?:hrs?\.?|hours|h)?\s*(?P<zone>z|utc|gmt|[a-z]{1,2}[sd]?t)?\s*(?P<offset>[-+]\d\d(?::?\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)
_IN_STAMP = re.compile(
    rf"(?i)\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?:\s*{AM_OR_PM}\b\.?)?(?:\s*(?:z|utc|gmt)\b)?(?:\s*[-+]\d\d(?::?\d\d)?\b)?"
)
_IN_PROSE = re.compile(
    r"(?<![\w:.$#/])(?P<hour>[0-2]?\d)(?:[:.]?(?P<minute>[0-5]\d)(?P<second>:[0-5]\d)?)?(?!\d)"
    r"(?:(?: ?- ?| to | and | or )(?P<until>[0-2]?\d)(?::?[0-5]\d)?)?"
    rf"(?: {{0,2}}(?P<half>{AM_OR_PM})\b| ?(?P<military>hrs?|hours)\b(?! of)|(?P<spoken> o'clock))?"
    r"|\b(?:(?P<side>before|after|past) )?(?P<word>noon|midnight)\b",
    re.ASCII | re.IGNORECASE,
)
_CLUE = re.compile(r"\d(?: ?[ap]\.? ?m\b|:[0-5]\d|\d\d ?h| o'clock)| 0\d{3}\b|noon|midnight")
_CLUE_REACH = 16
_ABOUT = re.compile(r"(?i)\b(?:at|about|around|approx\w*\.?|before|after|@) +$")
_PART_OF_DAY = re.compile(r"(?i),? (?:[a-z]+ ){0,3}?(?:to)?(morning|afternoon|evening|night)\b")
_SHORTLY = 600  # seconds: "shortly before midnight" is on the day that is ending


class Clock(NamedTuple):
    seconds: int
    marked_utc: bool

    def __str__(self) -> str:
        return f"{self.seconds // 3600:02}:{self.seconds // 60 % 60:02}"


def parse_clock(text: str) -> Clock | None:
    """A time of day: 22:30, 10:30 PM, 2230, 10pm, noon."""
    text = _WORDS.get(text.lower(), text).strip()
    match = _ALONE.fullmatch(text) if len(text) < 40 else None
    if not match:
        return None
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    if (hour, minute) == (24, 0):
        hour, minute = 23, 59
    if hour > 23 or minute > 59 or second > 59:
        return None
    zone, offset = (match["zone"] or "").lower(), match["offset"]
    marked_utc = not offset.strip("+-0:") if offset else zone in ("z", "utc", "gmt")
    return Clock(hour * 3600 + minute * 60 + second, marked_utc)


def clock_in_stamp(stamp: str) -> str:
    """The "10:30 PM" of "1/2/2024 10:30 PM", or nothing."""
    found = _IN_STAMP.search(stamp[:80])
    return found[0] if found else ""


class ClockPhrase(NamedTuple):
    start: int
    end: int
    time: str  # HH:MM


def find_clocks(text: str) -> list[ClockPhrase]:
    """Each time of day in tidied text. A range with one "p.m." or "hours" gives its start."""
    clocks = []
    done = 0
    for clue in _CLUE.finditer(text.encode("ascii", "replace").lower().decode()):
        if clue.end() <= done:
            continue
        nearby = _IN_PROSE.finditer(text, max(done, clue.start() - _CLUE_REACH), clue.end() + 2 * _CLUE_REACH)
        found = next((match for match in nearby if match.end() > clue.start() + 1), None)
        if found and found.start() < clue.end() and (clock := _read_prose(found, text)):
            clocks.append(ClockPhrase(*found.span(), str(clock)))
            done = found.end()
    return clocks


def _read_prose(found: re.Match[str], text: str) -> Clock | None:
    if found["word"]:
        shift = {"": 0, "before": -_SHORTLY}.get((found["side"] or "").lower(), _SHORTLY)
        return Clock((12 * 3600 * (found["word"].lower() == "noon") + shift) % (24 * 3600), marked_utc=False)
    hour, time = int(found["hour"]), f"{found['hour']}:{found['minute'] or '00'}"
    if found["half"]:
        crosses_twelve = bool(found["until"]) and int(found["until"]) % 12 < hour % 12
        return parse_clock(time + ("pm" if (found["half"][0] in "pP") != crosses_twelve else "am"))
    has_colon, is_full = ":" in found[0], len(found["hour"]) == 2 and bool(found["minute"])
    if found["second"] or (found["military"] and (is_full or has_colon)):
        return parse_clock(time)
    if is_full and (hour > 12 or found["hour"][0] == "0"):
        is_time = has_colon or (hour < 10 and _ABOUT.search(text, max(0, found.start() - 16), found.start()))
        return parse_clock(time) if is_time else None
    if (has_colon or found["spoken"]) and (part := _PART_OF_DAY.match(text, found.end())):
        is_morning = part[1].lower() == "morning" or (part[1].lower() == "night" and hour % 12 < 5)
        return parse_clock(time + ("am" if is_morning else "pm"))
    return None
