"""The one place that decides what a table may show: blocks and masked text by default, exact addresses on request."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from darkfigure.privacy import hide_house_numbers, hide_units, safe_link


def disclose(frame: pd.DataFrame, columns: Sequence[str], *, exact: bool) -> pd.DataFrame:
    """Just these columns. With `exact`, each that has an `exact_` form holds that."""
    sources = [f"exact_{name}" if exact and f"exact_{name}" in frame else name for name in columns]
    return frame[sources].set_axis(list(columns), axis="columns")


def disclose_row(row: pd.Series, *, exact: bool) -> pd.Series:
    """One incident or record, under the plain names alone."""
    plain = [name for name in row.index if not name.startswith("exact_")]
    return disclose(row.to_frame().T, plain, exact=exact).iloc[0]


def rewrite(texts: pd.Series, hide: Callable[[str], str]) -> pd.Series:
    """Apply `hide` once to each distinct text."""
    codes, distinct = pd.factorize(texts)
    new_codes, rewritten = pd.factorize(pd.Index([hide(text) for text in distinct], dtype="str"))
    column = pd.Series(pd.Categorical.from_codes(np.append(new_codes, -1)[codes], rewritten), index=texts.index)
    return column if texts.dtype == "category" else column.astype("str")


WITHHELD = "(text withheld)"
_UNIT_WORDS = {"apt", "apartment", "unit", "suite", "ste", "room", "flat"}
_POINT_WORDS = {"lat", "latitude", "lon", "lng", "long", "longitude", "x", "y", "easting", "northing", "geom", "wkt"}
_POINT_WORDS |= {"geometry", "coord", "coords", "coordinate", "coordinates", "point", "gps", "geohash", "wkb", "pin"}
_POINT_WORDS |= {"parcel", "xcoord", "ycoord", "latlon", "latlng", "latlong"}
_OFFICER_WORDS = {"officer", "detective", "deputy", "investigator", "badge"}
_HOUSE_WORDS = {"house", "home", "address", "addr", "street", "door", "building", "premises", "residence", "location"}
_SENTENCE_WORDS = 7
_SMALL_WORD = re.compile(r"\b(?:the|an?|was|were|is|are|has|had|said|he|she|they|his|her|in|on|at|to)\b")
_LINK = re.compile(r"\w+://\S+")
_NUMBER = re.compile(r"\b\d+(?=[a-dA-D]?\b)")


def other_columns(incidents: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    tabled = incidents[incidents["extra"] != ""]
    rows = [
        {name: _shown(name, cell, set(houses), exact=exact) for name, cell in json.loads(extra).items()}
        for extra, houses in zip(tabled["extra"], tabled["house_numbers"], strict=True)
    ]
    table = pd.DataFrame(rows, index=tabled.index, dtype="str")
    left_out = _UNIT_WORDS if exact else _UNIT_WORDS | _POINT_WORDS
    return table[[name for name in table if left_out.isdisjoint(_words(name)) and (exact or not _is_officer(name))]]


def without_units(cells: dict[str, str]) -> dict[str, str]:
    """A police file's own row, which only the Review page may show."""
    return {name: hide_units(cell) for name, cell in cells.items() if _UNIT_WORDS.isdisjoint(_words(name))}


def _is_officer(heading: str) -> bool:
    """True of "Reporting officer", and not of "Officer involved"."""
    rest = _words(heading) - _OFFICER_WORDS
    return rest != _words(heading) and rest <= {"name", "id", "no", "number", "reporting", "arresting", "lead"}


@lru_cache(maxsize=1024)
def _words(heading: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading))


def _shown(heading: str, cell: str, houses: Collection[int], *, exact: bool) -> str:
    if exact:
        return hide_units(cell)
    if not _HOUSE_WORDS.isdisjoint(_words(heading)):
        houses = {*houses, *(int(number) for number in _NUMBER.findall(cell) if len(number) <= 6)}
    elif cell.isdecimal() and len(cell) <= 2:
        return cell  # a count or an age, even if a house has that number too
    prose = _LINK.split(cell)
    words = " ".join(prose)
    if len(words.split()) >= _SENTENCE_WORDS and len(_SMALL_WORD.findall(words.lower())) >= 2:
        return " ".join([WITHHELD, *(safe_link(link, houses) for link in _LINK.findall(cell))])
    links = [*(safe_link(link, houses) for link in _LINK.findall(cell)), ""]
    return "".join(hide_house_numbers(part, houses) + link for part, link in zip(prose, links, strict=True))
