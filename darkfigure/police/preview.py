"""How a police file will be read, before any build. It shows nothing that a default export would not."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.police.row_codes import parse_addresses
from darkfigure.readers.dates import AmbiguousDatesError
from darkfigure.readers.offence_names import charges_in
from darkfigure.readers.police.guessing import guess_columns
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import PoliceTable, check_layout, read_open_file, shape_rows
from darkfigure.readers.tables import TableFile
from geo.geocoding.blocks import blur

_WHOLE_FILE_BYTES = 40 * 2**20
_SHOWN_ROWS = 6
_OLD_SHARE = 0.03


@dataclass
class Preview:
    """Where `problem` stops the reading, the rest holds as much as was learnt, so that the user can mend it."""

    layout: Layout
    columns: list[str] = field(default_factory=list)
    problem: InputError | None = None
    whole_file: bool = False
    row_count: int = 0
    period: str = ""
    has_points: bool = False
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    offences: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def preview_police(path: Path, layout: Layout, *, city: str) -> Preview:
    preview = Preview(layout)
    try:
        file = TableFile(path)
        main, *others = file.by_header()
        preview.columns = list(dict.fromkeys(name for table in (main, *others) for name in table.head.column_names))
        own = layout.without(set(preview.columns) - set(main.head.column_names), keep_absences=True)
        preview.layout = guess_columns(main.head, own, file_name=file.name)
        is_large = not file.parts and path.stat().st_size > _WHOLE_FILE_BYTES
        police = _first_rows(file, preview.layout, city) if is_large else None
        preview.whole_file = police is None
        _describe(preview, police or read_open_file(file, layout, city=city))
    except InputError as error:
        preview.problem = error
    return preview


def _first_rows(file: TableFile, layout: Layout, city: str) -> PoliceTable | None:
    check_layout(file, layout)
    try:
        return shape_rows(file.head.select(layout.columns_to_read()), file, layout, city=city)
    except AmbiguousDatesError:
        return None  # Later rows may well settle it.


def _describe(preview: Preview, police: PoliceTable) -> None:
    rows = police.rows
    preview.layout, preview.row_count = police.layout, rows.num_rows
    preview.warnings = police.warnings + [f"{count:,} rows skipped: {why}." for why, count in police.skipped.items()]
    preview.period = _period(rows["date"].to_pandas().dropna())
    preview.has_points = bool(np.any(np.abs(rows["latitude"].to_numpy()) > 1))
    preview.offences = {one["values"]: one["counts"] for one in pc.value_counts(rows["offence"]).to_pylist()}

    shown = rows.slice(0, _SHOWN_ROWS).to_pydict()
    addresses = parse_addresses([rows["address"].slice(0, _SHOWN_ROWS)])
    sexual = [any(kind.type == "sexual" for kind in charges_in(offence or "")) for offence in shown["offence"]]
    hidden = addresses.is_named & np.array(sexual, dtype=bool)  # its point would name the building
    points = zip(*np.where(hidden, np.nan, blur(shown["longitude"], shown["latitude"])), strict=True)
    preview.rows = pd.DataFrame(
        {
            "Id": shown["id"],
            "Local date": [
                ""
                if date is None
                else f"{date.day} {date:%b %Y}" + (f", {date:%H:%M}" if timed and not withheld else "")
                for date, timed, withheld in zip(shown["date"], shown["has_time"], sexual, strict=True)
            ],
            "Offence": shown["offence"],
            "Place": addresses.block_labels().to_pylist(),
            "Near": [f"{y:.3f}, {x:.3f}" if abs(y) > 1 else "" for x, y in points],
        }
    )


def _period(dates: pd.Series) -> str:
    """A year's log often holds a few late reports of far older crimes, which look like misread dates."""
    if dates.empty:
        return "no readable dates"
    first, usual, last = dates.min(), dates.quantile(_OLD_SHARE, interpolation="lower"), dates.max()
    since = f", nearly all since {usual:%B %Y}" if (usual - first).days > max(365, (last - usual).days) else ""
    return f"{first.day} {first:%B %Y} to {last.day} {last:%B %Y}{since}"
