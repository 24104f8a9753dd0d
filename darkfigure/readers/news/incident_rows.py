"""A row of a news table that has no text, such as the Gun Violence Archive's: its columns say what happened."""

import re
from collections import Counter
from functools import lru_cache

from darkfigure.readers.date_spellings import parse_clock
from darkfigure.readers.news.fields import plain_name
from darkfigure.readers.news.items import TableIncident, stable_id
from darkfigure.readers.news.rows import Row, first_filled
from darkfigure.records.offences import classify_offence
from extraction.incident_types import TYPE_LABELS

_CASUALTY = re.compile(
    r"(?:n|num|number|no|total)?(?:of)?(?P<who>victims?|people|persons?|(?:subjects?|suspects?|perpetrators?)+)?"
    r"(?:(?P<killed>killed|dead|deaths?|fatalities)|injured|wounded|injuries)(?:count)?"
)
_CIRCUMSTANCES = {
    "police_shooting": r"(officer|police)[- ]involved shooting|police shooting",
    "suicide": r"(?<!murder/)(?<!murder-)\bsuicide",
    "accident": r"\baccident",
}
_COUNT_WORDS = dict.fromkeys(["no", "n", "false", "none", "-"], 0) | dict.fromkeys(["yes", "y", "true", "x", "one"], 1)
_CLOCK = re.compile(r"(?i)\d\d?:\d\d(?::\d\d)?(?:\s*[ap]\.?m)?(?:\.\d+)?(?:z|\s*[-+]00:?(?:00)?)?")


def to_incident(row: Row, roles: dict[str, tuple[str, ...]], day: str | None, written: str) -> TableIncident | None:
    """`day` is the reading of the date cell `written`. None for a row, such as a total, with no place and no date."""
    cells = {role: " ".join(first_filled(row, names).split()) for role, names in roles.items()}
    address = _address(cells)
    latitude, longitude = _degrees(cells["latitude"], 90), _degrees(cells["longitude"], 180)
    if not latitude or not longitude:
        latitude = longitude = None
    if not (address or latitude or day):
        return None
    url = next((cell for cell in (cells["url"], *row.values()) if cell.startswith(("http://", "https://"))), "")
    # Nothing that holds the exact place is carried through, since exports give blocks.
    used = {name for role in ("address", "street", "number", "latitude", "longitude") for name in roles[role]}
    used |= {name for role in ("id", "date", "time", "town") for name in roles[role][:1]}
    kind, circumstance = _what_happened(row, cells["type"])
    return TableIncident(
        id=cells["id"] or stable_id(row.values()),
        address=address,
        date=day if day and len(day) > 4 else None,
        time=_time(cells["time"], written),
        type=kind,
        town=cells["town"] or None,
        circumstance=circumstance,
        latitude=latitude,
        longitude=longitude,
        url=url,
        extra={name: cell for name, cell in row.items() if name not in used},
    )


def _address(cells: dict[str, str]) -> str:
    if cells["street"] and cells["address"].isdecimal():
        return f"{cells['address']} block of {cells['street']}"
    return cells["address"] or f"{cells['number']} {cells['street']}".strip()


def _degrees(cell: str, limit: int) -> float | None:
    try:
        degrees = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return degrees if abs(degrees) <= limit else None


def _time(own_cell: str, date_cell: str) -> str | None:
    in_date = _CLOCK.search(date_cell)
    clock = parse_clock(own_cell or (in_date[0] if in_date else ""))
    # Spreadsheets give a bare date the time 00:00, and a time in UTC is not the local one.
    if not clock or clock.marked_utc or not (own_cell or clock.seconds):
        return None
    return f"{clock.seconds // 3600:02}:{clock.seconds // 60 % 60:02}"


@lru_cache(maxsize=1024)
def _casualty_column(name: str) -> str | None:
    match = _CASUALTY.fullmatch(plain_name(name))
    if not match:
        return None
    if (match["who"] or "").startswith(("su", "perp")):
        return "suspects"
    return "killed" if match["killed"] else "injured"


def unreadable_counts(row: Row) -> list[str]:
    return [name for name, cell in row.items() if _casualty_column(name) and cell and _count(cell) is None]


def _count(cell: str) -> int | None:
    if digits := re.search(r"\d{1,6}", cell):
        return int(digits[0])
    return _COUNT_WORDS.get(cell.strip().lower())


def _what_happened(row: Row, words: str) -> tuple[str, str | None]:
    hit: Counter[str] = Counter()
    for name, cell in row.items():
        if who := _casualty_column(name):
            hit[who] += bool(_count(cell))
    circumstance = next((name for name, cue in _CIRCUMSTANCES.items() if re.search(cue, words.lower())), None)
    named = _named_type(words)
    if hit["killed"]:
        return "homicide", circumstance
    if hit["injured"]:
        return named if named in ("sexual", "robbery") else "assault", circumstance
    if hit["suspects"]:
        circumstance = circumstance or "suspect_shot"
    if hit and (named is None or (named in ("homicide", "assault") and {"killed", "injured"} <= hit.keys())):
        return "weapons", circumstance  # whatever the words say, the counts show that no victim was hit
    return named or "other", circumstance


@lru_cache(maxsize=4096)
def _named_type(words: str) -> str | None:
    for name, label in TYPE_LABELS.items():
        if plain_name(words) in (plain_name(name), plain_name(label)):
            return name
    kind = classify_offence(words) if words else None
    return kind.type if kind and kind.type != "other" else None
