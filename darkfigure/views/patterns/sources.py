"""A study's two sources as arrays in metres, each with the days on which it could have held each type of incident."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
import shapely

from darkfigure.study.filters import Filters
from darkfigure.study.neighbourhoods import shared_points
from darkfigure.views.finding import year_span
from darkfigure.views.patterns.grounds import NEARLY_ALL, UNCOVERED, WHOLE, Grounds
from darkfigure.views.patterns.streets import Spread, StreetRows
from extraction.incident_types import INCIDENT_TYPES
from geo.maps import palette
from geo.projection import Projection
from geo.stats.density import BLOCK_METRES, Grid

if TYPE_CHECKING:
    from darkfigure.police.coverage import FileCoverage
    from darkfigure.study.built import BuiltStudy


@dataclass(frozen=True, eq=False)
class Calendar:
    days: np.ndarray  # datetime64[D], consecutive
    covered: np.ndarray  # [type, day]

    @classmethod
    def of_spans(cls, spans: list[np.ndarray]) -> Calendar:
        """From each type's (first day, last day) pairs."""
        ends = np.concatenate(spans)
        days = np.arange(ends.min(), ends.max() + 1) if len(ends) else np.zeros(1, dtype="datetime64[D]")
        covered = np.zeros((len(spans), len(days)), dtype=bool)
        for kind, pairs in enumerate(spans):
            for first, last in (pairs - days[0]).astype(int):
                covered[kind, first : last + 1] = True
        return cls(days, covered)

    @property
    def years(self) -> np.ndarray:
        return years_of(self.days)

    def position(self, moments: np.ndarray) -> np.ndarray:
        """Where each moment's day is in `days`; -1 outside them, or for NaT."""
        offset = (moments.astype("datetime64[D]") - self.days[0]).astype(np.int64)
        return np.where((offset >= 0) & (offset < len(self.days)), offset, -1)

    def covers_years(self, kinds: np.ndarray, years: np.ndarray) -> np.ndarray:
        """For each type and year, whether any day of it is covered."""
        own, starts = np.unique(self.years, return_index=True)
        by_year = np.logical_or.reduceat(self.covered, starts, axis=1)
        return (years >= own[0]) & (years <= own[-1]) & by_year[kinds, (years - own[0]).clip(0, len(own) - 1)]


def years_of(days: np.ndarray) -> np.ndarray:
    return days.astype("datetime64[Y]").astype(int) + 1970


def weekdays_of(moments: np.ndarray) -> np.ndarray:
    """Monday is 0."""
    return (moments.astype("datetime64[D]").astype(np.int64) + 3) % 7


def police_calendar(study: BuiltStudy) -> Calendar:
    return Calendar.of_spans([_pairs(study.covered_spans(kind)) for kind in INCIDENT_TYPES])


def news_calendar(study: BuiltStudy, sources: tuple[str, ...] = ()) -> Calendar:
    """The years in which stories were published, from the first story to the last. An old case recalled adds none."""
    incidents = Filters(sources=sources).apply(study.incidents())
    written = incidents["published"].astype("string").fillna(incidents["date"].astype("string")).dropna().str[:10]
    # A story dated only by its year may be from any day of it.
    first, last = (
        pd.to_datetime(written.where(written.str.len() > 4, written + end), format="%Y-%m-%d", errors="coerce").dropna()
        for end in ("-01-01", "-12-31")
    )
    spans = _pairs([(f"{year:04}-01-01", f"{year:04}-12-31") for year in first.dt.year.unique()])
    if len(spans):
        # Stories follow their incidents by a day or two.
        spans = spans.clip(np.datetime64(first.min(), "D") - 2, np.datetime64(last.max(), "D"))
    return Calendar.of_spans([spans] * len(INCIDENT_TYPES))


def _pairs(spans: list) -> np.ndarray:
    return np.array(spans, dtype="datetime64[D]").reshape(-1, 2)


SourceName = Literal["police", "news"]
UNPLACED, ELSEWHERE = -1, -2


@dataclass(frozen=True, eq=False)
class Source:
    noun: str
    colour: str
    rows: pd.DataFrame
    calendar: Calendar
    # For each row:
    block: np.ndarray  # a position in the arrays below, or UNPLACED or ELSEWHERE
    kind: np.ndarray  # a position in INCIDENT_TYPES
    year: np.ndarray  # 0 where unknown
    moment: np.ndarray  # datetime64[m]; NaT where the day is unknown
    has_time: np.ndarray
    # For each block:
    x: np.ndarray
    y: np.ndarray
    address: np.ndarray
    spread: Spread  # for the rows that have a street and no block

    @property
    def name(self) -> str:
        return self.noun.capitalize()

    @property
    def street(self) -> np.ndarray:
        return self.spread.streets.of_row

    def without(self, rows: np.ndarray) -> Source:
        return replace(self, block=np.where(rows, ELSEWHERE, self.block))

    def inside(self, reach: shapely.Geometry) -> Source:
        outside = np.append(~shapely.intersects_xy(reach, self.x, self.y), [False, False])[self.block]
        spread = self.spread.within(reach)
        return replace(self.without(outside | (spread.streets.of_row != self.street)), spread=spread)


@dataclass(frozen=True, eq=False)
class Terrain:
    """The one projection, window and set of grids that the maps of a comparison share."""

    projection: Projection
    _window: shapely.Geometry
    police: Source
    news: Source
    files: list[FileCoverage]
    is_bounded: bool  # its window was drawn by the user, and is not merely where the data lie
    is_part: bool = False  # of the study's area
    whole: Terrain | None = None  # that from which it was cut, to keep to one ground
    ground: int = WHOLE
    _grids: dict[int, Grid] = field(default_factory=dict, init=False)
    _cuts: dict[int, Terrain] = field(default_factory=dict, init=False)
    _coverable: dict[Source, np.ndarray] = field(default_factory=dict, init=False)

    @property
    def window(self) -> shapely.Geometry:
        """A copy each time: shapely indexes a geometry in place on first use, and visitors' threads would race."""
        return copy.copy(self._window)

    @property
    def share_of_whole(self) -> float:
        return self._window.area / (self.whole or self)._window.area

    def source(self, name: SourceName) -> Source:
        return self.police if name == "police" else self.news

    def grid(self, size: int) -> Grid:
        if size not in self._grids:
            self._grids[size] = Grid.over(self.window, size=size)
        return self._grids[size]

    def coverable(self, source: Source) -> np.ndarray:
        """The rows whose type the police files cover on that day, in a year that the news covers."""
        if source not in self._coverable:
            police, years = self.police.calendar, np.arange(source.year.max(initial=0) + 1)
            kinds = np.arange(len(INCIDENT_TYPES))[:, None]
            both = police.covers_years(kinds, years) & self.news.calendar.covers_years(kinds, years)
            day = police.position(source.moment)
            on_the_day = np.isnat(source.moment) | ((day >= 0) & police.covered[source.kind, day])
            self._coverable[source] = both[source.kind, source.year] & on_the_day
        return self._coverable[source]

    @cached_property
    def grounds(self) -> Grounds:
        grounds = Grounds.of_files(self.files, self.police.calendar.days, self.window, self.projection)
        if self.is_bounded or len(grounds.outlines) == 1:
            return grounds
        # Areas that were inferred from like files differ at their edges, and each is then less than their union.
        is_whole = _holds(grounds, self.police).all(axis=1)
        return replace(grounds, of_day=np.where(np.append(is_whole, False)[grounds.of_day], WHOLE, grounds.of_day))

    @cached_property
    def ground_numbers(self) -> list[int]:
        return sorted({WHOLE, *np.unique(self.grounds.of_day).tolist()} - {UNCOVERED})

    @cached_property
    def _holding(self) -> np.ndarray:
        return _holds(self.grounds, self.police)

    def ground_of(self, source: Source) -> np.ndarray:
        """What the police files covered for each row's type on its day."""
        return _ground_of(self.grounds, self.police.calendar, source)

    def cut_to(self, ground: int) -> Terrain:
        """Only this ground, and only the types and days for which the police files cover all of it."""
        if self.ground_numbers == [WHOLE]:
            return self
        if ground not in self._cuts:
            held = self._holding[:, ground] if ground != WHOLE else np.arange(len(self._holding)) == WHOLE
            own, calendar = self.ground_of(self.police), self.police.calendar
            police = self.police.without(~np.append(held, True)[own])
            covered = calendar.covered & np.append(held, False)[self.grounds.of_day]
            police, news = replace(police, calendar=replace(calendar, covered=covered)), self.news
            window = self.grounds.outlines[ground]
            if ground != WHOLE:
                # A record with no place may be from anywhere that its file covers.
                police = police.without((police.block == UNPLACED) & (police.street < 0) & (own != ground))
                police, news = (source.inside(_reach(window)) for source in (police, news))
            is_part = self.is_part or ground != WHOLE
            self._cuts[ground] = replace(
                self, _window=window, police=police, news=news, is_part=is_part, whole=self, ground=ground
            )
        return self._cuts[ground]

    def remarks(self, records: np.ndarray) -> tuple[str, ...]:
        """What keeping to one ground has done to these police records."""
        if self.whole is None:
            return ()
        own, year = self.whole.ground_of(self.whole.police), self.police.year
        if self.ground != WHOLE:
            years = np.unique(year[records & (own == self.ground)])
            when = f" in {year_span(years)}" if len(years) else " for some of the time"
            share = self.share_of_whole
            return (f"The police files cover only {share:.0%} of the area{when}, so the maps keep to that part.",)
        years = np.unique(year[records & (own > WHOLE)])
        remark = f"Records from {year_span(years)} are left out where the police files cover only part of the area."
        return (remark,) * bool(len(years))


def _ground_of(grounds: Grounds, calendar: Calendar, source: Source) -> np.ndarray:
    day = calendar.position(source.moment)
    return np.where(day >= 0, grounds.of_day[source.kind, day], UNCOVERED)


def _holds(grounds: Grounds, police: Source) -> np.ndarray:
    """[one, other]: whether the one ground holds nearly all the records that were published for the other."""
    own, count = _ground_of(grounds, police.calendar, police), len(grounds.outlines)
    rows = np.flatnonzero((police.block >= 0) & (own != UNCOVERED))
    inside = (shapely.intersects_xy(_reach(outline), police.x, police.y) for outline in grounds.outlines)
    held = np.array([np.bincount(own[rows], blocks[police.block[rows]], count) for blocks in inside])
    return (held >= NEARLY_ALL * np.bincount(own[rows], minlength=count)) | np.eye(count, dtype=bool)


def _reach(window: shapely.Geometry) -> shapely.Geometry:
    """A street that forms the boundary may be drawn just outside it."""
    reach = window.simplify(10).buffer(BLOCK_METRES)
    shapely.prepare(reach)
    return reach


def terrain_of(study: BuiltStudy, filters: Filters | None = None) -> Terrain:
    """With filters, its window is their areas, and its news covers the years of their sources."""
    if filters and (filters.areas or filters.sources):
        return _narrowed_terrain(study, study.version, filters.areas, filters.sources)
    return _terrain(study, study.version)


@lru_cache(maxsize=4)
def _narrowed_terrain(
    study: BuiltStudy, version: Hashable, areas: tuple[str, ...], sources: tuple[str, ...]
) -> Terrain:
    terrain, outlines = terrain_of(study), study.areas()
    terrain = replace(terrain, news=replace(terrain.news, calendar=news_calendar(study, sources)))
    if outlines is None or not (chosen := outlines["name"].isin(areas)).any():
        return terrain
    shapes = terrain.projection.geometry_to_metres(outlines["geometry"][chosen].to_numpy())
    window = shapely.union_all(shapely.make_valid(shapes)).intersection(shapely.make_valid(terrain.window)).buffer(0)
    if window.area < BLOCK_METRES**2:  # nothing there is on the maps, and every view will say so
        return terrain
    police, news = (source.inside(_reach(window)) for source in (terrain.police, terrain.news))
    return replace(terrain, _window=window, police=police, news=news, is_bounded=True, is_part=True)


@lru_cache(maxsize=2)
def _terrain(study: BuiltStudy, version: Hashable) -> Terrain:
    outline = study.window()
    if outline is None or outline.is_empty:
        outline = shapely.box(0, 0, 0.01, 0.01)  # nothing is placed, and every view will say so
    projection = Projection.around(outline.centroid.x, outline.centroid.y)
    window = projection.geometry_to_metres(outline)
    reach = _reach(window)

    def source(noun: str, colour: str, rows: pd.DataFrame, calendar: Calendar, times: tuple[np.ndarray, ...]) -> Source:
        block, x, y, address = _blocks(rows, projection, reach)
        kind = pd.Categorical(rows["type"]).set_categories(INCIDENT_TYPES).fillna("other").codes.astype(np.intp)
        year = rows["year"].fillna(0).to_numpy(dtype=np.intp)
        spread = Spread.along(StreetRows.find(rows, study.street_lines()), projection, reach)
        return Source(noun, colour, rows, calendar, block, kind, year, times[0], times[1], x, y, address, spread)

    cases, incidents = study.cases(), study.incidents()
    police_times = cases["date"].to_numpy(dtype="datetime64[m]"), cases["has_time"].to_numpy(dtype=bool)
    police = source("police records", palette.POLICE, cases, police_calendar(study), police_times)
    news = source("news incidents", palette.NEWS, incidents, news_calendar(study), _news_times(incidents))
    news = news.without(incidents["elsewhere"].to_numpy(dtype=bool))
    window = window if window.area > BLOCK_METRES**2 else reach
    return Terrain(projection, window, police, news, study.coverage(), is_bounded=study.boundary() is not None)


def _blocks(rows: pd.DataFrame, projection: Projection, reach: shapely.Geometry) -> tuple[np.ndarray, ...]:
    placed, codes, example, longitude, latitude = shared_points(rows)
    x, y = projection.to_metres(longitude, latitude)
    block = np.full(len(rows), UNPLACED)
    block[placed] = np.where(shapely.intersects_xy(reach, x, y)[codes], codes, ELSEWHERE)
    return block, x, y, rows["address"].take(example).astype("string").fillna("").to_numpy(dtype=object)


def _news_times(incidents: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    days = incidents["date"].to_numpy(dtype="datetime64[D]")
    clock = pd.to_timedelta(incidents["time"].astype("string").str[:5] + ":00", errors="coerce")
    has_time = clock.notna().to_numpy() & ~np.isnat(days)
    return days + clock.fillna(pd.Timedelta(0)).to_numpy(dtype="timedelta64[m]"), has_time
