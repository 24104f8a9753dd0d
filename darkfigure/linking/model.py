"""The fitted model: from the levels of each pair and each incident's doubts, to probabilities.

An incident has one of three kinds of explanation, each with a weight, and the weights are shared out as probabilities:

    a candidate is its record    (1 - missing share) x the product of its levels' weights / its chance
    it has no record             the missing share
    its story misleads           for each doubt, its odds x its weight
"""

import math
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.linking.comparison import LEVELS
from darkfigure.linking.weights import LinkWeights

_SURE_LINK = 0.75  # less sure ones would teach a study its own coincidences
_LEAST_KEPT = 0.3  # of a slip's weight, because the worst slips are never among the sure links
# How many links, and how many incidents, a study must have before its own count as much as the fitted figures.
_PRIOR_LINKS = 40
_PRIOR_INCIDENTS = 8
_PRIOR_DOUBTS = 1.5
_ROUNDS, _ROUNDS_FOR_SLIPS = 25, 3
# For each comparison, the levels at which a story and its record agree, and the slips whose rate differs between files.
# The other levels depend only on what the two sides give.
ADAPTED = {
    "place": (
        "same_name same_block same_corner".split(),
        "next_block nearby few_blocks_along in_the_area in_the_district far_along elsewhere".split(),
    ),
    "day": (["same"], "day_before day_after days_before days_after weeks_before weeks_after".split()),
    "type": (["same"], "death_differs akin vague other".split()),
    "hour": (["minutes"], "hour hours later earlier".split()),
}


class Probabilities(NamedTuple):
    pairs: NDArray  # that each candidate is its incident's record
    no_record: NDArray  # for each incident
    doubts: NDArray  # for each incident and doubt


def odds_of(pairs: pd.DataFrame, weights: LinkWeights) -> NDArray:
    """How much likelier each record is if it is the incident's than by chance."""
    tables = {name: np.array([weights.levels[name].get(level, 0.0) for level in LEVELS[name]]) for name in LEVELS}
    return np.exp(sum(table[pairs[name].to_numpy()] for name, table in tables.items())) / pairs["chance"].to_numpy()


def probabilities(incident: NDArray, odds: NDArray, doubts: pd.DataFrame, weights: LinkWeights) -> Probabilities:
    """`incident` and `odds` are of each pair, and `doubts` has each incident's odds of each doubt."""
    doubted = _weighed(doubts, weights)
    recorded = odds * (1 - weights.missing_share)
    total = np.bincount(incident, recorded, len(doubts)) + weights.missing_share + doubted.sum(axis=1)
    return Probabilities(recorded / total[incident], weights.missing_share / total, doubted / total[:, None])


def adapt(
    fitted: LinkWeights, pairs: pd.DataFrame, doubts: pd.DataFrame, covered: NDArray, verdicts: dict[int, int | None]
) -> LinkWeights:
    """Fit the weights to one study, by its sure links and by `verdicts`: the case of some incidents, or None."""
    incident = pairs["incident"].to_numpy()
    judged = np.isin(np.arange(len(doubts)), list(verdicts))
    has_none = np.isin(np.arange(len(doubts)), [number for number, case in verdicts.items() if case is None])
    confirmed = pairs["case"].to_numpy() == pairs["incident"].map(verdicts).to_numpy(float, na_value=np.nan)

    weights = fitted
    for _ in range(_ROUNDS_FOR_SLIPS):
        found = probabilities(incident, odds_of(pairs, weights), doubts, weights).pairs
        links = np.where(judged[incident], confirmed, found * (found >= _SURE_LINK))
        weights = msgspec.structs.replace(fitted, levels=_with_slips(fitted, pairs, links))

    odds, usual = odds_of(pairs, weights), _weighed(doubts, fitted)
    for _ in range(_ROUNDS):
        now = probabilities(incident, odds, doubts, weights)
        missing = np.where(judged, has_none, now.no_record)[covered].sum()
        recorded = np.where(judged, ~has_none, np.bincount(incident, now.pairs, len(doubts)))[covered].sum()
        share = (missing + _PRIOR_INCIDENTS * fitted.missing_share) / (missing + recorded + _PRIOR_INCIDENTS)
        # A doubt counts for less where the incidents that bear it find their records as often as the rest.
        # It never counts for more: a crime that nobody reported is told in other words, which readers doubt.
        expected = (usual / (1 + _weighed(doubts, weights).sum(axis=1, keepdims=True)))[covered].sum(axis=0)
        shifts = np.log((now.doubts[covered & ~judged].sum(axis=0) + _PRIOR_DOUBTS) / (expected + _PRIOR_DOUBTS))
        adapted = {
            name: fitted.doubts[name] + min(0.0, float(shift)) for name, shift in zip(doubts, shifts, strict=True)
        }
        weights = msgspec.structs.replace(weights, missing_share=float(share), doubts=adapted)
    return weights


def _with_slips(fitted: LinkWeights, pairs: pd.DataFrame, links: NDArray) -> dict[str, dict[str, float]]:
    """The levels' weights, with each slip as common as these links and the labelled ones together make it."""
    levels = dict(fitted.levels)
    for name, (agreeing, slips) in ADAPTED.items():
        seen = dict(zip(LEVELS[name], np.bincount(pairs[name], links, len(LEVELS[name])), strict=True))
        total = _PRIOR_LINKS + sum(seen[level] for level in (*agreeing, *slips))
        levels[name] = dict(levels[name])
        for level, share in fitted.shares[name].items():
            levels[name][level] += math.log(max(_LEAST_KEPT, (_PRIOR_LINKS + seen[level] / share) / total))
    return levels


def _weighed(doubts: pd.DataFrame, weights: LinkWeights) -> NDArray:
    return doubts.to_numpy() * np.exp([weights.doubts[name] for name in doubts])
