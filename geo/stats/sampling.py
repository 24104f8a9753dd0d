"""Shares of a whole from a stratified random sample of it, and how far two judges agree."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geo.stats.inference import SIGNIFICANCE, share_interval

_DRAWS = 4000


class Stratum(NamedTuple):
    """What each member that was looked at adds for and against the share. Most add 1 to one side, or to neither."""

    size: int  # its members, looked at or not
    hits: NDArray
    misses: NDArray
    may_hit: bool = True  # whether any member could, seen or not
    may_miss: bool = True


class SampledShare(NamedTuple):
    share: float
    low: float
    high: float


def stratified_share(strata: Sequence[Stratum]) -> SampledShare | None:
    """Hits over hits and misses, each weighted by its stratum. None if a stratum is unseen, or nothing counts.

    The 95% interval fills in the unseen members from the seen, by Pólya's urn. As in Clopper and Pearson's, each end
    allows for one more member against it, in the stratum where that costs most. So a large stratum in which no miss
    was seen still widens the interval, and a stratum that was seen whole adds nothing.
    """
    if not all(len(one.hits) for one in strata):
        return None
    hits, misses = sum((one.size * np.array([one.hits.mean(), one.misses.mean()]) for one in strata), np.zeros(2))
    if not hits + misses:
        return None
    share, chance = float(hits / (hits + misses)), np.random.default_rng(0)
    plain = [_totals(one, chance) for one in strata]

    def end(extra: tuple[int, int], at: int, quantile: float) -> float:
        totals = sum(plain) - plain[at] + _totals(strata[at], chance, extra)
        return float(np.quantile(totals[:, 0] / totals.sum(axis=1), quantile))

    lows = [end((0, one.may_miss), at, SIGNIFICANCE / 2) for at, one in enumerate(strata)]
    highs = [end((one.may_hit, 0), at, 1 - SIGNIFICANCE / 2) for at, one in enumerate(strata)]
    return SampledShare(share, min(share, *lows), max(share, *highs))


def _totals(stratum: Stratum, chance: np.random.Generator, extra: tuple[int, int] = (0, 0)) -> NDArray:
    """For each draw, the whole stratum's hits and misses."""
    seen = np.column_stack([stratum.hits, stratum.misses])
    kinds, counts = np.unique(np.vstack([seen, extra]) if any(extra) else seen, axis=0, return_counts=True)
    unseen = chance.multinomial(stratum.size - len(seen), chance.dirichlet(counts, _DRAWS))
    return seen.sum(axis=0) + unseen @ kinds


class Agreement(NamedTuple):
    agreed: int
    judged: int
    share: SampledShare
    kappa: SampledShare | None  # None where both always gave one and the same answer


def agreement(questions: Sequence[Sequence[tuple[Hashable, Hashable]]], agreed: int) -> Agreement:
    """Cohen's kappa. For each kind of question, the two judges' answers: chance agreement is counted within a kind.

    `agreed` is given, as equal answers may still differ in their detail. Kappa's interval is the share's, rescaled.
    """
    judged, by_chance = sum(map(len, questions)), 0.0
    for pairs in filter(None, questions):
        first, second = (Counter(answers) for answers in zip(*pairs, strict=True))
        by_chance += sum(count * second[answer] for answer, count in first.items()) / len(pairs) / judged
    share = SampledShare(agreed / judged, *map(float, share_interval(np.array(agreed), np.array(judged))))
    if by_chance > 1 - 1e-9:
        return Agreement(agreed, judged, share, None)
    kappa = SampledShare(*(max(-1.0, (value - by_chance) / (1 - by_chance)) for value in share))
    return Agreement(agreed, judged, share, kappa)
