"""Parquet, and GeoParquet."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from darkfigure.readers.table_formats.grid import BATCH_ROWS, Loaded, Source
from darkfigure.readers.table_formats.spatial import with_points


class _Parquet:
    def __init__(self, file: pyarrow.parquet.ParquetFile) -> None:
        self._file = file

    def head(self) -> pa.Table:
        first = next(self._file.iter_batches(BATCH_ROWS), None)
        return pa.Table.from_batches([first] if first else [], self._file.schema_arrow)

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        return self._file.read(columns)


def open_parquet(path: Path) -> Source:
    file = pyarrow.parquet.ParquetFile(path)
    described = (file.schema_arrow.metadata or {}).get(b"geo")
    if not described:
        return _Parquet(file)
    import shapely

    geo, table = json.loads(described), file.read()
    column = geo["primary_column"]
    crs = geo["columns"][column].get("crs")
    shapes = shapely.from_wkb(table[column].to_numpy(), on_invalid="ignore")
    return Loaded(with_points(table.drop_columns(column), shapes, json.dumps(crs) if crs else None))
