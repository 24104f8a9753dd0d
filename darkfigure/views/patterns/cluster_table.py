"""What lies in each cluster: its streets, its counts in both sources, its trend, and who sees it."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

import numpy as np
import pandas as pd
import shapely

from darkfigure.filters import Filters
from darkfigure.views.patterns.periods import halves, split_years
from darkfigure.views.patterns.selection import FEWEST_POINTS, Pair, Selection
from darkfigure.views.patterns.sources import Source
from geo.parse_address import parse_address
from geo.stats.inference import binomial_p, departures

BOTH, NEWS_ONLY, POLICE_ONLY, UNSURE = "Both", "News only", "Police only", "Too few to tell"

_TRENDS = np.array(["No clear change", "Rising", "Falling"])  # by the sign of the change


def describe_clusters(
    pair: Pair, filters: Filters, *, news: list[shapely.Geometry], police: list[shapely.Geometry], area: float
) -> pd.DataFrame:
    tables = []
    for name, alone, own, other, outlines, rivals in (
        ("News", NEWS_ONLY, pair.news, pair.police, news, police),
        ("Police", POLICE_ONLY, pair.police, pair.news, police, news),
    ):
        members = {each: _members(each.source, outlines) for each in (own, other)}
        counts = {each: _totals(each, blocks) for each, blocks in members.items()}
        share = counts[own] / max(1, len(own))
        touched = shapely.intersects(np.array(outlines, dtype=object), shapely.union_all(rivals))
        if_evenly_spread = shapely.area(np.array(outlines, dtype=object)) / area
        seen = touched | (counts[other] >= np.maximum(2, np.minimum(share / 2, 2 * if_evenly_spread) * len(other)))
        # A sparse source can miss a place by luck, so its silence counts only where a gap that wide is unlikely.
        telling = (binomial_p(counts[other], len(other), share) < 0.1) & (len(other) >= FEWEST_POINTS)
        columns = {
            "Cluster": pd.array([f"{name} {number + 1}" for number in range(len(outlines))], dtype="str"),
            "Streets": [main_streets(own, blocks) for blocks in members[own]],
            "News incidents": counts[pair.news],
            "Police records": counts[pair.police],
            "Trend": _trends(own, filters, members[own]),
            "Seen by": np.where(seen, BOTH, np.where(telling, alone, UNSURE)),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def main_streets(selection: Selection, blocks: np.ndarray) -> str:
    """The three streets with most of the selection's rows among these blocks."""
    counts = selection.by_block[blocks]
    busiest = np.argsort(-counts, kind="stable")[: min(40, np.count_nonzero(counts))]
    streets = Counter[str]()
    for address, count in zip(selection.source.address[blocks[busiest]], counts[busiest], strict=True):
        streets[_street(address)] += count
    return ", ".join([street for street, _ in streets.most_common() if street][:3])


@lru_cache(maxsize=20_000)
def _street(address: str) -> str:
    parsed = parse_address(address)
    return parsed.street.label() if parsed else ""


def _members(source: Source, outlines: list[shapely.Geometry]) -> list[np.ndarray]:
    x, y, members = source.x, source.y, []
    for outline in outlines:
        west, south, east, north = outline.bounds
        near = np.flatnonzero((x >= west) & (x <= east) & (y >= south) & (y <= north))
        members.append(near[shapely.intersects_xy(outline, x[near], y[near])])
    return members


def _totals(selection: Selection, members: list[np.ndarray]) -> np.ndarray:
    return np.array([selection.by_block[blocks].sum() for blocks in members], dtype=int)


def _trends(selection: Selection, filters: Filters, members: list[np.ndarray]) -> np.ndarray:
    years = np.flatnonzero(selection.by_year[1:]) + 1
    within = Filters((int(years[0]), int(years[-1])), filters.types) if len(years) else filters
    # Years that were cut to compare like with like must not count as quiet ones, so those in between come back.
    source = selection.source
    unbroken = Selection.of(source, within).narrow((selection.by_kind > 0)[source.kind])
    periods = split_years(unbroken, within, halves(unbroken, within))
    if len(periods.names) < 2:
        return np.full(len(members), "")
    earlier, later = (_totals(periods.part(number), members) for number in (0, 1))
    return _TRENDS[departures(later, earlier + later, periods.expected_shares()[1])]
