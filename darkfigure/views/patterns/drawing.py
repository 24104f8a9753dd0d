"""Statistics in metres, turned into map layers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.sources import Terrain
from extraction.incident_types import TYPE_LABELS
from geo.maps.layers import Points, Scale, Shape, Shapes, Surface
from geo.stats.bandwidth import BLOCK_METRES, automatic_bandwidth
from geo.stats.contrast import Contrast
from geo.stats.grid import Grid

_FAINT_PEAK = 1 / 3


@dataclass(frozen=True)
class Canvas:
    """The one grid and bandwidth of a comparison."""

    terrain: Terrain
    grid: Grid
    bandwidth: float
    automatic: bool

    @classmethod
    def fitting(
        cls,
        terrain: Terrain,
        sparsest: Selection,
        *,
        bandwidth: float | None,
        size: int = 400,
        maps: int = 1,
        widen: float = 1,
    ) -> Canvas:
        """The automatic bandwidth suits the sparsest source, shared out among so many maps."""
        grid, blocks = terrain.grid(size), sparsest.blocks
        chosen = bandwidth or round(widen * automatic_bandwidth(blocks.x, blocks.y, blocks.counts, maps=maps), -1)
        return cls(terrain, grid, max(chosen, BLOCK_METRES, grid.cell), bandwidth is None)

    @property
    def method(self) -> str:
        rule = "from a plug-in estimate, never under a block's length" if self.automatic else "as chosen"
        return (
            f"Gaussian kernel with a bandwidth of {self.bandwidth:,.0f} m ({rule}), on cells of "
            f"{self.grid.cell:,.0f} m, corrected for the edge of the area. Each case counts once, at its block; "
            "stand-in locations are left out."
        )

    def surface(self, values: np.ndarray, scale: Scale, *, frame: str | None = None) -> Surface:
        return Surface(values, self.grid.bounds, self.terrain.projection, scale, frame=frame)

    def contours(self, contrast: Contrast, *, higher: str, lower: str) -> list[Shapes]:
        sides = ((higher, contrast.higher, False), (lower, contrast.lower, True))
        to_degrees = self.terrain.projection.geometry_to_degrees
        return [
            Shapes(name, [Shape(to_degrees(area), name)], fill=0, dashed=dashed)
            for name, area, dashed in sides
            if not area.is_empty
        ]

    def peak(self, selection: Selection, values: np.ndarray) -> str:
        return selection.near(*self.grid.peak(values), within=self.bandwidth / 2)

    def outlined_places(self, selection: Selection, area: shapely.Geometry, strength: np.ndarray) -> str:
        """Count the parts of a contour, and name the spot in them where `strength` is greatest."""
        shapely.prepare(area)
        within = shapely.intersects_xy(area, self.grid.x[None, :], self.grid.y[:, None]) & np.isfinite(strength)
        spot = self.peak(selection, np.where(within, strength, np.nan) if within.any() else strength)
        parts = shapely.get_num_geometries(area)
        return spot if parts == 1 else f"in {parts} places, most of all {spot}"


def markers(selection: Selection) -> Points:
    source = selection.source
    rows = source.rows[["latitude", "longitude", "address"]].take(selection.placed)
    rows["what"] = pd.Categorical.from_codes(source.kind[selection.placed], list(TYPE_LABELS.values()))
    return Points(source.name, rows, colour=source.colour, detail="what")


def two_figures(value: float) -> float:
    return float(f"{value:.2g}")


def shared_scale(label: str, surfaces: Sequence[np.ndarray]) -> Scale:
    """On even steps, a map whose peak is far below another's would look empty."""
    peaks = [np.nanmax(surface) for surface in surfaces]
    is_faint = any(0 < peak < _FAINT_PEAK * max(peaks) for peak in peaks)
    return Scale(label + " (uneven steps)" * is_faint, 0, two_figures(max(peaks)), square_root=is_faint)
