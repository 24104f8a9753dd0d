"""All that a police file says of one record. No build keeps these columns, so they are read from the study's copy."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_each_header, shape_rows
from darkfigure.readers.tables import TableFile
from darkfigure.store.inputs import held_input
from darkfigure.study.built import BuiltStudy

_POSITION = "\0position"
_MOST_ROWS = 6


def file_rows(study: BuiltStudy, row: int) -> list[dict[str, str]]:
    """The filled cells of the record's row, and of any other with its id and time, such as a second victim's."""
    record = study.records().iloc[row]
    layout = next(one.layout for one in study.summary.records.files if one.file == record["file"])
    path = held_input(study.results.folder, "police", record["file"])
    chosen = next((entry.layout for entry in study.settings.police if entry.file == record["file"]), Layout())
    tables = _whole_file(path, path.stat().st_mtime_ns, layout, chosen, study.settings.city)
    prefix, _, number = record["id"].rpartition(" ")
    if prefix in ("row", f"{record['file']} row") and number.isdecimal():
        before = int(number) - 1
        for file, table, layout in tables:
            positions = _kept(file, table, layout, study.settings.city)["id"]
            if before < len(positions):
                return _filled(table, positions[before : before + 1])
            before -= len(positions)
        return []
    found, same_time = [], []
    for file, table, layout in tables:
        if name := layout.id or layout.case:
            table = table.filter(pc.is_in(table[name], pa.array([record["id"], f"{record['id']}.0"])))
            if len(table):
                # Some forces use a number again each year.
                kept = _kept(file, table, layout, study.settings.city)
                same = kept["date"].to_numpy() == np.datetime64(record["date"].to_datetime64(), "s")
                found += _filled(table, kept["id"])
                same_time += _filled(table, kept["id"].filter(same))
    return (same_time or found)[:_MOST_ROWS]


@lru_cache(maxsize=1)
def _whole_file(
    path: Path, changed: int, as_read: Layout, chosen: Layout, city: str
) -> list[tuple[TableFile, pa.Table, Layout]]:
    """A ZIP or a workbook may hold tables of several layouts, of which a build keeps only the first."""
    layouts = [(file := TableFile(path), as_read)]
    if len(file.by_header()) > 1:
        layouts = [(table, police.layout) for table, police in read_each_header(file, chosen, city=city)[0]]
    return [(table, table.read(skipped=Counter()), layout) for table, layout in layouts]


def _kept(file: TableFile, table: pa.Table, layout: Layout, city: str) -> pa.Table:
    """The rows as a build reads them, without blank lines and totals. `id` is each one's position in `table`."""
    used = table.select(layout.columns_to_read())
    filled = sum(~np.asarray(pc.is_in(used[name], pa.array(["", name]))) * 1 for name in used.column_names)
    # A line with one cell is taken for a note, so it must not gain a second.
    positions = pc.if_else(pa.array(filled > 1), pa.array(np.arange(1, len(table) + 1)).cast(pa.string()), "")
    numbered = used.append_column(_POSITION, positions).filter(pa.array(filled > 0))
    return shape_rows(numbered, file, replace(layout, id=_POSITION), city=city).rows


def _filled(table: pa.Table, positions: pa.ChunkedArray) -> list[dict[str, str]]:
    table = table.take(np.array([int(one) - 1 for one in positions.to_pylist() if one][:_MOST_ROWS], int))
    return [{name: cell for name, cell in one.items() if cell and name != "geometry_wkb"} for one in table.to_pylist()]
