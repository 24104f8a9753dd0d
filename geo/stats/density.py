"""Gaussian kernel density, corrected for the window's edge."""

from __future__ import annotations

import numpy as np

from geo.stats.grid import Grid

# With five bins to a bandwidth, one point's surface is at worst 0.7% of its peak from the exact one.
_BINS_PER_BANDWIDTH = 5
_REACH_IN_BANDWIDTHS = 5
# Points are binned in runs that stay in the processor's cache.
_RUN = 32_768


def kernel_density(
    grid: Grid, x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, *, bandwidth: float
) -> np.ndarray:
    """Weight per square kilometre, NaN outside the window. Near the edge it is scaled up for the kernel's lost part."""
    across, up = gaussian(grid.x, grid.x, bandwidth), gaussian(grid.y, grid.y, bandwidth)
    kept = up @ grid.inside.astype(np.float32) @ across * np.float32(grid.cell**2 / (2 * np.pi * bandwidth**2))
    surface = kernel_sum(grid, x, y, weights, bandwidth=bandwidth) * np.float32(1e6 / (2 * np.pi * bandwidth**2))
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
    # The kernel is separable, so two matrix products both smooth the bins and resample them to the grid.
    smoothed = gaussian(grid.y, nodes_y, narrowed) @ binned @ gaussian(nodes_x, grid.x, narrowed)
    return smoothed * np.float32((bandwidth / narrowed) ** 2)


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
    whole, upper = np.zeros((2, height * width), dtype=np.complex128)
    for start in range(0, len(x), _RUN):
        run = slice(start, start + _RUN)
        column, right = _node_and_fraction(nodes_x, x[run])
        row, up = _node_and_fraction(nodes_y, y[run])
        node = (row * np.float64(width) + column).astype(np.intp)
        pair = np.empty(len(node), dtype=np.complex128)
        pair.real, pair.imag = (1, right) if weights is None else (weights[run], weights[run] * right)
        np.add.at(whole, node, pair)
        pair *= up
        np.add.at(upper, node, pair)
    whole -= upper
    whole[width:] += upper[:-width]
    binned = (whole.real - whole.imag).astype(np.float32)
    binned[1:] += whole.imag[:-1]
    return binned.reshape(height, width)


def _node_and_fraction(nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    position = (values - nodes[0]).astype(np.float32)
    position *= np.float32(1 / (nodes[1] - nodes[0]))
    position.clip(0, len(nodes) - 2, out=position)
    node = np.floor(position)
    position -= node
    return node, position
