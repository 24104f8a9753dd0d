"""A source split into periods that can fairly be compared: the same types in each, and the days of each known."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from darkfigure.filters import Filters
from darkfigure.views.patterns.calendars import years_of
from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.wording import type_names

DAYS_A_YEAR = 365.25
OUTSIDE = -1

_FEWEST_DAYS = 28


@dataclass(frozen=True, eq=False)
class Periods:
    selection: Selection  # only the rows that are in a period
    names: list[str]
    period: np.ndarray  # for each row of the source
    years: np.ndarray  # [type, period]: the time covered
    cautions: tuple[str, ...] = ()

    def part(self, number: int) -> Selection:
        return self.selection.narrow(self.period == number)

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """What each row adds to its period's yearly rate."""
        return 1 / self.years[self.selection.source.kind[rows], self.period[rows]]

    def totals(self, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.period[rows], weights, len(self.names))

    def expected_shares(self) -> np.ndarray:
        """How the rows would fall among the periods if each type came at a steady rate."""
        counts = np.bincount(self.selection.source.kind[self.selection.kept], minlength=len(self.years))
        return (counts / self.years.sum(axis=1).clip(1e-9)) @ self.years / max(1, counts.sum())


def days_wanted(selection: Selection, filters: Filters) -> np.ndarray:
    """Which days of the source's calendar pass the filters and cover the selection's commonest type."""
    calendar = selection.source.calendar
    first, last = filters.years or (0, 9999)
    return calendar.covered[selection.by_kind.argmax()] & (calendar.years >= first) & (calendar.years <= last)


def split_days(
    selection: Selection, filters: Filters, names: list[str], period_of_day: np.ndarray, *, whole_years: bool = False
) -> Periods:
    """Split by a period for each day of the calendar. With `whole_years`, a row known only by its year counts too."""
    source, calendar = selection.source, selection.source.calendar
    first, last = filters.years or (0, 9999)
    period_of_day = np.where((calendar.years >= first) & (calendar.years <= last), period_of_day, OUTSIDE)
    days = calendar.covered @ (period_of_day[:, None] == np.arange(len(names))).astype(float)
    usable = np.flatnonzero(days[selection.by_kind.argmax()] >= _FEWEST_DAYS)
    days = days[:, usable]
    renumbered = np.full(len(names) + 1, OUTSIDE)
    renumbered[usable] = np.arange(len(usable))
    # A type that starts or stops midway would pass for a change in the whole.
    steady = (days >= _FEWEST_DAYS).all(axis=1)

    day = calendar.position(source.moment)
    covered = (day >= 0) & calendar.covered[source.kind, day]
    if whole_years and (undated := np.isnat(source.moment) & selection.kept).any():
        day[undated] = np.searchsorted(calendar.years, source.year[undated]).clip(max=len(calendar.days) - 1)
        covered[undated] = calendar.covers_years(source.kind[undated], source.year[undated])
    period = np.where(covered & steady[source.kind], renumbered[period_of_day[day]], OUTSIDE)
    dropped = np.flatnonzero(~steady & (selection.by_kind > 0))
    caution = f"Left out, because the files do not cover them in every period: {type_names(dropped)}."
    return Periods(
        selection.narrow(period != OUTSIDE),
        [names[number] for number in usable],
        period,
        days / DAYS_A_YEAR,
        (caution,) if len(dropped) else (),
    )


def covered_years(selection: Selection, filters: Filters) -> np.ndarray:
    years, days = np.unique(
        years_of(selection.source.calendar.days[days_wanted(selection, filters)]), return_counts=True
    )
    return years[days >= _FEWEST_DAYS]


def split_years(selection: Selection, filters: Filters, spans: list[tuple[int, int]]) -> Periods:
    years = selection.source.calendar.years
    period_of_day = np.full(len(years), OUTSIDE)
    for number, (first, last) in enumerate(spans):
        period_of_day[(years >= first) & (years <= last)] = number
    names = [f"{first}–{last}" if last > first else f"{first}" for first, last in spans]
    return split_days(selection, filters, names, period_of_day, whole_years=True)


def halves(selection: Selection, filters: Filters) -> list[tuple[int, int]]:
    """The earlier and the later half of the covered years; nothing if there is only one."""
    years = covered_years(selection, filters)
    return [(int(half[0]), int(half[-1])) for half in np.array_split(years, 2)] if len(years) > 1 else []
