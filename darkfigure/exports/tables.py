"""The tables that can be exported. A new one is a function `(study, filters, *, exact)` and a line here."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from geo.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from darkfigure.filters import Filters
    from darkfigure.study import Study

# Each table's function has its name, in the module named here.
TABLES = {
    "unreported": "incidents",
    "incidents": "incidents",
    "police": "police",
    "articles": "articles",
    "addresses": "addresses",
    "links": "links",
    "comment_sheet": "comment_sheet",
    "labels": "labels",
}


def export_table(study: Study, name: str, filters: Filters, exact: bool = False) -> pd.DataFrame:
    if name not in TABLES:
        raise InputError(f"There is no table named {name!r}. The tables are {', '.join(TABLES)}.")
    return getattr(import_module(f"{__package__}.{TABLES[name]}"), name)(study, filters, exact=exact)
