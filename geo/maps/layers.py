"""What a map shows, apart from how it is drawn: its layers, its base map, and both made ready to draw.

Geometry is in WGS84 unless a field says metres.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd
import shapely

from geo.projection import Projection

Bounds = tuple[float, float, float, float]  # west, south, east, north
MAX_VERTICES = 120_000  # of the base map's streets
_FINEST_TOLERANCE = 2e-5  # degrees: about two metres
_KNOTS = 9  # a local projection is so nearly linear that a few exact points fix it
UNITS_A_DEGREE = 100_000  # about a metre
MAX_SPOTS = 50_000
_MAX_DETAILS = 100_000
_MAX_DETAILS_A_SPOT = 200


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
    geometry: shapely.Geometry
    title: str = ""
    lines: Sequence[str] = ()  # shown under the title on a click
    _: KW_ONLY
    value: float | None = None  # coloured by the layer's scale
    label: str = ""  # written on the map, where there is room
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

    @property
    def are_lines(self) -> bool:
        return bool(self.shapes) and shapely.get_dimensions(self.shapes[0].geometry) == 1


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
    # A column that says which labelled shape holds each row. Such points appear once the reader zooms in, and no
    # marker mixes two shapes, so a shape's markers add up to its label.
    within: str | None = None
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
    paired: bool = False  # each two panels belong side by side
    subject: str = ""  # the years and types that it holds, for a picture that leaves the page

    @property
    def columns(self) -> int:
        count = len(self.panels)
        if self.paired:
            return 2 if count <= 4 else 4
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


@dataclass(frozen=True, eq=False)
class Basemap:
    bounds: Bounds
    streets: np.ndarray  # single lines, longest first
    names: list[str]
    water: np.ndarray
    parks: np.ndarray
    boundary: shapely.Geometry | None
    credit: str = ""  # the notices that the sources' licences ask for, shown on every map


def make_basemap(
    bounds: Bounds,
    *,
    streets: Sequence[shapely.Geometry] | np.ndarray = (),
    names: Sequence[str] = (),
    water: Sequence[shapely.Geometry] | np.ndarray = (),
    parks: Sequence[shapely.Geometry] | np.ndarray = (),
    boundary: shapely.Geometry | None = None,
    credits: Sequence[str] = (),
) -> Basemap:
    """Join each street's segments and simplify them until even a large city's are light."""
    lines, line_names = _joined(np.asarray(streets, dtype=object), np.asarray(names, dtype=object))
    longest_first = np.argsort(-shapely.length(lines), kind="stable")
    lines, line_names = lines[longest_first], line_names[longest_first]
    for coarseness in (1, 3, 9):
        lines = shapely.simplify(lines, _FINEST_TOLERANCE * coarseness, preserve_topology=False)
        fits = np.cumsum(shapely.get_num_coordinates(lines)) <= MAX_VERTICES
        if fits.all():
            break
    kept = fits & ~shapely.is_empty(lines)
    outline_tolerance = max(_FINEST_TOLERANCE, (bounds[3] - bounds[1]) / 5000)
    return Basemap(
        bounds,
        lines[kept],
        line_names[kept].tolist(),
        shapely.simplify(np.asarray(water, dtype=object), outline_tolerance),
        shapely.simplify(np.asarray(parks, dtype=object), outline_tolerance),
        None if boundary is None else shapely.simplify(boundary, outline_tolerance),
        " · ".join(credits),
    )


def _joined(streets: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    segments, street_of_segment = shapely.get_parts(streets, return_index=True)
    if not len(segments):
        return segments, names[:0]
    distinct, codes = np.unique(names[street_of_segment], return_inverse=True)
    order = np.argsort(codes, kind="stable")
    whole_streets = shapely.line_merge(shapely.multilinestrings(segments[order], indices=codes[order]))
    lines, code_of_line = shapely.get_parts(whole_streets, return_index=True)
    return lines, distinct[code_of_line]


def resample(surface: Surface, *, longest_side: int) -> tuple[np.ndarray, Bounds]:
    """Each pixel's position on the surface's scale (NaN where blank), north up in Web Mercator, and the bounds."""
    cells, bounds = _cell_of_pixel(surface.projection, tuple(surface.extent), surface.values.shape, longest_side)
    return surface.scale.position(np.append(surface.values, np.nan)[cells]), bounds


def mercator(latitudes: np.ndarray | float) -> np.ndarray:
    """Web Mercator's northing, in degrees of longitude."""
    return np.degrees(np.arcsinh(np.tan(np.radians(latitudes))))


@lru_cache(maxsize=8)
def _cell_of_pixel(
    projection: Projection, extent: Bounds, shape: tuple[int, int], longest_side: int
) -> tuple[np.ndarray, Bounds]:
    west, south, east, north = bounds = projection.geometry_to_degrees(shapely.box(*extent)).bounds
    # Finer than the grid where there is room, so that cells are neither doubled nor dropped in stripes.
    height, width = (max(2, round(cells * min(4, longest_side / max(shape)))) for cells in shape)
    latitudes = np.degrees(np.arctan(np.sinh(np.radians(np.linspace(mercator(north), mercator(south), _KNOTS)))))
    knots = np.meshgrid(np.linspace(west, east, _KNOTS), latitudes)
    x, y = (
        _interpolation(height) @ np.reshape(metres, (_KNOTS, _KNOTS)) @ _interpolation(width).T
        for metres in projection.to_metres(knots[0].ravel(), knots[1].ravel())
    )
    column = np.floor((x - extent[0]) / (extent[2] - extent[0]) * shape[1]).astype(np.intp)
    row = np.floor((y - extent[1]) / (extent[3] - extent[1]) * shape[0]).astype(np.intp)
    inside = (column >= 0) & (column < shape[1]) & (row >= 0) & (row < shape[0])
    return np.where(inside, row * shape[1] + column, -1), bounds


def _interpolation(pixels: int) -> np.ndarray:
    centres = (np.arange(pixels) + 0.5) / pixels * (_KNOTS - 1)
    return np.maximum(0, 1 - np.abs(centres[:, None] - np.arange(_KNOTS)))


@dataclass(frozen=True)
class Spots:
    x: np.ndarray  # whole units of 1 / UNITS_A_DEGREE
    y: np.ndarray
    counts: np.ndarray
    titles: list[str]
    shapes: np.ndarray  # a number for the shape that each is within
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
        pd.factorize(rows[points.within].take(placed[first]))[0] if points.within else np.zeros(count, dtype=int),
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
    kept = order[rank < min(_MAX_DETAILS_A_SPOT, _MAX_DETAILS // max(spots, 1))]
    renumbered, used = pd.factorize(code[kept])
    return [str(detail) for detail in details[used]], spot[kept], renumbered, counts[kept]
