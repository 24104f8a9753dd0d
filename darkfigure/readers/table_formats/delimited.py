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
import pyarrow.compute as pc
import pyarrow.csv

from darkfigure.errors import InputError
from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.readers.table_formats.cells import CUT_ROW, HEADER_SEARCH_ROWS, column_names, find_header
from darkfigure.readers.text import encoding_of

TOO_MANY_CELLS = "more cells than the header has columns"
_HEAD_ROWS = 6000
_HEAD_LINES = 2 * _HEAD_ROWS
_SAMPLE_BYTES = 2**18
_ROWS_TO_TELL_A_CUT = 50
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
        table = self._read_in_order(self._head_text, None, Counter())[0]
        # The last row of a part may have been cut within a cell.
        return table.slice(0, min(_HEAD_ROWS, table.num_rows if self._head_is_whole else max(1, table.num_rows - 1)))

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        """A long file whose rows are as regular as its first is read on every core. Any other is read in order."""
        if not self._head_is_whole:
            with suppress(pa.ArrowInvalid), self._open_bytes() as file:
                stream = _Utf8Stream(file, self._encoding)
                table = self._parse(stream, columns, self._header_lines, newlines_in_values=self._head_spans_lines)
                is_regular = self._head_spans_lines or stream.lines <= self._header_lines + table.num_rows
                if is_regular and stream.ends_a_line:
                    return table
        with self._open_text() as file:
            written = "".join(islice(file, self._header_lines, None))
        text, _ = self._check_quotes(written, is_whole=True)
        if not written or written.endswith(("\n", "\r")):
            return self._read_in_order(text, columns, skipped)[0]
        # Many programs leave the last line break off a whole file, so a cut needs a sign in the last row too.
        table, short_rows = self._read_in_order(text, columns and [*{*columns, *self._names[-2:]}], skipped)
        only_last_is_short = short_rows == [table.num_rows] and table.num_rows > _ROWS_TO_TELL_A_CUT / 5
        if text != written or only_last_is_short or _ends_within_a_cell(table.select(self._names[-2:])):
            skipped[CUT_ROW] += 1
            table = table[:-1]
        return table.select(columns or self._names)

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

    def _read_in_order(
        self, text: str, columns: Sequence[str] | None, skipped: Counter[str]
    ) -> tuple[pa.Table, list[int]]:
        """The table, and the numbers of the rows that lack cells. Programs often leave off or add empty ones."""
        ragged = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            ragged.append(row)
            return "skip"

        def parse(rows: str) -> pa.Table:
            stream = io.BytesIO(rows.encode() or b"\n")  # Arrow refuses an empty stream, but not a blank line
            return self._parse(stream, columns, 0, newlines_in_values=True, invalid_row_handler=set_aside)

        table = parse(text)
        if not ragged:
            return table, []
        mended = {row.number: line for row in ragged if (line := self._to_header_width(row))}
        if len(mended) < len(ragged):
            skipped[TOO_MANY_CELLS] += len(ragged) - len(mended)
        rest = parse("\n".join(mended.values()))
        regular = np.setdiff1d(np.arange(table.num_rows + len(ragged)) + 1, [row.number for row in ragged])
        short = [row.number for row in ragged if row.actual_columns < row.expected_columns]
        return pa.concat_tables([table, rest]).take(np.argsort(np.append(regular, list(mended)))), short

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
                    "which would swallow the rows after it. Close or remove it"
                    + ("." if found["end"] else ", or download the file again if it is cut short.")
                )
        return text, at > 0


def _ends_within_a_cell(last_columns: pa.Table) -> bool:
    """Whether the last cell is found nowhere else, and is only the start of what the rows before it would hold."""
    if last_columns.num_rows <= _ROWS_TO_TELL_A_CUT:
        return False
    before, cells = (pc.utf8_trim_whitespace(last_columns.column(index)) for index in (0, -1))
    last, others = cells[-1].as_py(), cells[:-1]
    if pc.any(pc.equal(others, last)).as_py():
        return False
    go_on = pc.starts_with(others, last)
    is_shortest = len(last) < pc.min(pc.utf8_length(others)).as_py()
    # A longitude that has lost a digit is as long as many others, but not as those that share its latitude.
    return bool(
        pc.all(go_on.filter(pc.equal(before[:-1], before[-1]))).as_py() or (is_shortest and pc.any(go_on).as_py())
    )


class _Utf8Stream(io.RawIOBase):
    """A file as the valid UTF-8 that Arrow reads. It counts the lines, less those left blank at the end."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file = file
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._is_wide = len("a".encode(encoding)) > 1
        self._breaks = self._trailing = 0
        self.ends_a_line = True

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
            self.ends_a_line = end.endswith((b"\n", b"\r"))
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
