"""The rows of one source that a view is about, and ways to split them that compare like with like."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import type_names, usual_years, year_span
from darkfigure.views.patterns.sources import ELSEWHERE, UNPLACED, Source, SourceName, Terrain, terrain_of, years_of
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.stats.contrast import Sites
from geo.stats.inference import dispersion

FEWEST_POINTS = 10
FEWEST_PLACED = 0.85

_WORTH_A_REMARK = 0.02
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
    streets: bool = False  # a row with only a street counts as placed, as it can in a density

    @classmethod
    def of(cls, source: Source, filters: Filters, *, streets: bool = False) -> Selection:
        return cls(source, filters.mask(source.rows) & (source.block != ELSEWHERE), filters != Filters(), streets)

    def narrow(self, mask: np.ndarray) -> Selection:
        return replace(self, kept=self.kept & mask)

    def on(self, source: Source) -> Selection:
        """The same rows, as far as a cut of their terrain holds them."""
        return self if source is self.source else replace(self, source=source).narrow(source.block != ELSEWHERE)

    @cached_property
    def on_blocks(self) -> np.ndarray:
        return np.flatnonzero(self.kept & (self.source.block >= 0))

    @cached_property
    def on_streets(self) -> np.ndarray:
        return np.flatnonzero(self.kept & (self.source.street >= 0))

    @cached_property
    def placed(self) -> np.ndarray:
        return np.concatenate([self.on_blocks, self.on_streets]) if self.streets else self.on_blocks

    def __len__(self) -> int:
        return len(self.placed)

    @cached_property
    def by_block(self) -> np.ndarray:
        return np.bincount(self.source.block[self.on_blocks], minlength=len(self.source.x))

    def points(self, weights: np.ndarray | None = None) -> Blocks:
        """Its blocks, and then points along its streets, whose ids are negative. `weights` go with `placed`."""
        source, spread, split = self.source, self.source.spread, len(self.on_blocks)
        weights = np.ones(len(self)) if weights is None else weights
        at_blocks = np.bincount(source.block[self.on_blocks], weights[:split], len(source.x))
        by_street = np.bincount(source.street[self.placed[split:]], weights[split:], len(spread.streets.names))
        counts = np.concatenate([at_blocks, by_street[spread.street] * spread.share])
        ids, used = np.concatenate([np.arange(len(source.x)), -1 - spread.street]), counts > 0
        return Blocks(ids[used], np.r_[source.x, spread.x][used], np.r_[source.y, spread.y][used], counts[used])

    def share_near(self, x: float, y: float, *, radius: float) -> float:
        points = self.points()
        return float(points.counts[np.hypot(points.x - x, points.y - y) <= radius].sum() / len(self))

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
        source, rows = self.source, self.on_blocks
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
        years, (first, last) = np.flatnonzero(self.by_year[1:]) + 1, usual_years(self.by_year)
        usual = years[(years >= first) & (years <= last)]
        return "mostly " * (len(usual) < len(years)) + year_span(usual)

    @property
    def title(self) -> str:
        return f"{len(self):,} {self.source.noun.removesuffix('s' * (len(self) == 1))}, {self.span}"

    def near(self, x: float, y: float, *, within: float) -> str:
        return f"near {self.spot(x, y, within=within)}"

    def spot(self, x: float, y: float, *, within: float) -> str:
        """Name a spot by the block or street that weighs most on it."""
        points, source = self.points(), self.source
        weight = np.log(points.counts) - ((points.x - x) ** 2 + (points.y - y) ** 2) / (2 * within**2)
        ids, place_of_point = np.unique(points.ids, return_inverse=True)
        names = np.append(source.address, source.spread.streets.names[::-1])[ids]
        weights = np.bincount(place_of_point, np.exp(weight - weight.max()))
        best = np.where(names == "", -1, weights).argmax()
        name = str(names[best])
        article = "a point on " if ids[best] < 0 else "the " * (" block of " in name)
        return article + name if name else "a spot that has no address in the files"

    def too_few(self, *, needed: int = FEWEST_POINTS, which: str = _PLACEABLE, count: int | None = None) -> str:
        if self.source.rows.empty:
            return f"This study has no {self.source.noun} yet."
        if count is None and not len(self) and (self.source.block == UNPLACED).all():
            return f"None of the {self.source.noun} could be placed on the map. Add a street file on the Data page."
        rows = f"{self.source.noun} under these filters" if self.filtered else self.source.noun
        count = len(self) if count is None else count
        if which == _PLACEABLE and count == self.kept.sum():  # placing them is not the trouble
            if not count:
                return f"There are no {rows}."
            return f"There are too few {rows} ({count:,}); this needs at least {needed}."
        opening = f"Only {count:,} of the" if count else "None of the"
        return f"{opening} {rows} {which}; this needs at least {needed}."

    def report_time_cautions(self) -> tuple[str, ...]:
        rows = self.source.rows
        if "date_is_report" not in rows or rows["date_is_report"].to_numpy()[self.kept].sum() <= self.kept.sum() / 2:
            return ()
        return ("The police files give when each incident was reported, which may be long after it happened.",)

    def placement_cautions(self) -> tuple[str, ...]:
        return self.street_cautions() + self.share_cautions()

    def street_cautions(self) -> tuple[str, ...]:
        count = len(self.on_streets)
        if count <= _WORTH_A_REMARK * (count + len(self.on_blocks)):
            return ()
        fate = f"{'it' if count == 1 else 'each'} is {'spread evenly along the street' if self.streets else 'left out'}"
        return (f"Only the street is known for {count:,} of the {self.source.noun}, so {fate}.",)

    def share_cautions(self) -> tuple[str, ...]:
        totals = np.bincount(self.source.year[self.kept], minlength=len(self.by_year))
        if len(self) < FEWEST_PLACED * totals.sum():
            share = f"{len(self) / totals.sum():.0%} of the {totals.sum():,} {self.source.noun}"
            return (f"Only {share} have a usable place. The rest may lie elsewhere, so the map can mislead.",)
        placed = np.pad(self.by_year, (0, len(totals) - len(self.by_year)))
        poor = np.flatnonzero(((placed < FEWEST_PLACED * totals) & (totals >= 5 * FEWEST_POINTS))[1:]) + 1
        if len(poor):
            return (f"Under {FEWEST_PLACED:.0%} of the {self.source.noun} of {year_span(poor)} have a usable place.",)
        return ()


def subject(*selections: Selection) -> str:
    """The years and types that some maps hold."""
    spans = " and ".join(dict.fromkeys(each.span for each in selections if len(each)))
    if len({each.span for each in selections if len(each)}) > 1:
        spans = "; ".join(f"{each.source.noun} {each.span}" for each in selections if len(each))
    kinds = np.flatnonzero(np.sum([each.by_kind for each in selections], axis=0))
    types = "All types" if len(kinds) == len(TYPE_LABELS) else type_names(kinds).capitalize()
    return f"{spans[:1].upper()}{spans[1:]} · {types}"


@dataclass(frozen=True)
class Footing:
    """One source on one ground, so that no time is compared with another of which the files cover more."""

    terrain: Terrain
    selection: Selection
    cautions: tuple[str, ...]


def even_footing(study: BuiltStudy, filters: Filters, source: SourceName, *, streets: bool = False) -> Footing:
    """Of the areas that the police files cover at one time or another, that which keeps the most records."""
    terrain = terrain_of(study, filters)
    whole = Selection.of(terrain.source(source), filters, streets=streets)
    if source == "news":
        return Footing(terrain, whole, ())
    cuts = [terrain.cut_to(ground) for ground in terrain.ground_numbers]
    cut = max(cuts, key=lambda cut: len(whole.on(cut.police)))
    return Footing(cut, whole.on(cut.police), cut.remarks(whole.kept))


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


def burst_between(*groups: Selection) -> float:
    """How many rows count as one event where two groups are compared. The rarer group matters more."""
    return float(
        np.average([each.burst_on_a_block for each in groups], weights=[1 / (1 + len(each)) for each in groups])
    )


def sites_of(selection: Selection, stratum: np.ndarray, marks: np.ndarray) -> Sites:
    source, rows = selection.source, selection.on_blocks
    keys = stratum[rows] * len(source.x) + source.block[rows]
    sites, totals = np.unique(keys, return_counts=True)
    marked = np.bincount(np.searchsorted(sites, np.sort(keys[marks[rows]])), minlength=len(sites))
    strata, blocks = np.divmod(sites, len(source.x))
    burst = burst_between(selection.narrow(marks), selection.narrow(~marks))
    return Sites(source.x[blocks], source.y[blocks], strata, totals, marked, burst)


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
    caution = f"This leaves out {type_names(dropped)}, which the police files do not cover in every period."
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
