"""Labels made without reading: from a database row, from a blotter's layout, or by rules for the plainest addresses."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import datetime

from msgspec import UNSET, UnsetType

from extraction.addresses.spans import names_station
from extraction.addresses.taggers import Tagger
from extraction.addresses.windows import candidate_windows
from extraction.addresses.word_kinds import kind_of
from extraction.article import Article
from extraction.labels import Label, Passage
from extraction.scenes.day import Dates
from extraction.scenes.document import Document, Place, plain
from extraction.text import Span, tidy, tokenize
from extraction.training.corpus import BLOTTERS, ArchivedIncident, Story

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

# The patterns read strings of word kinds.
_NAME = r"(?:T?[CUIoG](?:(?:-?[CUIoGd]|'){0,3})|n?no|[GdDW][CU]?)"
_ROUTE = r"(?:[dD]?(?:[CU]?RS?[nh]|H)[dD]?)"
_STREET = rf"(?:(?:[dD]?{_NAME}[STW]{{1,2}}|{_ROUTE})(?:D|d(?![CUGoF]))?)"
_BARE = rf"(?:[dD]?{_NAME})"
_CROSSING = rf"(?:{_BARE}a{_BARE}PD?|(?:{_STREET}|{_BARE})a{_STREET}|{_STREET}a{_BARE})"
_BLOCK = r"(?:(?:[nh][-ka])?[nh]-?b)"
_FORMS = (
    rf"(?<=\n)(?:{_STREET}|[CUGWdDTSoI']{{1,5}}),{_BLOCK}(?=[,.])",
    rf"(?<=\n)(?:{_CROSSING}|{_STREET}p{_STREET}|{_STREET})(?=,[cnm])",
    rf"{_BLOCK}f?(?:{_STREET}|{_BARE}s?)",
    rf"(?<=[pf])(?:{_CROSSING})",
    rf"(?<=[pf])[nh]{_STREET}",
    rf"(?<=[pqft]){_STREET}w(?:{_CROSSING})",
    rf"(?<=[pqft]){_STREET}p{_STREET}",
    rf"(?<=[pqfkitl]){_STREET}",
)
_ADDRESS = re.compile(rf"(?:{'|'.join(_FORMS)})(?![CUGISTWPodD'-]|[apw][CUodDTRH])")
_SURE = re.compile(r"[STbRHPa]")
_DOUBT = re.compile(r"[SHb]|[CUo][TWsP]|R[nh]|[pf][CUod]+a[CUod]|q[CUodD]|oa|[nh][dD]|p[nh][CU]")
_STREET_WORD = re.compile(r"\b([A-Z]\w+) (?:St|Ave|R(?:oa)?d|Dr|B\w*l\w*d|Lane|Way|Pl|Court|\w+way)|block of (\w+)")
_BARE_NAME = re.compile(r"(?<=q)[CU]+(?![CUSTWPs])|(?<=[pf])[CU]+a[CU]+(?![CUSTWPs])")
_LAW_COURT = re.compile(r"GW")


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


def street_names(articles: Iterable[Article]) -> set[str]:
    """The words that stand before a suffix or after "block of" anywhere."""
    return {word for article in articles for found in _STREET_WORD.findall(article.text) for word in found}


def plain_passages(article: Article, streets: Set[str]) -> Iterator[Passage]:
    """Each window, or line of a long one, in which the rules account for every cue.

    "On Facebook" is accounted for, as no address, because the word is not among `streets`.
    """
    text = tidy(article.text)
    for window in candidate_windows(text):
        for start, end in _lines(text, *window):
            tokens = tokenize(text, start, end)
            words = [text[slice(*token)] for token in tokens]
            kinds = "".join(map(kind_of, words))
            found = [match for match in _ADDRESS.finditer(kinds) if _is_sure(match)]
            if any(names_station(match[0], text[tokens[match.end() - 1][1] : end]) for match in found):
                continue
            rest = kinds
            for match in found:
                rest = rest[: match.start()] + "#" * len(match[0]) + rest[match.end() :]
            for match in _BARE_NAME.finditer(rest):
                if streets.isdisjoint(words[match.start() : match.end()]):
                    rest = rest[: match.start()] + "l" * len(match[0]) + rest[match.end() :]
            if not _DOUBT.search(_LAW_COURT.sub("", rest)) and not re.search(
                "#[,a]+#|[CUnh]#|#,?l?ef#|#,[dD]|#,?w", rest
            ):
                labels = tuple(Label(tokens[match.start()][0], tokens[match.end() - 1][1]) for match in found)
                yield Passage(article, start, end, labels, distant=True)


def _is_sure(match: re.Match[str]) -> bool:
    opens_line = match.string[match.start() - 1] == "\n"
    return bool(_SURE.search(match[0])) or (not _LAW_COURT.search(match[0]) and (opens_line or match[0][0] in "nh"))


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    """A blotter can be one unbroken window: cut it just before the end of each line."""
    while end - start > 300 and (line_end := text.find("\n", start + 60, end)) > 0:
        cut = text.rfind(" ", start + 1, line_end)
        cut = cut if cut > 0 else line_end
        yield start, cut
        start = cut
    yield start, end
