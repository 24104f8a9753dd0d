"""A CSV, spreadsheet or Parquet table, with an article or an incident in each row."""

import re
from collections import Counter
from collections.abc import Iterator

from darkfigure.readers.news.news_rows import read_rows
from darkfigure.readers.news.row_fields import Row, find_roles
from darkfigure.readers.news.source import Item, NewsFile

_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")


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
    table = read_table(file.path, skipped=skipped)

    def rows() -> Iterator[tuple[str, Row]]:
        cells = (row for batch in table.to_batches(max_chunksize=1000) for row in batch.to_pylist())
        return ((f"row {number} below the header", row) for number, row in enumerate(cells, 1))

    yield from read_rows(file, rows, is_table=True)
    for reason, count in skipped.items():
        yield from [file.skip("a row", reason)] * count
