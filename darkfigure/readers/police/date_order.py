"""Day first or month first, for a date column that does not show it, from the rest of the file."""

import calendar
from contextlib import suppress

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import Column
from darkfigure.readers.date_spellings import DateOrder, month_number
from darkfigure.readers.dates import AmbiguousDatesError, parse_dates
from darkfigure.readers.police.profile import Profile, profile_columns

_ORDERS: tuple[DateOrder, ...] = ("mdy", "dmy")
_WEEKDAYS = [name[:3].lower() for name in calendar.day_name]


def order_from_other_columns(head: pa.Table, date_column: str) -> DateOrder | None:
    """The order that another date column shows, or that a month or weekday column agrees with."""
    profiles = profile_columns(head)
    cells = next((profile.cells for profile in profiles if profile.name == date_column), [])
    readings = {order: parse_dates(cells, order=order).start for order in _ORDERS}
    if any(np.isnat(days).sum() > np.isnat(list(readings.values())).all(axis=0).sum() for days in readings.values()):
        return None  # The column mixes both orders.
    found: set[DateOrder] = set()
    for profile in profiles:
        if profile.share(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}\b.*") > 0.8:
            with suppress(AmbiguousDatesError):
                found.update(filter(None, [parse_dates(profile.values).order]))
        agreeing = [order for order, days in readings.items() if _agreement(profile, days) > 0.9]
        if len(agreeing) == 1:
            found.update(agreeing)
    return found.pop() if len(found) == 1 else None


def _agreement(profile: Profile, stamps: np.ndarray) -> float:
    days = stamps.astype("datetime64[D]")
    if profile.share(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*") > 0.9:
        weekdays = np.array(_WEEKDAYS)[(days.astype(np.int64) + 3) % 7]
        return float(np.mean(weekdays == [cell[:3].lower() for cell in profile.cells]))
    if profile.named(r"month"):
        months = [int(cell) if cell.isdecimal() and len(cell) < 3 else month_number(cell) for cell in profile.cells]
        return float(np.mean(days.astype("datetime64[M]").astype(np.int64) % 12 + 1 == np.array(months)))
    if profile.share(r"\d{4}[-/]\d\d[-/]\d\d.*") > 0.9:
        return float(np.mean(np.abs(parse_dates(profile.cells, order="ymd").start - stamps) < np.timedelta64(2, "D")))
    return 0


def order_from_run_of_days(cells: Column, *, has_time_column: bool) -> DateOrder | None:
    """The order that makes a run of days out of many records, where the other makes one day a month."""
    readings = {order: parse_dates(cells[:100_000], order=order) for order in _ORDERS}
    runs = []
    for order, dates in readings.items():
        days = np.unique(dates.start[~np.isnat(dates.start)].astype("datetime64[D]"))
        # A file with no times may well date every record to the first of its month.
        timed = has_time_column or np.any(dates.start.astype(np.int64) % 86_400)
        maybe_monthly = not timed and len(days) and str(days[0])[5:7] == "01"
        if (
            len(days) > 1
            and len(cells) >= 10 * len(days)
            and np.diff(days).max().astype(int) == 1
            and not maybe_monthly
        ):
            runs.append(order)
    return runs[0] if len(runs) == 1 else None
