"""Read a study's streets, boundary, areas and places, from geographic files or tables. All come back in WGS84."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import shapely

from darkfigure.errors import InputError, as_input_errors
from darkfigure.privacy import headings_in_words
from darkfigure.readers.columns import is_missing, map_text
from darkfigure.readers.openstreetmap import extract_format, read_extract
from darkfigure.readers.police.coordinates import read_coordinates
from darkfigure.readers.police.guessing import guess_coordinates, profile_columns
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.tables import read_table
from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.named_places import place_at
from geo.geocoding.sources.address_points import addresses_of
from geo.geocoding.sources.kinds import read_layer
from geo.geocoding.sources.layer import Layer
from geo.geocoding.street_data import StreetData
from geo.places.cells import read_location

if TYPE_CHECKING:
    import geopandas as gpd
    import pandas as pd


_SHAPE_COLUMNS = ("geometry_wkb", "geometry_x", "geometry_y")
_WKT = re.compile(r"(MULTI)?(POINT|LINESTRING|POLYGON) ?Z? ?\(", re.IGNORECASE)
_UNKNOWN_SYSTEM = (
    "{} has coordinates that are not degrees, and does not name their system. "
    "Export it with longitude and latitude (WGS84); for a shapefile, put its .prj part in the ZIP."
)

_AREA_NAMES = ["^name$", "neigh|hood|communit", "name|label|title", "district|ward|beat|precinct|area|zone|tract", "."]
_PLACE_NAMES = ["^(name|place|title)$", "^(place|business|building|venue|site|dba|facility)name$|^dba", "name$"]
_CATEGORIES = ["^categor", "^(kind|type|class|group|use|amenity)$", "categor|kind$|type$"]


def _read_layer_file(path: Path, *, city: str = "", needs_shapes: bool = True) -> Layer:
    """The city lets a table's x and y be read in the local coordinate system."""
    if extract_format(path):
        raise InputError(f"{path.name} is an OpenStreetMap extract. Add it as a street file; its places come with it.")
    table = read_table(path)
    if not table.num_rows:
        raise InputError(f"{path.name} has no rows. Download it again.")
    shapes, used = _shapes(table, file=path.name, city=city)
    bounds = shapely.bounds(shapes)
    # 0, 0 is how many files say "not known".
    shapes[(np.abs(bounds) < 1e-6).all(axis=1)] = None
    outside = (np.abs(bounds) > (180, 90, 180, 90)).any(axis=1)
    if outside.sum() > shapely.is_geometry(shapes).sum() / 2:
        raise InputError(_UNKNOWN_SYSTEM.format(path.name))
    shapes[outside] = None
    if needs_shapes and not shapely.is_geometry(shapes).any():
        raise InputError(
            f"{path.name} has no shapes, and no columns of longitude and latitude. "
            f"Its columns are: {headings_in_words(table.column_names)}."
        )
    headings = [name for name in table.column_names if name not in (*used, *_SHAPE_COLUMNS)]

    def cells(column: pa.ChunkedArray) -> list[str]:
        text = map_text(lambda cell: "" if is_missing(cell) else cell, column)
        values = text.dictionary.to_pylist()
        return [values[position] for position in text.indices.to_numpy().tolist()]

    return Layer(
        name=path.name,
        headings=headings,
        column=lambda heading: cells(table[heading]),
        shapes=shapes,
        sample_of=lambda heading, rows: cells(table[heading].take(rows)),
    )


def _shapes(table: pa.Table, *, file: str, city: str) -> tuple[np.ndarray, list[str]]:
    """The shapes, and the columns that they came from."""
    if "geometry_wkb" in table.column_names:
        return shapely.from_wkb([cell or None for cell in table["geometry_wkb"].to_pylist()], on_invalid="ignore"), []
    for name in table.column_names:
        if any(_WKT.match(cell) for cell in table[name][:50].to_pylist()):
            shapes = shapely.from_wkt([cell or None for cell in table[name].to_pylist()], on_invalid="ignore")
            return shapely.force_2d(shapes), [name]
    roles = {role: profile.name for role, profile in guess_coordinates(profile_columns(table)).items() if profile}
    found = read_coordinates(table, msgspec.convert(roles, Layout), town=city)
    known = np.isfinite(found.longitude)
    if found.warnings:
        raise InputError(_UNKNOWN_SYSTEM.format(file))
    points = np.full(table.num_rows, None, dtype=object)
    points[known] = shapely.points(found.longitude[known], found.latitude[known])
    return points, list(roles.values())


@as_input_errors()
def read_streets(path: Path, *, city: str = "") -> list[StreetData]:
    if form := extract_format(path):
        return [read_extract(path, form)]
    return read_layer(_read_layer_file(path, city=city))


def read_boundary(path: Path) -> Any:
    """All of a file's areas as one shape."""
    return shapely.union_all(_areas(_read_layer_file(path))[1])


def read_areas(path: Path) -> "gpd.GeoDataFrame":
    """A row for each name; the pieces of one area are joined."""
    import geopandas as gpd

    layer = _read_layer_file(path)
    rows, shapes = _areas(layer)
    heading = _area_name_column(layer)
    cells = layer.column(heading) if heading else [""] * len(layer.shapes)
    names = [cells[row] or f"Area {row + 1}" for row in rows]
    return gpd.GeoDataFrame({"name": names}, geometry=shapes, crs=4326).dissolve("name", as_index=False, sort=False)


class PlaceList(NamedTuple):
    names: list[str]
    categories: list[str]
    addresses: list[Address | None]
    points: dict[int, tuple[float, float]]  # by row


def read_places(path: Path, *, city: str = "") -> PlaceList:
    """Places by coordinates or by address."""
    layer = _read_layer_file(path, city=city, needs_shapes=False)
    names, categories = _text_column(layer, _PLACE_NAMES), _text_column(layer, _CATEGORIES)
    addresses = _place_addresses(layer)
    points = {row: (longitude, latitude) for row, longitude, latitude in layer.points()}
    if not points and not any(addresses):
        raise InputError(
            f"{path.name} needs a column of addresses, or columns of longitude and latitude. "
            f"Its columns are: {headings_in_words(layer.headings)}."
        )
    return PlaceList(names, categories, addresses, points)


def locate_places(listed: PlaceList, geocoder: Geocoder) -> "pd.DataFrame":
    """Those with names are added to the geocoder's index.

    Rows that cannot be placed are left out of the frame and listed in the frame's `attrs["unplaced"]`.
    """
    import pandas as pd

    names, categories, addresses, points = listed
    # A place's address, or a crossing that is listed as a place, shows where that block or crossing lies.
    written = [read_location(name).address for name in names]
    crossings = [one if one and one.cross and one.street.suffix else None for one in written]
    x, y = np.array(list(points.values())).reshape(-1, 2).T
    if any(spots := [addresses[row] or crossings[row] for row in points]):
        geocoder.index.add_known_points(spots, x, y)
    rows, unplaced = [], []
    for row, (name, category, address) in enumerate(zip(names, categories, addresses, strict=True)):
        block = geocoder.locate(address) if address else None
        location = place_at(*points[row], block) if row in points else block if block and block.mappable else None
        label = " ".join(name.split()) or (address.label() if address else f"Place {row + 1}")
        if name and not crossings[row]:
            geocoder.index.places.add(label, category=category, address=address, location=location)
        if location is None:
            unplaced.append(label)
            continue
        rows.append((label, category.lower().rstrip(".") or "place", location.latitude, location.longitude))
    frame = pd.DataFrame(rows, columns=["name", "category", "latitude", "longitude"])
    frame.attrs["unplaced"] = unplaced
    return frame


def _areas(layer: Layer) -> tuple[list[int], np.ndarray]:
    # A boundary is sometimes published as its outline.
    shapes = layer.shapes.copy()
    outlines = layer.dimensions == 1
    shapes[outlines] = shapely.build_area(shapes[outlines])
    shapes = shapely.make_valid(shapes)
    mixed = shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION
    shapes[mixed] = shapely.buffer(shapes[mixed], 0)
    rows = np.flatnonzero(shapely.area(shapes) > 0)
    if len(rows) < max(1, outlines.sum() / 2):
        raise InputError(f"{layer.name} holds no areas, only points or lines. Choose a file of polygons.")
    return rows.tolist(), shapes[rows]


def _area_name_column(layer: Layer) -> str | None:
    """The best-named column whose values tell the areas apart, words before numbers."""
    technical = layer.named("shape|globalid|guid|objectid|^fid$|date|edit|creat|url|^aland|^awater|sqmi|acre")
    ranked = [heading for pattern in _AREA_NAMES for heading in layer.named(pattern) if heading not in technical]
    varied = [heading for heading in ranked if len(set(cells := layer.sample(heading)) - {""}) >= len(cells) / 2]
    worded = [heading for heading in varied if layer.share(heading, lambda cell: any(map(str.isalpha, cell))) > 0.5]
    whole = [heading for heading in varied if layer.share(heading, str.isdigit) > 0.5]
    return next(iter(worded + whole + ranked[:1]), None)


def _text_column(layer: Layer, patterns: list[str]) -> list[str]:
    of_streets = layer.named("street|^st(name|type)|road|city|owner")
    headings = [heading for pattern in patterns for heading in layer.named(pattern) if heading not in of_streets]
    return layer.column(headings[0]) if headings else [""] * len(layer.shapes)


def _place_addresses(layer: Layer) -> list[Address | None]:
    if addresses := addresses_of(layer):
        return addresses
    return [parse_address(cell) for cell in _text_column(layer, ["addr|location|intersection"])]
