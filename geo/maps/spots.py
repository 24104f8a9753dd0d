"""Rows gathered by the spot that they share, so that a map's weight follows its blocks and not its rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geo.maps.layers import Points

UNITS_A_DEGREE = 100_000  # about a metre
MAX_SPOTS = 50_000
MAX_DETAILS = 100_000
MAX_DETAILS_A_SPOT = 12


@dataclass(frozen=True)
class Spots:
    x: np.ndarray  # whole units of 1 / UNITS_A_DEGREE
    y: np.ndarray
    counts: np.ndarray
    titles: list[str]
    details: list[str]  # each distinct text once
    # One entry for each spot and detail kept, by spot and then commonest first.
    detail_spots: np.ndarray
    detail_codes: np.ndarray
    detail_counts: np.ndarray


def gather(points: Points) -> Spots:
    rows = points.rows
    x, y = (rows[name].to_numpy(dtype=float, na_value=np.nan) for name in ("longitude", "latitude"))
    placed = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    x, y = (np.rint(values[placed] * UNITS_A_DEGREE).astype(np.int64) for values in (x, y))
    spot_of_row, count = _number_spots(x, y)
    first = np.zeros(count, dtype=np.intp)
    first[spot_of_row[::-1]] = np.arange(len(placed))[::-1]
    titles = rows[points.title].take(placed[first]).astype("string").fillna("").tolist()
    codes, details = pd.factorize(rows[points.detail].take(placed)) if points.detail else (np.full(len(x), -1), [])
    return Spots(
        x[first],
        y[first],
        np.bincount(spot_of_row, minlength=count),
        titles,
        *_commonest_details(spot_of_row, codes, pd.Index(details), spots=count),
    )


def _number_spots(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, int]:
    """Number the distinct spots. Past MAX_SPOTS, rows share ever larger cells, each drawn at one of its rows."""
    numbers, keys = pd.factorize((x << 32) + y)
    x, y = np.divmod(keys + 2**31, 2**32)
    merged, count, shift = np.arange(len(keys)), len(keys), 4
    while count > MAX_SPOTS:
        merged, cells = pd.factorize((x >> shift << 32) + (y >> shift))
        count, shift = len(cells), shift + 1
    return merged[numbers], count


def _commonest_details(
    spot_of_row: np.ndarray, codes: np.ndarray, details: pd.Index, *, spots: int
) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    kinds = max(len(details), 1)
    pairs, counts = np.unique((spot_of_row * kinds + codes)[codes >= 0], return_counts=True)
    spot, code = np.divmod(pairs, kinds)
    order = np.argsort(spot * (len(codes) + 1) - counts, kind="stable")
    rank = np.arange(len(spot)) - np.searchsorted(spot, spot)
    kept = order[rank < min(MAX_DETAILS_A_SPOT, MAX_DETAILS // max(spots, 1))]
    renumbered, used = pd.factorize(code[kept])
    return [str(detail) for detail in details[used]], spot[kept], renumbered, counts[kept]
