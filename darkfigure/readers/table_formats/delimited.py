"""CSV and its relatives, whatever the separator. Arrow reads the rows, once the header and the separator are found."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from darkfigure.errors import InputError
from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.readers.table_formats.cells import HEADER_SEARCH_ROWS, column_names, find_header
from darkfigure.readers.text import encoding_of

TOO_MANY_CELLS = "more cells than the header has columns"
_HEAD_ROWS = 6000
_HEAD_LINES = 2 * _HEAD_ROWS
_SAMPLE_BYTES = 2**18
_LONGEST_ROW_BYTES = 4 * MAX_ARTICLE_CHARACTERS


class Delimited:
    def __init__(self, name: str, open_bytes: Callable[[], IO[bytes]]) -> None:
        self._name = name
        self._open_bytes = open_bytes
        self._encoding = encoding_of(self._first_beyond_ascii())
        with self._open_text() as file:
            lines = io.StringIO(file.read(_SAMPLE_BYTES), newline="").readlines()
        if "".join(lines[:5]).count("\0") > 3:
            raise InputError(f"{name} is not a table that can be read. Save it as CSV or XLSX.")
        csv.field_size_limit(_LONGEST_ROW_BYTES)
        self._separator = max(",\t;|", key=lambda separator: _regularity(lines, separator))
        reader = csv.reader(lines, delimiter=self._separator)
        top = [(row, reader.line_num) for row in islice(reader, HEADER_SEARCH_ROWS)]
        if not any(cell.strip() for row, _ in top for cell in row):
            raise InputError(f"{name} is empty. Export it again.")
        header, self._header_lines = top[find_header([row for row, _ in top])]
        self._names = column_names(header)
        with self._open_text() as file:
            lines = list(islice(file, self._header_lines, self._header_lines + _HEAD_LINES))
        self._head_is_whole = len(lines) < _HEAD_LINES
        self._head_text, self._head_spans_lines = self._check_quotes("".join(lines), is_whole=self._head_is_whole)

    def head(self) -> pa.Table:
        table = self._read_in_order(self._head_text, None, Counter())
        # The last row of a part may have been cut within a cell.
        return table.slice(0, min(_HEAD_ROWS, table.num_rows if self._head_is_whole else max(1, table.num_rows - 1)))

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        """A long file whose rows are as regular as its first is read on every core. Any other is read in order."""
        if not self._head_is_whole:
            with suppress(pa.ArrowInvalid), self._open_bytes() as file:
                stream = _Utf8Stream(file, self._encoding)
                table = self._parse(stream, columns, self._header_lines, newlines_in_values=self._head_spans_lines)
                if self._head_spans_lines or stream.lines <= self._header_lines + table.num_rows:
                    return table
        with self._open_text() as file:
            text, _ = self._check_quotes("".join(islice(file, self._header_lines, None)), is_whole=True)
        return self._read_in_order(text, columns, skipped)

    def _first_beyond_ascii(self) -> bytes:
        """The first stretch of the file that can show its encoding, ending on a whole character."""
        with self._open_bytes() as file:
            while chunk := file.read(_SAMPLE_BYTES):
                if not chunk.isascii():
                    while chunk[-1] > 127 and len(chunk) < _SAMPLE_BYTES + 1000 and (more := file.read(2)):
                        chunk += more
                    return chunk
        return b"\n"

    def _open_text(self) -> IO[str]:
        encoding = "utf-8-sig" if self._encoding == "utf-8" else self._encoding
        return io.TextIOWrapper(self._open_bytes(), encoding, errors="replace", newline="")

    def _parse(self, stream: io.IOBase, columns: Sequence[str] | None, skip_rows: int, **options: object) -> pa.Table:
        # Arrow numbers the ragged rows only on one thread.
        in_order = {"use_threads": False, "block_size": _LONGEST_ROW_BYTES} if "invalid_row_handler" in options else {}
        return pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(column_names=self._names, skip_rows=skip_rows, **in_order),
            pyarrow.csv.ParseOptions(delimiter=self._separator, **options),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(self._names, pa.string()), include_columns=columns, check_utf8=False
            ),
        )

    def _read_in_order(self, text: str, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        """Ragged rows keep their places, as programs often leave off or add empty cells at the end."""
        ragged = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            ragged.append(row)
            return "skip"

        def parse(rows: str) -> pa.Table:
            stream = io.BytesIO(rows.encode() or b"\n")  # Arrow refuses an empty stream, but not a blank line
            return self._parse(stream, columns, 0, newlines_in_values=True, invalid_row_handler=set_aside)

        table = parse(text)
        if not ragged:
            return table
        mended = {row.number: line for row in ragged if (line := self._to_header_width(row))}
        if len(mended) < len(ragged):
            skipped[TOO_MANY_CELLS] += len(ragged) - len(mended)
        rest = parse("\n".join(mended.values()))
        regular = np.setdiff1d(np.arange(table.num_rows + len(ragged)) + 1, [row.number for row in ragged])
        return pa.concat_tables([table, rest]).take(np.argsort(np.append(regular, list(mended))))

    def _to_header_width(self, row: pyarrow.csv.InvalidRow) -> str | None:
        """None where the extra cells hold something."""
        extra = row.actual_columns - row.expected_columns
        if extra < 0:
            return row.text + self._separator * -extra
        kept, *cells = row.text.rsplit(self._separator, extra)
        return None if any(cell.strip() not in ("", '""') for cell in cells) else kept or '""'

    def _check_quotes(self, text: str, *, is_whole: bool) -> tuple[str, bool]:
        """The text with its last cell closed, and whether any cell spans lines. Arrow overlooks a stray quote."""
        edge = rf"{re.escape(self._separator)}\r\n"
        # Passes over the cells that close on their own line, and stops at each that does not.
        on_one_line = rf'(?:[^"]++|(?<=[^{edge}])"|"(?:[^"\r\n]++|"")*+")*+'
        spanning = re.compile(on_one_line + r'(?P<cell>"(?:[^"]++|"")*+)(?P<end>"?)')
        at = 0
        while found := spanning.match(text, at):
            if not found["end"] and not (is_whole and re.search(r"[\r\n]", found["cell"].rstrip())):
                return text + '"', at > 0
            at = found.end()
            if not found["end"] or text[at : at + 1] not in ("", self._separator, "\r", "\n"):
                line = self._header_lines + len(re.findall(r"\r\n?|\n", text[: found.start("cell")])) + 1
                raise InputError(
                    f"{self._name}, line {line}: a quotation mark is not closed properly, "
                    "which would swallow the rows after it. Close or remove it."
                )
        return text, at > 0


class _Utf8Stream(io.RawIOBase):
    """A file as the valid UTF-8 that Arrow reads. It counts the lines, less those left blank at the end."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file = file
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._is_wide = len("a".encode(encoding)) > 1
        self._breaks = self._trailing = 0

    @property
    def lines(self) -> int:
        return self._breaks - self._trailing

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        data = self._file.read(size)
        if self._is_wide or not data.isascii() or self._decoder.getstate()[0]:
            data = self._decoder.decode(data, final=len(data) < size).encode()
        if data:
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
