"""Rows grouped with others like them, so that a comparison of places is not one of types or years in disguise."""

import numpy as np

from darkfigure.views.patterns.selection import Selection
from extraction.incident_types import INCIDENT_TYPES
from geo.stats.contrast import Sites


def newsworthy_strata(records: Selection) -> tuple[Selection, np.ndarray]:
    """Each row's type and year as one number, and the records of those of which any made the news."""
    source = records.source
    stratum = source.year * len(INCIDENT_TYPES) + source.kind
    in_news = records.kept & source.rows["in_news"].to_numpy(dtype=bool)
    reported = np.bincount(stratum[in_news], minlength=stratum.max(initial=0) + 1) > 0
    return records.narrow(reported[stratum]), stratum


def sites_of(selection: Selection, stratum: np.ndarray, marks: np.ndarray) -> Sites:
    source, rows = selection.source, selection.placed
    keys = stratum[rows] * len(source.x) + source.block[rows]
    sites, totals = np.unique(keys, return_counts=True)
    marked = np.bincount(np.searchsorted(sites, np.sort(keys[marks[rows]])), minlength=len(sites))
    strata, blocks = np.divmod(sites, len(source.x))
    return Sites(source.x[blocks], source.y[blocks], strata, totals, marked)
