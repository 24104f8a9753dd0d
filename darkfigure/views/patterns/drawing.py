"""Statistics in metres, turned into map layers and into one small map for each period."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from darkfigure.views.finding import counted, rounded
from darkfigure.views.patterns.selection import Periods, Selection, subject
from darkfigure.views.patterns.sources import Terrain
from extraction.incident_types import TYPE_LABELS
from geo.maps import palette
from geo.maps.layers import Bounds, MapView, Panel, Points, Scale, Shape, Shapes, Surface
from geo.stats.contrast import Contrast
from geo.stats.density import BLOCK_METRES, Grid, automatic_bandwidth, kernel_density
from geo.stats.inference import uneven

_FAINT_PEAK = 1 / 3


@dataclass(frozen=True)
class Smoothing:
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
    ) -> Smoothing:
        """The automatic bandwidth suits the sparsest source, shared out among so many maps."""
        grid, blocks = terrain.grid(size), sparsest.points()
        chosen = bandwidth or round(widen * automatic_bandwidth(blocks.x, blocks.y, blocks.counts, maps=maps), -1)
        return cls(terrain, grid, max(chosen, BLOCK_METRES, grid.cell), bandwidth is None)

    @property
    def method(self) -> str:
        rule = "from a plug-in estimate, never under a block's length" if self.automatic else "as chosen"
        return (
            f"Gaussian kernel with a bandwidth of {self.bandwidth:,.0f} m ({rule}), on cells of "
            f"{self.grid.cell:,.0f} m, corrected for the edge of the area. Each case counts once, and "
            "stand-in locations are left out."
        )

    def density(self, selection: Selection, weights: np.ndarray | None = None) -> np.ndarray:
        points = selection.points(weights)
        return kernel_density(self.grid, points.x, points.y, points.counts, bandwidth=self.bandwidth)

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

    def peak(self, selection: Selection, values: np.ndarray, within: shapely.Geometry | None = None) -> str:
        return selection.near(*self.grid.peak(values, within=within), within=self.bandwidth / 2)

    def outlined_places(self, selection: Selection, area: shapely.Geometry, strength: np.ndarray) -> str:
        """Count the parts of a contour, and name the spot in them where `strength` is greatest."""
        spot, parts = self.peak(selection, strength, area), shapely.get_num_geometries(area)
        return spot if parts == 1 else f"in {parts} places, most of all {spot}"


def markers(selection: Selection) -> Points:
    source = selection.source
    rows = source.rows[["latitude", "longitude", "address"]].take(selection.on_blocks)
    rows["what"] = pd.Categorical.from_codes(source.kind[selection.on_blocks], list(TYPE_LABELS.values()))
    return Points(source.name, rows, colour=source.colour, detail="what")


def street_shapes(selection: Selection) -> list[Shapes]:
    source, streets = selection.source, selection.source.spread.streets
    numbers, counts = np.unique(source.street[selection.on_streets], return_counts=True)
    shapes = [
        Shape(
            streets.lines[number],
            streets.names[number],
            [f"{counted(count, source.noun.removesuffix('s'))}, somewhere along this street"],
            properties={"count": count},
        )
        for number, count in zip(numbers, counts, strict=True)
    ]
    return [Shapes(f"{source.name}, street only", shapes, colour=source.colour, fill=0)] if shapes else []


def one_by_one(selection: Selection) -> list[Shapes | Points]:
    """For too few to make a density."""
    return [*street_shapes(selection), *([markers(selection)] if len(selection.on_blocks) else [])]


def edge(terrain: Terrain) -> list[Shapes]:
    """The outline of a part of the study's area, without which the rest would look free of incidents."""
    if not terrain.is_part:
        return []
    outline = terrain.projection.geometry_to_degrees(terrain.window.simplify(20))
    return [Shapes("The area mapped", [Shape(outline)], colour=palette.MATCHED, fill=0)]


def framed(terrain: Terrain, panels: Sequence[Panel], *selections: Selection) -> MapView:
    """The panels with their terrain's edge and bounds, and the years and types of the selections."""
    return MapView(
        [Panel(panel.title, [*edge(terrain), *panel.layers]) for panel in panels],
        bounds=bounds_of(terrain),
        subject=subject(*selections),
    )


def bounds_of(terrain: Terrain) -> Bounds | None:
    return terrain.projection.geometry_to_degrees(terrain.window).bounds if terrain.is_part else None


def two_figures(value: float) -> float:
    return float(f"{value:.2g}")


def shared_scale(label: str, surfaces: Sequence[np.ndarray]) -> Scale:
    """On even steps, a map whose peak is far below another's would look empty."""
    peaks = [np.nanmax(surface) for surface in surfaces]
    is_faint = any(0 < peak < _FAINT_PEAK * max(peaks) for peak in peaks)
    return Scale(label + " (uneven steps)" * is_faint, 0, two_figures(max(peaks)), square_root=is_faint)


@dataclass(frozen=True)
class Multiples:
    map: MapView
    sentence: str
    method: str


def draw_periods(
    terrain: Terrain,
    periods: Periods,
    *,
    bandwidth: float | None,
    titles: list[str] | None = None,
    slider: bool = False,
    preposition: str = "in",
) -> Multiples:
    selection, names = periods.selection, periods.names
    source, rows = selection.source, selection.placed
    smoothing = Smoothing.fitting(terrain, selection, bandwidth=bandwidth, size=240, maps=len(names))
    parts = [periods.part(number) for number in range(len(names))]
    surfaces = [smoothing.density(part, periods.weights(part.placed)) for part in parts]
    scale = shared_scale(f"{source.name} per km², as a yearly rate", surfaces)
    titled = [
        (f"{title} · {count:,}", surface)
        for title, count, surface in zip(titles or names, periods.totals(rows), surfaces, strict=True)
    ]
    if slider:
        panels = [Panel(selection.title, [smoothing.surface(surface, scale, frame=title) for title, surface in titled])]
    else:
        panels = [Panel(title, [smoothing.surface(surface, scale)]) for title, surface in titled]
    return Multiples(
        framed(terrain, panels, selection),
        f"{_pace(periods, preposition)}. {_densest(smoothing, periods, surfaces)}.",
        f"{smoothing.method} The maps share one scale. Each is divided by the time that the files cover in it, so a "
        "short or partly covered period does not look quiet. The number by each name is its count on the map.",
    )


def _pace(periods: Periods, preposition: str) -> str:
    # Rows with no place count here, or a year that was geocoded badly would look like a fall.
    name, rows = periods.selection.source.name, np.flatnonzero(periods.selection.kept)
    if not uneven(periods.totals(rows) / periods.selection.burst_in_a_day, periods.expected_shares()):
        return f"{name} came at much the same rate in each of these periods"
    rates = periods.totals(rows, periods.weights(rows))
    most, least = (f"{preposition} {periods.names[at]}".strip() for at in (rates.argmax(), rates.argmin()))
    if not rates.min():
        return f"{name} were most frequent {most}, and there were none {least}"
    ratio = rates.max() / rates.min()
    gap = f"{rounded(round(ratio, 1))} times as high as" if ratio >= 2 else f"{ratio - 1:.0%} higher than"
    return f"{name} were most frequent {most}, when their rate was {gap} {least}{', the lowest' * (len(rates) > 2)}"


def _densest(smoothing: Smoothing, periods: Periods, surfaces: list[np.ndarray]) -> str:
    whole = np.sum(surfaces, axis=0)
    centre = np.array(smoothing.grid.peak(whole))
    peaks = [smoothing.grid.peak(surface) for surface in surfaces if np.nanmax(surface) > 0]
    moved = sum(np.hypot(*(peak - centre)) > 2 * smoothing.bandwidth for peak in peaks)
    place = smoothing.peak(periods.selection, whole)
    if not moved:
        return f"They were most concentrated {place} in each period"
    return (
        f"Taken together they were most concentrated {place}, but in {moved} of the {len(surfaces)} periods the "
        "busiest place was elsewhere"
    )
