"""Clock times."""

import re
from collections.abc import Iterator

_CLOCK = re.compile(
    r"(?<![\d:.$])(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))?"
    r"(?:(?: ?- ?| to | and )(?P<until>\d\d?)(?::[0-5]\d)?)? {0,2}(?P<half>[ap])\.? ?m\b"
    r"|\b(?P<word>noon|midnight)\b",
    re.ASCII | re.IGNORECASE,
)
_CLUE = re.compile(r"m(?:(?<=[\d .][ap]m)|(?<=[ap]\.m)|(?<=[ap]\. m)|idnight)|noon")


def clock_times(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The offset and HH:MM of each time in a stretch of text. A range gives its start."""
    done = start
    for clue in _CLUE.finditer(text[start:end].lower()):
        found = _CLOCK.search(text, max(done, start + clue.start() - 22), min(end, start + clue.end() + 1))
        if not found:
            continue
        done = found.end()
        if word := found["word"]:
            yield found.start(), "12:00" if word.lower() == "noon" else "00:00"
        elif 1 <= (hour := int(found["hour"])) <= 12:
            crosses_twelve = bool(found["until"]) and int(found["until"]) % 12 < hour % 12
            is_afternoon = (found["half"].lower() == "p") != crosses_twelve
            yield found.start(), f"{hour % 12 + 12 * is_afternoon:02}:{found['minute'] or '00'}"
