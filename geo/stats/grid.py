"""The square grid on which surfaces are worked out, and the part of it that lies in the study's window."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely


@dataclass(frozen=True, eq=False)
class Grid:
    """Surfaces are indexed [row, column], with row 0 in the south."""

    x: np.ndarray  # cell centres
    y: np.ndarray
    inside: np.ndarray

    @classmethod
    def over(cls, window: shapely.Geometry, *, size: int = 512) -> Grid:
        """Cover `window` with square cells, `size` of them along its longer side."""
        west, south, east, north = window.bounds
        cell = max(east - west, north - south) / size
        x, y = (
            low + cell * (0.5 + np.arange(max(2, int(np.ceil((high - low) / cell - 1e-6)))))
            for low, high in ((west, east), (south, north))
        )
        shapely.prepare(window)
        return cls(x, y, shapely.intersects_xy(window, x[None, :], y[:, None]))

    @property
    def cell(self) -> float:
        return float(self.x[1] - self.x[0])

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        half = self.cell / 2
        return float(self.x[0] - half), float(self.y[0] - half), float(self.x[-1] + half), float(self.y[-1] + half)

    def cell_of(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The row and column nearest to each point."""
        row = np.rint((y - self.y[0]) / self.cell).clip(0, len(self.y) - 1)
        column = np.rint((x - self.x[0]) / self.cell).clip(0, len(self.x) - 1)
        return row.astype(np.intp), column.astype(np.intp)

    def peak(self, surface: np.ndarray) -> tuple[float, float]:
        row, column = np.unravel_index(np.nanargmax(surface), surface.shape)
        return float(self.x[column]), float(self.y[row])

    def outline(self, surface: np.ndarray, level: float) -> shapely.Geometry:
        """The part of the window where `surface` is above `level`."""
        from contourpy import FillType, contour_generator

        values = np.where(self.inside & np.isfinite(surface), surface, level - 1)
        contours = contour_generator(self.x, self.y, values, fill_type=FillType.OuterOffset)
        polygons = []
        for points, offsets in zip(*contours.filled(level, np.inf), strict=True):
            shell, *holes = np.split(np.asarray(points), np.asarray(offsets)[1:-1])
            polygons.append(shapely.Polygon(shell, holes))
        return shapely.MultiPolygon(polygons).simplify(self.cell / 2)
