"""Surfaces, which are laid out in local metres, resampled for a map that is laid out in degrees."""

from functools import lru_cache

import numpy as np
import shapely

from geo.maps.layers import Bounds, Surface
from geo.projection import Projection

_KNOTS = 9  # a local projection is so nearly linear that a few exact points fix it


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
