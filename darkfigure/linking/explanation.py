"""A link's evidence in plain words. No address is quoted, so a reason gives away no more than the row does."""

import math
import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from darkfigure.linking.comparison import LEVELS, PlaceLevel
from darkfigure.schema import LINKS

_PLACES = {
    PlaceLevel.SAME_NAME: "at the same named place",
    PlaceLevel.SAME_BLOCK: "on the same block",
    PlaceLevel.SAME_CORNER: "at the same corner",
    PlaceLevel.NEXT_BLOCK: "on the next block",
    PlaceLevel.ON_THE_STREET: "on the same street",
    PlaceLevel.FEW_BLOCKS_ALONG: "a few blocks along the street",
    PlaceLevel.LOOKALIKE: "at a place that is easily confused with it",
    PlaceLevel.FAR_ALONG: "far along the same street",
    PlaceLevel.OTHER_CORNER: "at another corner of the street",
    PlaceLevel.UNKNOWN: "with no usable address",
    PlaceLevel.UNMEASURED: "at a place that cannot be compared",
}
CLOSE_PLACES = {*list(_PLACES)[:5], PlaceLevel.NEARBY}
_TELLS_OF_PLACE = re.compile(
    f", (?:{'|'.join(words for level, words in _PLACES.items() if level != PlaceLevel.SAME_NAME)}"
    r"|on another street|[\d.]+ km away|about [\d,]+ m away)(?=,)"
)
_KIND_OF_LEVEL = {"same": "same", "death_differs": "akin", "akin": "akin", "vague": "uncertain", "other": "other"}
_KINDS = {
    "same": "of the same type",
    "akin": "of a related type",
    "uncertain": "under an offence that could hide this type",
    "other": "of another type",
}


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
    other_day: bool  # it was compared with a reading of the date that is not the one shown
    by_publication: bool  # it was compared with the day of publication, as the date is unknown or in doubt
    quoted: bool  # the story gives its case number
    details_differ: bool
    probability: float


def as_links(pairs: pd.DataFrame) -> pd.DataFrame:
    """Compared pairs as rows of `LINKS`. What was compared of a victim is not kept."""
    details = pairs[["subtype", "weapon", "victim_age", "victim_sex"]] == LEVELS["subtype"].index("differs")
    kinds = np.array([_KIND_OF_LEVEL[level] for level in LEVELS["type"]])[pairs["type"]]
    links = pairs.assign(kind=kinds, quoted=pairs["case_number"] > 0, details_differ=details.any(axis="columns"))
    return links[LINKS.names].reset_index(drop=True)


def describe(link: Link) -> str:
    """Such as "of the same type, on the next block, dated 2 days later"."""
    if link.place in _PLACES:
        place = _PLACES[PlaceLevel(link.place)]
    elif math.isnan(link.metres):
        place = "on another street"
    elif link.place == PlaceLevel.ELSEWHERE:
        place = f"{link.metres / 1000:.1f} km away"
    else:
        place = f"about {max(50, round(link.metres / 50) * 50):,} m away"
    quoted = "with the case number that the story quotes, " if link.quoted else ""
    return f"{quoted}{_KINDS[link.kind]}, {place}, {_when(link)}"


def without_place(reason: str) -> str:
    """How far a record lies from a hidden building would show which it is. Two at one named place hide it alike."""
    return _TELLS_OF_PLACE.sub("", reason)


def _when(link: Link) -> str:
    if math.isnan(link.days_later):
        return "with no date"
    apart, same_hour = abs(int(link.days_later)), bool(abs(link.minutes_later) <= 60)
    days = f"{apart:,} day{'s' * (apart > 1)}"
    if link.by_publication:
        gap = f"{days} {'after' if link.days_later > 0 else 'before'}" if link.days_later else "the day that"
        return f"dated {gap} the story was published" + ", at about the hour it gives" * same_hour
    if same_hour:
        when = "within an hour of it"
    elif not link.days_later:
        when = "on the same day" if link.to_the_day else "in the same period"
    else:
        when = f"dated {days} {'later' if link.days_later > 0 else 'earlier'}"
    return f"{when} by another reading of the story's date" if link.other_day else when


def why_not_linked(link: Link, *, taken: bool) -> str:
    if taken:
        return "It is the record of another incident."
    faults = []
    if link.kind not in ("same", "akin"):
        faults.append("the offence differs")
    if link.details_differ:
        faults.append("a detail such as the weapon differs")
    if link.place in (PlaceLevel.UNKNOWN, PlaceLevel.UNMEASURED):
        faults.append("its place cannot be compared")
    elif link.place in (PlaceLevel.OTHER_STREET, PlaceLevel.LOOKALIKE):
        faults.append("its place is written differently")
    elif link.place not in CLOSE_PLACES:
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
        faults.append(
            "the offence is only related" if link.kind == "akin" else "another record fits as well, or it may be chance"
        )
    return " ".join(f"{fault.capitalize()}." for fault in faults)
