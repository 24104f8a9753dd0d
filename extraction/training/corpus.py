"""Read the training corpus, and the distant labels that a database row or a blotter's layout implies."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import lxml.html
from msgspec import UNSET, Struct, UnsetType

from extraction.addresses.taggers import Tagger
from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.labels import Label, Passage, read_labelled_file, read_rows
from extraction.scenes.day import Dates
from extraction.scenes.document import Document, Place, plain
from extraction.text import tidy

STORY_FILES = ("shootings.jsonl", "shooting_scenes.jsonl", "madison.jsonl", "gothamist.jsonl")
LABELLED_FILES = ("cavalier.jsonl", "blotters.jsonl")
BLOTTERS = "washington_post_blotters.html"
GEOSTRINGS = "chicago_geostrings.txt"

_PUBLISHED = re.compile(r"[A-Z][a-z]+ \d\d?, \d{4}")
_SPACE_BEFORE = re.compile(r" (?=[,.;:!?)]|'s\b|n't\b)|(?<=[($]) ")


class ArchivedIncident(Struct, frozen=True):
    """What a database says of the incident that a story reports."""

    id: str | None = None
    date: str | None = None
    city: str | None = None
    address: str | None = None
    killed: int | None = None
    type: str | None = None


class Story(NamedTuple):
    source: str  # the file's name
    article: Article
    incident: ArchivedIncident


class _StoryRow(Struct):
    id: str
    title: str
    published: str | None
    text: str
    incident: ArchivedIncident = ArchivedIncident()


class _PassageRow(Struct):
    source: str
    id: str
    start: int
    end: int
    mentions: tuple[Label, ...]


def read_stories(corpus: Path) -> list[Story]:
    """Every article that comes without marked addresses."""
    for name in (*STORY_FILES, *LABELLED_FILES, BLOTTERS, GEOSTRINGS):
        if not (corpus / name).is_file():
            raise ExtractionError(f"{corpus} has no {name}. docs/model-card.md lists the files of the corpus.")
    stories = [
        Story(name, Article(row.id, row.title, row.published, row.text), row.incident)
        for name in STORY_FILES
        for _, row in read_rows(corpus / name, _StoryRow)
    ]
    stories += [Story(BLOTTERS, article, ArchivedIncident()) for article in _blotters(corpus / BLOTTERS)]
    return stories + [Story(GEOSTRINGS, article, ArchivedIncident()) for article in _geostrings(corpus / GEOSTRINGS)]


def read_passages(corpus: Path, labels: Path, articles: Mapping[str, Article]) -> list[Passage]:
    """The corpus's labelled articles, and our own labels, which hold only ids and offsets."""
    passages = [passage for name in LABELLED_FILES for passage in read_labelled_file(corpus / name).passages]
    for path in sorted(labels.glob("*.jsonl")):
        for number, row in read_rows(path, _PassageRow):
            if row.id not in articles:
                raise ExtractionError(f"{path.name}, line {number}: {corpus / row.source} has no article {row.id}.")
            mentions = tuple(sorted(row.mentions, key=lambda label: label.start))
            passages.append(Passage(articles[row.id], row.start, row.end, mentions))
    return passages


def held_out(labels: Path) -> set[str]:
    """Articles that share much of their text with one that the models are measured on. Nothing may learn from them."""
    path = labels / "held_out.txt"
    return set(path.read_text(encoding="utf8").split()) if path.exists() else set()


def read_corpus(corpus: Path, labels: Path) -> tuple[list[Story], list[Passage]]:
    """All that may be trained on."""
    stories, excluded = read_stories(corpus), held_out(labels)
    passages = read_passages(corpus, labels, {story.article.id: story.article for story in stories})
    return [s for s in stories if s.article.id not in excluded], [p for p in passages if p.article.id not in excluded]


def fold_of(story: Story, folds: int) -> int:
    """Stories of one incident share a fold."""
    return zlib.crc32((story.incident.id or story.article.id).encode()) % folds


def _blotters(path: Path) -> Iterator[Article]:
    for number, page in enumerate(path.read_text(encoding="utf8", errors="replace").split("<DOCFULL> -->")[1:]):
        lines = re.sub("<BR>|</P>", "\n", page.replace("\n", ""))
        text = lxml.html.fromstring(lines).text_content().replace("\xa0", " ")
        head, _, rest = text.partition(" words\n")
        if found := _PUBLISHED.search(head):
            published = datetime.strptime(found[0], "%B %d, %Y").date().isoformat()
            body = re.sub(r" *\n *| {5,}", "\n", rest.partition("LOAD-DATE:")[0]).strip()
            yield Article(f"blotter-{number}", "", published, body)


def _geostrings(path: Path) -> Iterator[Article]:
    """The text alone, rejoined: the marks take in neighbourhoods and miss a quarter of the blocks."""
    for number, block in enumerate(path.read_text(encoding="utf8").strip().split("\n\n")):
        text = " ".join(line.rpartition(" ")[0] for line in block.split("\n"))
        yield Article(f"geostrings-{number}", "", None, _SPACE_BEFORE.sub("", text.replace(" ’ ", "'")))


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


def implied_types(incident: ArchivedIncident) -> tuple[str, ...] | None:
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
