"""Parquet, GeoParquet and other files whose rows may have shapes. Each shape becomes the two columns of a point."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from darkfigure.errors import InputError
from darkfigure.readers.table_formats.cells import BATCH_ROWS, Loaded, TableFormat

SHAPEFILE_MAGIC = b"\0\0\x27\x0a"
SQLITE_MAGIC = b"SQLite format 3"
_SPATIAL_INDEX = re.compile(r'CREATE VIRTUAL TABLE ("[^"]+"|\w+) USING rtree\([\w, ]*\)')


def open_spatial(path: Path, member: str | None = None) -> Loaded:
    """A shapefile (a member of a ZIP, or with its other parts beside it) or a GeoPackage."""
    import pyogrio
    import shapely

    if member is None:
        _refuse_other_databases(path)
    try:
        about, table = pyogrio.read_arrow(f"/vsizip/{{{path.resolve()}}}/{member}" if member else path)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, OSError) as error:
        raise InputError(
            f"{path.name} cannot be opened. A shapefile needs its .shp, .shx, .dbf and .prj parts, in one ZIP."
        ) from error
    column = about["geometry_name"] or "wkb_geometry"
    if column not in table.column_names:
        return Loaded(table)
    shapes = shapely.from_wkb(table[column].to_numpy(), on_invalid="ignore")
    return Loaded(with_points(table.drop_columns(column), shapes, about["crs"]))


def _refuse_other_databases(path: Path) -> None:
    """GDAL opens any SQLite file, and a virtual table in one can read other files on this computer."""
    with path.open("rb") as file:
        if file.read(len(SQLITE_MAGIC)) != SQLITE_MAGIC:
            return
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            entries = database.execute("SELECT name, coalesce(sql, '') FROM sqlite_master").fetchall()
    except sqlite3.Error:
        entries = []
    indirect = [sql for _, sql in entries if re.search(r"(?i)\b(virtual|view)\b", sql)]
    if "gpkg_contents" not in dict(entries) or not all(map(_SPATIAL_INDEX.fullmatch, indirect)):
        raise InputError(f"{path.name} is a database but not a plain GeoPackage. Export it as GeoJSON or CSV.")


def with_points(table: pa.Table, shapes: np.ndarray, crs: str | None) -> pa.Table:
    """Add `geometry_x` and `geometry_y`, and `geometry_wkb` (hex) where there are lines or polygons.

    They are in degrees if the file names its coordinate system, else as they stand.
    """
    import pyproj
    import shapely

    if crs and _is_known(crs):
        to_degrees = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
        shapes = shapely.transform(shapes, to_degrees, interleaved=False)
    centres = shapely.centroid(shapes)
    centres[shapely.is_empty(centres)] = None
    for name, values in ("geometry_x", shapely.get_x(centres)), ("geometry_y", shapely.get_y(centres)):
        table = table.append_column(name, pa.array(values, mask=~np.isfinite(values)).cast(pa.string()))
    if np.any(shapely.get_type_id(shapes) > 0):
        outlines = shapely.to_wkb(shapes, hex=True, output_dimension=2)
        table = table.append_column("geometry_wkb", pa.array(outlines, pa.string()))
    return table


def _is_known(crs: str) -> bool:
    import pyproj

    try:
        return pyproj.CRS(crs).geodetic_crs is not None
    except pyproj.exceptions.CRSError:
        return False


class _Parquet:
    def __init__(self, file: pyarrow.parquet.ParquetFile) -> None:
        self._file = file

    def head(self) -> pa.Table:
        first = next(self._file.iter_batches(BATCH_ROWS), None)
        return pa.Table.from_batches([first] if first else [], self._file.schema_arrow)

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        return self._file.read(columns)


def open_parquet(source: Path | IO[bytes]) -> TableFormat:
    file = pyarrow.parquet.ParquetFile(source)
    described = (file.schema_arrow.metadata or {}).get(b"geo")
    if not described:
        return _Parquet(file)
    import shapely

    geo, table = json.loads(described), file.read()
    column = geo["primary_column"]
    crs = geo["columns"][column].get("crs")
    shapes = shapely.from_wkb(table[column].to_numpy(), on_invalid="ignore")
    return Loaded(with_points(table.drop_columns(column), shapes, json.dumps(crs) if crs else None))
