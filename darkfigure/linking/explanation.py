"""A link's evidence in plain words. No address is quoted, so a reason gives away no more than the row does."""

import math
from typing import NamedTuple

from darkfigure.linking.weights import PLACES, PlaceLevel


class Link(NamedTuple):
    """The columns of the links table that reasons draw on."""

    row: int
    case: int
    place: int
    metres: float
    days_later: float
    minutes_later: float
    kind: str
    to_the_day: bool  # both the story and the record give a single day
    odds: float
    agrees: bool
    doubt: bool


_KINDS = {
    "same": "of the same type",
    "akin": "of a related type",
    "uncertain": "under an offence that could hide this type",
    "other": "of another type",
}


def describe(link: Link) -> str:
    """Such as "of the same type, on the next block, dated 2 days later"."""
    place = PLACES[PlaceLevel(link.place)].words
    if link.place in (PlaceLevel.NEARBY, PlaceLevel.IN_THE_AREA, PlaceLevel.IN_THE_DISTRICT):
        place = f"about {max(50, round(link.metres / 50) * 50):,} m away"
    elif link.place == PlaceLevel.ELSEWHERE:
        place = "on another street" if math.isnan(link.metres) else f"{link.metres / 1000:.1f} km away"
    return f"{_KINDS[link.kind]}, {place}, {_when(link)}"


def _when(link: Link) -> str:
    if math.isnan(link.days_later):
        return "with no date"
    if abs(link.minutes_later) <= 60:
        return "within an hour of it"
    if not link.days_later:
        return "on the same day" if link.to_the_day else "in the same period"
    days = abs(int(link.days_later))
    return f"dated {days:,} day{'s' * (days > 1)} {'later' if link.days_later > 0 else 'earlier'}"


def why_not_linked(link: Link, *, taken: bool) -> str:
    if taken:
        return "It is the record of another incident."
    if link.agrees:
        return "It agrees, but another record agrees as well or better."
    faults = []
    if link.kind not in ("same", "akin"):
        faults.append("the offence differs")
    if link.place == PlaceLevel.UNKNOWN:
        faults.append("it has no usable address")
    elif link.place > PlaceLevel.ON_THE_STREET:
        faults.append("it is too far away")
    if math.isnan(link.days_later):
        faults.append("it has no date")
    elif not -1 <= link.days_later <= 1:
        faults.append("the date differs")
    elif not link.to_the_day:
        faults.append("the day is not known")
    elif abs(link.minutes_later) > 180:
        faults.append("the hour differs")
    if not faults:
        faults.append("the offence is only related" if link.kind == "akin" else "such a record may be chance here")
    return " and ".join(faults).capitalize() + "."
