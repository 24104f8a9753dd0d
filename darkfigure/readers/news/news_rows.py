"""Turn the rows of a table, or the objects of a JSON or XML file, into articles or (with no text) incidents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from msgspec.structs import astuple, replace

from darkfigure.privacy import hide_house_numbers
from darkfigure.readers.news.other_tables import ROWS_JUDGED, refuse_other_table
from darkfigure.readers.news.published import DateField, local_day_and_minute, with_hour
from darkfigure.readers.news.row_fields import (
    Roles,
    Row,
    casualty_column,
    find_roles,
    first_filled,
    has_place,
    is_gun_archive,
    named_type,
    plain_name,
    roles_by_cells,
)
from darkfigure.readers.news.source import Item, NewsFile, Problem, RowArticle, TableIncident, one_line, stable_id
from darkfigure.readers.offence_names import subtype_and_weapon
from extraction.article import Article
from extraction.dates.clock import Clock, parse_clock

Rows = Callable[[], Iterable[tuple[str, Row] | Problem]]  # each row with where it is; may be called again

_ROWS_SAMPLED = 200
_TOLD_ON = re.compile(r"(?i)pub|post|sent|issued|report|creat")
_DEGREES = re.compile(r"(?:(?P<minus>[-−–(])|\+)?(?P<number>\d+(?:[.,]\d*)?) ?°? ?(?:(?P<after>[-)SW])|[NE])?")
_MARKUP = re.compile(r"(?i)</p>|<br\s*/?>|</div>")

_CIRCUMSTANCES = {
    "police_shooting": r"(officer|police)[- ]involved shooting|police shooting",
    "suicide": r"(?<!murder/)(?<!murder-)\bsuicide",
    "accident": r"\baccident",
}
_COUNT_WORDS = dict.fromkeys(["no", "n", "false", "none", "-"], 0) | dict.fromkeys(["yes", "y", "true", "x", "one"], 1)


def read_rows(file: NewsFile, rows: Rows, *, is_table: bool = False) -> Iterator[Item]:
    """Unless `is_table`, a field named `text` is the whole article, to the letter."""
    entries = iter(rows())
    head = list(islice(entries, 1))
    by_cells: dict[tuple[str, ...], Roles] = {}
    if head and (is_table or isinstance(head[0], Problem) or "text" not in head[0][1]):
        head += islice(entries, ROWS_JUDGED - 1)
        if sample := [entry[1] for entry in head if not isinstance(entry, Problem)]:
            alike = [row for row in sample if row.keys() == sample[0].keys()]
            first_roles = find_roles(tuple(sample[0]))
            if is_table or (has_place(first_roles) and "text" not in sample[0]):
                first_roles = by_cells[tuple(sample[0])] = roles_by_cells(alike[:_ROWS_SAMPLED])
            refuse_other_table(file.name, alike, first_roles, rows=len(sample), is_table=is_table)

    def roles_of(row: Row) -> Roles:
        return by_cells.get(names := tuple(row)) or find_roles(names)

    def all_dates() -> Iterator[str]:
        for entry in rows():
            if not isinstance(entry, Problem):
                roles = roles_of(entry[1])
                yield from (entry[1][name] for name in (*roles["published"][:1], *roles["date"][:1]))

    dates = DateField(f"The date field of {file.name}", file.options.date_order, all_dates)
    for entry in chain(head, entries):
        if isinstance(entry, Problem):
            yield entry
            continue
        where, row = entry
        roles = roles_of(row)
        is_placed = (is_table or "text" not in row) and has_place(roles)
        is_incident = is_placed and not first_filled(row, roles["text"])
        if not file.columns:
            file.columns |= _columns_read(roles, is_placed=is_placed)
        written = first_filled(row, roles["date" if is_incident else "published"])
        stamp = dates.read(written)
        if is_incident:
            yield _to_incident(row, roles, stamp, file.options.city) or file.skip(
                where, "it has neither a place nor a date."
            )
            for name in _unreadable_counts(row):
                yield file.warn(where, f"{name} is “{row[name][:30]}”, not a number, and is taken as 0.")
            for role, limit in ("latitude", 90), ("longitude", 180):
                if (cell := first_filled(row, roles[role])) and _degrees(cell, limit) is None:
                    yield file.warn(where, f"its {role} is not in decimal degrees, so it is placed by its address.")
        elif is_placed:
            yield _with_cells(_to_article(row, roles, stamp), row, roles, dates, file.options.city)
        elif is_table and roles["text"] and sum(map(bool, row.values())) < 2 and not first_filled(row, roles["text"]):
            yield file.skip(where, "it has no text.")
            continue
        elif roles["text"] or roles["summary"] or roles["title"]:
            yield _to_article(row, roles, stamp)
        else:
            yield file.skip(where, f"it has no field named text, only: {', '.join(row)[:200] or 'none'}.")
            continue
        if written and not stamp:
            yield file.warn(
                where, f"the date “{hide_house_numbers(written[:60])}” cannot be read. Write it as 2024-01-31."
            )


def _columns_read(roles: Roles, *, is_placed: bool) -> dict[str, str]:
    fields = ["id", "source", "url"]
    if roles["text"] or not is_placed:
        fields += ["title", "text", "published"]
        roles = roles | {"text": roles["text"] + roles["summary"]}
    if is_placed:
        fields += ["date", "time", "address", "number", "street", "town", "latitude", "longitude", "type"]
    return {field: roles[field][0] for field in fields if roles[field]}


def _with_cells(article: Article, row: Row, roles: Roles, dates: DateField, city: str) -> Article:
    """The prose may leave the place, day and type to the cells beside it, so they follow it as an alert's lines do."""
    written = first_filled(row, roles["date"])
    stamp = dates.read(written)
    incident = _to_incident(row, roles, stamp, city)
    if not incident:
        return article
    # Beside a type, "date" is the incident's. Otherwise it may be only the day on which the story came out.
    is_own_day = (
        roles["date"]
        and not _TOLD_ON.search(roles["date"][0])
        and (roles["type"] or roles["date"][0] != roles["published"][0] if roles["published"] else True)
    )
    lines = {
        "Incident": first_filled(row, roles["type"]),
        "Location": ", ".join(filter(None, [incident.address, incident.address and incident.town])),
        "Occurred": f"{dates.spell_out(written)} {first_filled(row, roles['time'])}".strip() if is_own_day else "",
    }
    labelled = "\n".join(f"{label}: {cell}" for label, cell in lines.items() if cell)
    article = replace(
        article,
        text=f"{article.text}\n\n{labelled}".rstrip(),
        published=article.published or stamp,
        source=incident.source,
    )
    told = roles["text"] + roles["summary"] + roles["title"]
    extra = {name: cell for name, cell in incident.extra.items() if name not in told}
    return RowArticle(*astuple(article), row=replace(incident, extra=extra, date=incident.date if is_own_day else None))


def _to_article(row: Row, roles: Roles, published: str | None) -> Article:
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


def _to_incident(row: Row, roles: Roles, stamp: str | None, city: str) -> TableIncident | None:
    """None for a row, such as a total, with no place and no date."""
    day, minute = local_day_and_minute(stamp, city)
    cells = {role: one_line(first_filled(row, names)) for role, names in roles.items()}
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
    outlets = [name for name in roles["source"] if plain_name(name) != "site" and "://" not in row[name]]
    used |= set(outlets[:1])
    details = " ".join(first_filled(row, (name,)) for name in roles["type"] if "characteristics" in name.lower())
    kind, circumstance = _what_happened(row, cells["type"])
    # The Gun Violence Archive's usual export leaves out the characteristics. It counts those who were shot.
    if not details.strip() and kind in ("homicide", "assault") and is_gun_archive(tuple(row)):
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
        source=one_line(first_filled(row, tuple(outlets))),
        url=url,
        extra={name: cell for name, cell in row.items() if name not in used},
    )


def _address(cells: dict[str, str]) -> str:
    if cells["street"] and cells["address"].isdecimal():
        return f"{cells['address']} block of {cells['street']}"
    return cells["address"] or f"{cells['number']} {cells['street']}".strip()


def _degrees(cell: str, limit: int) -> float | None:
    found = _DEGREES.fullmatch(unicodedata.normalize("NFKC", cell).strip())
    if not found or (degrees := float(found["number"].replace(",", "."))) > limit:
        return None
    return -degrees if found["minus"] or found["after"] else degrees


def _time(own_cell: str, minute_of_date: int | None) -> str | None:
    clock = Clock(minute_of_date * 60, marked_utc=False) if minute_of_date and not own_cell else parse_clock(own_cell)
    return str(clock) if clock and not clock.marked_utc else None


def _unreadable_counts(row: Row) -> list[str]:
    return [name for name, cell in row.items() if casualty_column(name) and cell and _count(cell) is None]


def _count(cell: str) -> int | None:
    if digits := re.search(r"\d{1,6}", cell):
        return int(digits[0])
    return _COUNT_WORDS.get(cell.strip().lower())


def _what_happened(row: Row, words: str) -> tuple[str, str | None]:
    hit: Counter[str] = Counter()
    for name, cell in row.items():
        if who := casualty_column(name):
            hit[who] += bool(_count(cell))
    circumstance = next((name for name, cue in _CIRCUMSTANCES.items() if re.search(cue, words.lower())), None)
    named = named_type(words)
    if hit["killed"]:
        return "homicide", circumstance
    if hit["injured"]:
        return named if named in ("sexual", "robbery") else "assault", circumstance
    if hit["suspects"]:
        circumstance = circumstance or "suspect_shot"
    if hit and (named is None or (named in ("homicide", "assault") and {"killed", "injured"} <= hit.keys())):
        return "weapons", circumstance  # whatever the words say, the counts show that no victim was hit
    return named or "other", circumstance
