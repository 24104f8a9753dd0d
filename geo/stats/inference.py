"""Small tests and intervals that the other statistics share."""

from __future__ import annotations

import numpy as np
from scipy import special

SIGNIFICANCE = 0.05


def dispersion(step: np.ndarray, *, lag: int, place: np.ndarray | int = 0) -> float:
    """How many rows count as one independent event, from each row's time step and place; 1 for no bursts.

    It sets the rows that share a place and a step against those `lag` steps apart, so that neither a busy place nor
    a slow trend passes for a burst. Tests divide their counts by it (Rao and Scott).
    """
    if not len(step):
        return 1.0
    step = step - step.min()
    steps = max(int(step.max()) + 1, 2 * lag)
    keys = place * steps + step
    if keys.max() < len(keys):  # millions of rows on a few thousand days need no sorting
        cells, counts = np.arange(keys.max() + 1), np.bincount(keys)
    else:
        cells, counts = np.unique(keys, return_counts=True)
    later = cells - cells % steps + (cells + lag) % steps
    partner = np.searchsorted(cells, later).clip(max=len(cells) - 1)
    apart = np.where(cells[partner] == later, counts[partner], 0)
    return max(1.0, float(counts @ (counts - apart) / len(step)))


def share_interval(successes: np.ndarray, trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for each share; NaN where there are no trials."""
    z = special.ndtri(1 - SIGNIFICANCE / 2)
    trials = np.where(trials > 0, trials, np.nan)
    centre = (successes + z**2 / 2) / (trials + z**2)
    half = z * np.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


def binomial_p(successes: np.ndarray, trials: np.ndarray | float, rate: np.ndarray | float) -> np.ndarray:
    """The exact two-sided p-value, as twice the smaller tail. Counts need not be whole."""
    failures = trials - successes
    at_least = np.where(successes > 0, special.betainc(successes, failures + 1, rate), 1)
    at_most = np.where(failures > 0, special.betainc(failures, successes + 1, 1 - rate), 1)
    return np.minimum(1, 2 * np.nan_to_num(np.minimum(at_least, at_most), nan=1))


def discoveries(p_values: np.ndarray) -> np.ndarray:
    """Which tests stand, with the expected share of false ones held to 5% (Benjamini and Hochberg)."""
    from scipy.stats import false_discovery_control  # slow to import

    return false_discovery_control(np.nan_to_num(p_values, nan=1).clip(0, 1)) <= SIGNIFICANCE


def departures(successes: np.ndarray, trials: np.ndarray, rate: np.ndarray | float) -> np.ndarray:
    """1 or -1 where a share is clearly above or below `rate`, else 0, with false discoveries controlled."""
    clear = discoveries(binomial_p(successes, trials, rate))
    return np.where(clear, np.sign(successes - trials * rate), 0).astype(int)


def uneven(counts: np.ndarray, exposures: np.ndarray) -> bool:
    """Whether counts stray from proportion to their exposures by more than chance (Pearson's test)."""
    from scipy.stats import chisquare

    return bool(chisquare(counts, counts.sum() * exposures / exposures.sum()).pvalue < SIGNIFICANCE)
