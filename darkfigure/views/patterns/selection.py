"""The rows of one source that a view is about, and ways to split them that compare like with like."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from darkfigure.study.filters import Filters
from darkfigure.views.finding import listed, type_names, year_span
from darkfigure.views.patterns.sources import ELSEWHERE, UNPLACED, Source, Terrain, years_of
from extraction.incident_types import INCIDENT_TYPES
from geo.stats.contrast import Sites
from geo.stats.inference import dispersion

FEWEST_POINTS = 10
FEWEST_PLACED = 0.85

_AMPLE_POINTS = 30
_PLACEABLE = "can be placed on the map"
_DAYS_A_YEAR = 365.25
OUTSIDE = -1
_FEWEST_DAYS = 28
_AMPLE_FOR_BURSTS = 200_000
# Links are strays if they are at most this share of all, and their groups make the news at under this part of the rate.
_STRAY_SHARE, _STRAY_RATE = 0.15, 0.1


@dataclass(frozen=True)
class Blocks:
    ids: np.ndarray
    x: np.ndarray
    y: np.ndarray
    counts: np.ndarray


@dataclass(frozen=True, eq=False)
class Selection:
    source: Source
    kept: np.ndarray  # a mask of the rows, placed or not
    filtered: bool

    @classmethod
    def of(cls, source: Source, filters: Filters) -> Selection:
        return cls(source, filters.mask(source.rows) & (source.block != ELSEWHERE), filters != Filters())

    def narrow(self, mask: np.ndarray) -> Selection:
        return Selection(self.source, self.kept & mask, self.filtered)

    @cached_property
    def placed(self) -> np.ndarray:
        return np.flatnonzero(self.kept & (self.source.block >= 0))

    def __len__(self) -> int:
        return len(self.placed)

    @cached_property
    def by_block(self) -> np.ndarray:
        return np.bincount(self.source.block[self.placed], minlength=len(self.source.x))

    @cached_property
    def blocks(self) -> Blocks:
        ids = np.flatnonzero(self.by_block)
        return Blocks(ids, self.source.x[ids], self.source.y[ids], self.by_block[ids])

    @cached_property
    def by_year(self) -> np.ndarray:
        """Placed rows, indexed by the year itself."""
        return np.bincount(self.source.year[self.placed], minlength=1)

    @cached_property
    def by_kind(self) -> np.ndarray:
        return np.bincount(self.source.kind[self.placed], minlength=len(INCIDENT_TYPES))

    @cached_property
    def burst_on_a_block(self) -> float:
        """How many rows count as one event in a test of places, where a run of calls to one address is one."""
        source, rows = self.source, self.placed
        rows = rows[source.block[rows] % (1 + len(rows) // _AMPLE_FOR_BURSTS) == 0]
        rows = rows[~np.isnat(source.moment[rows])]
        return dispersion(source.moment[rows].astype("datetime64[W]").astype(int), lag=2, place=source.block[rows])

    @cached_property
    def burst_in_a_day(self) -> float:
        """The same for a test of times, where a bad night across town is one event too."""
        moments = self.source.moment[self.kept]
        return dispersion(moments[~np.isnat(moments)].astype("datetime64[D]").astype(int), lag=7)

    @property
    def span(self) -> str:
        return year_span(np.flatnonzero(self.by_year[1:]) + 1)

    @property
    def title(self) -> str:
        return f"{len(self):,} {self.source.noun}, {self.span}"

    def near(self, x: float, y: float, *, within: float) -> str:
        """Name a spot by the block that weighs most on it."""
        blocks = self.blocks
        weight = np.log(blocks.counts) - ((blocks.x - x) ** 2 + (blocks.y - y) ** 2) / (2 * within**2)
        addresses = self.source.address[blocks.ids]
        address = addresses[np.where(addresses == "", -np.inf, weight).argmax()]
        return f"near {'the ' if ' block of ' in address else ''}{address}" if address else "where the map shows"

    def too_few(self, *, needed: int = FEWEST_POINTS, which: str = _PLACEABLE, count: int | None = None) -> str:
        if self.source.rows.empty:
            return f"This study has no {self.source.noun} yet."
        if count is None and (self.source.block == UNPLACED).all():
            return f"None of the {self.source.noun} could be placed on the map. Add a street file on the Data page."
        rows = f"{self.source.noun} under these filters" if self.filtered else self.source.noun
        count = len(self) if count is None else count
        if which == _PLACEABLE and count == self.kept.sum():  # placing them is not the trouble
            return f"There are too few {rows} ({count:,}); this needs at least {needed}."
        opening = f"Only {count:,} of the" if count else "None of the"
        return f"{opening} {rows} {which}; this needs at least {needed}."

    def report_time_cautions(self) -> tuple[str, ...]:
        rows = self.source.rows
        if "date_is_report" not in rows or rows["date_is_report"].to_numpy()[self.kept].sum() <= self.kept.sum() / 2:
            return ()
        return ("The police files give when each incident was reported, which may be long after it happened.",)

    def placement_cautions(self) -> tuple[str, ...]:
        totals = np.bincount(self.source.year[self.kept], minlength=len(self.by_year))
        if len(self) < FEWEST_PLACED * totals.sum():
            share = f"{len(self) / totals.sum():.0%} of the {totals.sum():,} {self.source.noun}"
            return (f"Only {share} have a usable place. The rest may lie elsewhere, so the map can mislead.",)
        placed = np.pad(self.by_year, (0, len(totals) - len(self.by_year)))
        poor = np.flatnonzero(((placed < FEWEST_PLACED * totals) & (totals >= 5 * FEWEST_POINTS))[1:]) + 1
        if len(poor):
            return (f"Under {FEWEST_PLACED:.0%} of the {self.source.noun} of {year_span(poor)} have a usable place.",)
        return ()


@dataclass(frozen=True)
class Pair:
    news: Selection
    police: Selection
    cautions: tuple[str, ...]


def select_pair(terrain: Terrain, filters: Filters, *, like_with_like: bool) -> Pair:
    """Both sources, cut to the years and types that they share unless that would leave too little of the news."""
    news, police = Selection.of(terrain.news, filters), Selection.of(terrain.police, filters)
    remarks: tuple[str, ...] = ()
    if len(news) and len(police):
        shared_news = _shared_years(news, terrain)
        shared_police = _shared_years(police, terrain).narrow((shared_news.by_kind > 0)[terrain.police.kind])
        enough = min(len(shared_news), len(shared_police)) >= FEWEST_POINTS and len(shared_news) >= min(
            len(news) / 2, _AMPLE_POINTS
        )
        if like_with_like and enough:
            remarks = _left_out(news, shared_news, police, shared_police)
            news, police = shared_news, shared_police
        elif len(shared_news) < 0.9 * len(news) or len(shared_police) < 0.9 * len(police):
            remarks = (
                f"These are not like for like. The news is from {news.span} and the records from {police.span}, with "
                f"{len(shared_news):,} of the {len(news):,} news incidents in a year and type that both cover. "
                "A difference between the two may only reflect that.",
            )
    return Pair(news, police, remarks + news.placement_cautions() + police.placement_cautions())


def _shared_years(selection: Selection, terrain: Terrain) -> Selection:
    source = selection.source
    kinds, years = np.arange(len(INCIDENT_TYPES))[:, None], np.arange(source.year.max(initial=0) + 1)
    shared = terrain.police.calendar.covers_years(kinds, years) & terrain.news.calendar.covers_years(kinds, years)
    return selection.narrow(shared[source.kind, source.year])


def _left_out(news: Selection, kept_news: Selection, police: Selection, kept_police: Selection) -> tuple[str, ...]:
    losses = [
        f"{len(whole) - len(kept):,} of the {whole.source.noun}"
        for whole, kept in ((news, kept_news), (police, kept_police))
        if len(kept) < len(whole)
    ]
    if not losses:
        return ()
    kinds = np.flatnonzero(kept_police.by_kind)
    types = f" ({type_names(kinds)})" if len(kinds) <= 3 else ""
    return (f"To compare like with like, this keeps the years and types{types} that both sources cover. "
            f"That leaves out {listed(losses)}.",)  # fmt: skip


def newsworthy_strata(records: Selection) -> tuple[Selection, np.ndarray]:
    """The records of the kinds and years that the news covers, and each row's kind and year as one number.

    A type's minor offences are a kind of their own: the news of shootings says nothing of scuffles.
    """
    source = records.source
    in_news = source.rows["in_news"].to_numpy(dtype=bool)
    kind = 2 * source.kind + source.rows["minor"].to_numpy(dtype=bool)
    for group in kind, source.year:
        records = records.narrow(_in_the_news(group, records.kept, in_news)[group])
    return records, source.year * 2 * len(INCIDENT_TYPES) + kind


def _in_the_news(group: np.ndarray, kept: np.ndarray, in_news: np.ndarray) -> np.ndarray:
    """Which groups the news covers. A few stray links into a large group would swamp the base, so they do not count."""
    totals, links = (np.bincount(group[rows], minlength=group.max(initial=0) + 1) for rows in (kept, kept & in_news))
    rates = links / totals.clip(1)
    if not links.any():
        return links > 0
    typical = np.median(np.repeat(rates, links))
    faintest = np.argsort(rates, kind="stable")
    few = np.empty(len(rates), dtype=bool)
    few[faintest] = np.cumsum(links[faintest]) <= _STRAY_SHARE * links.sum()
    return ~(few & (rates < _STRAY_RATE * typical))


def _burst(selection: Selection, marks: np.ndarray) -> float:
    """The rarer of two groups decides how far their ratio strays."""
    groups = selection.narrow(marks), selection.narrow(~marks)
    return float(
        np.average([each.burst_on_a_block for each in groups], weights=[1 / (1 + len(each)) for each in groups])
    )


def sites_of(selection: Selection, stratum: np.ndarray, marks: np.ndarray) -> Sites:
    source, rows = selection.source, selection.placed
    keys = stratum[rows] * len(source.x) + source.block[rows]
    sites, totals = np.unique(keys, return_counts=True)
    marked = np.bincount(np.searchsorted(sites, np.sort(keys[marks[rows]])), minlength=len(sites))
    strata, blocks = np.divmod(sites, len(source.x))
    return Sites(source.x[blocks], source.y[blocks], strata, totals, marked, _burst(selection, marks))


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
    return calendar.covered[selection.by_kind.argmax()] & filters.allows_days(calendar.days)


def _within(years: np.ndarray, span: tuple[int, int] | None) -> np.ndarray:
    first, last = span or (0, 9999)
    return (years >= first) & (years <= last)


def split_days(
    selection: Selection, filters: Filters, names: list[str], period_of_day: np.ndarray, *, whole_years: bool = False
) -> Periods:
    """Split by a period for each day of the calendar. With `whole_years`, a row known only by its year counts too."""
    source, calendar = selection.source, selection.source.calendar
    period_of_day = np.where(filters.allows_days(calendar.days), period_of_day, OUTSIDE)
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
        days / _DAYS_A_YEAR,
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
    for number, span in enumerate(spans):
        period_of_day[_within(years, span)] = number
    names = [f"{first}–{last}" if last > first else f"{first}" for first, last in spans]
    return split_days(selection, filters, names, period_of_day, whole_years=True)


def halves(selection: Selection, filters: Filters) -> list[tuple[int, int]]:
    """The earlier and the later half of the covered years; nothing if there is only one."""
    years = covered_years(selection, filters)
    return [(int(half[0]), int(half[-1])) for half in np.array_split(years, 2)] if len(years) > 1 else []
