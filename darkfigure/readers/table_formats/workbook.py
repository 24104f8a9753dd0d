"""Spreadsheets: XLSX, XLS, XLSB and ODS."""

from collections import Counter
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from darkfigure.cell_text import cell_text
from darkfigure.errors import InputError
from darkfigure.readers.table_formats.cells import (
    BATCH_ROWS,
    HEADER_SEARCH_ROWS,
    Loaded,
    column_names,
    find_header,
    join_parts,
)


def open_workbook(path: Path) -> Loaded:
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
            parts = [(f'the sheet "{sheet.name}"', _sheet_table(sheet)) for sheet in sheets if sheet.height]
    except CalamineError as error:
        raise InputError(f"{path.name} cannot be opened as a spreadsheet ({error}). Save it again as XLSX.") from error
    if not parts:
        raise InputError(f"{path.name} is empty. Export it again.")
    return join_parts(parts, Counter())


def _sheet_table(sheet: CalamineSheet) -> pa.Table:
    rows = ([cell_text(value) for value in row] for row in sheet.iter_rows())
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    header = find_header(top)
    schema = pa.schema(dict.fromkeys(column_names(top[header]), pa.string()))
    below, batches = chain(top[header + 1 :], rows), []
    while batch := list(islice(below, BATCH_ROWS)):
        batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
    return pa.Table.from_batches(batches, schema)
