"""A grid of hexagons over a window, empty cells included."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree

_ROW_HEIGHT = np.sqrt(3) / 2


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
