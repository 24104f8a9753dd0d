"""Distant labels: what a database row or a blotter's layout implies about the addresses in a story."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import UNSET, UnsetType

from extraction.labels import Label, Passage
from extraction.scenes.day import Dates
from extraction.scenes.document import Document, Place, plain
from extraction.taggers import Tagger
from extraction.text import tidy
from extraction.training.corpus import BLOTTERS, Incident, Story

_POLICE_TYPES = {
    "Robbery": ("robbery",),
    "Theft": ("theft", "vehicle_theft"),
    "Residential Burglary": ("burglary",),
    "Non-Residential Burglary": ("burglary",),
    "Battery": ("assault",),
    "Attempted Homicide": ("assault",),
    "Murder/Homicide": ("homicide",),
    "Damaged Property": ("vandalism", "arson"),
    "Weapons Violation": ("weapons", "assault"),
    **dict.fromkeys(["Sexual Assault", "Miscellaneous Sex Offense", "Exposure"], ("sexual",)),
    **dict.fromkeys(["Traffic Incident", "Intoxicated/Impaired Driver", "Drug Investigation", "Fraud"], ("other",)),
}
# The first pattern that a heading matches gives its entries their type.
_HEADING_TYPES = {
    "sex|rape|expos|peep|indecent": ("sexual",),
    "homicide|murder": ("homicide",),
    "robber|carjack": ("robbery",),
    "assault|shooting|stabbing|wounding": ("assault",),
    "arson": ("arson",),
    "weapon": ("weapons",),
    "vandal|destruction": ("vandalism",),
    "fraud|prostitut|drug|traffic|animal|abduct|kidnap|imperson": ("other",),
    "from (?:vehicle|auto)": ("theft",),
    "(?:vehicle|auto|car)s? theft|stolen (?:vehicle|auto|car)": ("vehicle_theft",),
    "theft.* break|break.* theft": ("theft", "burglary", "vehicle_theft"),
    "burglar|break": ("burglary",),
    "theft|larcen": ("theft",),
}
_HOME = re.compile(r"(?:\d\d, +(?:both |all )?of|\b(?:lived|lives|resides|resided) (?:in|on|at))(?: the)? $")
# Under "thefts and break-ins" the entry's own words decide.
_VEHICLE = "(?:vehicle|car|truck|van|motorcycle|scooter|moped|suv)s?"
_BUILDING = "(?:residence|house|home|apartment|business|office|store|shed|garage|building|school|church|restaurant)s?"
_THEFT_TYPES = {
    rf"(?:from|into|enter|entered) (?:\w+ +){{0,4}}{_VEHICLE} (?!dealer)|{_VEHICLE} w\w+ (?:entered|broken)": (
        "theft",
    ),
    rf"{_BUILDING} (?:w\w+ )?(?:entered|broken)|(?:enter|entered|into) (?:\w+ +){{0,3}}{_BUILDING} |burglar": (
        "burglary",
    ),
    "entered by (?:forc|break)|break in": ("burglary",),
    rf"{_VEHICLE} w\w+ (?:reported )?stolen": ("vehicle_theft",),
    r"(?:stolen|taken|took \w+) from (?:outside|the (?:front|yard|porch))": ("theft",),
    r"(?:stolen|taken) from an? (?:residence|house|home|apartment)": ("theft", "burglary"),
    r"(?:stolen|taken) from (?:\w+ +){0,3}(?:trailer|site|lot|locker|store|business)": ("theft",),
    "stole|theft|shoplift": ("theft",),
}
_SEX_OFFENCE = re.compile(" (?:raped|sexually|inappropriately) ")  # some are listed under assaults
_OTHER_GUN_CRIMES = frozenset(["rob", "demand", "burgle", "sex", "steal", "car theft"])
_ENTRIES_A_BLOTTER = 60


def distant_passages(stories: Sequence[Story], tagger: Tagger) -> Iterator[Passage]:
    """One passage for each address found by `tagger` of which something is implied."""
    texts = [tidy(story.article.text) for story in stories]
    for story, text, addresses in zip(stories, texts, tagger.find(texts), strict=True):
        document = Document(story.article, text, addresses)
        for label in _entry_labels(document) if story.source == BLOTTERS else _story_labels(story, document):
            yield Passage(story.article, label.start, label.end, (label,), distant=True)


def implied_types(incident: Incident) -> tuple[str, ...] | None:
    """The types that a database row allows, the likeliest first."""
    if incident.killed is not None:
        return ("homicide",) if incident.killed else ("assault", "weapons")
    return _POLICE_TYPES.get(incident.type or "")


def _story_labels(story: Story, document: Document) -> Iterator[Label]:
    incident, address = story.incident, story.incident.address or ""
    scene = Document(story.article, address, [(0, len(address))]).places[0]
    scene.head = -1
    types = implied_types(incident)
    if types and types[0] == "weapons" and "fired" not in document.concept_counts:
        types = None  # police file threats and robberies under weapons too
    if incident.killed == 0 and not _OTHER_GUN_CRIMES.isdisjoint(document.concept_counts):
        types = None  # the archive also holds armed robberies and burglaries
    if incident.type == "Theft" and document.concept_counts.keys().isdisjoint(("car theft", "stolen goods")):
        types = ("theft",) if "goods" in document.concept_counts else types
    day = UNSET if incident.type else _iso_day(incident.date)  # a release is dated by the call, not the crime
    town = re.sub(r" \(.*", "", incident.city) if incident.city else UNSET
    for place in document.places:
        if _HOME.search(document.text, max(0, place.start - 30), place.start):
            yield Label(place.start, place.end, "home")
        elif place.is_twin(scene):
            yield Label(place.start, place.end, "incident" if types else UNSET, types, day, town)


def _entry_labels(document: Document) -> Iterator[Label]:
    dates = Dates(document)
    entries = [place for place in document.places if place.is_entry]
    for number, place in enumerate(entries):
        line_end = document.text.find("\n", place.end) % (len(document.text) + 1)
        types = _entry_types(document, place, plain(document.text[place.end : line_end]))
        # Thefts are nine entries in ten.
        if number % (1 + len(entries) // _ENTRIES_A_BLOTTER) and (not types or "theft" in types[0]):
            continue
        on_line = (reading for reading in dates.readings if place.end <= reading.start < line_end)
        first = next(on_line, None)
        day = str(first.days.day) if first and first.days and first.days.day else UNSET
        yield Label(place.start, place.end, "incident", types, day)


def _entry_types(document: Document, place: Place, entry: str) -> tuple[str, ...] | None:
    if _SEX_OFFENCE.search(entry):
        return ("sexual",)
    heading = " ".join(document.heading(place))
    types = next((types for pattern, types in _HEADING_TYPES.items() if re.search(pattern, heading)), None)
    if types and len(types) > 1:
        return next((told for pattern, told in _THEFT_TYPES.items() if re.search(pattern, entry)), None)
    return types


def _iso_day(written: str | None) -> str | UnsetType:
    if not written:
        return UNSET
    return written if written[0].isdigit() else datetime.strptime(written, "%B %d, %Y").date().isoformat()
