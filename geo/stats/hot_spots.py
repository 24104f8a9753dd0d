"""Getis-Ord Gi* on hexagons, and how each hot spot fared between two periods."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from geo.stats.hexagons import Hexagons
from geo.stats.inference import binomial_p, departures, discoveries

NEW, PERSISTENT, FADING, UNCLASSED, COLD = "New", "Persistent", "Fading", "Hot, no clear trend", "Cold"

_LEAST_CHANGE = 1.25


@dataclass(frozen=True)
class GiStar:
    z: np.ndarray
    p: np.ndarray  # two-sided, before the false-discovery correction
    hot: np.ndarray
    cold: np.ndarray


def gi_star(hexagons: Hexagons, counts: np.ndarray) -> GiStar:
    cells = len(hexagons)
    size = hexagons.neighbourhood_sums(np.ones(cells))
    nearby = hexagons.neighbourhood_sums(counts)
    deviation = counts.std() * np.sqrt(size * (cells - size) / max(1, cells - 1))
    z = np.divide(nearby - size * counts.mean(), deviation, out=np.zeros(cells), where=deviation > 0)
    # Among mostly empty cells z is far from normal, and two chance points make a "hot spot". So a cell must
    # also fail the exact test of an even scatter.
    p = np.maximum(2 * special.ndtr(-np.abs(z)), binomial_p(nearby, counts.sum(), size / cells))
    clear = discoveries(p)
    return GiStar(z, p, clear & (z > 0), clear & (z < 0))


def classify_hot_spots(hexagons: Hexagons, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Each cell's class, or "" for an ordinary cell.

    A cell that merely slips across the threshold is not new or fading: its share of the points must have moved too.
    """
    whole, before, after = (gi_star(hexagons, counts) for counts in (earlier + later, earlier, later))
    classes = np.full(len(hexagons), "", dtype=object)
    # Three maps are three chances of a false alarm, so one period alone must pass a test ten times as strict.
    candidates = whole.hot | (before.hot & discoveries(10 * before.p)) | (after.hot & discoveries(10 * after.p))
    moved = np.zeros(len(hexagons), dtype=int)
    moved[candidates] = _moved(hexagons, earlier, later, candidates)
    classes[whole.cold] = COLD
    classes[whole.hot] = UNCLASSED
    classes[whole.hot & (np.minimum(before.z, after.z) > 1.96)] = PERSISTENT
    classes[after.hot & ~before.hot & (moved > 0)] = NEW
    classes[before.hot & ~after.hot & (moved < 0)] = FADING
    return classes


def _moved(hexagons: Hexagons, earlier: np.ndarray, later: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """1 or -1 where a neighbourhood's share of the points clearly rose or fell, and by enough to matter."""
    before, after = (hexagons.neighbourhood_sums(counts)[cells] for counts in (earlier, later))
    shares = before / max(1, earlier.sum()), after / max(1, later.sum())
    matters = np.maximum(*shares) >= _LEAST_CHANGE * np.minimum(*shares)
    return matters * departures(after, before + after, later.sum() / max(1, earlier.sum() + later.sum()))
