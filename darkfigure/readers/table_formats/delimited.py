"""CSV and its relatives, whatever the separator."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import IO

import pyarrow as pa
import pyarrow.csv

from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.readers.table_formats.grid import HEADER_SEARCH_ROWS, column_names, find_header, rows_to_table
from darkfigure.readers.text import encoding_of
from geo.errors import InputError

TOO_MANY_CELLS = "more cells than the header has columns"
_HEAD_ROWS = 10_000
_CHUNK_BYTES = 2**18


class Delimited:
    def __init__(self, name: str, open_bytes: Callable[[], IO[bytes]]) -> None:
        csv.field_size_limit(4 * MAX_ARTICLE_CHARACTERS)
        self._name = name
        self._open_bytes = open_bytes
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
        try:
            with self._open_bytes() as file:
                return pyarrow.csv.read_csv(
                    file,
                    pyarrow.csv.ReadOptions(
                        column_names=self._names,
                        skip_rows=self._header_lines,
                        encoding=self._encoding,
                        block_size=2**23,
                        use_threads=False,
                    ),
                    pyarrow.csv.ParseOptions(delimiter=self._separator, newlines_in_values=True),
                    pyarrow.csv.ConvertOptions(
                        column_types=dict.fromkeys(self._names, pa.string()), include_columns=columns
                    ),
                )
        except (pa.ArrowInvalid, UnicodeError):
            # Arrow takes only rows of equal length.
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
        width = len(self._names)
        with self._open_text() as file:
            reader = csv.reader(islice(file, self._header_lines, None), delimiter=self._separator)
            line = 0
            for row in reader:
                if len(row) != width and reader.line_num > line + 1 and any("\n" in cell for cell in row[-1:]):
                    raise InputError(
                        f"{self._name}, line {self._header_lines + line + 1}: a quotation mark is never closed, "
                        "which would swallow the rows after it. Close or remove it."
                    )
                line = reader.line_num
                if any(cell.strip() for cell in row[width:]):
                    skipped[TOO_MANY_CELLS] += 1
                elif row:
                    yield row


def _regularity(lines: Sequence[str], separator: str) -> tuple[bool, int]:
    """Whether the separator gives a header as wide as the usual row, and how many cells such rows hold."""
    rows = [row for row in islice(csv.reader(lines, delimiter=separator), 200) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0
    width, count = widths.most_common(1)[0]
    return len(rows[find_header(rows)]) >= width - 1 and count > len(rows) / 4, width * count
