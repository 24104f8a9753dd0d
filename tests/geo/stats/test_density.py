import numpy as np
import pytest
import shapely
from KDEpy import FFTKDE
from scipy.stats import multivariate_normal

from geo.stats.density import BLOCK_METRES, Grid, automatic_bandwidth, disc_sums, kernel_density, share_of_total

GRID = Grid.over(shapely.box(0, 0, 6000, 5000), size=120)


@pytest.mark.parametrize("points", [1, 3, 60])
@pytest.mark.parametrize("bandwidth", [100, 333])
def test_agrees_with_a_sum_of_scipy_normals(points, bandwidth):
    random = np.random.default_rng(points)
    x, y, weights = random.uniform(2000, 4000, points), random.uniform(2000, 3000, points), random.random(points)
    cells = np.dstack(np.meshgrid(GRID.x, GRID.y))
    exact = 1e6 * sum(
        w * multivariate_normal([a, b], bandwidth**2).pdf(cells) for a, b, w in zip(x, y, weights, strict=True)
    )
    assert np.abs(kernel_density(GRID, x, y, weights, bandwidth=bandwidth) - exact).max() < 0.01 * exact.max()


def test_agrees_with_kdepy_over_several_runs_of_points():
    points = np.random.default_rng(0).normal([3000, 2500], 350, (70_000, 2))
    cells = np.dstack(np.meshgrid(GRID.x, GRID.y, indexing="ij")).reshape(-1, 2)
    # In kilometres: KDEpy cuts its kernel at a fixed height, which in metres comes too soon.
    theirs = FFTKDE(bw=0.2).fit(points / 1000).evaluate(cells / 1000).reshape(len(GRID.x), -1).T * len(points)
    assert np.abs(kernel_density(GRID, *points.T, bandwidth=200) - theirs).max() < 0.01 * theirs.max()


def test_an_even_scatter_stays_flat_up_to_a_ragged_edge():
    window = shapely.box(0, 0, 4000, 4000) - shapely.box(1500, 1500, 4000, 2500)
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(10, 4000, 20.0), np.arange(10, 4000, 20.0)))
    within = shapely.contains_xy(window, x, y)
    grid = Grid.over(window, size=80)
    surface = kernel_density(grid, x[within], y[within], bandwidth=400)
    assert surface[grid.inside] == pytest.approx(2500, rel=0.01)
    assert np.isnan(surface[~grid.inside]).all()


def test_distant_points_add_nothing():
    surface = kernel_density(GRID, np.array([-1e7, 3000, 1e7]), np.array([2500, 1e7, -1e7]), bandwidth=200)
    assert surface.max() < 1e-4


def test_shares_sum_to_a_hundred():
    surface = kernel_density(GRID, np.array([10.0, 3000]), np.array([10.0, 2000]), bandwidth=300)
    assert share_of_total(GRID, surface).sum() * GRID.cell**2 / 1e6 == pytest.approx(100, rel=1e-4)


def test_outline_has_the_area_above_the_level():
    distance = np.hypot(GRID.x[None, :] - 3000, GRID.y[:, None] - 2500)
    ring = GRID.outline(-np.abs(distance - 1500), -300)
    assert ring.area == pytest.approx(np.pi * (1800**2 - 1200**2), rel=0.03)


def test_normal_points_get_the_known_best_bandwidth():
    x, y = np.random.default_rng(0).normal(0, 2000, (2, 4000))
    best = 2000 * 4000 ** (-1 / 6)
    assert automatic_bandwidth(x, y, np.ones(4000)) == pytest.approx(best, rel=0.06)
    assert automatic_bandwidth(x, y, np.ones(4000), maps=64) == pytest.approx(2 * best, rel=0.06)


def test_distant_hot_spots_are_not_blurred_together():
    x, y = np.random.default_rng(0).normal(0, 800, (2, 2000))
    x[:1000] += 10_000
    best = 800 * 1000 ** (-1 / 6)
    assert best < automatic_bandwidth(x, y, np.ones(2000)) < 1.4 * best


def test_counts_are_repeats():
    x, y = np.random.default_rng(0).normal(0, 2000, (2, 300))
    repeated = automatic_bandwidth(np.repeat(x, 3), np.repeat(y, 3), np.ones(900))
    assert automatic_bandwidth(x, y, np.full(300, 3)) == pytest.approx(repeated)


@pytest.mark.parametrize("x", [[0.0], [0.0, 90], [0.0, 400, 800]])
def test_it_does_not_collapse_on_tied_blocks(x):
    assert automatic_bandwidth(np.array(x), np.zeros(len(x)), np.full(len(x), 5000)) == BLOCK_METRES


def test_disc_sums_agree_with_counting():
    x, y = np.random.default_rng(0).uniform(0, 3000, (2, 2000))
    counted = (np.hypot(x - x[:, None], y - y[:, None]) <= 500).sum(axis=1)
    assert disc_sums(x, y, np.ones(2000), radius=500) == pytest.approx(counted, abs=12)
