import numpy as np
import pytest
from scipy import stats

from geo.stats.inference import binomial_p, departures, discoveries, dispersion, share_interval, uneven


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (3, 40), (12, 12), (700, 1000)])
def test_interval_and_p_value_agree_with_scipy(successes, trials):
    theirs = stats.binomtest(successes, trials)
    ours = share_interval(np.array(successes), np.array(trials))
    assert ours == pytest.approx(tuple(theirs.proportion_ci(method="wilson")), abs=1e-9)
    assert binomial_p(np.array(successes), trials, 0.5) == pytest.approx(theirs.pvalue)


def test_no_trials_give_no_interval_and_no_departure():
    assert np.isnan(share_interval(np.zeros(1), np.zeros(1))).all()
    assert list(departures(np.array([0, 90, 50, 10]), np.array([0, 100, 100, 100]), 0.5)) == [0, 1, 0, -1]


def test_discoveries_allow_for_the_number_of_tests():
    assert list(discoveries(np.array([0.001, 0.04, 3.0, np.nan]))) == [True, False, False, False]
    assert discoveries(np.array([])).size == 0
    assert list(discoveries(np.array([0.04]))) == [True]
    assert not discoveries(np.array([0.2, 0.9])).any()


def test_uneven_allows_for_exposure():
    assert not uneven(np.array([505, 195]), np.array([5, 2]))
    assert uneven(np.array([505, 195]), np.array([1, 1]))


def test_dispersion_measures_bursts_and_not_busy_places_or_trends():
    random = np.random.default_rng(0)
    week, block = (200 * np.sqrt(random.random(5000))).astype(int), random.zipf(1.5, 5000) % 300
    assert dispersion(week, lag=2, place=block) < 1.25
    assert dispersion(week.repeat(3), lag=2, place=block.repeat(3)) == pytest.approx(3, rel=0.25)
    assert dispersion(random.integers(0, 900, 5000).repeat(2), lag=7) == pytest.approx(2, rel=0.2)
    assert dispersion(week[:0], lag=2) == 1
