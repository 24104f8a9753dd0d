"""When each row happened, in the local day."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import map_text
from darkfigure.readers.date_spellings import DateOrder, month_number
from darkfigure.readers.dates import NO_DATE, AmbiguousDatesError, Dates, parse_dates
from darkfigure.readers.police import local_time
from darkfigure.readers.police.clock_column import parse_clock_column
from darkfigure.readers.police.date_order import order_from_other_columns, order_from_run_of_days
from darkfigure.readers.police.guess_when import moment_of, read_either_way
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.local_time import DAY, HOUR, seconds_of_day
from darkfigure.readers.police.profile import Profile

_SECONDS = "timedelta64[s]"
_ROWS_TO_TELL_FIRSTS = 8


@dataclass
class When:
    columns: dict[str, np.ndarray]  # date, has_time, date_end, reported, date_is_report
    order: DateOrder | None
    utc: bool
    time_zone: str | None
    latest: np.datetime64  # the last moment that the file knows of, which tells a newer export from an older
    warnings: list[str] = field(default_factory=list)


class _Clock:
    """Decides once, from the main date column, what takes this file's stamps to local time."""

    def __init__(self, layout: Layout, find_zone: Callable[[], str | None], violent_share: float) -> None:
        self.utc = layout.utc
        self.zone = layout.time_zone
        self.warnings: list[str] = []
        self._find_zone = find_zone
        self._violent_share = violent_share
        self._usual_offset = 0
        self._all_stamps = bool(layout.utc)

    def localise_main(self, dates: Dates, clock: np.ndarray) -> Dates:
        timed = np.where(dates.has_time, dates.start, NO_DATE)
        if self.utc is False or _days_only(dates):
            return self.localise(dates, clock)
        own = local_time.offsets_from_clock(timed, clock)
        if own is not None and (own.any() or self.utc is None):
            self.utc = bool(own.any())
            self._all_stamps = not dates.marked_utc.any()
            self._usual_offset = int(np.median(own))
            self.zone = self.zone or (self._find_zone() if self.utc else None)
            return _shifted(dates, own * dates.has_time)
        if self.utc or dates.marked_utc.any():
            self.zone = self.zone or self._find_zone()
            if self.zone is None:
                self._guess_offset(timed)
            elif self.utc is None:
                self.utc = not local_time.rhythm_says_local(timed, self._offsets(timed), self._violent_share)
        return self.localise(dates, clock)

    def localise(self, dates: Dates, clock: np.ndarray) -> Dates:
        if _days_only(dates):
            dates = _as_days(dates)
        elif self.utc:
            dates = _shifted(
                dates, self._offsets(dates.start) * (dates.has_time if self._all_stamps else dates.marked_utc)
            )
        wanted = (clock >= 0) & ~dates.has_time & ~np.isnat(dates.start)
        wanted &= ~(dates.end - dates.start > np.timedelta64(27, "D"))
        start = dates.start + (clock * wanted).astype(_SECONDS)
        return replace(dates, start=start, has_time=dates.has_time | wanted)

    def _offsets(self, stamps: np.ndarray) -> np.ndarray:
        if self.zone:
            return local_time.zone_offsets(stamps, local_time.time_zone(self.zone))
        return np.full(len(stamps), self._usual_offset)

    def _guess_offset(self, stamps: np.ndarray) -> None:
        hours = local_time.offset_from_rhythm(stamps, self._violent_share)
        self.utc, self._usual_offset = bool(hours), hours * HOUR
        outcome = f"By their daily rhythm they were moved {hours:+} hours" if hours else "They were read as local"
        self.warnings.append(
            f"Its times are marked as UTC and the time zone is unknown. {outcome}. Give the city or the time zone."
        )


def read_when(
    table: pa.Table,
    head: pa.Table,
    layout: Layout,
    *,
    file_name: str,
    find_zone: Callable[[], str | None],
    violent_share: float,
) -> When:
    if layout.time_zone:
        local_time.time_zone(layout.time_zone)
    dates = _main_dates(table, head, layout, file_name)
    order = layout.date_order or (dates.order if layout.date else None)
    no_clock = np.full(table.num_rows, -1, np.int32)
    clock = _Clock(layout, find_zone, violent_share)
    dates = _firsts_as_periods(clock.localise_main(dates, _clock_columns(table, layout, no_clock)))

    def other(name: str | None, time: str | None = None) -> np.ndarray:
        if not name:
            return np.full(table.num_rows, NO_DATE)
        found = read_either_way(table[name], order or "mdy")
        return clock.localise(found, parse_clock_column(table[time]) if time else no_clock).start

    reported, end = other(layout.reported), other(layout.date_end, layout.time_end)
    end = np.where(end > dates.start, end, np.where(dates.end > dates.start, dates.end, NO_DATE))
    undated = np.isnat(dates.start)
    main_is_report = moment_of(Profile(layout.date or layout.day or "", [])) in ("reported", "entered")
    date = np.where(undated, reported, dates.start)
    columns = {
        "date": date,
        "has_time": dates.has_time,
        "date_end": end,
        "reported": reported,
        "date_is_report": (undated | main_is_report) & ~np.isnat(date),
    }
    updated = read_either_way(head[layout.updated]).start if layout.updated else date
    latest = max(_latest(stamps) for stamps in (date, reported, updated))
    return When(columns, order, bool(clock.utc), clock.zone, latest, clock.warnings)


def _main_dates(table: pa.Table, head: pa.Table, layout: Layout, file_name: str) -> Dates:
    if not layout.date:
        parts = (table[name] for name in (layout.year, layout.month, layout.day) if name)
        return parse_dates(map_text(_join_date, *parts).dictionary_decode(), order="ymd")
    try:
        return parse_dates(table[layout.date], order=layout.date_order, name=f'{file_name}, column "{layout.date}",')
    except AmbiguousDatesError:
        order = order_from_other_columns(head, layout.date) or order_from_run_of_days(
            table[layout.date], has_time_column=bool(layout.time or layout.hour)
        )
        if order is None:
            raise
        return parse_dates(table[layout.date], order=order)


def _join_date(*parts: str) -> str:
    return "-".join(str(month_number(part) or part.removesuffix(".0").replace(",", "")) for part in parts if part)


def _clock_columns(table: pa.Table, layout: Layout, no_clock: np.ndarray) -> np.ndarray:
    name = layout.time or layout.hour
    if not name:
        return no_clock
    clock = parse_clock_column(table[name])
    if layout.minute and not layout.time:
        minutes = map_text(lambda text: "0:" + text.removesuffix(".0").zfill(2), table[layout.minute])
        clock = np.where(clock >= 0, clock + parse_clock_column(minutes).clip(0), -1)
    return clock


def _days_only(dates: Dates) -> bool:
    """Whether the stamps' times are false: all midnight, or all a local midnight written in UTC."""
    times = seconds_of_day(dates.start[dates.has_time])
    if not len(times) or np.mean(times == 0) > 0.98:
        return True
    alike = not np.any(times % HOUR) and np.ptp(times) <= HOUR
    return bool(
        alike and (len(times) >= 10 or (dates.marked_utc.any() and len(times) >= 3 and times.max() <= 10 * HOUR))
    )


def _as_days(dates: Dates) -> Dates:
    # East of Greenwich, midnight falls on the UTC day before. Noon is a filler that belongs to its own day.
    times = seconds_of_day(dates.start) * dates.has_time
    next_day = dates.marked_utc & (times > DAY // 2) & (times % HOUR == 0)
    return replace(_shifted(dates, next_day * DAY - times), has_time=np.zeros(len(times), bool))


def _firsts_as_periods(dates: Dates) -> Dates:
    """A file that hides the day often writes the first of the month, or of the year, for every record."""
    known = ~np.isnat(dates.start) & np.isnat(dates.end)
    days = dates.start[known].astype("datetime64[D]")
    if len(days) < _ROWS_TO_TELL_FIRSTS:
        return dates
    for unit in "datetime64[Y]", "datetime64[M]":
        # The first few rows settle it for nearly every file, and months are slow to work out.
        if all(np.array_equal(some.astype(unit), some) for some in (days[:100], days)) and np.ptp(days):
            periods = dates.start.astype(unit)
            first, after = (edge.astype("datetime64[s]") for edge in (periods, periods + 1))
            end = np.where(known, after - np.timedelta64(1, "s"), dates.end)
            start = np.where(known, first, dates.start)
            return replace(dates, start=start, end=end, has_time=dates.has_time & ~known)
    return dates


def _shifted(dates: Dates, seconds: np.ndarray) -> Dates:
    shift = seconds.astype(_SECONDS)
    return replace(dates, start=dates.start + shift, end=dates.end + shift)


def _latest(stamps: np.ndarray) -> np.datetime64:
    """The last stamp, bar the one in a thousand that may be mistyped."""
    seconds = stamps[~np.isnat(stamps)].astype(np.int64)
    return np.datetime64(int(np.quantile(seconds, 0.999, method="higher")) if len(seconds) else 0, "s")
