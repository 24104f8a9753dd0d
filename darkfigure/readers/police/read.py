"""Read a police file of any layout into one shape. Columns that play no role are never read."""

from collections import Counter
from pathlib import Path

from darkfigure.privacy import headings_in_words
from darkfigure.readers.date_spellings import parse_days
from darkfigure.readers.police.guess import guess_columns
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.rows import PoliceTable, shape_rows
from darkfigure.readers.tables import TableFile
from extraction.incident_types import TYPE_LABELS
from geo.errors import InputError

__all__ = ["PoliceTable", "check_layout", "read_police"]


def read_police(path: Path, layout: Layout, *, city: str = "") -> PoliceTable:
    file = TableFile(path)
    layout = guess_columns(file.head, layout, file_name=file.name)
    check_layout(file, layout)
    skipped = Counter[str]()
    # The first rows' amendment dates are enough to tell a newer export from an older.
    needed = dict.fromkeys(name for role, name in layout.columns().items() if role != "updated")
    table = file.read(list(needed), skipped=skipped)
    police = shape_rows(table, file, layout, city=city)
    police.skipped.update(skipped)
    if police.rows["date"].null_count > police.rows.num_rows / 2:
        column = layout.date or layout.year
        raise InputError(f'{file.name}: most of the column "{column}" is not dates. Choose the date column or order.')
    return police


def check_layout(file: TableFile, layout: Layout) -> None:
    if not file.head.num_rows:
        raise InputError(f"{file.name} has no rows under its header. Export it again.")
    if layout.date and _is_a_day(layout.date):
        raise InputError(f"{file.name} starts with a record, not a header. Add a first row that names the columns.")
    if layout.file_type and layout.file_type not in TYPE_LABELS:
        raise InputError(f'{file.name}: the type "{layout.file_type}" is not one of {", ".join(TYPE_LABELS)}.')
    for found, what in (
        (layout.date or layout.year, "dates"),
        (layout.has_place() or layout.offence, "offences, addresses or coordinates"),
    ):
        if not found:
            raise InputError(
                f"{file.name}: no column of {what} was found among {headings_in_words(file.head.column_names)}. "
                "Check that the file has a header row, or choose the column on the Data page."
            )


def _is_a_day(heading: str) -> bool:
    day = heading.replace("T", " ").partition(" ")[0]
    return not day.isdecimal() and bool(parse_days(day, "mdy") or parse_days(day, "dmy"))
