"""The one table reader. A file's contents, not its name, decide the format."""

import csv
import gzip
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.cell_text import cell_text
from darkfigure.errors import InputError
from darkfigure.limits import MAX_TABLE_ROWS, check_file
from darkfigure.readers.table_formats.cells import TableFormat, join_parts
from darkfigure.readers.table_formats.delimited import TOO_MANY_CELLS, Delimited
from darkfigure.readers.table_formats.spatial import SHAPEFILE_MAGIC, SQLITE_MAGIC, open_parquet, open_spatial

_DAMAGE = (
    pa.ArrowException,
    csv.Error,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    UnicodeError,
)
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".geojson", ".jsonl")


class TableFile:
    """An open table. Cells are trimmed text, never null; empty rows and repeats of the header are left out."""

    def __init__(self, path: Path) -> None:
        check_file(path)
        self.name = path.name
        with self._explaining_damage():
            self._source = _open(path)
            self.head = _tidy(self._source.head())

    def read(self, columns: Sequence[str] | None = None, *, skipped: Counter[str]) -> pa.Table:
        with self._explaining_damage():
            table = self._source.read(columns, skipped)
        if table.num_rows > MAX_TABLE_ROWS:
            raise InputError(f"{self.name} is over the limit of {MAX_TABLE_ROWS:,} rows a file. Split it by year.")
        tidy = _tidy(table)
        if columns is not None and tidy.num_rows < table.num_rows:
            skipped["empty in the columns used, or a repeat of the header"] += table.num_rows - tidy.num_rows
        return tidy

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise InputError(f"{self.name} cannot be read as a table ({error}). Export it again.") from error


def read_table(path: Path, *, skipped: Counter[str] | None = None) -> pa.Table:
    """The whole table. Rows that do not fit it are counted in `skipped`; without that, they are an error."""
    counts = Counter[str]() if skipped is None else skipped
    table = TableFile(path).read(skipped=counts)
    if skipped is None and counts[TOO_MANY_CELLS]:
        raise InputError(
            f"{path.name}: {counts[TOO_MANY_CELLS]:,} rows have {TOO_MANY_CELLS}. "
            "Put quotation marks round the cells that hold the separator."
        )
    return table


def _open(path: Path) -> TableFormat:
    with path.open("rb") as file:
        magic = file.read(16)
    if magic.startswith(b"PAR1"):
        return open_parquet(path)
    if magic.startswith((SHAPEFILE_MAGIC, SQLITE_MAGIC)):
        return open_spatial(path)
    if magic.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _open_container(path)
    if magic.startswith(b"\x1f\x8b"):
        return _open_text(path.name, lambda: cast(IO[bytes], gzip.open(path)))
    return _open_text(path.name, lambda: path.open("rb"))


def _open_container(path: Path) -> TableFormat:
    from darkfigure.readers.table_formats.workbook import open_workbook

    if not zipfile.is_zipfile(path):
        return open_workbook(path)
    archive = zipfile.ZipFile(path)
    members = sorted(name for name in archive.namelist() if not PurePosixPath(name).name.startswith("."))
    if {"[Content_Types].xml", "mimetype"} & set(members):
        return open_workbook(path)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{path.name} is locked with a password. Unpack it and add the table itself.")
    # GDAL goes by content, and some formats that it knows can point at other files or hosts.
    shapefiles = [name for name in members if name.lower().endswith(".shp")]
    sources: dict[str, TableFormat] = {
        name: open_spatial(path, name) for name in shapefiles if archive.open(name).read(4) == SHAPEFILE_MAGIC
    }
    sources = sources or {
        name: _open_text(name, partial(archive.open, name)) for name in members if name.lower().endswith(_TEXT_SUFFIXES)
    }
    if not sources:
        raise InputError(f"{path.name} holds no CSV, JSON or shapefile. Unpack it and add the table itself.")
    if len(sources) == 1:
        return next(iter(sources.values()))
    skipped = Counter[str]()
    return join_parts([(name, source.read(None, skipped)) for name, source in sources.items()], skipped)


def _open_text(name: str, open_bytes: Callable[[], IO[bytes]]) -> TableFormat:
    with open_bytes() as file:
        start = file.read(400).translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")
        if start.startswith((b'{"', b"[{", b"[]")):
            from darkfigure.readers.table_formats.json_rows import open_json

            file.seek(0)
            return open_json(name, file.read())
    if start.lower().startswith((b"<!doctype", b"<html", b"<?xml", b"%pdf", b"{\\rtf")):
        raise InputError(f"{name} is a web page or a document, not a table. If it is not news, get it as CSV or XLSX.")
    return Delimited(name, open_bytes)


def _tidy(table: pa.Table) -> pa.Table:
    if not table.num_columns:
        return table
    table = pa.table([_as_text(column) for column in table.columns], names=table.column_names)
    unwanted = None
    for name in table.column_names:
        blank_or_name = pc.is_in(table[name], pa.array(["", name, "\ufeff" + name]))
        unwanted = blank_or_name if unwanted is None else pc.and_(unwanted, blank_or_name)
        if not pc.any(unwanted).as_py():
            return table
    return table.filter(pc.invert(unwanted))


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_nested(column.type) or "binary" in str(column.type):
        column = pa.chunked_array([[cell_text(value) for value in column.to_pylist()]], pa.string())
    elif pa.types.is_floating(column.type):
        # Whole numbers with gaps are often stored as floats, which would print as 2.015e+11.
        column = pc.if_else(pc.is_finite(column), column, None)
        if pc.all(pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**62))).as_py():
            column = column.cast(pa.int64(), safe=False)
    return pa.chunked_array([_trimmed(chunk.fill_null("")) for chunk in column.cast(pa.string()).chunks], pa.string())


def _trimmed(cells: pa.StringArray) -> pa.StringArray:
    """Most columns have nothing to trim, and looking at each cell's ends costs far less than a copy."""
    _, offsets, data = cells.buffers()
    if not data or not len(cells):
        return cells
    edges = np.frombuffer(offsets, np.int32, cells.offset + len(cells) + 1)[cells.offset :]
    letters = np.frombuffer(data, np.int8)  # signed, so that bytes beyond ASCII are below the space too
    lowest = min(letters.take(ends, mode="clip").min() for ends in (edges[:-1], edges[1:] - 1))
    return pc.utf8_trim_whitespace(cells) if lowest <= ord(" ") else cells
