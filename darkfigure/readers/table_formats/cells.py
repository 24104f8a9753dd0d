"""What the table readers share: finding the header, and joining a file's sheets or members."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import pyarrow as pa

HEADER_SEARCH_ROWS = 60
BATCH_ROWS = 50_000
# Reasons for which rows are skipped, and which mean that more rows are missing after them.
CUT_ROW = "cut off where the file ends"
NOT_SENT = "or more left unsent by the server, at its limit"


class TableFormat(Protocol):
    """An open table file. Columns are text, and a large file reads only the columns asked for."""

    def head(self) -> pa.Table:
        """Every column of the first rows: enough of them to tell what each column holds."""

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        """Every row, counting in `skipped` those that do not fit the table."""


class Loaded:
    """A table of a format that has to be read whole."""

    def __init__(self, table: pa.Table, left_out: Counter[str] | None = None) -> None:
        self._table = table
        self._left_out = left_out or Counter()

    def head(self) -> pa.Table:
        return self._table.slice(0, BATCH_ROWS)

    def read(self, columns: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
        skipped.update(self._left_out)
        return self._table if columns is None else self._table.select(columns)


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is nearly as full as the fullest and is made of words: titles above it are sparse."""
    filled = [[cell for cell in row if cell.strip()] for row in rows[:HEADER_SEARCH_ROWS]]
    fullest = max(map(len, filled), default=0)
    full = [index for index, cells in enumerate(filled) if cells and len(cells) > 0.6 * fullest]
    for index in full[:3]:
        if sum(not cell.strip()[0].isdigit() for cell in filled[index]) > 0.7 * len(filled[index]):
            return index
    return full[0] if full else 0


def column_names(header: Sequence[str]) -> list[str]:
    """Names with stray spaces removed, each present and different from the others."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


@dataclass
class Part:
    """A sheet of a workbook, a member of an archive, or one of the tables in a PDF."""

    name: str
    table: pa.Table
    skipped: Counter[str] = field(default_factory=Counter)
    is_printed: bool = False


class Joined(Loaded):
    """The largest of a file's parts, with the others that share most of its columns."""

    def __init__(self, parts: Sequence[Part], notes: Sequence[str] = ()) -> None:
        self.parts, self.notes = parts, notes
        main = set(max((part.table for part in parts), key=lambda one: one.num_rows * one.num_columns).column_names)
        alike, left_out = [], Counter[str]()
        for part in parts:
            left_out += part.skipped
            if len(main & set(part.table.column_names)) > 0.7 * len(main):
                alike.append(part.table)
            elif part.table.num_rows:
                left_out[f"in {part.name}, which has other columns"] += part.table.num_rows
        super().__init__(pa.concat_tables(alike, promote_options="default"), left_out)
