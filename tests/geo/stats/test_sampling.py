import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from geo.stats.sampling import Stratum, agreement, stratified_share


def seen(size, hits, misses, neither=0, **options):
    kinds = np.repeat([0, 1, 2], [hits, misses, neither])
    return Stratum(size, 1.0 * (kinds == 0), 1.0 * (kinds == 1), **options)


@pytest.mark.parametrize("hits", [0, 14, 20])
def test_one_large_stratum_gives_the_exact_binomial_interval(hits):
    found = stratified_share([seen(10**6, hits, 20 - hits)])
    assert found == pytest.approx((hits / 20, *binomtest(hits, 20).proportion_ci()), abs=0.015)


def test_a_census_leaves_no_doubt_and_an_unseen_stratum_no_answer():
    assert stratified_share([seen(8, 6, 2), seen(2, 0, 2)]) == pytest.approx((0.6, 0.6, 0.6))
    assert stratified_share([seen(8, 6, 2), seen(50, 0, 0)]) is None
    assert stratified_share([seen(8, 0, 0, 8)]) is None


def test_a_large_stratum_with_no_miss_seen_may_still_hide_many():
    found = stratified_share([seen(20, 20, 0, may_miss=False), seen(2000, 0, 0, 20, may_hit=False)])
    assert found.share == found.high == 1 and found.low < 0.1


@pytest.mark.parametrize("rates", [(0.02, 0.3, 0.1), (0.15, 0.0, 0.5)])
def test_the_interval_holds_the_true_recall(rates):
    chance = np.random.default_rng(5)
    found = np.arange(60) < 48
    missed = [np.arange(size) < rate * size for size, rate in zip((500, 40, 90), rates, strict=True)]
    truth, held = found.sum() / (found.sum() + sum(map(np.sum, missed))), []
    for _ in range(60):
        hits, *misses = (int(chance.choice(whole, 20, replace=False).sum()) for whole in (found, *missed))
        strata = [seen(len(whole), 0, own, 20 - own, may_hit=False) for whole, own in zip(missed, misses, strict=True)]
        share = stratified_share([seen(60, hits, 0, 20 - hits, may_miss=False), *strata])
        held.append(share.low <= truth <= share.high)
    assert np.mean(held) >= 0.95


def test_kappa_is_cohens_and_is_not_raised_by_mixing_kinds_of_question():
    first, second = "aaaabbbcca", "aaabbbaccc"
    found = agreement([list(zip(first, second, strict=True))], 7)
    assert found.kappa.share == pytest.approx(cohen_kappa_score(list(first), list(second)))
    assert found.kappa.low < found.kappa.share < found.kappa.high
    assert agreement([[("a", "a")] * 5, [("b", "b")] * 5], 10).kappa is None
