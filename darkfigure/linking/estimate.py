"""The share of the news incidents that have no record, from the linker's probabilities, with a 95% interval.

The interval is about these incidents alone. It allows for the rows that are undecided, and for the chance that the
model leans the same way on all of them. It says nothing of crime that never reached the news.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_INCIDENTS = 10

_Z = 1.96
# How far the model's odds of "no record" may be off in a new city, as the standard deviation of their logarithm.
_LEAN = 0.55
# The share of the recorded incidents that are surely but wrongly taken for missing, and the reverse, as it varies
# between the labelled places. Some links are false even where no record seems to be missing.
_MISJUDGED, _FALSE_LINKS = 0.05, 0.01


class Estimate(NamedTuple):
    incidents: int
    share: float
    low: float
    high: float


def estimate(no_record: NDArray, record: NDArray, reviewed: NDArray) -> Estimate:
    """Each incident's two probabilities. What they lack of 1 is the chance that the files could not hold it."""
    in_doubt = ~reviewed
    count = float((no_record + record).sum())
    if round(count) < FEWEST_INCIDENTS:
        return Estimate(round(count), np.nan, np.nan, np.nan)

    def share_if(lean: float) -> float:
        leaning = no_record * np.exp(lean * in_doubt)
        total = 1 - no_record + leaning
        return float((leaning / total).sum() / ((leaning + record) / total).sum())

    share = share_if(0)
    mean = no_record * (1 - share) - record * share
    spread = np.sqrt((no_record * (1 - share) ** 2 + record * share**2 - mean**2).sum().clip(0)) / count
    # Only rows that nobody has reviewed can be misjudged.
    open_gaps, open_links = (float(chances[in_doubt].sum()) / count for chances in (no_record, record))
    misjudged = min(_Z * _MISJUDGED * (1 - share), open_gaps), min(_Z * (_MISJUDGED * share + _FALSE_LINKS), open_links)
    below, above = (
        math.hypot(_Z * spread, share_if(side * _Z * _LEAN) - share, wrong)
        for side, wrong in zip((-1, 1), misjudged, strict=True)
    )
    return Estimate(round(count), share, max(0.0, float(share - below)), min(1.0, float(share + above)))
