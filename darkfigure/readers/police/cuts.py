"""Police files that stop before their end, and the days for which they may therefore lack records."""

import datetime as dt
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.days import day_in_words, day_number, to_date
from darkfigure.readers.table_formats.cells import CUT_ROW, NOT_SENT

Span = tuple[dt.date, dt.date]

# What Socrata, ArcGIS and CKAN send unless asked for more, the round numbers that people then ask for, and what a
# sheet of old or new Excel holds under its header.
_ROW_CAPS = {1000, 2000, 5000, 10_000, 25_000, 32_000, 50_000, 100_000, 500_000, 1_000_000, 2**16 - 1, 2**20 - 1}
_IN_ORDER = 0.9  # the correlation of a row's place and its day's rank, in a file that is sorted by day or by report
_LAST_ROWS = 20
_NEARLY_EVERY_NUMBER = 0.9


def why_cut(skipped: Mapping[str, int]) -> str:
    if skipped.get(CUT_ROW):
        return "is cut short: it stops in the middle of a row"
    return "is cut short: the server stopped at its limit on rows" if skipped.get(NOT_SENT) else ""


def cap_on_rows(rows: pa.Table, *, count: int) -> str:
    if count not in _ROW_CAPS or (not _direction(_days(rows)) and _has_every_number(rows)):
        return ""
    return f"seems to be cut short: it has exactly {count:,} rows, which is where many exports stop"


def days_cut_into(before: pa.Table, whole: pa.Table) -> Span:
    """`before` holds the rows that lead up to the cut: all of the file's, or those of one member of an archive."""
    days, every = _days(before), _days(whole)
    if not len(days):
        return dt.date.min, dt.date.max
    earlier, later = every[every < days.min()], every[every > days.max()]
    first = to_date(earlier.max() + 1) if len(earlier) else dt.date.min
    last = to_date(later.min() - 1) if len(later) else dt.date.max
    # In a file that is sorted by the day of the report, the last rows reach some days back.
    direction, ending = _direction(days), days[-_LAST_ROWS:]
    if direction > 0:
        first = to_date(np.quantile(ending, 0.25, method="lower"))
    elif direction < 0:
        last = to_date(ending.max())
    return first, last


def cut_warning(cause: str, days: Span) -> str:
    first, last = (day_in_words(day_number(day)) for day in days)
    when = (f" from {first}" if days[0] > dt.date.min else "") + (f" until {last}" if days[1] < dt.date.max else "")
    return (
        f"{cause}. Records{when or ' of any day'} may be missing, so it cannot show that "
        f"{'an incident of those days' if when else 'any incident'} has no record. Download it again. "
        "If it is whole, set its first and last day under Coverage."
    )


def _days(rows: pa.Table) -> np.ndarray:
    return rows["date"].drop_null().to_numpy().astype("datetime64[D]").astype(np.int64)


def _direction(days: np.ndarray) -> int:
    """1 if the rows run from old to new, -1 if from new to old, and 0 if they are in no order of time."""
    if not len(days) or not np.ptp(days):
        return 0
    correlation = np.corrcoef(np.arange(len(days)), np.searchsorted(np.sort(days), days))[0, 1]
    return int(np.sign(correlation)) if abs(correlation) > _IN_ORDER else 0


def _has_every_number(rows: pa.Table) -> bool:
    """Rows lost from a file that is in no order would leave holes among its case numbers."""
    parts = pc.extract_regex(pc.unique(rows["case"]), r"^(?P<series>.*?)(?P<number>\d{1,15})$").drop_null()
    if len(parts) < len(rows) / 2:
        return False
    numbers = pa.table({"series": parts.field("series"), "number": parts.field("number").cast(pa.int64())})
    ends = numbers.group_by("series").aggregate([("number", "min"), ("number", "max")])
    return bool(
        len(parts) > _NEARLY_EVERY_NUMBER * (pc.subtract(ends["number_max"], ends["number_min"]).to_numpy() + 1).sum()
    )
