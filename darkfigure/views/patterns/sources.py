"""A study's two sources as arrays in metres, prepared once so that a change of filter costs only a count by block."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
import shapely

from darkfigure.views.patterns.calendars import Calendar, news_calendar, police_calendar
from extraction.incident_types import INCIDENT_TYPES
from geo.maps import palette
from geo.projection import Projection
from geo.stats.bandwidth import BLOCK_METRES
from geo.stats.grid import Grid

if TYPE_CHECKING:
    from darkfigure.study import Study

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


def terrain_of(study: Study) -> Terrain:
    return _terrain(study, study.version)


@lru_cache(maxsize=2)
def _terrain(study: Study, version: Hashable) -> Terrain:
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
    days = pd.to_datetime(incidents["date"]).to_numpy(dtype="datetime64[D]")
    clock = pd.to_timedelta(incidents["time"].astype("string").str[:5] + ":00", errors="coerce")
    has_time = clock.notna().to_numpy() & ~np.isnat(days)
    return days + clock.fillna(pd.Timedelta(0)).to_numpy(dtype="timedelta64[m]"), has_time
