"""The ground that a file's records lie on."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from darkfigure.readers.offence_names import VIOLENT_TYPES
from geo.projection import Projection

_FEWEST_POINTS, _MOST_POINTS = 30, 60_000
_CELL_SIZES_M = (250, 500, 1000, 2000, 4000)
_LONE_SHARE = 0.02  # by Good-Turing, also the share of future records that would fall outside the cells
_STRAY_SHARE = 0.005
_FILLS_BOUNDARY = 0.45
_POINTS_IN_A_ZONE, _MOST_ZONES_A_SIDE = 200, 6


def is_thin(types: pd.Series) -> bool:
    """Violence leaves much of a city untouched, so a file of little else says little of where its force works."""
    return not len(types) or bool(types.isin(VIOLENT_TYPES).mean() > 0.5)


def infer_area(
    longitude: NDArray, latitude: NDArray, boundary: BaseGeometry | None, *, choice: str | None, thin: bool = False
) -> tuple[BaseGeometry | None, str]:
    """The area, and a few words on where it comes from."""
    if boundary is not None and (choice == "boundary" or len(latitude) < _FEWEST_POINTS):
        return boundary, "the study's boundary"
    if len(latitude) < 3:
        return None, "the blocks that its records name"
    step = len(latitude) // _MOST_POINTS + 1
    longitude, latitude = longitude[::step], latitude[::step]
    projection = Projection.around(longitude, latitude)
    ground = projection.geometry_to_degrees(_ground(*projection.to_metres(longitude, latitude)))
    ground = ground.convex_hull if thin and choice is None else ground
    if boundary is None:
        return ground, "where its records lie"
    shared = shapely.intersection(shapely.make_valid(boundary), shapely.make_valid(ground))
    if choice is None and shared.area >= _FILLS_BOUNDARY * boundary.area:
        return boundary, "the study's boundary"
    return shared, "the part of the boundary where its records lie"


def _ground(x: NDArray, y: NDArray) -> BaseGeometry:
    spots, weights = np.unique(np.round(x / 50) + 1j * np.round(y / 50), return_counts=True)
    x, y = spots.real * 50, spots.imag * 50
    for size in _CELL_SIZES_M:
        cells, cell_of_spot = np.unique(np.floor(x / size) + 1j * np.floor(y / size), return_inverse=True)
        counts = np.bincount(cell_of_spot, weights)
        if np.sum(counts == 1) <= _LONE_SHARE * weights.sum():
            break
    usual = np.median(counts)
    kept = cells[counts >= (max(3, 0.05 * usual) if usual >= 20 else 1)]
    squares = shapely.box(kept.real * size, kept.imag * size, (kept.real + 1) * size, (kept.imag + 1) * size)
    # Closing fills the parks and rail yards between the cells.
    closed = shapely.coverage_union_all(squares).buffer(0).buffer(size * 0.6, join_style="mitre")
    pieces = []
    for piece in shapely.get_parts(closed.buffer(-size * 0.6, join_style="mitre")):
        inside = shapely.contains_xy(piece, x + 0.5, y + 0.5)
        if weights[inside].sum() >= _STRAY_SHARE * weights.sum():
            # The cells overshoot the outermost records, into the next town.
            outline = shapely.concave_hull(shapely.multipoints(np.column_stack([x, y])[inside]), ratio=0.2)
            pieces.append(piece.buffer(60).intersection(outline.buffer(60)))
    return shapely.union_all(pieces).simplify(20)


def zones_of(longitude: NDArray, latitude: NDArray) -> NDArray[np.int64]:
    """Number each point by its zone. Zones are squarish, and hold about equally many points."""
    side = int(np.clip(np.sqrt(len(latitude) / _POINTS_IN_A_ZONE), 1, _MOST_ZONES_A_SIDE))
    cuts, step = np.arange(1, side) / side, len(latitude) // _MOST_POINTS + 1
    if side == 1:
        return np.zeros(len(latitude), np.int64)
    strips = np.searchsorted(np.quantile(longitude[::step], cuts), longitude)
    zones = strips * side
    for strip in np.unique(strips[::step]):
        inside = strips == strip
        zones[inside] += np.searchsorted(np.quantile(latitude[::step][inside[::step]], cuts), latitude[inside])
    return zones
