"""Where one of two disjoint groups of points is commoner than chance allows: relative risk, and change.

Both tests relabel the points at random and keep the most extreme place of each relabelled map. A contour
therefore has a 5% chance of appearing *anywhere* on a map with no effect, not a 5% chance at every place.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from geo.stats.density import Grid, gaussian, kernel_density, kernel_sum
from geo.stats.inference import SIGNIFICANCE

SIMULATIONS = 99
_THIN = 1.0  # fewer points than this nearby, both seen and expected, give no ratio

_NODES_PER_BANDWIDTH = 2


@dataclass(frozen=True)
class Sites:
    """Counts at points. A stratum holds points that are alike, such as the records of one type and year."""

    x: np.ndarray
    y: np.ndarray
    stratum: np.ndarray  # 0, 1, ...
    total: np.ndarray
    marked: np.ndarray  # how many of the total are in the first group
    burst: float = 1  # how many points count as one independent event


@dataclass(frozen=True)
class Contrast:
    surface: np.ndarray
    higher: shapely.Geometry
    lower: shapely.Geometry


def relative_risk(grid: Grid, sites: Sites, *, bandwidth: float, seed: int = 0, maps: int = 1) -> Contrast:
    """Marked points nearby, over the number expected if each stratum were marked at one rate everywhere.

    Where it is one of several `maps`, they share the 5% chance of a false contour.
    """
    rates = np.bincount(sites.stratum, sites.marked) / np.bincount(sites.stratum, sites.total).clip(1)
    seen, expected = (
        kernel_sum(grid, sites.x, sites.y, weights, bandwidth=bandwidth)
        for weights in (sites.marked, sites.total * rates[sites.stratum])
    )
    shown = grid.inside & (np.maximum(seen, expected) >= _THIN)
    # Half a point on each side draws a ratio of small numbers towards 1. The edge correction cancels.
    ratio = np.where(shown, (seen + 0.5) / (expected + 0.5), np.nan)
    return _with_contours(grid, ratio, sites, rates, bandwidth, keep_totals=True, seed=seed, maps=maps)


def rate_change(
    grid: Grid, sites: Sites, *, years_before: np.ndarray, years_after: np.ndarray, bandwidth: float, seed: int = 0
) -> Contrast:
    """Points per km² a year in the later period (the marked ones) less the earlier. Each stratum has its own years."""
    weights = sites.marked / years_after[sites.stratum] - (sites.total - sites.marked) / years_before[sites.stratum]
    change = kernel_density(grid, sites.x, sites.y, weights, bandwidth=bandwidth)
    rates = years_after / (years_before + years_after)
    return _with_contours(grid, change, sites, rates, bandwidth, keep_totals=False, seed=seed)


def _with_contours(
    grid: Grid,
    surface: np.ndarray,
    sites: Sites,
    rates: np.ndarray,
    bandwidth: float,
    *,
    keep_totals: bool,
    seed: int,
    maps: int = 1,
) -> Contrast:
    runs = max(SIMULATIONS, round(maps / SIGNIFICANCE) - 1)
    step = bandwidth / _NODES_PER_BANDWIDTH
    nodes_x, nodes_y = (np.arange(axis[0], axis[-1] + 1.5 * step, step) for axis in (grid.x, grid.y))
    lattice = Grid(nodes_x, nodes_y, np.ones((len(nodes_y), len(nodes_x)), dtype=bool))
    totals, seen, simulated = _relabel(lattice, sites, rates, keep_totals=keep_totals, seed=seed, runs=runs)
    nearest = grid.cell_of(nodes_x[None, :], nodes_y[:, None])
    across, up = gaussian(nodes_x, nodes_x, bandwidth), gaussian(nodes_y, nodes_y, bandwidth)
    total, expected = up @ totals @ across
    tested = np.isfinite(surface)[nearest]
    extremes = [np.abs(_score(up @ marks @ across, expected, total)[tested]).max(initial=0) for marks in simulated]
    threshold = max(1.96, float(np.sort(extremes)[-(round(SIGNIFICANCE * (runs + 1)) // maps)])) + 1e-3
    threshold *= sites.burst**0.5
    score = _resample(np.where(tested, _score(up @ seen @ across, expected, total), 0), lattice, grid)
    score[~np.isfinite(surface)] = 0
    return Contrast(surface, grid.outline(score, threshold), grid.outline(-score, threshold))


def _relabel(
    lattice: Grid, sites: Sites, rates: np.ndarray, *, keep_totals: bool, seed: int, runs: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Counts at the nodes: (all points, expected marks), the marks seen, and the marks of each simulation."""
    random = np.random.default_rng(seed)
    shape, size = lattice.inside.shape, lattice.inside.size
    node = np.ravel_multi_index(lattice.cell_of(sites.x, sites.y), shape)
    simulated = np.zeros((size, runs), dtype=np.float32)
    # Without fixed totals, strata of one rate are one stratum, and far fewer draws are needed.
    group = sites.stratum if keep_totals else np.unique(rates, return_inverse=True)[1][sites.stratum]
    for each in np.unique(group[rates[sites.stratum] > 0]):
        members = group == each
        counts = np.bincount(node[members], sites.total[members]).astype(np.int64)
        used = np.flatnonzero(counts)
        if keep_totals:
            marks = int(sites.marked[members].sum())
            simulated[used] += random.multivariate_hypergeometric(counts[used], marks, runs, method="count").T
        else:
            rate = rates[sites.stratum[members][0]]
            simulated[used] += random.binomial(counts[used, None], rate, (len(used), runs))
    weights = (sites.total, sites.total * rates[sites.stratum], sites.marked)
    sums = np.array([np.bincount(node, each, size) for each in weights], dtype=np.float32).reshape(3, *shape)
    return sums[:2], sums[2], np.ascontiguousarray(simulated.T).reshape(runs, *shape)


def _score(seen: np.ndarray, expected: np.ndarray, total: np.ndarray) -> np.ndarray:
    """A difference of proportions on the arcsine scale, where busy and quiet places vary alike."""

    def angle(count: np.ndarray) -> np.ndarray:
        return np.arcsin(np.sqrt(((count + 0.19) / (total + 0.38)).clip(0, 1)))

    # Under a Gaussian kernel the effective number of points is twice the kernel sum; 0.19 is half of Anscombe's 3/8.
    return 2 * np.sqrt(2 * total) * (angle(seen) - angle(expected))


def _resample(values: np.ndarray, source: Grid, target: Grid) -> np.ndarray:
    def linear(new: np.ndarray, old: np.ndarray) -> np.ndarray:
        return (1 - np.abs(np.subtract.outer(new, old)) / source.cell).clip(0)

    return linear(target.y, source.y) @ values @ linear(target.x, source.x).T
