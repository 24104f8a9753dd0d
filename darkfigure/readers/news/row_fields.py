"""Which field of a row holds the text, the date, the place or the type: by its name, or else by its cells."""

import re
from functools import lru_cache

from darkfigure.readers.news.published import find_day
from darkfigure.readers.offence_names import classify_offence
from extraction.incident_types import TYPE_LABELS

Row = dict[str, str]
Roles = dict[str, tuple[str, ...]]  # for each role, the fields that may hold it, best first

# Names are compared without case, spaces or punctuation. The first that a file has wins.
_NAMES = {
    "id": "id articleid incidentid storyid storiesid docid documentid recordid uid uuid gvaid accessionnumber "
    "accessionno an storeid goid incidentnumber incidentno caseid",
    "title": "title headline articletitle webtitle storytitle head heading hed header headlines titre titel titulo hl1",
    "text": "text maintext fulltext articletext bodytext body articlebody storytext plaintext fullcontent content "
    "articlecontent contents article story fullarticle fullstory transcript texte texto",
    "summary": "description summary abstract leadparagraph lead hlead snippet excerpt extract teaser narrative "
    "details message",
    "published": "published datepublished datepublish publisheddate publishdate publicationdate pubdate publishedat "
    "publishedon publishedtime webpublicationdate dateofpublication articledate posted dateposted postdate "
    "date datetime day createdat created timestamp seendate datum fecha sent issued reported year publicationyear",
    "source": "source sourcename publication publicationtitle pubtitle newspaper paper outlet medianame publisher "
    "sitename sourcedomain domain site",
    "url": "url link weburl articleurl sourceurl documenturl storyurl articlelink permalink incidenturl links",
    "address": "address incidentaddress streetaddress blockaddress fulladdress addr block location incidentlocation "
    "intersection scene place where",
    "street": "street streetname",
    "number": "housenumber streetnumber blocknumber hundredblock",
    "date": "incidentdate dateofincident occurred dateoccurred occurrencedate eventdate date datetime day when "
    "reported year",
    "time": "incidenttime time timeofday hour",
    "type": "type incidenttype crimetype offense offence offensetype offencetype crime category "
    "incidentcharacteristics",
    "town": "town city cityorcounty citycounty municipality locality",
    "latitude": "latitude lat",
    "longitude": "longitude lon lng long",
}
# A nested value such as {"title": {"rendered": ...}} is its parent's.
_WRAPPED = ("main", "rendered", "name", "value", "text", "title", "date")
_HOLDERS = ("fields", "source", "attributes", "properties", "article", "meta", "metadata", "data")
_NOT_THE_DATE = re.compile(r"(?i)updat|modif|load|access|scrap|crawl|retriev|birth|\bdob\b")
_PROSE_WORDS = 15
_NAMED_PROSE_WORDS = 8  # a "description" may be only an offence's name
_NOTHING = frozenset(["", "n/a", "na", "#n/a", "nan", "nat", "none", "null", "-", "unknown"])
_CASUALTY = re.compile(
    r"(?:n|num|number|no|total)?(?:of)?(?P<who>victims?|people|persons?|(?:subjects?|suspects?|perpetrators?)+)?"
    r"(?:(?P<killed>killed|dead|deaths?|fatalities)|injured|wounded|injuries)(?:count)?"
)


@lru_cache(maxsize=256)
def find_roles(names: tuple[str, ...]) -> Roles:
    """Nested names are joined with dots."""
    plain: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name.count(".")):
        for spelling in _spellings(name):
            plain.setdefault(spelling, name)
    roles = {role: tuple(plain[word] for word in words.split() if word in plain) for role, words in _NAMES.items()}
    dated = tuple(name for word, name in plain.items() if re.search(r"(?<!up)date(?!line)|^publish(?!er)", word))
    for role in "published", "date":
        # A year is the last resort, after any other field that names a date.
        years = tuple(name for name in roles[role] if "year" in name.lower())
        others = (name for name in (*roles[role], *dated) if name not in years and not _NOT_THE_DATE.search(name))
        roles[role] = (*dict.fromkeys(others), *years)
    return roles


def plain_name(name: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", name.lower())


def _spellings(name: str) -> list[str]:
    outer, _, inner = name.partition(".")
    spellings = [plain_name(name)]
    if inner and plain_name(inner) in _WRAPPED and plain_name(outer) not in _HOLDERS:
        spellings.append(plain_name(outer))
    elif inner and plain_name(outer) in _HOLDERS and outer != "source":
        spellings.append(plain_name(inner))
    return spellings


def roles_by_cells(sample: list[Row]) -> Roles:
    """The roles in a table, where the cells of its first rows may mend what the headings say."""
    roles = dict(find_roles(tuple(sample[0])))
    columns = {name: [row[name] for row in sample if first_filled(row, (name,))] for name in sample[0]}
    columns = {name: cells for name, cells in columns.items() if cells}
    words = {name: sum(len(cell.split()) for cell in cells) / len(cells) for name, cells in columns.items()}
    if not roles["published"] and not roles["date"]:
        dated = (name for name, cells in columns.items() if words[name] < 8 and all(map(_is_date, cells[:20])))
        roles["published"] = roles["date"] = tuple(name for name in dated if not _NOT_THE_DATE.search(name))[:1]
    taken = {name for role in roles.keys() - {"text", "summary", "type"} for name in roles[role]}
    free = [name for name in columns if name not in taken]
    prose = [
        name
        for name in sorted(free, key=words.__getitem__, reverse=True)
        if words[name] >= (_NAMED_PROSE_WORDS if name in roles["summary"] else _PROSE_WORDS)
        and name not in roles["type"]
    ]
    # A column named "article" or "content" may hold only a number or a link.
    if (prose or has_place(roles)) and all(words.get(name, 0) < 3 for name in roles["text"]):
        roles["text"] = () if _is_complete(roles, tuple(sample[0])) else tuple(prose[:1])
    if has_place(roles):
        short = [name for name in free if words[name] < _NAMED_PROSE_WORDS and "weapon" not in name.lower()]
        crimes = {name: crime_share(columns[name]) for name in (*roles["type"], *short) if name in columns}
        best = max(crimes, key=crimes.__getitem__, default="")
        if crimes.get(best, 0) >= 0.25 and all(crimes.get(name, 0) < crimes[best] / 2 for name in roles["type"][:1]):
            roles["type"] = tuple(dict.fromkeys((best, *roles["type"])))
    return roles


def _is_complete(roles: Roles, names: tuple[str, ...]) -> bool:
    """Counts of the victims, or a point with a type, say more than could be read from a note beside them."""
    has_point = roles["latitude"] and roles["longitude"]
    return has_place(roles) and bool((has_point and roles["type"]) or any(map(casualty_column, names)))


def _is_date(cell: str) -> bool:
    return "://" not in cell and bool(re.match(r"\d\d?[/.-]\d\d?[/.-]\d\d", cell) or find_day(cell))


def crime_share(cells: list[str]) -> float:
    return sum(named_type(cell) is not None for cell in cells) / len(cells)


def has_place(roles: Roles) -> bool:
    """A list of stories may have a `location` too, but then a headline and no address or kind of incident."""
    named = [name for name in roles["address"] + roles["street"] if not roles["title"] or "addr" in name.lower()]
    return bool(named or (roles["address"] and roles["type"]) or (roles["latitude"] and roles["longitude"]))


def first_filled(row: Row, names: tuple[str, ...]) -> str:
    for name in names:
        if len(value := row[name]) > 20 or value.strip().lower() not in _NOTHING:
            return value
    return ""


@lru_cache(maxsize=256)
def is_gun_archive(names: tuple[str, ...]) -> bool:
    has_counts = {"killed", "injured"} <= set(map(casualty_column, names))
    return has_counts and {"state", "cityorcounty"} <= set(map(plain_name, names))


@lru_cache(maxsize=1024)
def casualty_column(name: str) -> str | None:
    match = _CASUALTY.fullmatch(plain_name(name))
    if not match:
        return None
    if (match["who"] or "").startswith(("su", "perp")):
        return "suspects"
    return "killed" if match["killed"] else "injured"


@lru_cache(maxsize=4096)
def named_type(words: str) -> str | None:
    for name, label in TYPE_LABELS.items():
        if plain_name(words) in (plain_name(name), plain_name(label)):
            return name
    kind = classify_offence(words) if words else None
    return kind.type if kind and kind.type != "other" else None
