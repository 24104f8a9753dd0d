"""Times of day, alone in a cell or within a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

AM_OR_PM = r"[ap]\.?\s?m"

_WORDS = {"noon": "12:00", "midnight": "00:00"}
_ALONE = re.compile(
    r"(?P<hour>\d{1,2}?)(?:[:.h]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d)(?:[.,]\d+)?)?)?\s*(?:(?P<half>[ap])\.?\s?m?\.?)?"
    r"\s*(?:hrs?\.?|hours|h)?\s*(?P<zone>z|utc|gmt|[a-z]{1,2}[sd]?t)?\s*(?P<offset>[-+]\d\d(?::?\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)
# These two only find a time. `parse_clock` reads it.
_IN_STAMP = re.compile(
    rf"(?i)\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?:\s*{AM_OR_PM}\b\.?)?(?:\s*(?:z|utc|gmt)\b)?(?:\s*[-+]\d\d(?::?\d\d)?\b)?"
)
_IN_PROSE = re.compile(
    r"(?<![\d:.$])(?P<time>(?P<hour>\d\d?)(?:[:.][0-5]\d)?)"
    rf"(?:(?: ?- ?| to | and )(?P<until>\d\d?)(?::[0-5]\d)?)? {{0,2}}(?P<half>{AM_OR_PM})\b"
    r"|\b(?P<word>noon|midnight)\b",
    re.ASCII | re.IGNORECASE,
)
_CLUE = re.compile(r"m(?:(?<=[\d .][ap]m)|(?<=[ap]\.m)|(?<=[ap]\. m)|idnight)|noon")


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


def clock_times(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The offset and HH:MM of each time in a stretch of text. A range gives its start."""
    done = start
    for clue in _CLUE.finditer(text[start:end].lower()):
        found = _IN_PROSE.search(text, max(done, start + clue.start() - 22), min(end, start + clue.end() + 1))
        if not found:
            continue
        done = found.end()
        if found["word"]:
            yield found.start(), str(parse_clock(found["word"]))
        elif 1 <= (hour := int(found["hour"])) <= 12:
            crosses_twelve = bool(found["until"]) and int(found["until"]) % 12 < hour % 12
            is_afternoon = (found["half"][0] in "pP") != crosses_twelve
            yield found.start(), str(parse_clock(found["time"] + ("pm" if is_afternoon else "am")))
