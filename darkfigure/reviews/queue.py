"""The order in which incidents are put before a reviewer."""

import pandas as pd

from darkfigure.filters import Filters
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, UNCLEAR, UNREPORTED
from darkfigure.study import Study

DOUBTFUL_FIRST = (POSSIBLE, UNREPORTED, UNCLEAR, MATCHED, NOT_COVERED)


def review_queue(study: Study, filters: Filters) -> pd.DataFrame:
    """`id`, `status` and `reviewed`. Within a status come the weakest matches, or else the likeliest records."""
    incidents, links = filters.apply(study.reviewed.incidents), study.links()
    best = links.groupby("incident")["odds"].max().reindex(incidents.index, fill_value=0.0)
    return (
        incidents[["id", "status", "reviewed"]]
        .assign(
            rank=incidents["status"].map({status: rank for rank, status in enumerate(DOUBTFUL_FIRST)}),
            sureness=best.where(incidents["status"] == MATCHED, -best),
        )
        .sort_values(["rank", "sureness"])[["id", "status", "reviewed"]]
    )
