"""Gaussian kernel density, corrected for the window's edge."""

from __future__ import annotations

import numpy as np

from geo.stats.grid import Grid

# With five bins to a bandwidth, one point's surface is at worst 0.7% of its peak from the exact one.
_BINS_PER_BANDWIDTH = 5
_REACH_IN_BANDWIDTHS = 5
# Points are binned in runs that stay in the processor's cache.
_RUN = 16_384
_STRIP = 32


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
