"""The tables that can be exported. A new one is a function `(study, filters, *, exact)` and a line here."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from darkfigure.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from darkfigure.study.built import BuiltStudy
    from darkfigure.study.filters import Filters

# Each table's function has its name, in the module named here.
TABLES = {
    "unreported": "study_tables",
    "incidents": "study_tables",
    "estimates": "estimates",
    "police": "study_tables",
    "articles": "study_tables",
    "addresses": "address_matches",
    "links": "study_tables",
    "filing": "filed_offences",
    "filed_incidents": "filed_offences",
    "comment_sheet": "study_tables",
    "labels": "reviewed_labels",
}


def export_table(study: BuiltStudy, name: str, filters: Filters, exact: bool = False) -> pd.DataFrame:
    if name not in TABLES:
        raise InputError(f"There is no table named {name!r}. The tables are {', '.join(TABLES)}.")
    return getattr(import_module(f"{__package__}.{TABLES[name]}"), name)(study, filters, exact=exact)
