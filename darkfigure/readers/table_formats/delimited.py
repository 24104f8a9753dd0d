"""CSV and its relatives, whatever the separator."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, tee
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from darkfigure.errors import InputError
from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.readers.table_formats.cells import HEADER_SEARCH_ROWS, column_names, find_header, rows_to_table
from darkfigure.readers.text import encoding_of

TOO_MANY_CELLS = "more cells than the header has columns"
_HEAD_ROWS = 6000
_CHUNK_BYTES = 2**18


class Delimited:
    def __init__(self, name: str, open_bytes: Callable[[], IO[bytes]]) -> None:
        csv.field_size_limit(4 * MAX_ARTICLE_CHARACTERS)
        self._name = name
        self._open_bytes = open_bytes
        self._cells_span_lines = False
        self._encoding = encoding_of(self._telling_bytes())
        with self._open_text() as file:
            lines = io.StringIO(file.read(_CHUNK_BYTES), newline="").readlines()
        if "".join(lines[:5]).count("\0") > 3:
            raise InputError(f"{name} is not a table that can be read. Save it as CSV or XLSX.")
        self._separator = max(",\t;|", key=lambda separator: _regularity(lines, separator))
        reader = csv.reader(lines, delimiter=self._separator)
        top = [(row, reader.line_num) for row in islice(reader, HEADER_SEARCH_ROWS)]
        if not any(cell.strip() for row, _ in top for cell in row):
            raise InputError(f"{name} is empty. Export it again.")
        header, self._header_lines = top[find_header([row for row, _ in top])]
        self._names = column_names(header)

    def head(self) -> pa.Table:
        return rows_to_table(islice(self._rows(Counter()), _HEAD_ROWS), self._names, None)

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        """Arrow is ten times as fast as `csv`, but takes only rows of equal length and overlooks a stray quote."""
        with suppress(pa.ArrowInvalid, UnicodeError), self._open_bytes() as file:
            table = pyarrow.csv.read_csv(
                lines := _LineCounter(file),
                pyarrow.csv.ReadOptions(
                    column_names=self._names, skip_rows=self._header_lines, encoding=self._encoding
                ),
                pyarrow.csv.ParseOptions(delimiter=self._separator, newlines_in_values=self._cells_span_lines),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(self._names, pa.string()), include_columns=columns
                ),
            )
            if self._cells_span_lines or lines.count <= self._header_lines + table.num_rows:
                return table
        return rows_to_table(self._rows(skipped), self._names, columns)

    def _telling_bytes(self) -> bytes:
        """The first stretch of the file that is not plain ASCII, ending on a whole character."""
        with self._open_bytes() as file:
            while chunk := file.read(_CHUNK_BYTES):
                if not chunk.isascii():
                    while chunk[-1] > 127 and len(chunk) < _CHUNK_BYTES + 1000 and (more := file.read(2)):
                        chunk += more
                    return chunk
        return b""

    def _open_text(self) -> IO[str]:
        encoding = "utf-8-sig" if self._encoding == "utf-8" else self._encoding
        return io.TextIOWrapper(self._open_bytes(), encoding, errors="replace", newline="")

    def _rows(self, skipped: Counter[str]) -> Iterator[list[str]]:
        width, first_line = len(self._names), self._header_lines + 1
        with self._open_text() as file:
            lines, same_lines = tee(islice(file, self._header_lines, None))
            reader = csv.reader(lines, delimiter=self._separator)
            for row in reader:
                own_lines = list(islice(same_lines, self._header_lines + reader.line_num + 1 - first_line))
                if len(own_lines) > 1:
                    self._check_quotes(own_lines, first_line)
                    self._cells_span_lines = True
                first_line += len(own_lines)
                if len(row) > width and any(cell.strip() for cell in row[width:]):
                    skipped[TOO_MANY_CELLS] += 1
                elif row:
                    yield row

    def _check_quotes(self, lines: list[str], first_line: int) -> None:
        try:
            list(csv.reader(lines, delimiter=self._separator, strict=True))
        except csv.Error as error:
            raise InputError(
                f"{self._name}, line {first_line}: a quotation mark is not closed properly, "
                "which would swallow the rows after it. Close or remove it."
            ) from error


class _LineCounter(io.RawIOBase):
    """Counts the lines that pass through it, less those left blank at the end."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._breaks = self._trailing = 0

    @property
    def count(self) -> int:
        return self._breaks - self._trailing

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if data := self._file.read(size):
            self._breaks += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            end = data[-200:]
            self._trailing = end.count(b"\n", len(end.rstrip())) - 1
        return data


def _regularity(lines: Sequence[str], separator: str) -> tuple[bool, int, int]:
    """Whether the separator gives a header as wide as the usual row, how many such rows, and their width."""
    rows = [row for row in islice(csv.reader(lines, delimiter=separator), 200) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0, 0
    width, count = widths.most_common(1)[0]
    return len(rows[find_header(rows)]) >= width - 1 and count > len(rows) / 4, count, width
