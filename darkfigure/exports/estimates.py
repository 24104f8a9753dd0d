"""The share of the news incidents with no record: overall, and by type, year, area and source."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from darkfigure.linking.estimate import Estimate, estimate
from darkfigure.statuses import MATCHED, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters


def estimates(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    incidents = countable(study, filters)
    chances = _chances(incidents)
    rows = [("all", "", *estimate(*chances))]
    for group, values in _groups(incidents):
        positions = incidents.index.get_indexer(values.index)
        for value, members in sorted(values.groupby(values.to_numpy()).indices.items()):
            rows.append((group, value, *estimate(*(column[positions[members]] for column in chances))))
    return pd.DataFrame(rows, columns=["group", "value", *Estimate._fields]).round(3)


def countable(study: BuiltStudy, filters: Filters) -> pd.DataFrame:
    """A link that was found outside the files' coverage is left out, since a miss there would be too."""
    incidents = filters.apply(study.incidents())
    return incidents[incidents["covered"].astype(bool) & incidents["record_probability"].notna()]


def _chances(incidents: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of no record and of a record, and whether a reviewer has settled which it is."""
    status = incidents["status"]
    settled = (incidents["reviewed"].astype(bool) & status.isin([MATCHED, UNREPORTED])).to_numpy()
    no_record = np.where(settled, status == UNREPORTED, incidents["no_record_probability"].astype(float))
    return no_record, np.where(settled, status == MATCHED, incidents["record_probability"].astype(float)), settled


def _groups(incidents: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each group's values, indexed by incident. One that several outlets tell of counts for each."""
    yield "type", incidents["type"].astype("str")
    yield "year", incidents["year"].dropna().astype(int).astype("str")
    yield "area", incidents["area"].dropna().astype("str")
    yield "source", incidents["sources"].map(lambda names: sorted(set(names))).explode().astype("str")
