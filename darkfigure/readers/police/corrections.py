"""Carry the user's corrections to the next export of the same table, which would otherwise be read differently."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.readers.dates import parse_dates
from darkfigure.readers.police.guessing import guess_columns
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.tables import TableFile


def carried_layout(path: Path, layouts: Mapping[Path, Layout]) -> tuple[Layout, str]:
    """The corrections made to the last of these files that has the same columns, and its name; else no corrections."""
    # Tables of homicides and of robberies often share a header, but not a type.
    corrected = {other: replace(layout, file_type=None) for other, layout in layouts.items() if other != path}
    open_file = cache(TableFile)
    for other, layout in reversed(corrected.items()):
        # A file that cannot be read is reported when its own turn comes.
        with suppress(InputError):
            if layout != Layout() and _is_like(open_file(path), TableFile(other), layout):
                return _with_own_date_order(open_file(path), layout), other.name
    return Layout(), ""


def _is_like(file: TableFile, other: TableFile, layout: Layout) -> bool:
    """Portals add a column now and then, and JSON leaves out one that is empty."""
    own, theirs = ({name for table in one.by_header() for name in table.head.column_names} for one in (file, other))
    named = {*layout.columns().values(), *(layout.more_offences or ())}
    return named <= own and len(own & theirs) > 0.8 * max(len(own), len(theirs))


def _with_own_date_order(file: TableFile, layout: Layout) -> Layout:
    """A spreadsheet may have turned this export's dates round, and then its own dates know better."""
    with suppress(InputError):
        column = layout.date_order and guess_columns(file.head, layout, file_name=file.name).date
        if column and parse_dates(file.head[column]).order != layout.date_order:
            return replace(layout, date_order=None)
    return layout
