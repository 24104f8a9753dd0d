"""All that a police file says of one record. No build keeps these columns, so they are read from the study's copy."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import shape_rows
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
    file, table = _whole_file(path, path.stat().st_mtime_ns)
    prefix, _, number = record["id"].rpartition(" ")
    if prefix in ("row", f"{record['file']} row") and number.isdecimal():
        positions = _kept(file, table, layout, study.settings.city)["id"][int(number) - 1 : int(number)]
    else:
        table = table.filter(pc.is_in(table[layout.id or layout.case], pa.array([record["id"], f"{record['id']}.0"])))
        if len(table) < 2:
            return _filled(table)
        # Some forces use a number again each year.
        kept = _kept(file, table, layout, study.settings.city)
        same = kept["date"].to_numpy() == np.datetime64(record["date"].to_datetime64(), "s")
        positions = kept["id"].filter(same) if same.any() else kept["id"]
    return _filled(table.take([int(one) - 1 for one in positions.to_pylist() if one][:_MOST_ROWS]))


@lru_cache(maxsize=1)
def _whole_file(path: Path, changed: int) -> tuple[TableFile, pa.Table]:
    file = TableFile(path)
    return file, file.read(skipped=Counter())


def _kept(file: TableFile, table: pa.Table, layout: Layout, city: str) -> pa.Table:
    """The rows as a build reads them, without blank lines and totals. `id` is each one's position in `table`."""
    used = table.select(layout.columns_to_read())
    filled = sum(~np.asarray(pc.is_in(used[name], pa.array(["", name]))) * 1 for name in used.column_names)
    # A line with one cell is taken for a note, so it must not gain a second.
    positions = pc.if_else(pa.array(filled > 1), pa.array(np.arange(1, len(table) + 1)).cast(pa.string()), "")
    numbered = used.append_column(_POSITION, positions).filter(pa.array(filled > 0))
    return shape_rows(numbered, file, replace(layout, id=_POSITION), city=city).rows


def _filled(table: pa.Table) -> list[dict[str, str]]:
    return [{name: cell for name, cell in one.items() if cell and name != "geometry_wkb"} for one in table.to_pylist()]
