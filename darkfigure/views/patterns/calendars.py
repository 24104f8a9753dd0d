"""The days on which a source could have held each type of incident. Rates divide by these, never by whole years."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from extraction.incident_types import INCIDENT_TYPES

if TYPE_CHECKING:
    from darkfigure.study import Study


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


def police_calendar(study: Study) -> Calendar:
    return Calendar.of_spans([_pairs(study.covered_spans(kind)) for kind in INCIDENT_TYPES])


def news_calendar(study: Study) -> Calendar:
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
