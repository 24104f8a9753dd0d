"""Gaussian kernel density on a square grid, with an automatic bandwidth and a correction for the window's edge."""

from __future__ import annotations

from dataclasses import dataclass
from math import factorial

import numpy as np
import shapely

BLOCK_METRES = 100.0

_SPECTRUM_BINS = 128
_PILOT_STAGES = 2

# With five bins to a bandwidth, one point's surface is at worst 0.7% of its peak from the exact one.
_BINS_PER_BANDWIDTH = 5
_REACH_IN_BANDWIDTHS = 5
# Points are binned in runs that stay in the processor's cache.
_RUN = 16_384
_STRIP = 32
_DISC_CELLS, _MOST_DISC_BINS = 25, 500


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

    def peak(self, surface: np.ndarray, *, within: shapely.Geometry | None = None) -> tuple[float, float]:
        """Where the surface is highest: inside `within`, if that holds any cell."""
        if within is not None:
            shapely.prepare(within)
            inside = shapely.intersects_xy(within, self.x[None, :], self.y[:, None]) & np.isfinite(surface)
            surface = np.where(inside, surface, np.nan) if inside.any() else surface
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


def automatic_bandwidth(x: np.ndarray, y: np.ndarray, counts: np.ndarray, *, maps: int = 1) -> float:
    """The bandwidth with the least expected error, for points shared out among so many maps.

    A rule of thumb would blur separate hot spots into one, and cross-validation collapses on tied blocks. This
    measures how rough the pattern is, but never answers less than a block's length.
    """
    total = float(counts.sum())
    if total < 2:
        return BLOCK_METRES
    spread = np.sqrt(np.trace(np.cov(x, y, aweights=counts, ddof=0)) / 2)
    if spread < BLOCK_METRES:
        return BLOCK_METRES
    frequencies, power = _spectrum(x / spread, y / spread, counts / total)
    # Roughness of each order sets the pilot bandwidth for the one below. The highest is taken from a normal curve.
    roughness = _kernel_roughness(_PILOT_STAGES + 2) / 2 ** (_PILOT_STAGES + 3)
    for order in range(_PILOT_STAGES + 1, 1, -1):
        pilot = (2 * _kernel_roughness(order) / (total * roughness)) ** (1 / (2 * order + 4))
        roughness = float((power * frequencies**order * np.exp(-frequencies * pilot**2 / 2)).sum())
    return max(BLOCK_METRES, float(spread * (2 * np.pi * roughness * total / maps) ** (-1 / 6)))


def _kernel_roughness(order: int) -> float:
    return 2**order * factorial(order) / (2 * np.pi)


def _spectrum(x: np.ndarray, y: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Squared frequencies and the power at each, scaled so that a sum over them is an integral over the plane."""
    cell = max(np.ptp(x), np.ptp(y)) / (_SPECTRUM_BINS - 1)
    row, column = (np.rint((values - values.min()) / cell).astype(np.intp) for values in (y, x))
    side = 2 * _SPECTRUM_BINS  # padded, because the transform wraps around
    binned = np.bincount(row * side + column, shares, side * side).reshape(side, side)
    squared = (2 * np.pi * np.fft.fftfreq(side, cell)) ** 2
    return np.add.outer(squared, squared), np.abs(np.fft.fft2(binned)) ** 2 / (side * cell) ** 2


def kernel_density(
    grid: Grid, x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, *, bandwidth: float
) -> np.ndarray:
    """Weight per square kilometre, NaN outside the window. Near the edge it is scaled up for the kernel's lost part."""
    kept = _smooth(grid, grid.x, grid.y, grid.inside.astype(np.float32), bandwidth)
    surface = kernel_sum(grid, x, y, weights, bandwidth=bandwidth) * np.float32(1e6 / grid.cell**2)
    return np.divide(surface, kept, out=np.full_like(surface, np.nan), where=grid.inside)


def share_of_total(grid: Grid, surface: np.ndarray) -> np.ndarray:
    """Rescale a density to the percentage of its own total per square kilometre."""
    return surface * (100 / (np.nansum(surface) * grid.cell**2 / 1e6))


def kernel_sum(
    grid: Grid, x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, *, bandwidth: float
) -> np.ndarray:
    """The weight near each cell, where a point at the cell itself counts in full. No edge correction."""
    step = bandwidth / _BINS_PER_BANDWIDTH
    margin = _REACH_IN_BANDWIDTHS * bandwidth
    nodes_x, nodes_y = (np.arange(axis[0] - margin, axis[-1] + margin + step, step) for axis in (grid.x, grid.y))
    binned = _bin_linearly(nodes_x, nodes_y, x, y, weights)
    # Binning has already spread each point by a variance of step² / 6.
    narrowed = np.sqrt(bandwidth**2 - step**2 / 6)
    return _smooth(grid, nodes_x, nodes_y, binned, narrowed) * np.float32((bandwidth / narrowed) ** 2)


def disc_sums(x: np.ndarray, y: np.ndarray, weights: np.ndarray, *, radius: float) -> np.ndarray:
    """For each point, the weight within `radius` of it. Points are first rounded to a small part of the radius."""
    from scipy.fft import irfft2, next_fast_len, rfft2

    cell = max(radius / _DISC_CELLS, max(np.ptp(x), np.ptp(y)) / _MOST_DISC_BINS)
    row, column = (np.rint((values - values.min()) / cell).astype(np.intp) for values in (y, x))
    # Padded, because the transform wraps around.
    height, width = (next_fast_len(int(each.max() + 2 * radius / cell) + 2, real=True) for each in (row, column))
    binned = np.bincount(row * width + column, weights, height * width).reshape(height, width)
    up, across = (np.minimum(np.arange(side), side - np.arange(side)) * cell for side in (height, width))
    disc = np.hypot(up[:, None], across) <= radius
    return irfft2(rfft2(binned) * rfft2(disc), (height, width))[row, column]


def _smooth(grid: Grid, nodes_x: np.ndarray, nodes_y: np.ndarray, values: np.ndarray, bandwidth: float) -> np.ndarray:
    """The kernel is separable, so one matrix product an axis both smooths the values and resamples them to the grid."""
    reach = _REACH_IN_BANDWIDTHS * bandwidth
    for cells, nodes in (grid.y, nodes_y), (grid.x, nodes_x):
        smoothed = np.empty((len(cells), values.shape[1]), dtype=np.float32)
        # A strip of cells needs only the nodes within reach, which for a narrow kernel are few.
        for start in range(0, len(cells), _STRIP):
            strip = slice(start, start + _STRIP)
            near = slice(*np.searchsorted(nodes, [cells[strip][0] - reach, cells[strip][-1] + reach]))
            np.matmul(gaussian(cells[strip], nodes[near], bandwidth), values[near], out=smoothed[strip])
        values = smoothed.T
    return np.ascontiguousarray(values)


def gaussian(rows: np.ndarray, columns: np.ndarray, bandwidth: float) -> np.ndarray:
    """The kernel, 1 at its peak, between two sets of positions on one axis."""
    rows, columns = (((axis - rows[0]) / bandwidth).astype(np.float32) for axis in (rows, columns))
    squared = np.square(np.subtract.outer(rows, columns))
    # Cutting the tail keeps out subnormal numbers, which slow a matrix product many times over.
    near = squared < _REACH_IN_BANDWIDTHS**2
    return np.exp(squared * np.float32(-0.5), out=np.zeros_like(squared), where=near)


def _bin_linearly(
    nodes_x: np.ndarray, nodes_y: np.ndarray, x: np.ndarray, y: np.ndarray, weights: np.ndarray | None
) -> np.ndarray:
    """Share each point among its four nodes. Points beyond the nodes go to the rim, out of the kernel's reach."""
    height, width = len(nodes_y), len(nodes_x)
    # A complex number carries two sums through one scattered addition: the weight, and its part for the next column.
    # A node's two pairs, for the whole weight and for the next row's part, lie side by side in the cache.
    sums = np.zeros(2 * height * width, dtype=np.complex64)
    for start in range(0, len(x), _RUN):
        run = slice(start, start + _RUN)
        column, right = _node_and_fraction(nodes_x, x[run])
        row, up = _node_and_fraction(nodes_y, y[run])
        node = (row.astype(np.int32) * (2 * width) + 2 * column.astype(np.int32)).astype(np.intp)
        pair = np.empty(len(node), dtype=np.complex64)
        pair.real, pair.imag = (1, right) if weights is None else (weights[run], weights[run] * right)
        np.add.at(sums, node, pair)
        pair *= up
        np.add.at(sums[1:], node, pair)
    upper = sums[1::2]
    own_row = sums[::2] - upper
    own_row[width:] += upper[:-width]
    binned = own_row.real - own_row.imag
    binned[1:] += own_row.imag[:-1]
    return binned.reshape(height, width)


def _node_and_fraction(nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    position = (values - nodes[0]).astype(np.float32)
    position *= np.float32(1 / (nodes[1] - nodes[0]))
    position.clip(0, len(nodes) - 2, out=position)
    node = np.floor(position)
    position -= node
    return node, position
