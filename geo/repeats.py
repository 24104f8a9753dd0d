"""Spread out groups of known sizes, with no loop."""

import numpy as np
from numpy.typing import NDArray


def repeats(counts: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each position as often as its count says, and which repeat it is."""
    positions = np.repeat(np.arange(len(counts)), counts)
    return positions, np.arange(len(positions)) - np.repeat(np.cumsum(counts) - counts, counts)
