"""Refuse the tables that are given as news by mistake: police records, streets, and other lists of places.

Each has addresses, as a table of incidents from the news has. That table says where its rows came from, or is short
and plain. A police file is long, and carries the force's own bookkeeping. A list of places tells of no event.
"""

import re

from darkfigure.errors import InputError
from darkfigure.privacy import headings_in_words
from darkfigure.readers.news.row_fields import (
    Roles,
    Row,
    casualty_column,
    crime_share,
    first_filled,
    has_place,
    is_gun_archive,
    named_type,
    plain_name,
)
from darkfigure.readers.news.source import NewsFile

ROWS_JUDGED = 1000
_FEW_ROWS = 10
_MANY_ROWS = 100
_ENOUGH_SIGNS = 3

# Each kind of column is one sign, however many of the kind there are.
_BOOKKEEPING = [
    re.compile(kind)
    for kind in (
        r"(case|report|complaint|cmplnt|incide?nt|crime|cad|event|dr)(n[ob]r?$|num|key)|^(case|report|complaint|ccn)$"
        r"|^(case|crime|report)id",
        r"offen[cs]e|ofns",
        r"ucr|nibrs|fbi|crmcd|statute",
        r"beat|precinct|pct|^psa$|(pd|police|rpt)dist|^district|sector|reportingarea|lsoa|^shift$",
        r"disposition|clearance|resolution|outcome|^status",
        r"report(ed|dat)|rptd|occur|dateocc",
        r"^(reporting)?(officer|agency)|jurisdiction|reportedby",
        r"^(objectid|x|xcoord\w*|hundredblock|blocknumber)$",
    )
]
_NEWSWORTHY = ("homicide", "assault", "sexual", "robbery", "weapons", "arson")
_MAP_SUFFIXES = (".shp", ".gpkg", ".osm", ".pbf", ".kml")
_OUTLINES = re.compile(
    r'(?s)"features".*?"geometry"\s*:\s*\{\s*"(type"\s*:\s*"(multi)?(linestring|polygon)"|rings|paths)'
)
_UPKEEP = re.compile(r"(?i)creat|edit|enter|install|built|effective")


def refuse_map(file: NewsFile) -> None:
    if file.suffix in _MAP_SUFFIXES or (file.opening.startswith("{") and _OUTLINES.search(file.opening)):
        raise InputError(
            f"{file.name} is a map, not news. Add it under Streets (--streets), or as a boundary or areas."
        )


def refuse_other_table(name: str, sample: list[Row], roles: Roles, *, rows: int, is_table: bool) -> None:
    """`sample` is of the first `rows` rows, which are no more than ROWS_JUDGED."""
    headings = tuple(sample[0])
    if _names_its_sources(sample, roles) or is_gun_archive(headings):
        return
    if signs := _police_signs(sample, roles, rows=rows):
        raise InputError(
            f"{name} looks like police records, not news: it names no outlet or link, and it has {signs}. Add it "
            "under Police records (--police). If its rows do come from the news, add a column “source” with the outlet."
        )
    # A short list of bare addresses may well have been copied from the news.
    is_list = rows >= (_FEW_ROWS if roles["type"] or roles["latitude"] else _MANY_ROWS)
    if has_place(roles) and not roles["text"] and is_list and not _tells_of_events(sample, roles):
        raise InputError(
            f"{name} looks like a list of streets or places, not news: its rows have no text, date, kind of crime or "
            "source. Add it under Streets (--streets) or Places (--places). If its rows do come from the news, add a "
            "column “date” or “source”."
        )
    if is_table and not (roles["text"] or roles["summary"] or roles["title"] or has_place(roles)):
        raise InputError(
            f"{name} has no column of article text and none of addresses. Name one “text” or “address”. "
            f"Its columns are: {headings_in_words(headings)}."
        )


def _names_its_sources(sample: list[Row], roles: Roles) -> bool:
    named = tuple(name for name in roles["source"] + roles["title"] if plain_name(name) != "site")
    if not (named or roles["url"]) and not any("://" in cell for row in sample[:20] for cell in row.values()):
        return False
    # A link that all rows share is the portal's.
    links = {cell for row in sample for cell in row.values() if cell.startswith(("http://", "https://"))}
    return len(links) > len(sample) / 10 or sum(bool(first_filled(row, named)) for row in sample) > len(sample) / 10


def _police_signs(sample: list[Row], roles: Roles, *, rows: int) -> str:
    """In words, or nothing where they are too few."""
    found = (next((name for name in sample[0] if kind.search(plain_name(name))), "") for kind in _BOOKKEEPING)
    columns = list(dict.fromkeys(filter(None, found)))
    if roles["text"]:  # a short log that tells each incident in prose is read as alerts are
        is_police = len(columns) >= _ENOUGH_SIGNS and rows >= _MANY_ROWS
    else:
        types = [named_type(first_filled(row, roles["type"])) for row in sample]
        is_petty = any(types) and sum(kind in _NEWSWORTHY for kind in types) < len(types) / 3
        signs = len(columns) + (is_petty and rows >= ROWS_JUDGED) + (rows >= _MANY_ROWS) + (rows >= ROWS_JUDGED)
        is_police = signs >= _ENOUGH_SIGNS and _tells_of_events(sample, roles)
    if not is_police:
        return ""
    if columns:
        return f"columns that a police force keeps ({headings_in_words(columns)})"
    return f"{rows:,} rows or more, mostly of crimes that seldom make the news"


def _tells_of_events(sample: list[Row], roles: Roles) -> bool:
    dates = tuple(name for name in roles["date"] if not _UPKEEP.search(name))
    return (
        sum(bool(first_filled(row, dates)) for row in sample) > len(sample) / 10
        or crime_share([first_filled(row, roles["type"]) for row in sample]) > 0.25
        or any(map(casualty_column, sample[0]))
    )
