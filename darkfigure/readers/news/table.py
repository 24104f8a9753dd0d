"""A CSV, spreadsheet or Parquet table, with an article or an incident in each row."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from darkfigure.errors import InputError
from darkfigure.privacy import headings_in_words
from darkfigure.readers.news.news_rows import Row, find_roles, first_filled, has_place, read_rows
from darkfigure.readers.news.published import find_day
from darkfigure.readers.news.source import Item, NewsFile, Problem

if TYPE_CHECKING:
    import pyarrow as pa

_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
_PROSE_WORDS = 15


def recognises(file: NewsFile) -> bool:
    if file.suffix in _SUFFIXES:
        return True
    # Spreadsheets save tab-separated tables as .txt.
    headers = (tuple(re.split(r"[\t,;|]", line)) for line in file.opening.splitlines()[:4])
    return file.suffix in (".txt", "") and any(_is_header(names) for names in headers)


def _is_header(names: tuple[str, ...]) -> bool:
    roles = find_roles(names)
    known = {name for fields in roles.values() for name in fields if len(name) < 25}
    return bool(roles["text"] or roles["address"]) and len(known) >= max(2, len(names) / 3)


def read(file: NewsFile) -> Iterator[Item]:
    from darkfigure.readers.tables import read_table

    skipped: Counter[str] = Counter()
    table = _name_by_values(read_table(file.path, skipped=skipped))
    roles = find_roles(tuple(table.column_names))
    if not (roles["text"] or roles["summary"] or roles["title"] or has_place(roles)):
        raise InputError(
            f"{file.name} has no column of article text and none of addresses. Name one “text” or “address”. "
            f"Its columns are: {headings_in_words(table.column_names)}."
        )

    def rows() -> Iterator[tuple[str, Row] | Problem]:
        cells = (row for batch in table.to_batches(max_chunksize=1000) for row in batch.to_pylist())
        for number, row in enumerate(cells, 1):
            where = f"row {number} below the header"
            is_note = roles["text"] and sum(map(bool, row.values())) < 2 and not first_filled(row, roles["text"])
            yield file.skip(where, "it has no text.") if is_note else (where, row)

    yield from read_rows(file, rows)
    for reason, count in skipped.items():
        yield from [file.skip("a row", reason)] * count


def _name_by_values(table: "pa.Table") -> "pa.Table":
    """Where no name tells the text or the date, the cells may."""
    sample: dict[str, list[str]] = table.slice(0, 200).to_pydict()
    sample = {name: filled for name, cells in sample.items() if (filled := [cell for cell in cells if cell])}
    roles = find_roles(tuple(table.column_names))
    words = {name: sum(len(cell.split()) for cell in cells) / len(cells) for name, cells in sample.items()}
    names = {}
    longest = max(words, key=words.__getitem__, default="")
    if longest and words[longest] >= _PROSE_WORDS and not has_place(roles):
        # A column named "article" or "content" may hold only a number or a link.
        if all(words.get(name, 0) < 3 for name in roles["text"]):
            names = {name: f"other {name}" for name in roles["text"]} | {longest: "body"}
    elif has_place(roles):
        names = {name: f"{name} column" for name in roles["text"] if words.get(name, 0) < 3}
    if not roles["published"] and not roles["date"]:
        dated = (name for name, cells in sample.items() if words[name] < 8 and all(map(_is_date, cells[:20])))
        names |= dict.fromkeys(list(dated)[:1], "date")
    return table.rename_columns([names.get(name, name) for name in table.column_names])


def _is_date(cell: str) -> bool:
    return "://" not in cell and bool(re.match(r"\d\d?[/.-]\d\d?[/.-]\d\d", cell) or find_day(cell))
