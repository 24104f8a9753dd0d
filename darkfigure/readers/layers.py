"""A geographic file, or a table with coordinates, as shapes in WGS84 beside its other columns."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import shapely

from darkfigure.readers.columns import is_missing, map_text, parse_numbers
from darkfigure.readers.tables import read_table
from geo.errors import InputError
from geo.sources.layer import Layer, squash

_SHAPE_COLUMNS = ("geometry_wkb", "geometry_x", "geometry_y")
_AXES = [
    ("geometryx", "geometryy"),
    (
        r".*longitude.*|(point|gps|geo|intpt)?(lon|long|lng)(dd|wgs84)?",
        r".*latitude.*|(point|gps|geo|intpt)?lat(dd|wgs84)?",
    ),
    (r"(point|geo)?x(coord(inate)?)?", r"(point|geo)?y(coord(inate)?)?"),
]
_WKT = re.compile(r"(MULTI)?(POINT|LINESTRING|POLYGON) ?Z? ?\(", re.IGNORECASE)
_LATITUDE_FIRST = re.compile(r"\(?(-?\d{1,2}\.\d+), ?(-?\d{1,3}\.\d+)\)?$")


def read_layer_file(path: Path, *, needs_shapes: bool = True) -> Layer:
    table = read_table(path)
    if not table.num_rows:
        raise InputError(f"{path.name} has no rows. Download it again.")
    shapes, used = _shapes(table)
    bounds = shapely.bounds(shapes)
    # 0, 0 is how many files say "not known".
    shapes[(np.abs(bounds) < 1e-6).all(axis=1)] = None
    outside = (np.abs(bounds) > (180, 90, 180, 90)).any(axis=1)
    if outside.sum() > shapely.is_geometry(shapes).sum() / 2:
        raise InputError(
            f"{path.name} has coordinates that are not degrees, and does not name their system. "
            "Export it with longitude and latitude (WGS84); for a shapefile, put its .prj part in the ZIP."
        )
    shapes[outside] = None
    if needs_shapes and not shapely.is_geometry(shapes).any():
        raise InputError(
            f"{path.name} has no shapes, and no columns of longitude and latitude. "
            f"Its columns are: {', '.join(table.column_names)}."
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


def _shapes(table: pa.Table) -> tuple[np.ndarray, list[str]]:
    """The shapes, and the columns that they came from."""
    if "geometry_wkb" in table.column_names:
        return shapely.from_wkb([cell or None for cell in table["geometry_wkb"].to_pylist()], on_invalid="ignore"), []
    for name in table.column_names:
        if any(_WKT.match(cell) for cell in table[name][:50].to_pylist()):
            shapes = shapely.from_wkt([cell or None for cell in table[name].to_pylist()], on_invalid="ignore")
            return shapely.force_2d(shapes), [name]
    for axes in _AXES:
        names = [next((name for name in table.column_names if re.fullmatch(axis, squash(name))), "") for axis in axes]
        if all(names):
            return _points(*(parse_numbers(table[name]) for name in names)), names
    for name in table.column_names:
        if any(_LATITUDE_FIRST.match(cell) for cell in table[name][:50].to_pylist()):
            pairs = map(_LATITUDE_FIRST.match, table[name].to_pylist())
            latitude, longitude = np.array([pair.groups() if pair else ("nan", "nan") for pair in pairs], float).T
            return _points(longitude, latitude), [name]
    return np.full(table.num_rows, None, dtype=object), []


def _points(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    known = np.isfinite(longitude) & np.isfinite(latitude)
    # No town lies south of 60° S, so such a latitude is a longitude in the wrong column.
    if known.any() and -180 <= np.median(latitude[known]) < -60 and abs(np.median(longitude[known])) <= 90:
        longitude, latitude = latitude, longitude
    points = np.full(len(known), None, dtype=object)
    points[known] = shapely.points(longitude[known], latitude[known])
    return points
