"""Spreadsheets: XLSX, XLS, XLSB and ODS."""

from itertools import chain, islice
from typing import IO

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from darkfigure.cell_text import cell_text
from darkfigure.errors import InputError
from darkfigure.readers.table_formats.cells import (
    BATCH_ROWS,
    HEADER_SEARCH_ROWS,
    Joined,
    Part,
    column_names,
    find_header,
)


def open_workbook(name: str, file: IO[bytes]) -> Joined:
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        sheets = (workbook.get_sheet_by_name(title, load_merged_cells=False) for title in workbook.sheet_names)
        parts = [Part(f'the sheet "{sheet.name}"', _sheet_table(sheet)) for sheet in sheets if sheet.height]
    except CalamineError as error:
        raise InputError(
            f"{name} is damaged, cut short or not a spreadsheet ({error}). Download it again, or save it as XLSX."
        ) from error
    if not parts:
        raise InputError(f"{name} is empty. Export it again.")
    return Joined(parts)


def _sheet_table(sheet: CalamineSheet) -> pa.Table:
    rows = ([cell_text(value) for value in row] for row in sheet.iter_rows())
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    header = find_header(top)
    schema = pa.schema(dict.fromkeys(column_names(top[header]), pa.string()))
    below, batches = chain(top[header + 1 :], rows), []
    while batch := list(islice(below, BATCH_ROWS)):
        batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
    return pa.Table.from_batches(batches, schema)
