"""The articles table: a row for each article read, whatever came of it."""

import pandas as pd

from darkfigure.exports.disclosure import disclose, rewrite
from darkfigure.filters import Filters
from darkfigure.privacy import hide_in_name, hide_units
from darkfigure.study import Study

_COLUMNS = ["id", "headline", "published", "source", "url", "file", "year", "type", "central", "addresses", "scenes"]
_COLUMNS += ["english", "repeat"]


def articles(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return article_rows(filters.apply(study.articles()), exact=exact)


def article_rows(chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    rows = disclose(chosen, _COLUMNS, exact=exact)
    if exact:
        return rows.assign(**{name: rewrite(rows[name], hide_units) for name in ("id", "source", "url", "file")})
    ids = pd.array(list(map(hide_in_name, rows["id"], chosen["house_numbers"])), dtype="str")
    return rows.assign(id=ids, source=rewrite(rows["source"], hide_in_name), file=rewrite(rows["file"], hide_in_name))
