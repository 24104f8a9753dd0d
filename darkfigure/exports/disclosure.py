"""The one place that decides what a table may show: blocks and masked text by default, exact addresses on request.

Which rows touch a sexual offence, and so are `withheld`, is worked out in `darkfigure.study.withholding`.
"""

import json
import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from darkfigure.privacy import WITHHELD, hide_house_numbers, hide_units, safe_link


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


_UNIT_WORDS = {"apt", "apartment", "unit", "suite", "ste", "room", "flat"}
_POINT_WORDS = {"lat", "latitude", "lon", "lng", "long", "longitude", "x", "y", "easting", "northing", "geom", "wkt"}
_POINT_WORDS |= {"geometry", "coord", "coords", "coordinate", "coordinates", "point", "gps", "geohash", "wkb", "pin"}
_POINT_WORDS |= {"parcel", "xcoord", "ycoord", "latlon", "latlng", "latlong"}
_OFFICER_WORDS = {"officer", "detective", "deputy", "investigator", "badge"}
_HOUSE_WORDS = {"house", "home", "address", "addr", "street", "door", "building", "premises", "residence", "location"}
_PERSON_WORDS = set(
    """victim survivor complainant suspect offender perpetrator arrestee defendant accused witness person student
    resident caller parent mother father spouse kin deceased decedent who surname firstname lastname fullname nickname
    alias initials dob birth birthdate birthday born age sex gender race ethnicity phone telephone tel mobile cell email
    contact ssn license licence plate employer occupation dorm dormitory""".split()
)
_COUNT_WORDS = {"count", "total", "num", "n", "killed", "injured"}
# Whose name a column may hold.
_THING_WORDS = set(
    """source outlet publication paper newspaper site file agency department force city town county state country
    neighborhood neighbourhood area district ward beat precinct street place location business venue offense offence
    crime incident type category status weapon charge""".split()
)
_PROSE_WORDS = {"note", "comment", "remark", "narrative", "summary", "detail"}
_CONTACT = re.compile(r"\S@\w+\.\w|(?<![\w/-])(?:(?:1-)?\d{3}[.-])?\d{3}[.-]\d{4}(?![\w/-])|\d{3}-\d\d-\d{4}")
_FULL_NAME = re.compile(r"[^\W\d_][^\W\d_]*[.,]?(?:[ '’-][^\W\d_]+[.,]?){1,3}")
_SENTENCE_WORDS = 7
_SMALL_WORD = re.compile(r"\b(?:the|an?|was|were|is|are|has|had|said|he|she|they|his|her|in|on|at|to)\b")
_LINK = re.compile(r"\w+://\S+")
_NUMBER = re.compile(r"\b\d+(?=[a-dA-D]?\b)")


def other_columns(incidents: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    """A news table's own columns. By default, none about a person, and none at all for a withheld incident."""
    tabled = incidents[incidents["extra"] != ""]
    tabled = tabled if exact else tabled[~tabled["withheld"]]
    rows = [
        {name: _shown(name, cell, set(houses), exact=exact) for name, cell in json.loads(extra).items()}
        for extra, houses in zip(tabled["extra"], tabled["house_numbers"], strict=True)
    ]
    table = pd.DataFrame(rows, index=tabled.index, dtype="str")
    left_out = _UNIT_WORDS if exact else _UNIT_WORDS | _POINT_WORDS
    kept = [name for name in table if left_out.isdisjoint(_words(name))]
    return table[[name for name in kept if exact or not (_is_officer(name) or _is_about_a_person(name))]]


def without_units(cells: dict[str, str]) -> dict[str, str]:
    """A police file's own row, which only the Review page may show."""
    return {name: hide_units(cell) for name, cell in cells.items() if _UNIT_WORDS.isdisjoint(_words(name))}


def _is_officer(heading: str) -> bool:
    """True of "Reporting officer", and not of "Officer involved"."""
    rest = _words(heading) - _OFFICER_WORDS
    return rest != _words(heading) and rest <= {"name", "id", "no", "number", "reporting", "arresting", "lead"}


def _is_about_a_person(heading: str) -> bool:
    """True of "Victim DOB" and "Last name", and not of "Victim count" or "Business name"."""
    words = _singular_words(heading)
    if "name" in words and _THING_WORDS.isdisjoint(words):
        return True
    return not _PERSON_WORDS.isdisjoint(words) and _COUNT_WORDS.isdisjoint(words)


@lru_cache(maxsize=1024)
def _singular_words(heading: str) -> frozenset[str]:
    return _words(heading) | {word.removesuffix("s") for word in _words(heading)}


def _may_tell_of_a_person(heading: str, cell: str) -> bool:
    """Whatever its column is called."""
    words = _singular_words(heading)
    is_a_name = _FULL_NAME.fullmatch(cell) and (cell.istitle() or cell.isupper()) and _THING_WORDS.isdisjoint(words)
    return bool(cell and (is_a_name or _CONTACT.search(cell) or not _PROSE_WORDS.isdisjoint(words)))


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
    is_a_sentence = len(words.split()) >= _SENTENCE_WORDS and len(_SMALL_WORD.findall(words.lower())) >= 2
    if is_a_sentence or _may_tell_of_a_person(heading, words.strip()):
        return " ".join([WITHHELD, *(safe_link(link, houses) for link in _LINK.findall(cell))])
    links = [*(safe_link(link, houses) for link in _LINK.findall(cell)), ""]
    return "".join(hide_house_numbers(part, houses) + link for part, link in zip(prose, links, strict=True))
