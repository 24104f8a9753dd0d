"""A study's headline counts, and the span that its filters can choose from."""

from dataclasses import dataclass

import pandas as pd

from darkfigure.filters import Filters
from darkfigure.statuses import MATCHED, POSSIBLE, STATUS_LABELS, STATUS_MEANINGS, UNREPORTED
from darkfigure.study import Study
from extraction.incident_types import TYPE_LABELS


@dataclass(frozen=True)
class Headline:
    label: str
    count: int
    meaning: str


def year_span(study: Study) -> tuple[int, int]:
    """The first and last year of either source, or (0, 0) where nothing is dated."""
    years = [frame["year"].dropna() for frame in (study.cases(), study.incidents())]
    ends = [int(end) for column in years if len(column) for end in (column.min(), column.max())]
    return min(ends, default=0), max(ends, default=0)


def types_present(study: Study) -> list[str]:
    present = {*study.cases()["type"].unique(), *study.incidents()["type"].unique()}
    return [kind for kind in TYPE_LABELS if kind in present]


def headlines(study: Study, filters: Filters) -> list[Headline]:
    statuses = filters.apply(study.incidents())["status"]
    return [
        Headline(
            "Police cases", int(filters.mask(study.cases()).sum()), "A case counts once, however many rows it has."
        ),
        Headline("News incidents", len(statuses), "Several stories of one incident count once."),
        *(
            Headline(STATUS_LABELS[status], int((statuses == status).sum()), STATUS_MEANINGS[status])
            for status in (MATCHED, POSSIBLE, UNREPORTED)
        ),
    ]


def describe_filters(filters: Filters) -> str:
    years = "–".join(map(str, dict.fromkeys(filters.years))) if filters.years else "All years"
    return f"{years} · {', '.join(TYPE_LABELS[kind] for kind in filters.types) or 'All types'}"


def count_by_year(rows: pd.DataFrame, keep: object) -> pd.Series:
    """How many of the rows that the mask keeps fall in each year. One column is copied, not the frame."""
    return rows["year"][keep].dropna().astype("int16").value_counts().sort_index()
