"""When each row happened, in the local day: the order of day and month, and whether times are UTC or local."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa

from darkfigure.errors import InputError
from darkfigure.readers.columns import Column, map_text
from darkfigure.readers.dates import (
    NO_DATE,
    AmbiguousDatesError,
    DateColumn,
    parse_clock_column,
    parse_dates,
    read_either_way,
)
from darkfigure.readers.police.guessing import Profile, moment_of, profile_columns
from darkfigure.readers.police.layout import Layout
from extraction.dates.spellings import SHORT_WEEKDAYS, DateOrder, month_number

_ORDERS: tuple[DateOrder, ...] = ("mdy", "dmy")

HOUR, DAY = 3600, 86_400
# Roughly how records spread over the local hours: crime at large, and violence, which comes later in the day.
_USUAL = np.array([10, 7, 6, 5, 3, 3, 3, 5, 7, 8, 9, 9, 11, 10, 10, 11, 11, 12, 12, 11, 11, 11, 10, 9])
_VIOLENT = np.array([15, 14, 13, 10, 7, 5, 4, 4, 4, 5, 6, 7, 7, 8, 8, 9, 10, 11, 12, 13, 13, 14, 15, 15])
# How much likelier, in natural logs, the local reading must be to overrule a file's own mark.
_OVERRULING_EVIDENCE = 3

_SECONDS = "timedelta64[s]"
_ROWS_TO_TELL_FIRSTS = 8
_FILLER_MINUTES = (0, 1, 12 * 60, 24 * 60 - 1)  # what is typed where the time is not known


@dataclass
class RowTimes:
    columns: dict[str, np.ndarray]  # date, has_time, date_end, reported, date_is_report
    order: DateOrder | None
    utc: bool
    time_zone: str | None
    latest: np.datetime64  # the last moment that the file knows of, which tells a newer export from an older
    warnings: list[str] = field(default_factory=list)


def read_when(
    table: pa.Table,
    head: pa.Table,
    layout: Layout,
    *,
    file_name: str,
    find_zone: Callable[[], str | None],
    violent_share: float,
) -> RowTimes:
    if layout.time_zone:
        _zone_named(layout.time_zone)
    dates = _main_dates(table, head, layout, file_name)
    order = layout.date_order or (dates.order if layout.date else None)
    no_clock = np.full(table.num_rows, -1, np.int32)
    clock = _Localiser(layout, find_zone, violent_share)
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
        "has_time": _without_fillers(dates),
        "date_end": end,
        "reported": reported,
        "date_is_report": (undated | main_is_report) & ~np.isnat(date),
    }
    if clock.utc and 0.1 < np.mean(dates.has_time | undated) < 0.9:
        clock.warnings.append(
            "Its times are in UTC, but many rows give only a day. If that is the day in UTC too, "
            "a record of the evening is dated a day late."
        )
    updated = read_either_way(head[layout.updated]).start if layout.updated else date
    latest = max(_latest(stamps) for stamps in (date, reported, updated))
    return RowTimes(columns, order, bool(clock.utc), clock.zone, latest, clock.warnings)


def _main_dates(table: pa.Table, head: pa.Table, layout: Layout, file_name: str) -> DateColumn:
    if not layout.date:
        parts = (table[name] for name in (layout.year, layout.month, layout.day) if name)
        return parse_dates(map_text(_join_date, *parts).dictionary_decode(), order="ymd")
    try:
        return parse_dates(table[layout.date], order=layout.date_order, name=f'{file_name}, column "{layout.date}",')
    except AmbiguousDatesError:
        order = _order_from_other_columns(head, layout.date) or _order_from_run_of_days(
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


def _order_from_other_columns(head: pa.Table, date_column: str) -> DateOrder | None:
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
    if profile.share(f"({'|'.join(SHORT_WEEKDAYS)})[a-z]*") > 0.9:
        weekdays = np.array(SHORT_WEEKDAYS)[(days.astype(np.int64) + 3) % 7]
        return float(np.mean(weekdays == [cell[:3].lower() for cell in profile.cells]))
    if profile.named(r"month"):
        months = [int(cell) if cell.isdecimal() and len(cell) < 3 else month_number(cell) for cell in profile.cells]
        return float(np.mean(days.astype("datetime64[M]").astype(np.int64) % 12 + 1 == np.array(months)))
    if profile.share(r"\d{4}[-/]\d\d[-/]\d\d.*") > 0.9:
        return float(np.mean(np.abs(parse_dates(profile.cells, order="ymd").start - stamps) < np.timedelta64(2, "D")))
    return 0


def _order_from_run_of_days(cells: Column, *, has_time_column: bool) -> DateOrder | None:
    """The order that makes a run of days out of many records, where the other makes one day a month."""
    readings = {order: parse_dates(cells[:100_000], order=order) for order in _ORDERS}
    runs = []
    for order, dates in readings.items():
        days = np.unique(dates.start[~np.isnat(dates.start)].astype("datetime64[D]"))
        # A file with no times may well date every record to the first of its month.
        timed = has_time_column or np.any(dates.start.astype(np.int64) % DAY)
        maybe_monthly = not timed and len(days) and str(days[0])[5:7] == "01"
        if (
            len(days) > 1
            and len(cells) >= (4 if timed else 10) * len(days)
            and np.diff(days).max().astype(int) == 1
            and not maybe_monthly
        ):
            runs.append(order)
    return runs[0] if len(runs) == 1 else None


class _Localiser:
    """Decides once, from the main date column, what takes this file's stamps to local time."""

    def __init__(self, layout: Layout, find_zone: Callable[[], str | None], violent_share: float) -> None:
        self.utc = layout.utc
        self.zone = layout.time_zone
        self.warnings: list[str] = []
        self._find_zone = find_zone
        self._violent_share = violent_share
        self._usual_offset = 0
        self._all_stamps = bool(layout.utc)

    def localise_main(self, dates: DateColumn, clock: np.ndarray) -> DateColumn:
        timed = np.where(dates.has_time, dates.start, NO_DATE)
        if self.utc is False or _days_only(dates):
            return self.localise(dates, clock)
        own = _offsets_from_clock(timed, clock)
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
                self.utc = not _rhythm_says_local(timed, self._offsets(timed), self._violent_share)
        return self.localise(dates, clock)

    def localise(self, dates: DateColumn, clock: np.ndarray) -> DateColumn:
        if _days_only(dates):
            dates = _as_days(dates, self._find_zone if self.zone is None else lambda: self.zone)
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
            return _zone_offsets(stamps, _zone_named(self.zone))
        return np.full(len(stamps), self._usual_offset)

    def _guess_offset(self, stamps: np.ndarray) -> None:
        hours = _offset_from_rhythm(stamps, self._violent_share)
        self.utc, self._usual_offset = bool(hours), hours * HOUR
        outcome = f"By their daily rhythm they were moved {hours:+} hours" if hours else "They were read as local"
        self.warnings.append(
            f"Its times are marked as UTC and the time zone is unknown. {outcome}. Give the city or the time zone."
        )


def _zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f'"{name}" is not a time zone. Give a name such as America/Chicago.') from error


def _seconds_of_day(stamps: np.ndarray) -> np.ndarray:
    return stamps.astype(np.int64) % DAY


def _zone_offsets(stamps: np.ndarray, zone: ZoneInfo) -> np.ndarray:
    """Seconds to add to each UTC stamp. Looked up by the day, and by the row only on days when clocks change."""

    def offset(seconds: int) -> int:
        return int(datetime.fromtimestamp(seconds, UTC).astimezone(zone).utcoffset().total_seconds())  # type: ignore[union-attr]

    seconds = np.where(np.isnat(stamps), 0, stamps.astype(np.int64)).clip(0)
    days, day_of_row = np.unique(seconds // DAY, return_inverse=True)
    at_start, at_end = (np.array([offset(int(day + later) * DAY) for day in days], int) for later in (0, 1))
    offsets = at_start[day_of_row]
    changing = (at_start != at_end)[day_of_row]
    offsets[changing] = [offset(value) for value in seconds[changing].tolist()]
    return offsets


def _offsets_from_clock(stamps: np.ndarray, clock: np.ndarray) -> np.ndarray | None:
    """Seconds to add to each stamp to reach the file's own local time column; None if the two are unrelated."""
    known = (clock >= 0) & ~np.isnat(stamps)
    if not known.any():
        return None
    hours_only = not np.any(clock[known] % HOUR)
    written = _seconds_of_day(stamps)
    hours = np.round((clock - (written - written % HOUR if hours_only else written)) / HOUR).astype(int)
    hours = (hours + 10) % 24 - 10
    counts = np.bincount(hours[known] + 10, minlength=24)
    usual = int(counts.argmax()) - 10
    agreeing = known & (np.abs(hours - usual) <= 1)
    if agreeing.sum() < 0.8 * known.sum():
        return None
    # A report's time trails an incident's by an hour or so; a zone's offset shows in nearly every row.
    if np.mean(hours[known] == 0) > 0.7 or (abs(usual) <= 1 and not hours_only and _minutes_differ(written, clock)):
        return np.zeros(len(stamps), int)
    return np.where(agreeing, hours, usual) * HOUR


def _minutes_differ(written: np.ndarray, clock: np.ndarray) -> bool:
    return bool(np.mean((written // 60 - clock // 60) % 60 != 0) > 0.5)


def _rhythm_fit(stamps: np.ndarray, violent_share: float) -> np.ndarray:
    """The log-likelihood of the stamps' hours after adding 0, 1, ... 23 hours."""
    # Each time counts once a day: a pile of records at a default midnight is not a rhythm.
    counts = np.bincount(_seconds_of_day(np.unique(stamps[~np.isnat(stamps)])) // HOUR, minlength=24)
    expected = np.log(violent_share * _VIOLENT / _VIOLENT.sum() + (1 - violent_share) * _USUAL / _USUAL.sum())
    return np.array([np.roll(counts, shift) @ expected for shift in range(24)])


def _rhythm_says_local(stamps: np.ndarray, offsets: np.ndarray, violent_share: float) -> bool:
    converted = stamps + offsets.astype("timedelta64[s]")
    return bool(_rhythm_fit(stamps, violent_share)[0] - _rhythm_fit(converted, violent_share)[0] > _OVERRULING_EVIDENCE)


def _offset_from_rhythm(stamps: np.ndarray, violent_share: float) -> int:
    """Hours to add where the time zone is unknown: none unless the rhythm is plainly shifted."""
    fit = _rhythm_fit(stamps, violent_share)
    hours = (int(fit.argmax()) + 10) % 24 - 10
    return hours if abs(hours) > 2 and fit.max() - fit[0] > _OVERRULING_EVIDENCE else 0


def _days_only(dates: DateColumn) -> bool:
    """Whether the stamps' times are false: all midnight, or all a local midnight written in UTC."""
    times = _seconds_of_day(dates.start[dates.has_time])
    if not len(times) or np.mean(times == 0) > 0.98:
        return True
    alike = not np.any(times % HOUR) and np.ptp(times) <= HOUR
    return bool(
        alike and (len(times) >= 10 or (dates.marked_utc.any() and len(times) >= 3 and times.max() <= 10 * HOUR))
    )


def _without_fillers(dates: DateColumn) -> np.ndarray:
    """Which rows have a time, leaving out midnight or noon where most rows at that minute can only be fillers."""
    minutes = _seconds_of_day(dates.start) // 60
    counts = np.bincount(minutes[dates.has_time], minlength=DAY // 60)
    known = np.ones(len(counts), bool)
    for filler in _FILLER_MINUTES:
        by_chance = counts[[(filler - 60) % len(counts), (filler + 60) % len(counts)]].mean()
        known[filler] = counts[filler] <= 2 * by_chance + 2 * np.sqrt(by_chance + 4)
    return dates.has_time & known[minutes]


def _as_days(dates: DateColumn, find_zone: Callable[[], str | None]) -> DateColumn:
    """The stamps are a local midnight or noon. East of Greenwich, midnight falls on the UTC day before."""
    times = _seconds_of_day(dates.start) * dates.has_time
    next_day = dates.marked_utc & (times > DAY // 2) & (times % HOUR == 0)
    if next_day.any() and (zone := find_zone()):
        next_day &= _zone_offsets(dates.start, _zone_named(zone)) > 0
    return replace(_shifted(dates, next_day * DAY - times), has_time=np.zeros(len(times), bool))


def _firsts_as_periods(dates: DateColumn) -> DateColumn:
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


def _shifted(dates: DateColumn, seconds: np.ndarray) -> DateColumn:
    shift = seconds.astype(_SECONDS)
    return replace(dates, start=dates.start + shift, end=dates.end + shift)


def _latest(stamps: np.ndarray) -> np.datetime64:
    """The last stamp, bar the one in a thousand that may be mistyped."""
    seconds = stamps[~np.isnat(stamps)].astype(np.int64)
    return np.datetime64(int(np.quantile(seconds, 0.999, method="higher")) if len(seconds) else 0, "s")
