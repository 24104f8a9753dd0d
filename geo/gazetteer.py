"""Towns, counties and states: one spelling of each name, a rough position and a time zone. No incident is placed by it.

The three tables are derived from GeoNames (geonames.org, CC BY 4.0) by `python -m geo.town_table`.
"""

import gzip
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from geo.projection import metres_between

TABLE = Path(__file__).with_name("towns.json.gz")
SMALL_TOWNS = TABLE.with_name("small_towns.json.gz")  # other countries' places, down to 1,000 people
REGIONS = TABLE.with_name("regions.json.gz")
IN_DETAIL = ("US", "CA")  # the table has their places down to 500 people, and other countries' down to 15,000

# GeoNames numbers Canada's provinces.
_PROVINCES = {
    "01": ("ab", "alberta"),
    "02": ("bc", "british columbia"),
    "03": ("mb", "manitoba"),
    "04": ("nb", "new brunswick"),
    "05": ("nl", "newfoundland and labrador"),
    "07": ("ns", "nova scotia"),
    "08": ("on", "ontario"),
    "09": ("pe", "prince edward island"),
    "10": ("qc", "quebec"),
    "11": ("sk", "saskatchewan"),
}
_COUNTRY_NAMES = {"GB": ("uk", "england", "scotland", "wales", "northern ireland"), "US": ("usa",)}
_ABBREVIATIONS = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount"}
_WORD, _MARK = re.compile(r"[^\W_]+"), re.compile(r"[.'’`\u0300-\u036f]")
_LEAD = re.compile(r"^(?:the )?(?:(?:city|town|village) of |downtown )?")
# GeoNames adds "City" to New York, as people do, to tell it from the state.
_OTHER_NAMES = {"new york city": "new york", "nyc": "new york", "la": "los angeles", "philly": "philadelphia"}
_OTHER_NAMES |= dict.fromkeys(["dc", "washington dc", "district of columbia"], "washington")
# As newspapers shorten them. The postal codes and the full names come from GeoNames.
_SHORT_STATES = (
    "ala:AL ariz:AZ ark:AR calif:CA cal:CA colo:CO conn:CT del:DE fla:FL ill:IL ind:IN kan:KS kans:KS mass:MA mich:MI "
    "minn:MN miss:MS mont:MT neb:NE nebr:NE nev:NV okla:OK ore:OR penn:PA tenn:TN tex:TX wash:WA wva:WV wis:WI wisc:WI "
    "wyo:WY"
)


class Town(msgspec.Struct, frozen=True):
    name: str
    latitude: float
    longitude: float
    countrycode: str
    admin1code: str
    population: int
    timezone: str
    county: str = ""  # its key; in the United States only


class TableTown(Town, frozen=True, array_like=True, gc=False):
    """The same, without the names of its fields in the file."""


_TOWNS = msgspec.json.Decoder(list[TableTown])


class Regions(msgspec.Struct):
    countries: dict[str, str]  # names by code
    states: dict[str, str]
    counties: list[tuple[str, str]]  # a name and its state's code


@lru_cache(maxsize=2**14)
def town_key(name: str) -> str:
    """The form in which names of towns are compared: "St. Louis, MO" and "City of Saint Louis" give "saint louis".

    A last "City" stays where it belongs to the name ("Kansas City"), and goes where it is added ("Baltimore City").
    """
    key = table_key(name.partition(",")[0])
    return key.removesuffix(" city") if key.endswith(" city") and key not in _table() else key


def table_key(name: str) -> str:
    key = _LEAD.sub("", _plain(name), count=1)
    return _OTHER_NAMES.get(key, key)


@lru_cache(maxsize=2**15)
def towns_named(key: str) -> Sequence[Town]:
    """Largest first. Large cities' neighbourhoods are among them."""
    return _TOWNS.decode(_table()[key]) if key in _table() else ()


def states_with_county(key: str) -> Sequence[str]:
    """The postal codes of the states that have a county or parish with this key, such as "fairfax county"."""
    return _counties().get(key, ())


@lru_cache(maxsize=2**14)
def state_code(name: str) -> str | None:
    """The postal code of "Virginia", "Va." or "VA"."""
    return _states().get(_plain(name))


@cache
def find_town(text: str) -> Town | None:
    """The town of "Dallas, TX", or of a bare "Dallas" where one town of that name dwarfs the rest."""
    name, regions = town_key(text), [_plain(part) for part in text.split(",")[1:]]
    state = state_code(regions[0]) if regions else None

    def best(named: Iterable[Town]) -> list[Town]:
        towns = (t for t in named if not regions or regions[0] in _regions_of(t) or _state_of(t) == (state or ""))
        return sorted(towns, key=lambda town: -town.population)

    listed = best([*towns_named(name), *towns_named(f"{name} city")])
    towns = [town for town in listed if _is_large(town)] or listed
    if name and not towns and not state:
        towns = best(_small_towns().get(name, ()))
    is_clear = len(towns) == 1 or (towns and (regions or towns[0].population > 5 * towns[1].population))
    return towns[0] if is_clear else None


def towns_named_in(text: str) -> list[Town]:
    """The large towns whose names stand in a text such as a file's name, largest first."""
    words = f" {_plain(re.sub('[.0-9]', ' ', text))} "
    named = (town for town in _large_towns() if town.population > 50_000 and f" {town_key(town.name)} " in words)
    return sorted(named, key=lambda town: -town.population)


def nearest_town(longitude: float, latitude: float) -> Town:
    towns = _large_towns()
    longitudes, latitudes = np.array([(town.longitude, town.latitude) for town in towns]).T
    return towns[int(np.argmin(metres_between(longitudes, latitudes, longitude, latitude)))]


def towns_around(longitude: float, latitude: float, metres: float) -> list[Town]:
    """Nearest first."""
    towns = [town for town in _all_towns() if abs(town.latitude - latitude) < metres / 100_000]
    longitudes, latitudes = np.array([(town.longitude, town.latitude) for town in towns]).reshape(-1, 2).T
    apart = metres_between(longitudes, latitudes, longitude, latitude)
    return [towns[at] for at in np.argsort(apart, kind="stable") if apart[at] <= metres]


def _plain(text: str) -> str:
    # Decomposing parts each accent from its letter, and it is then dropped with the other marks.
    words = _WORD.findall(_MARK.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return " ".join(map(_ABBREVIATIONS.get, words, words))


def _is_large(town: Town) -> bool:
    return town.population >= 15_000 or town.countrycode not in IN_DETAIL


def _state_of(town: Town) -> str | None:
    return town.admin1code if town.countrycode == "US" else None


def _regions_of(town: Town) -> set[str]:
    names = {town.countrycode, town.admin1code, _regions().countries.get(town.countrycode, "")}
    names.update(_COUNTRY_NAMES.get(town.countrycode, ()))
    if town.countrycode == "CA":
        # "London, CA" is meant as California.
        names = names - {"CA"} | set(_PROVINCES.get(town.admin1code, ()))
    return {_plain(name) for name in names}


def _read(path: Path, shape: Any) -> Any:
    return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=shape)


@cache
def _regions() -> Regions:
    return _read(REGIONS, Regions)


@cache
def _states() -> dict[str, str]:
    codes = {_plain(form): code for code, name in _regions().states.items() for form in (code, name)}
    return codes | dict(pair.split(":") for pair in _SHORT_STATES.split())


@cache
def _counties() -> dict[str, list[str]]:
    states: dict[str, list[str]] = {}
    for name, state in _regions().counties:
        states.setdefault(_plain(name), []).append(state)
    return states


@cache
def _table() -> dict[str, msgspec.Raw]:
    """A story names few towns, so each is decoded only when it is asked for."""
    return _read(TABLE, dict[str, msgspec.Raw])


@cache
def _all_towns() -> list[Town]:
    return [town for named in _table().values() for town in _TOWNS.decode(named)]


@cache
def _small_towns() -> dict[str, list[TableTown]]:
    return _read(SMALL_TOWNS, dict[str, list[TableTown]])


@cache
def _large_towns() -> list[Town]:
    return [town for town in _all_towns() if _is_large(town)]
