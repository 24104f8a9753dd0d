"""Density on a 512 x 512 grid beside KDEpy's FFTKDE, with the error of each against the exact sum."""

from collections.abc import Iterator

import numpy as np
import shapely

from benchmarks.harness import Inputs, Row, best_time
from geo.stats.density import Grid, automatic_bandwidth, kernel_density

SIDE = 20_000.0


def run(inputs: Inputs) -> list[Row]:
    grid = Grid.over(shapely.box(0, 0, SIDE, SIDE), size=512)
    sizes = ((30_000, "2x"), (1_000_000, "5x"))
    return [row for points, target in sizes for row in _compare(grid, int(points * inputs.scale), target)]


def _compare(grid: Grid, points: int, target: str) -> Iterator[Row]:
    from KDEpy import FFTKDE

    # No two points are tied, so nothing is gained by merging blocks. They keep clear of the edge, which KDEpy ignores.
    random = np.random.default_rng(0)
    centres = random.uniform(0.3 * SIDE, 0.7 * SIDE, (12, 2))
    spots = random.integers(0, 12, points)
    x, y = (centres[spots] + random.normal(size=(points, 2)) * (200 + 70 * spots[:, None])).T.copy()
    bandwidth = automatic_bandwidth(x, y, np.ones(points))
    # KDEpy works in kilometres here: it cuts its kernel at a fixed height, which in metres comes too soon.
    data = np.column_stack([x, y]) / 1000
    cells = np.dstack(np.meshgrid(grid.x, grid.y, indexing="ij")).reshape(-1, 2) / 1000

    def ours() -> np.ndarray:
        return kernel_density(grid, x, y, bandwidth=bandwidth)

    def theirs() -> np.ndarray:
        return FFTKDE(bw=bandwidth / 1000).fit(data).evaluate(cells)

    note = f"bandwidth {bandwidth:.0f} m; ours includes the edge correction"
    yield Row(f"density of {points:,} points", best_time(ours, repeats=9), best_time(theirs), target, note=note)
    exact = _exact(grid, x, y, bandwidth)
    surfaces = (ours(), theirs().reshape(512, 512).T * points)
    our_error, their_error = (float(100 * np.abs(each[::4, ::4] - exact).max() / exact.max()) for each in surfaces)
    yield Row(f"its largest error, {points:,} points", our_error, their_error, "under 1", unit="% of peak")


def _exact(grid: Grid, x: np.ndarray, y: np.ndarray, bandwidth: float) -> np.ndarray:
    """Every point's kernel, summed at every fourth row and column."""
    total = np.zeros((128, 128))
    for start in range(0, len(x), 5000):
        up, across = (
            np.exp(-0.5 * np.minimum(((axis[::4, None] - values[start : start + 5000]) / bandwidth) ** 2, 100))
            for axis, values in ((grid.y, y), (grid.x, x))
        )
        total += up @ across.T
    return total * 1e6 / (2 * np.pi * bandwidth**2)
