"""One result, as both the pages and the report draw it, and small pieces of the sentences that views write."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

import numpy as np

from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS

if TYPE_CHECKING:
    import pandas as pd
    from altair import TopLevelMixin

    from geo.maps.layers import MapView


_LONG_GAP_YEARS = 5


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def type_names(kinds: Iterable[int]) -> str:
    labels = TYPE_LABELS | {"other": "other offences"}  # "other" alone does not fit a sentence
    return listed([labels[INCIDENT_TYPES[kind]].lower() for kind in kinds])


def year_span(years: np.ndarray) -> str:
    """Sorted years as runs of consecutive ones. Many runs are given by their outer ends."""
    if not len(years):
        return "undated"
    runs = np.split(years, np.flatnonzero(np.diff(years) > 1) + 1)
    return listed(
        [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in (runs if len(runs) < 4 else [years])]
    )


def usual_years(counts: np.ndarray) -> tuple[int, int]:
    """The first and last year but for strays, such as one record dated 1916. `counts` is indexed by the year."""
    years = np.flatnonzero(counts[1:]) + 1
    if not len(years):
        return 0, 0

    def first_usual(years: np.ndarray) -> int:
        so_far, total = np.cumsum(counts[years])[:-1], counts[years].sum()
        far_off = (np.abs(np.diff(years)) > _LONG_GAP_YEARS) & (so_far <= max(0.02 * total, total >= 10))
        strays = np.flatnonzero(far_off | (so_far <= 0.001 * total))
        return int(years[strays[-1] + 1 if len(strays) else 0])

    return first_usual(years), first_usual(years[::-1])


def rounded(value: float) -> str:
    """Two or three figures, with no exponent."""
    return f"{value:,.0f}" if abs(value) >= 10 else np.format_float_positional(value, 2, fractional=False, trim="-")


@dataclass(frozen=True, eq=False)
class Finding:
    """All text is plain, never Markdown, so it may quote users' streets and names."""

    title: str
    sentence: str  # what the result shows; where `too_few`, why there is none
    _: KW_ONLY
    map: MapView | None = None
    chart: TopLevelMixin | None = None
    table: pd.DataFrame | None = None  # with the headings that readers see
    cautions: tuple[str, ...] = ()  # what limits the result
    notes: tuple[tuple[str, str], ...] = ()  # a heading and a sentence for each part of the map
    too_few: bool = False  # a page then offers to pool the years, and still draws any map
    method: str = ""  # how it was worked out, with its settings: folded away on a page, listed in the report
