"""The rows with no record, to send to the police for comment. The reviewers' notes are not on it."""

import pandas as pd

from darkfigure.exports.incidents import unreported
from darkfigure.filters import Filters
from darkfigure.study import Study
from extraction.incident_types import TYPE_LABELS

REFERENCE_PREFIX = "DF-"  # also stops a spreadsheet from reading the reference as a number or a date
SHEET_COLUMNS = ["reference", "date", "last_possible_date", "time", "type", "address", "town", "headline", "source"]
SHEET_COLUMNS += ["url", "latitude", "longitude", "question", "reply"]
_QUESTION = "We found no matching record in your published files. Do you hold one, and under what number?"


def comment_sheet(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    rows = unreported(study, filters, exact=exact)
    return rows.assign(
        reference=REFERENCE_PREFIX + rows["id"],
        date=rows["date_from"],
        last_possible_date=rows["date_to"].where(rows["date"].isna()),
        type=rows["type"].map(TYPE_LABELS).astype("str"),
        question=_QUESTION,
        reply="",
    )[SHEET_COLUMNS]
