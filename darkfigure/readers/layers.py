"""A geographic file, or a table with coordinates, as shapes in WGS84 beside its other columns."""

import re
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import shapely

from darkfigure.privacy import headings_in_words
from darkfigure.readers.columns import is_missing, map_text
from darkfigure.readers.police.coordinates import read_coordinates
from darkfigure.readers.police.guess_where import guess_coordinates
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.profile import profile_columns
from darkfigure.readers.tables import read_table
from geo.errors import InputError
from geo.sources.layer import Layer

_SHAPE_COLUMNS = ("geometry_wkb", "geometry_x", "geometry_y")
_WKT = re.compile(r"(MULTI)?(POINT|LINESTRING|POLYGON) ?Z? ?\(", re.IGNORECASE)
_UNKNOWN_SYSTEM = (
    "{} has coordinates that are not degrees, and does not name their system. "
    "Export it with longitude and latitude (WGS84); for a shapefile, put its .prj part in the ZIP."
)


def read_layer_file(path: Path, *, city: str = "", needs_shapes: bool = True) -> Layer:
    """The city lets a table's x and y be read in the local coordinate system."""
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
