"""A US city's boundary and streets, found in the Census's files by the city's name."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import geopandas as gpd
import pandas as pd
import pyogrio
import shapely
from rapidfuzz import process

from darkfigure.errors import InputError
from darkfigure.fetch.census import CONNECTICUT, NEW_COUNTIES, TIGER_URL, TIGER_YEAR, Tiger
from darkfigure.fetch.client import Progress, Say, open_client, silent
from darkfigure.files import replacing, scratch_in
from geo.gazetteer import find_town, nearest_town, state_code, table_key

_STATE_FIPS = dict(
    re.findall(
        r"(\w\w)(\d\d)",
        "AL01 AK02 AZ04 AR05 CA06 CO08 CT09 DE10 DC11 FL12 GA13 HI15 ID16 IL17 IN18 IA19 KS20 KY21 LA22 ME23 MD24 "
        "MA25 MI26 MN27 MS28 MO29 MT30 NE31 NV32 NH33 NJ34 NM35 NY36 NC37 ND38 OH39 OK40 OR41 PA42 RI44 SC45 SD46 "
        "TN47 TX48 UT49 VT50 VA51 WA53 WV54 WI55 WY56",
    )
)
# About a kilometre. Streets that cross the border are needed, and the next town's Main Street would mislead.
_MARGIN_DEGREES = 0.01
_SLIVER_SQUARE_DEGREES = 1e-8
# The Census's codes for an area that has a government, and for one that is drawn only for statistics.
_GOVERNED, _STATISTICAL = ["A", "B", "C", "G"], "S"

_Read = Callable[..., gpd.GeoDataFrame]


class City(NamedTuple):
    name: str
    streets: Path
    boundary: Path


def fetch_city(
    city: str,
    folder: Path,
    *,
    year: int = TIGER_YEAR,
    server: str = TIGER_URL,
    progress: Progress = silent,
    say: Say = silent,
) -> City:
    """Save the streets and the boundary of "Berkeley, CA" in the folder. Progress is in bytes of each download."""
    name, state = _name_and_state(city)
    if not folder.is_dir() and (folder.exists() or folder.suffix):
        raise InputError(f"A city's streets and boundary are two files. Give a folder for them, not {folder.name}.")
    with open_client() as client, scratch_in(folder) as scratch:
        tiger = Tiger(client, server, year, folder, progress)

        def read(layer: str, area: str, of: str, **only: Any) -> gpd.GeoDataFrame:
            say(f"Downloading the {of}.")
            path = scratch / tiger.name(layer, area)
            tiger.save(layer, area, path, of=of)
            try:
                return gpd.read_file(f"/vsizip/{{{path.resolve()}}}/{path.stem}.shp", **only)
            except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
                raise InputError(f"{path.name} is not the Census's file of that name. Try again later.") from error

        area, counties = _find_area(read, name, state)
        near = shapely.buffer(area.geometry.iloc[0], _MARGIN_DEGREES)
        streets = pd.concat([read("addrfeat", code, f"streets of county {code}", mask=near) for code in counties])
        label = area["name"].iloc[0]
        if streets.empty:
            raise InputError(f"The Census has no streets with house numbers in {label}. Use the city's own streets.")
        stem = re.sub(r"\W+", "_", f"{table_key(name)} {state.lower()}")
        saved = City(label, folder / f"{stem}_streets.zip", folder / f"{stem}_boundary.geojson")
        with replacing(saved.streets) as streets_draft, replacing(saved.boundary) as boundary_draft:
            zipped = streets_draft.with_suffix(".shp.zip")  # GDAL zips a shapefile of this name
            streets.to_file(zipped, driver="ESRI Shapefile", index=False)
            zipped.replace(streets_draft)
            area.to_crs(4326).to_file(boundary_draft, driver="GeoJSON", index=False)
    say(f"Saved the streets and the boundary of {label}.")
    return saved


def _name_and_state(city: str) -> tuple[str, str]:
    name, *regions = (" ".join(part.split()) for part in city.split(","))
    if regions:
        state = state_code(regions[0])
    elif town := find_town(name):
        state = town.admin1code if town.countrycode == "US" else None
    else:
        # "Berkeley CA". The longest state is tried first, or West Virginia would be Virginia.
        splits = [(name[: gap.start()], state_code(name[gap.end() :])) for gap in re.finditer(" ", name)]
        name, state = next((split for split in splits if split[1]), (name, None))
    if not table_key(name) or state is None or state not in _STATE_FIPS:
        raise InputError(
            f'Give a US city with its state, as in "Berkeley, CA", not "{city.strip()}". '
            "The Census has no streets of other countries."
        )
    return name, state


def _find_area(read: _Read, name: str, state: str) -> tuple[gpd.GeoDataFrame, list[str]]:
    """The area of that name, and the codes of the counties that it lies in."""
    fips = _STATE_FIPS[state]
    # Subdivisions fill the state and carry this year's county codes, so no table of counties can go out of date.
    subdivisions = read("cousub", fips, f"townships of {state}")
    places = read("place", fips, f"cities of {state}")
    found = _named(name, places, subdivisions)
    if found.empty and re.search(r"(?i)\b(county|parish|borough|region)$", name):
        counties = read("county", "us", "counties", where=f"STATEFP = '{fips}'")
        found = counties[counties["NAMELSAD"].map(table_key) == table_key(name)]
    if found.empty:
        alike = process.extract(
            name.title(), sorted({*places["NAME"], *subdivisions["NAME"]}), score_cutoff=80, limit=3
        )
        advice = f"Did you mean {' or '.join(one for one, *_ in alike)}?" if alike else "Check the spelling and state."
        advice += NEW_COUNTIES if fips == CONNECTICUT and "county" in name.lower() else ""
        raise InputError(f"The Census lists no city, township or county called {name} in {state}. {advice}")
    if len(found) > 1:
        choices = "; ".join(
            f'"{one.GEOID}, {state}" for the {one.NAMELSAD} near {nearest_town(*one.geometry.centroid.coords[0]).name}'
            for one in found.itertuples()
        )
        raise InputError(f"{state} has {len(found)} places called {name}. Give one by its code: {choices}.")
    shape = shapely.make_valid(found.geometry.iloc[0])
    touched = subdivisions[subdivisions.intersects(shape)]
    shared = shapely.area(shapely.intersection(shapely.make_valid(touched.geometry.to_numpy()), shape))
    label = f"{found['NAMELSAD'].iloc[0]}, {state}"
    area = gpd.GeoDataFrame({"name": [label]}, geometry=[shape], crs=places.crs)
    return area, sorted({fips + county for county in touched["COUNTYFP"][shared > _SLIVER_SQUARE_DEGREES]})


def _named(name: str, places: gpd.GeoDataFrame, subdivisions: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """The areas that people would mean by the name: a city before a township, and that before a mere locality."""
    key = table_key(re.sub(r"(?i)^(?:the )?(town|township|village|borough) of (.+)", r"\2 \1", name))

    def called(areas: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        names = areas[["NAME", "NAMELSAD", "GEOID"]].assign(usual=areas["NAMELSAD"].str.replace(" charter ", " "))
        return areas[(names.map(table_key) == key).any(axis=1)]

    def also_called(areas: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        return areas[[key in _other_names(*names) for names in zip(areas["NAME"], areas["NAMELSAD"], strict=True)]]

    is_locality = places["FUNCSTAT"] == _STATISTICAL
    cities, localities = places[~is_locality], places[is_locality]
    townships = subdivisions[subdivisions["FUNCSTAT"].isin(_GOVERNED)]
    found, aliased = called(cities), also_called(cities)
    # A city that merged with its county may be listed twice: within its old limits, and as the "balance".
    balance = aliased[aliased["NAMELSAD"].str.contains("(balance)", regex=False)]
    if len(balance) == 1 and found.intersects(balance.geometry.iloc[0]).all():
        return balance.set_geometry([pd.concat([balance, found]).union_all()], crs=places.crs)
    if len(found):
        return found
    # A township's centre is often a locality of the same name. One that lies elsewhere is another place.
    towns, centres = called(townships), called(localities)
    found = pd.concat([towns, centres[~centres.intersects(towns.union_all())]])
    return next((one for one in (found, aliased, also_called(localities), also_called(townships)) if len(one)), found)


def _other_names(name: str, full_name: str) -> set[str]:
    """People's names for what the Census calls "Boise City", "San Buenaventura (Ventura)" or "Nashville-Davidson"."""
    names = {*re.split(r"[()]", name), re.sub(r"^Urban | (?:City|Town)$", "", name)}
    if re.search(r"(?i)\(balance\)|county|government", full_name):
        names |= {re.sub(r"(?: [a-z]+)* \(balance\)$", "", full_name), re.split(r"[-/]| [a-z]", name)[0]}
    return set(map(table_key, names)) - {"balance"}
