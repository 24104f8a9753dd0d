"""Getis-Ord Gi* on a grid of hexagons, and how each hot spot fared between two periods."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy import special
from scipy.spatial import KDTree

from geo.stats.inference import binomial_p, departures, discoveries

_ROW_HEIGHT = np.sqrt(3) / 2

NEW, PERSISTENT, FADING, UNCLASSED, COLD = "New", "Persistent", "Fading", "Hot, no clear trend", "Cold"

_LEAST_CHANGE = 1.25


@dataclass(frozen=True, eq=False)
class Hexagons:
    centres: np.ndarray  # (cells, 2)
    width: float  # between neighbouring centres

    @classmethod
    def over(cls, window: shapely.Geometry, x: np.ndarray, y: np.ndarray, *, width: float) -> Hexagons:
        """The cells whose centre is in the window, and those at its edge that hold one of the points."""
        west, south, east, north = window.bounds
        column, row = np.meshgrid(
            np.arange(-1, (east - west) / width + 1), np.arange((north - south) / (width * _ROW_HEIGHT) + 1)
        )
        centres = np.column_stack(
            [west + width * (column + row % 2 / 2).ravel(), south + width * _ROW_HEIGHT * row.ravel()]
        )
        shapely.prepare(window)
        keep = shapely.intersects_xy(window, *centres.T)
        keep[cls(centres, width).cell_of(x, y)] = True
        return cls(centres[keep], width)

    def __len__(self) -> int:
        return len(self.centres)

    def cell_of(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return KDTree(self.centres).query(np.column_stack([x, y]))[1]

    def share_out(self, x: np.ndarray, y: np.ndarray, counts: np.ndarray, *, side: float) -> np.ndarray:
        """Rows of counts at points, as rows of counts in cells, with each point spread over a square.

        On a grid of streets, some cells would otherwise be hot for catching more of the blocks' points.
        """
        steps = side * np.array([-1, 0, 1]) / 3
        cells = [self.cell_of(x + east, y + north) for east in steps for north in steps]
        return np.array([np.mean([np.bincount(each, row, len(self)) for each in cells], axis=0) for row in counts])

    def neighbourhood_sums(self, values: np.ndarray) -> np.ndarray:
        """Each cell's value plus those of the cells that touch it."""
        first, second = self._touching
        return values + np.bincount(first, values[second], len(self)) + np.bincount(second, values[first], len(self))

    @cached_property
    def _touching(self) -> np.ndarray:
        return KDTree(self.centres).query_pairs(1.1 * self.width, output_type="ndarray").T

    def polygons(self, cells: np.ndarray) -> np.ndarray:
        angles = np.radians(30 + 60 * np.arange(6))
        corners = self.width / np.sqrt(3) * np.column_stack([np.cos(angles), np.sin(angles)])
        return shapely.polygons(self.centres[cells, None, :] + corners)


def width_for(window: shapely.Geometry, *, cells: float, floor: float) -> float:
    """The width at which about so many hexagons fill the window."""
    return max(floor, float(np.sqrt(window.area / cells / _ROW_HEIGHT)))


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
