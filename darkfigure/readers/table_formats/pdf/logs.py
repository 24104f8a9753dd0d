"""Tell how a PDF prints its records, and make tables of them."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

import pyarrow as pa

from darkfigure.errors import InputError
from darkfigure.readers.table_formats.cells import Joined, Part
from darkfigure.readers.table_formats.pdf.fields import read_fields
from darkfigure.readers.table_formats.pdf.grid import read_grids
from darkfigure.readers.table_formats.pdf.printed import DATE, read_pages

NO_RECORD = "printed between the records (titles, totals or notes)"
_FEWEST_CELLS = 3
_Rows = list[dict[str, str]]


def open_pdf(name: str, data: bytes) -> Joined:
    parts, notes = _read(name, data)
    return Joined([replace(part) for part in parts], notes)


# A page takes long to read, and the preview, each correction and the build all open the same files.
@lru_cache(maxsize=2**11)
def _read(name: str, data: bytes) -> tuple[list[Part], list[str]]:
    pages, lines = read_pages(name, data)
    if not lines or all(page.is_a_picture for page in pages):
        raise InputError(
            f"{name} is a scan: its pages are pictures, with no text to read. Ask the police for the log as a "
            "spreadsheet, or run the file through a program that recognises text (OCR) and check the preview."
        )
    if sum(line.is_overprinted for line in lines) > 0.1 * len(lines):
        raise InputError(f"{name} has rows that are printed over each other. Ask for the log as a spreadsheet.")
    grids, fields = read_grids(lines), read_fields(lines)
    # Labels that stand above their values look like a header over each record, and then give it two rows.
    in_grids, in_fields = sum(map(_count_records, grids)), _count_records(fields)
    tables = [fields] if in_fields > 0.45 * in_grids and (in_fields > 1 or not in_grids) else grids
    if not any(map(_count_records, tables)):
        raise InputError(
            f"{name} shows no dated records, either in a table under a header or as labelled fields such as "
            '"Location: Quill Hall". If it is a police log, ask for it as a spreadsheet.'
        )
    notes = []
    if scanned := [str(number) for number, page in enumerate(pages, start=1) if page.is_a_picture]:
        notes.append(f"These pages of {name} are pictures, so any records on them were not read: {', '.join(scanned)}.")
    return [_part(f"table {number}", rows) for number, rows in enumerate(tables, start=1)], notes


def _count_records(rows: _Rows) -> int:
    return sum(_is_filled(row) and any(DATE.search(cell[:40]) for cell in row.values()) for row in rows)


def _is_filled(row: dict[str, str]) -> bool:
    return sum(map(bool, row.values())) >= _FEWEST_CELLS


def _part(name: str, rows: _Rows) -> Part:
    kept = list(filter(_is_filled, rows))
    schema = pa.schema({column: pa.string() for row in kept or rows for column in row})
    return Part(name, pa.Table.from_pylist(kept, schema), +Counter({NO_RECORD: len(rows) - len(kept)}), is_printed=True)
