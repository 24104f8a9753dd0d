"""What a map shows, apart from how it is drawn. Geometry is in WGS84 unless a field says metres."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from shapely import Geometry

    from geo.projection import Projection

Bounds = tuple[float, float, float, float]  # west, south, east, north


@dataclass(frozen=True)
class Scale:
    """Values to colours. Layers with equal scales share one legend."""

    label: str
    low: float
    high: float
    _: KW_ONLY
    ramp: Literal["sequential", "diverging"] = "sequential"  # diverging: police blue, through clear, to news orange
    ticks: tuple[tuple[float, str], ...] = ()  # none: the ends and the middle, as numbers
    square_root: bool = False  # gives the low values more of the ramp

    def position(self, values: np.ndarray | float) -> np.ndarray:
        """Where values lie along the ramp, from 0 to 1. NaN stays NaN."""
        share = np.clip((np.asarray(values) - self.low) / ((self.high - self.low) or 1.0), 0, 1)
        return np.sqrt(share) if self.square_root else share

    def steps(self, count: int) -> np.ndarray:
        """The values at so many evenly spaced positions, from one end of the ramp to the other."""
        return self.low + (self.high - self.low) * np.linspace(0, 1, count) ** (2 if self.square_root else 1)

    def labelled_ticks(self) -> tuple[tuple[float, str], ...]:
        return self.ticks or tuple(
            (value, f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2g}" if abs(value) < 10 else f"{value:.0f}")
            for value in self.steps(5 if self.square_root else 3).tolist()
        )


@dataclass(frozen=True, eq=False)
class Surface:
    """A grid in metres. `values[0, 0]` is the south-west cell, rows run north, and NaN is left blank."""

    values: np.ndarray
    extent: Bounds  # the grid's outer edges, in the projection's metres
    projection: Projection
    scale: Scale
    _: KW_ONLY
    frame: str | None = None


@dataclass(frozen=True)
class Shape:
    geometry: Geometry
    title: str = ""
    lines: Sequence[str] = ()  # shown under the title on a click
    _: KW_ONLY
    value: float | None = None  # coloured by the layer's scale
    properties: Mapping[str, str | float | None] = field(default_factory=dict)  # go into the GeoJSON


@dataclass(frozen=True, eq=False)
class Shapes:
    """Polygons or lines in one colour (`name` is the legend's entry), or polygons coloured by a scale."""

    name: str
    shapes: Sequence[Shape]
    _: KW_ONLY
    colour: str | None = None  # None: the ink of the theme
    scale: Scale | None = None
    fill: float = 0.25  # opacity; 0 for outlines and contours
    dashed: bool = False
    frame: str | None = None


@dataclass(frozen=True, eq=False)
class Points:
    """Rows with `latitude` and `longitude`, any number of them: those at one spot are drawn as one point.

    A click shows the spot's `title` column, and the commonest values of its `detail` column with their counts.
    """

    name: str
    rows: pd.DataFrame
    _: KW_ONLY
    colour: str
    title: str = "address"
    detail: str | None = None
    grouped: bool = True  # neighbours merge into a numbered marker that opens on zoom
    labelled: bool = False  # a few ungrouped dots show their titles beside them, on screen
    frame: str | None = None


Layer = Surface | Shapes | Points


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    layers: Sequence[Layer]  # bottom first


@dataclass(frozen=True, eq=False)
class MapView:
    """Panels that pan together. Many panels make small multiples; layers with a `frame` make a slider that plays."""

    panels: Sequence[Panel]
    _: KW_ONLY
    bounds: Bounds | None = None  # None: the whole study

    @property
    def columns(self) -> int:
        count = len(self.panels)
        return count if count <= 3 else 3 if count in (5, 6, 9) else 2 if count == 4 else 4

    @property
    def rows(self) -> int:
        return -(-len(self.panels) // self.columns)

    @property
    def frames(self) -> list[str]:
        return list(dict.fromkeys(layer.frame for layer in self.layers() if layer.frame is not None))

    def layers(self) -> Iterator[Layer]:
        return (layer for panel in self.panels for layer in panel.layers)

    def scales(self) -> list[Scale]:
        found = (layer.scale for layer in self.layers() if not isinstance(layer, Points))
        return list(dict.fromkeys(scale for scale in found if scale))

    def keyed_layers(self) -> list[Shapes | Points]:
        """One layer for each entry of the legend that is not a scale."""
        plain = (layer for layer in self.layers() if not isinstance(layer, Surface))
        return list({one.name: one for one in plain if one.name and not getattr(one, "scale", None)}.values())
