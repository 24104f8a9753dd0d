"""Parquet files that are written a batch at a time, and the shapes stored in them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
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


def to_frame(table: pa.Table) -> pd.DataFrame:
    frame = table.to_pandas(types_mapper={pa.int16(): pd.Int16Dtype()}.get, date_as_object=False)
    return frame.assign(geometry=shapely.from_wkb(frame["geometry"].to_numpy())) if "geometry" in frame else frame


class StoredTable:
    """A Parquet file, of which only what is asked for is read. Frames and columns are shared: do not change them."""

    def __init__(
        self,
        path: Path,
        *,
        read_whole: Callable[[Path], pa.Table] | None = None,
        explain: Callable[[Exception], Exception] | None = None,
    ) -> None:
        self._path, self._read_whole, self._explain = path, read_whole, explain
        self._columns: dict[str, pd.Series] = {}

    @cached_property
    def arrow(self) -> pa.Table:
        return self._read(None)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return to_frame(self._read(None))

    def __getitem__(self, name: str) -> pd.Series:
        if name not in self._columns:
            self._columns[name] = to_frame(self.arrow.select([name]) if self._read_whole else self._read([name]))[name]
        return self._columns[name]

    def _read(self, columns: list[str] | None) -> pa.Table:
        try:
            return self._read_whole(self._path) if self._read_whole else read_columns(self._path, columns)
        except (OSError, pa.ArrowException) as error:
            if self._explain:
                raise self._explain(error) from error
            raise
