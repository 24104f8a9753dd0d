import numpy as np
import pytest
import shapely

from geo.stats.contrast import Sites, rate_change, relative_risk
from geo.stats.density import Grid

GRID = Grid.over(shapely.box(0, 0, 4000, 4000), size=48)
SPOT = shapely.Point(1000, 1000)
ONE_YEAR = np.ones(1)


def scatter(seed, points):
    random = np.random.default_rng(seed)
    x, y = random.uniform(0, 4000, (2, points))
    return random, x, y, np.hypot(x - SPOT.x, y - SPOT.y) < 600


def sites(x, y, marked, stratum=None):
    return Sites(x, y, np.zeros(len(x), int) if stratum is None else stratum, np.ones(len(x), int), marked.astype(int))


def flagged(contrast):
    return not (contrast.higher.is_empty and contrast.lower.is_empty)


def test_finds_a_place_with_four_times_the_coverage():
    random, x, y, near = scatter(0, 6000)
    marked = random.random(6000) < np.where(near, 0.4, 0.1)
    found = relative_risk(GRID, sites(x, y, marked), bandwidth=200)
    assert found.higher.contains(SPOT) and SPOT.buffer(1000).contains(found.higher)
    assert found.surface[GRID.cell_of(np.array(1000), np.array(1000))] == pytest.approx(0.4 / marked.mean(), rel=0.2)


def test_finds_a_place_that_the_news_ignores():
    random, x, y, near = scatter(1, 6000)
    found = relative_risk(GRID, sites(x, y, (random.random(6000) < 0.3) & ~near), bandwidth=250)
    assert found.lower.contains(SPOT) and found.higher.is_empty


@pytest.mark.parametrize("rate", [0.02, 0.5])
def test_no_effect_seldom_draws_a_contour(rate):
    alarms = 0
    for seed in range(40):
        random, x, y, _ = scatter(seed, 1500)
        alarms += flagged(relative_risk(GRID, sites(x, y, random.random(1500) < rate), bandwidth=400))
    assert alarms <= 4


def test_a_place_with_more_of_a_newsworthy_type_is_not_over_covered():
    random, x, y, near = scatter(2, 6000)
    grave = random.random(6000) < np.where(near, 0.6, 0.05)
    marked = random.random(6000) < np.where(grave, 0.8, 0.02)
    assert flagged(relative_risk(GRID, sites(x, y, marked), bandwidth=300))
    assert not flagged(relative_risk(GRID, sites(x, y, marked, grave.astype(int)), bandwidth=300))


def test_ratio_is_blank_where_both_groups_are_thin():
    random, x, y, near = scatter(3, 6000)
    found = relative_risk(GRID, sites(x[near], y[near], random.random(near.sum()) < 0.3), bandwidth=200)
    assert np.isfinite(found.surface[12, 12]) and np.isnan(found.surface[-1, -1])


def test_change_finds_a_rise_of_known_size():
    random, x, y, near = scatter(4, 8000)
    later = random.random(8000) < np.where(near, 0.9, 0.5)
    found = rate_change(GRID, sites(x, y, later), years_before=ONE_YEAR, years_after=ONE_YEAR, bandwidth=200)
    assert found.higher.contains(SPOT) and found.lower.is_empty
    assert found.surface[12, 12] == pytest.approx(500 * (0.9 - 0.1), rel=0.2)


def test_a_longer_period_is_not_a_rise():
    alarms = 0
    for seed in range(40):
        random, x, y, _ = scatter(seed, 1500)
        later = sites(x, y, random.random(1500) < 0.75)
        alarms += flagged(rate_change(GRID, later, years_before=ONE_YEAR, years_after=3 * ONE_YEAR, bandwidth=400))
    assert alarms <= 4
