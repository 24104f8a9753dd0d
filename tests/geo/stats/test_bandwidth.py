import numpy as np
import pytest

from geo.stats.density import BLOCK_METRES, automatic_bandwidth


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
