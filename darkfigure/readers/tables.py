"""The one table reader. A file's contents, not its name, decide the format."""

import csv
import gzip
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.cell_text import cell_text
from darkfigure.errors import InputError
from darkfigure.limits import MAX_TABLE_ROWS, check_file
from darkfigure.readers.table_formats.cells import CUT_ROW, Joined, Part, TableFormat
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
_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".geojson", ".jsonl", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".parquet")
_TABLE_OR_NOTES_SUFFIXES = (".txt", ".pdf")
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd", ".xml")
_ZIP_MAGIC, _OLD_WORKBOOK_MAGIC, _PARQUET_MAGIC = b"PK\3\4", b"\xd0\xcf\x11\xe0", b"PAR1"
_NAMES_SHOWN = 3


class TableFile:
    """An open table. Cells are trimmed text, never null; empty rows and repeats of the header are left out."""

    def __init__(self, path: Path, source: TableFormat | None = None) -> None:
        self._path, self.name = path, path.name
        if source is None:
            check_file(path)
        with _explaining_damage(self.name):
            self._source = source or _open(path)
            self.head = _tidy(self._source.head())
        joined = self._source if isinstance(self._source, Joined) else None
        self.parts = joined.parts if joined else ()
        self.notes = joined.notes if joined else ()  # on what an archive holds that was not read

    def by_header(self) -> list["TableFile"]:
        """A table for each set of columns among the file's sheets or members, the one with most cells first."""
        groups: dict[frozenset[str], list[Part]] = {}
        for part in self.parts:
            groups.setdefault(frozenset(part.table.column_names), []).append(part)
        if len(groups) < 2:
            return [self]
        by_size = sorted(groups.items(), key=lambda group: -len(group[0]) * sum(len(part.table) for part in group[1]))
        return [TableFile(self._path, Joined(parts)) for _, parts in by_size]

    def part_alone(self, part: Part) -> "TableFile":
        return TableFile(self._path, Joined([part]))

    def read(self, columns: Sequence[str] | None = None, *, skipped: Counter[str]) -> pa.Table:
        with _explaining_damage(self.name):
            table = self._source.read(columns, skipped)
        if table.num_rows > MAX_TABLE_ROWS:
            raise InputError(f"{self.name} is over the limit of {MAX_TABLE_ROWS:,} rows a file. Split it by year.")
        tidy = _tidy(table)
        if columns is not None and tidy.num_rows < table.num_rows:
            skipped["empty in the columns used, or a repeat of the header"] += table.num_rows - tidy.num_rows
        return tidy


@contextmanager
def _explaining_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{name} cannot be read as a table, or is cut short ({error}). Export it again.") from error


def some_of(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def read_table(path: Path, *, skipped: Counter[str] | None = None) -> pa.Table:
    """The whole table. Rows that do not fit it are counted in `skipped`; without that, they are an error."""
    counts = Counter[str]() if skipped is None else skipped
    table = TableFile(path).read(skipped=counts)
    if skipped is None and counts[TOO_MANY_CELLS]:
        raise InputError(
            f"{path.name}: {counts[TOO_MANY_CELLS]:,} rows have {TOO_MANY_CELLS}. "
            "Put quotation marks round the cells that hold the separator."
        )
    if skipped is None and counts[CUT_ROW]:
        raise InputError(
            f"{path.name} is cut short: it stops in the middle of a row. Download it again. "
            "If it is whole, add a line break after its last row."
        )
    return table


def _open(path: Path) -> TableFormat:
    with path.open("rb") as file:
        magic = file.read(16)
    if magic.startswith(_PARQUET_MAGIC):
        return open_parquet(path)
    if magic.startswith((SHAPEFILE_MAGIC, SQLITE_MAGIC)):
        return open_spatial(path)
    if magic.startswith(b"\x1f\x8b"):
        return _open_stream(path.name, lambda: cast(IO[bytes], gzip.open(path)))
    if magic.startswith(_ZIP_MAGIC):
        with zipfile.ZipFile(path) as archive:
            if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return _open_archive(path, archive)
    return _open_stream(path.name, lambda: path.open("rb"))


def _open_archive(path: Path, archive: zipfile.ZipFile) -> TableFormat:
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{path.name} is locked with a password. Unpack it and add the table itself.")
    members = sorted(member.filename for member in archive.infolist() if not member.is_dir())
    members = [name for name in members if not PurePosixPath(name).name.startswith((".", "~$"))]
    # GDAL goes by content, and some formats that it knows can point at other files or hosts.
    shapefiles = [
        name for name in members if name.lower().endswith(".shp") and archive.open(name).read(4) == SHAPEFILE_MAGIC
    ]
    # What comes with a shapefile describes it, or repeats it without the shapes.
    tables = shapefiles or [
        name for name in members if name.lower().endswith(_TABLE_SUFFIXES + _TABLE_OR_NOTES_SUFFIXES)
    ]
    others = sorted({name for name in members if not name.lower().endswith(_SHAPEFILE_PARTS)} - set(tables))
    parts: list[Part] = []
    notes: list[str] = []
    for name in tables:
        try:
            with _explaining_damage(name):
                source = open_spatial(path, name) if shapefiles else _open_stream(name, partial(archive.open, name))
                parts += _parts_of(name, source)
            notes += source.notes if isinstance(source, Joined) else []
        except InputError as error:
            if not name.lower().endswith(_TABLE_OR_NOTES_SUFFIXES):
                raise InputError(f"In {path.name}, {error}") from error
            notes.append(str(error))
    if not parts:
        reason = f" {notes[0]}" if notes else " Unpack it and add the table itself."
        raise InputError(f"{path.name} holds no CSV, spreadsheet, PDF log, JSON or shapefile that can be read.{reason}")
    if others:
        notes.append(f"These files in it were not read: {some_of(others)}. Add any that hold records by themselves.")
    return Joined(_without_reprints(parts), notes)


def _parts_of(name: str, source: TableFormat) -> list[Part]:
    if isinstance(source, Joined):
        alone = len(source.parts) == 1
        return [replace(part, name=name if alone else f"{part.name} of {name}") for part in source.parts]
    skipped = Counter[str]()
    table = source.read(None, skipped)
    return [Part(name, pa.table(list(map(_as_text, table.columns)), names=table.column_names), skipped)]


def _without_reprints(parts: list[Part]) -> list[Part]:
    """A log of the last 60 days that is saved each week prints most records many times."""
    printed: set[tuple[str, ...]] = set()
    for part in parts:
        if part.is_printed:
            rows = [tuple(filter(None, row.values())) for row in part.table.to_pylist()]
            part.table = part.table.filter(pa.array([row not in printed for row in rows], pa.bool_()))
            part.skipped = part.skipped + Counter({"printed in an earlier PDF too": len(rows) - len(part.table)})
            printed.update(rows)
    return parts


def _open_stream(name: str, open_bytes: Callable[[], IO[bytes]]) -> TableFormat:
    with open_bytes() as file:
        magic = file.read(400)
        start = magic.translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")
        if magic.startswith(_PARQUET_MAGIC):
            return open_parquet(io.BytesIO(magic + file.read()))
        if magic.startswith((_ZIP_MAGIC, _OLD_WORKBOOK_MAGIC)):
            from darkfigure.readers.table_formats.workbook import open_workbook

            return open_workbook(name, io.BytesIO(magic + file.read()))
        if start.startswith(b"%PDF"):
            from darkfigure.readers.table_formats.pdf.logs import open_pdf

            return open_pdf(name, magic + file.read())
        if start.startswith((b'{"', b"[{", b"[]")):
            from darkfigure.readers.table_formats.json_rows import open_json

            return open_json(name, magic + file.read())
    if start.lower().startswith((b"<!doctype", b"<html", b"<?xml", b"{\\rtf")):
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
