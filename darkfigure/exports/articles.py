"""The articles table: a row for each article read, whatever came of it."""

import pandas as pd

from darkfigure.exports.disclosure import disclose
from darkfigure.exports.incidents import hide_in_name
from darkfigure.filters import Filters
from darkfigure.study import Study

_COLUMNS = ["id", "headline", "published", "source", "url", "file", "year", "type", "central", "addresses", "scenes"]
_COLUMNS += ["english", "repeat"]


def articles(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return article_rows(filters.apply(study.articles()), exact=exact)


def article_rows(chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    rows = disclose(chosen, _COLUMNS, exact=exact)
    for name in () if exact else ("id", "source", "file"):
        rows[name] = rows[name].map({value: hide_in_name(value) for value in rows[name].unique()})
    return rows
