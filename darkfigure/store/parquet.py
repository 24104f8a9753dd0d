"""Parquet files that are written a batch at a time, and the shapes stored in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

_BATCH_ROWS = 2000


class RowWriter:
    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer = writer
        self._rows: list[dict[str, Any]] = []
        self.count = 0

    def add(self, row: dict[str, Any]) -> None:
        self._rows.append(row)
        self.count += 1
        if len(self._rows) >= _BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._writer.schema))
            self._rows = []


@contextmanager
def writing_rows(path: Path, schema: pa.Schema) -> Iterator[RowWriter]:
    with pq.ParquetWriter(path, schema) as writer:
        rows = RowWriter(writer)
        yield rows
        rows.flush()


def read_columns(path: Path, columns: list[str] | None = None) -> pa.Table:
    # Unlike pq.read_table, this does not load the dataset machinery.
    with pq.ParquetFile(path) as file:
        return file.read(columns)


def read_row(path: Path, row: int) -> dict[str, Any]:
    """One row of a file from `writing_rows`, without reading the rest."""
    return _batch(path, row // _BATCH_ROWS).slice(row % _BATCH_ROWS, 1).to_pylist()[0]


@lru_cache(maxsize=2)
def _batch(path: Path, number: int) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read_row_group(number)


def write_large(table: pa.Table, path: Path) -> None:
    """Trying a dictionary on ids and coordinates, and keeping statistics that nothing reads, would double the time."""
    repeated = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    pq.write_table(table, path, use_dictionary=repeated, write_statistics=False)


def write_shapes(path: Path, shapes: Any, **columns: list[str]) -> None:
    arrays = {name: pa.array(values, pa.string()) for name, values in columns.items()}
    pq.write_table(pa.table({**arrays, "geometry": pa.array(shapely.to_wkb(list(shapes)), pa.binary())}), path)


def read_frame(path: Path, columns: list[str] | None = None, *, empty: bool = False) -> pd.DataFrame:
    table = pq.read_schema(path).empty_table().select(columns) if empty else read_columns(path, columns)
    frame = table.to_pandas(types_mapper={pa.int16(): pd.Int16Dtype()}.get)
    return frame.assign(geometry=shapely.from_wkb(frame["geometry"].to_numpy())) if "geometry" in frame else frame
