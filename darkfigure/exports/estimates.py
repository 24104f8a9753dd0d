"""The share of the news incidents with no record: overall, and by type, year, area and source."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import shapely

from darkfigure.exports.disclosure import rewrite
from darkfigure.linking.estimate import Estimate, estimate
from darkfigure.privacy import hide_in_name
from darkfigure.statuses import MATCHED, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters


def estimates(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    incidents = countable(study, filters)
    chances = _chances(incidents)
    rows = [("all", "", *estimate(*chances))]
    for group, values in _groups(study, incidents):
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


def _groups(study: BuiltStudy, incidents: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each group's values, indexed by incident. One that several outlets tell of counts for each."""
    yield "type", incidents["type"].astype("str")
    yield "year", incidents["year"].dropna().astype(int).astype("str")
    if (areas := study.areas()) is not None:
        placed = incidents[incidents["mappable"].astype(bool)]
        points = shapely.points(placed[["longitude", "latitude"]].to_numpy(dtype=float))
        inside, area = shapely.STRtree(areas["geometry"].to_numpy()).query(points, "intersects")
        names = pd.Series(areas["name"].to_numpy()[area], index=placed.index[inside], dtype="str")
        yield "area", names[~names.index.duplicated()]
    articles, told = study.articles(), incidents["article_rows"].explode()
    outlets = articles["source"].where(articles["source"].fillna("") != "", articles["file"]).astype("str")
    sources = rewrite(outlets.take(told.to_numpy(dtype=np.int64)).set_axis(told.index), hide_in_name)
    yield "source", sources[~sources.reset_index().duplicated().to_numpy()]
