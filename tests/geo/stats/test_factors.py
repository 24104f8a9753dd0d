import numpy as np
import pytest
from scipy import optimize, special
from scipy.ndimage import gaussian_filter1d
from sklearn.metrics import roc_auc_score

from geo.stats.factors import Trials, area_under_curve, counts_as_trials, held_out_scores, odds_ratios


def simulate(slopes, *, periods=2, units=400, group_noise=0.0):
    random = np.random.default_rng(0)
    group = np.arange(units) * 16 // units
    measures = random.normal(size=(units, len(slopes))) + 3 * group_noise * random.normal(size=(16, len(slopes)))[group]
    chance = special.expit(-2 + measures @ slopes + group_noise * random.normal(size=16)[group])
    return Trials(measures, random.binomial(20, chance, (periods, units)), np.full((periods, units), 20), group)


def test_recovers_a_known_effect_and_agrees_with_a_direct_fit():
    data = simulate([0.7, 0, 0])
    found, odds = held_out_scores(data), odds_ratios(data)
    assert list(odds.p < 0.01) == [True, False, False]
    assert odds.low[0] < np.exp(0.7) < odds.high[0]
    assert found.importance[0] > 0.1 > 10 * found.importance[1:].max()
    assert min(found.forest_auc, found.logistic_auc) > 0.65

    def deviance(terms):
        score = terms[0] + data.measures @ terms[1:]
        return (data.trials * np.logaddexp(0, score) - data.successes * score).sum()

    assert odds.ratio == pytest.approx(np.exp(optimize.minimize(deviance, np.zeros(4)).x[1:]), rel=0.01)


def test_no_effect_is_not_found_though_neighbours_resemble_each_other():
    data = simulate([0, 0, 0], periods=1, group_noise=0.7)
    assert odds_ratios(data).p.min() > 0.02
    assert held_out_scores(data).forest_auc < 0.58


def test_a_rare_condition_with_no_success_is_no_finding():
    """Thirty days in 2,000 would hold about one of eighty incidents, so holding none shows nothing."""
    days = np.arange(2000)
    rare, successes = (days % 67 == 1)[:, None].astype(float), (days % 25 == 0) & (days % 67 != 1)
    odds = odds_ratios(Trials((rare - rare.mean()) / rare.std(), successes[None] * 1, np.ones((1, 2000)), days // 56))
    assert odds.p[0] > 0.2 and odds.low[0] < 1 < odds.high[0]


def test_counts_give_a_ratio_of_rates_whatever_each_stratum_averages():
    random, days = np.random.default_rng(0), np.arange(3000)
    level = random.uniform(0, 2, 100)[days // 30]
    measure = random.normal(size=3000) + 2 * level
    counts = random.poisson(np.exp(level + 0.2 * measure))
    odds = odds_ratios(counts_as_trials(measure[:, None], counts, stratum=days // 30, group=days // 60))
    assert odds.ratio[0] == pytest.approx(np.exp(0.2), rel=0.015)
    assert odds.high[0] - odds.low[0] < 0.05


def test_decoys_stop_smooth_patterns_from_lining_up_by_luck():
    random = np.random.default_rng(0)
    alarms = 0
    for _ in range(40):
        measure, hidden = gaussian_filter1d(random.normal(size=(2, 600)), 20, mode="wrap") * 8
        decoys = np.column_stack([np.roll(measure, shift) for shift in random.integers(0, 600, 60)])
        successes = random.binomial(20, special.expit(hidden - 1))
        data = Trials(measure[:, None], successes[None], np.full((1, 600), 20), np.arange(600) // 20, decoys[None])
        alarms += odds_ratios(data).p[0] < 0.05
    assert alarms <= 4


def test_area_under_curve_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    scores, outcome = random.integers(0, 9, 200), random.integers(0, 2, 200)
    assert area_under_curve(scores, outcome, np.ones(200)) == pytest.approx(roc_auc_score(outcome, scores))
