"""Turn the rows of a table, or the objects of a JSON file, into articles or (where they have no text) incidents."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from darkfigure.privacy import hide_house_numbers
from darkfigure.readers.news.published import DateField, local_day_and_minute, with_hour
from darkfigure.readers.news.source import Item, NewsFile, Problem, TableIncident, stable_id
from darkfigure.readers.offence_names import classify_offence, subtype_and_weapon
from extraction.article import Article
from extraction.dates.clock import Clock, parse_clock
from extraction.incident_types import TYPE_LABELS

Row = dict[str, str]

# Names are compared without case, spaces or punctuation. The first that a file has wins.
_NAMES = {
    "id": "id articleid incidentid storyid storiesid docid documentid recordid uid uuid gvaid accessionnumber an "
    "storeid goid incidentnumber incidentno caseid",
    "title": "title headline articletitle webtitle storytitle head heading hed header headlines titre titel titulo",
    "text": "text maintext fulltext articletext bodytext body articlebody storytext plaintext fullcontent content "
    "articlecontent contents article story fullarticle fullstory transcript texte texto",
    "summary": "description summary abstract leadparagraph lead hlead snippet excerpt extract teaser narrative details",
    "published": "published datepublished datepublish publisheddate publishdate publicationdate pubdate publishedat "
    "publishedon publishedtime webpublicationdate dateofpublication articledate posted dateposted postdate "
    "date datetime day createdat created timestamp seendate datum fecha year publicationyear",
    "source": "source sourcename publication publicationtitle pubtitle newspaper paper outlet medianame publisher "
    "sitename sourcedomain domain site",
    "url": "url link weburl articleurl sourceurl documenturl storyurl articlelink permalink incidenturl links",
    "address": "address incidentaddress streetaddress blockaddress fulladdress addr block location incidentlocation "
    "intersection scene place where",
    "street": "street streetname",
    "number": "housenumber streetnumber blocknumber hundredblock",
    "date": "incidentdate dateofincident occurred dateoccurred occurrencedate eventdate date datetime day when year",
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


Rows = Callable[[], Iterable[tuple[str, Row] | Problem]]  # each row with where it is; may be called again

_MARKUP = re.compile(r"(?i)</p>|<br\s*/?>|</div>")
_NOTHING = frozenset(["", "n/a", "na", "#n/a", "nan", "nat", "none", "null", "-", "unknown"])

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


def read_rows(file: NewsFile, rows: Rows) -> Iterator[Item]:
    def all_dates() -> Iterator[str]:
        for entry in rows():
            if not isinstance(entry, Problem):
                roles = find_roles(tuple(entry[1]))
                yield from (entry[1][name] for name in (*roles["published"][:1], *roles["date"][:1]))

    dates = DateField(f"The date field of {file.name}", file.options.date_order, all_dates)
    for entry in rows():
        if isinstance(entry, Problem):
            yield entry
            continue
        where, row = entry
        roles = find_roles(tuple(row))
        is_incident = not roles["text"] and has_place(roles)
        if not file.columns:
            file.columns |= _columns_read(roles, is_incident=is_incident)
        written = first_filled(row, roles["date" if is_incident else "published"])
        stamp = dates.read(written)
        if is_incident:
            yield _to_incident(row, roles, stamp, file.options.city) or file.skip(
                where, "it has neither a place nor a date."
            )
            for name in _unreadable_counts(row):
                yield file.warn(where, f"{name} is “{row[name][:30]}”, not a number, and is taken as 0.")
        elif roles["text"] or roles["summary"] or roles["title"]:
            yield _to_article(row, roles, stamp)
        else:
            yield file.skip(where, f"it has no field named text, only: {', '.join(row)[:200] or 'none'}.")
            continue
        if written and not stamp:
            yield file.warn(
                where, f"the date “{hide_house_numbers(written[:60])}” cannot be read. Write it as 2024-01-31."
            )


def _columns_read(roles: dict[str, tuple[str, ...]], *, is_incident: bool) -> dict[str, str]:
    fields = "date time address number street town latitude longitude type" if is_incident else "title text published"
    roles = roles | {"text": roles["text"] + roles["summary"]}
    return {field: roles[field][0] for field in f"id {fields} source url".split() if roles[field]}


def has_place(roles: dict[str, tuple[str, ...]]) -> bool:
    """A list of stories may have a `location` too, but then a headline and no address or kind of incident."""
    named = [name for name in roles["address"] + roles["street"] if not roles["title"] or "addr" in name.lower()]
    return bool(named or (roles["address"] and roles["type"]) or (roles["latitude"] and roles["longitude"]))


def first_filled(row: Row, names: tuple[str, ...]) -> str:
    for name in names:
        if len(value := row[name]) > 20 or value.strip().lower() not in _NOTHING:
            return value
    return ""


def _to_article(row: Row, roles: dict[str, tuple[str, ...]], published: str | None) -> Article:
    text = first_filled(row, roles["text"] + roles["summary"])
    # The field `text` stays as it is, because offsets refer to it.
    if text != row.get("text") and _MARKUP.search(text):
        from darkfigure.readers.news.documents import html_to_text

        text = html_to_text(text)
    identifier = row.get("id") or first_filled(row, roles["id"])
    title, source, url = (first_filled(row, roles[role]).strip() for role in ("title", "source", "url"))
    if published and "T" not in published:
        published = with_hour(published, first_filled(row, roles["time"]))
    return Article(identifier, title, published, text, source, url)


@lru_cache(maxsize=256)
def find_roles(names: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """For each role, the fields that may hold it, best first. Nested names are joined with dots."""
    plain: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name.count(".")):
        for spelling in _spellings(name):
            plain.setdefault(spelling, name)
    roles = {role: tuple(plain[word] for word in words.split() if word in plain) for role, words in _NAMES.items()}
    dated = tuple(name for word, name in plain.items() if re.search(r"(?<!up)date(?!line)|^publish(?!er)", word))
    unlike = re.compile(r"(?i)updat|modif|load|access|scrap|crawl|retriev|birth")
    for role in "published", "date":
        # A year is the last resort, after any other field that names a date.
        years = tuple(name for name in roles[role] if "year" in name.lower())
        others = (name for name in (*roles[role], *dated) if name not in years and not unlike.search(name))
        roles[role] = (*dict.fromkeys(others), *years)
    return roles


def _plain_name(name: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", name.lower())


def _spellings(name: str) -> list[str]:
    outer, _, inner = name.partition(".")
    spellings = [_plain_name(name)]
    if inner and _plain_name(inner) in _WRAPPED and _plain_name(outer) not in _HOLDERS:
        spellings.append(_plain_name(outer))
    elif inner and _plain_name(outer) in _HOLDERS and outer != "source":
        spellings.append(_plain_name(inner))
    return spellings


def _to_incident(row: Row, roles: dict[str, tuple[str, ...]], stamp: str | None, city: str) -> TableIncident | None:
    """None for a row, such as a total, with no place and no date."""
    day, minute = local_day_and_minute(stamp, city)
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
    # In a table of incidents, a `site` is where it happened, and a `source` may be the story's link.
    outlets = [name for name in roles["source"] if _plain_name(name) != "site" and "://" not in row[name]]
    used |= set(outlets[:1])
    details = " ".join(first_filled(row, (name,)) for name in roles["type"] if "characteristics" in name.lower())
    kind, circumstance = _what_happened(row, cells["type"])
    # The Gun Violence Archive's usual export leaves out the characteristics. It counts those who were shot.
    if not details.strip() and kind in ("homicide", "assault") and _is_gun_archive(tuple(row)):
        details = "shot"
    subtype, weapon = subtype_and_weapon(cells["type"], kind, details)
    return TableIncident(
        id=cells["id"] or stable_id(row.values()),
        address=address,
        date=day if day and len(day) > 4 else None,
        time=_time(cells["time"], minute),
        type=kind,
        subtype=subtype,
        weapon=weapon,
        town=cells["town"] or None,
        circumstance=circumstance,
        latitude=latitude,
        longitude=longitude,
        source=" ".join(first_filled(row, tuple(outlets)).split()),
        url=url,
        extra={name: cell for name, cell in row.items() if name not in used},
    )


@lru_cache(maxsize=256)
def _is_gun_archive(names: tuple[str, ...]) -> bool:
    has_counts = {"killed", "injured"} <= set(map(_casualty_column, names))
    return has_counts and {"state", "cityorcounty"} <= set(map(_plain_name, names))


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


def _time(own_cell: str, minute_of_date: int | None) -> str | None:
    clock = Clock(minute_of_date * 60, marked_utc=False) if minute_of_date and not own_cell else parse_clock(own_cell)
    return str(clock) if clock and not clock.marked_utc else None


@lru_cache(maxsize=1024)
def _casualty_column(name: str) -> str | None:
    match = _CASUALTY.fullmatch(_plain_name(name))
    if not match:
        return None
    if (match["who"] or "").startswith(("su", "perp")):
        return "suspects"
    return "killed" if match["killed"] else "injured"


def _unreadable_counts(row: Row) -> list[str]:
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
        if _plain_name(words) in (_plain_name(name), _plain_name(label)):
            return name
    kind = classify_offence(words) if words else None
    return kind.type if kind and kind.type != "other" else None
