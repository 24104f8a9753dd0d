"""A study's two sources as arrays in metres, each with the days on which it could have held each type of incident."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
import shapely

from extraction.incident_types import INCIDENT_TYPES
from geo.maps import palette
from geo.projection import Projection
from geo.stats.density import BLOCK_METRES, Grid

if TYPE_CHECKING:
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


def news_calendar(study: BuiltStudy) -> Calendar:
    """The years in which stories were published, from the first story to the last. An old case recalled adds none."""
    incidents = study.incidents()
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

    @property
    def name(self) -> str:
        return self.noun.capitalize()


@dataclass(frozen=True, eq=False)
class Terrain:
    """The one projection, window and set of grids that every comparison in a study shares."""

    projection: Projection
    _window: shapely.Geometry
    police: Source
    news: Source
    _grids: dict[int, Grid] = field(default_factory=dict)

    @property
    def window(self) -> shapely.Geometry:
        """A copy each time: shapely indexes a geometry in place on first use, and visitors' threads would race."""
        return copy.copy(self._window)

    def source(self, name: SourceName) -> Source:
        return self.police if name == "police" else self.news

    def grid(self, size: int) -> Grid:
        if size not in self._grids:
            self._grids[size] = Grid.over(self.window, size=size)
        return self._grids[size]


def terrain_of(study: BuiltStudy) -> Terrain:
    return _terrain(study, study.version)


@lru_cache(maxsize=2)
def _terrain(study: BuiltStudy, version: Hashable) -> Terrain:
    outline = study.window()
    if outline is None or outline.is_empty:
        outline = shapely.box(0, 0, 0.01, 0.01)  # nothing is placed, and every view will say so
    projection = Projection.around(outline.centroid.x, outline.centroid.y)
    window = projection.geometry_to_metres(outline)
    # A street that forms the boundary may be drawn just outside it.
    reach = window.simplify(10).buffer(BLOCK_METRES)
    shapely.prepare(reach)

    def source(noun: str, colour: str, rows: pd.DataFrame, calendar: Calendar, times: tuple[np.ndarray, ...]) -> Source:
        block, x, y, address = _blocks(rows, projection, reach)
        kind = pd.Categorical(rows["type"]).set_categories(INCIDENT_TYPES).fillna("other").codes.astype(np.intp)
        year = rows["year"].fillna(0).to_numpy(dtype=np.intp)
        return Source(noun, colour, rows, calendar, block, kind, year, times[0], times[1], x, y, address)

    cases, incidents = study.cases(), study.incidents()
    police_times = cases["date"].to_numpy(dtype="datetime64[m]"), cases["has_time"].to_numpy(dtype=bool)
    police = source("police records", palette.POLICE, cases, police_calendar(study), police_times)
    news = source("news incidents", palette.NEWS, incidents, news_calendar(study), _news_times(incidents))
    news.block[incidents["elsewhere"].to_numpy(dtype=bool)] = ELSEWHERE
    return Terrain(projection, window if window.area > BLOCK_METRES**2 else reach, police, news)


def _blocks(rows: pd.DataFrame, projection: Projection, reach: shapely.Geometry) -> tuple[np.ndarray, ...]:
    longitude, latitude = (rows[name].to_numpy(dtype=float, na_value=np.nan) for name in ("longitude", "latitude"))
    placed = np.flatnonzero(rows["mappable"].to_numpy(dtype=bool) & np.isfinite(longitude + latitude))
    east, north = (np.rint(degrees[placed] * 1e4).astype(np.int64) for degrees in (longitude, latitude))
    codes, keys = pd.factorize((east << 32) + north)
    example = np.zeros(len(keys), dtype=np.intp)
    example[codes] = placed
    x, y = projection.to_metres(longitude[example], latitude[example])
    block = np.full(len(rows), UNPLACED)
    block[placed] = np.where(shapely.intersects_xy(reach, x, y)[codes], codes, ELSEWHERE)
    return block, x, y, rows["address"].take(example).astype("string").fillna("").to_numpy(dtype=object)


def _news_times(incidents: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    days = incidents["date"].to_numpy(dtype="datetime64[D]")
    clock = pd.to_timedelta(incidents["time"].astype("string").str[:5] + ":00", errors="coerce")
    has_time = clock.notna().to_numpy() & ~np.isnat(days)
    return days + clock.fillna(pd.Timedelta(0)).to_numpy(dtype="timedelta64[m]"), has_time
