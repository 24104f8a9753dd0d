"""The automatic bandwidth: a direct plug-in estimate (Wand and Jones) for a round Gaussian kernel."""

from __future__ import annotations

from math import factorial

import numpy as np

BLOCK_METRES = 100.0

_BINS = 128
_STAGES = 2


def automatic_bandwidth(x: np.ndarray, y: np.ndarray, counts: np.ndarray, *, maps: int = 1) -> float:
    """The bandwidth with the least expected error, for points shared out among so many maps.

    A rule of thumb would blur separate hot spots into one, and cross-validation collapses on tied blocks. This
    measures how rough the pattern is, but never answers less than a block's length.
    """
    total = float(counts.sum())
    if total < 2:
        return BLOCK_METRES
    spread = np.sqrt(np.trace(np.cov(x, y, aweights=counts, ddof=0)) / 2)
    if spread < BLOCK_METRES:
        return BLOCK_METRES
    frequencies, power = _spectrum(x / spread, y / spread, counts / total)
    # Roughness of each order sets the pilot bandwidth for the one below. The highest is taken from a normal curve.
    roughness = _kernel_roughness(_STAGES + 2) / 2 ** (_STAGES + 3)
    for order in range(_STAGES + 1, 1, -1):
        pilot = (2 * _kernel_roughness(order) / (total * roughness)) ** (1 / (2 * order + 4))
        roughness = float((power * frequencies**order * np.exp(-frequencies * pilot**2 / 2)).sum())
    return max(BLOCK_METRES, float(spread * (2 * np.pi * roughness * total / maps) ** (-1 / 6)))


def _kernel_roughness(order: int) -> float:
    return 2**order * factorial(order) / (2 * np.pi)


def _spectrum(x: np.ndarray, y: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Squared frequencies and the power at each, scaled so that a sum over them is an integral over the plane."""
    cell = max(np.ptp(x), np.ptp(y)) / (_BINS - 1)
    row, column = (np.rint((values - values.min()) / cell).astype(np.intp) for values in (y, x))
    side = 2 * _BINS  # padded, because the transform wraps around
    binned = np.bincount(row * side + column, shares, side * side).reshape(side, side)
    squared = (2 * np.pi * np.fft.fftfreq(side, cell)) ** 2
    return np.add.outer(squared, squared), np.abs(np.fft.fft2(binned)) ** 2 / (side * cell) ** 2
