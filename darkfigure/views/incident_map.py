"""News incidents on a map, coloured by what the police files hold of them."""

import pandas as pd

from darkfigure.exports.disclosure import disclose
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, STATUS_LABELS, UNCLEAR, UNREPORTED
from extraction.incident_types import TYPE_LABELS
from geo.maps import palette
from geo.maps.layers import Points

_MOST_LOOSE_DOTS = 3000
_LAYERS = (
    ("Could not be checked", (NOT_COVERED, UNCLEAR), palette.NEUTRAL),
    (STATUS_LABELS[MATCHED], (MATCHED,), palette.POLICE),
    (STATUS_LABELS[POSSIBLE], (POSSIBLE,), palette.SKY),
    (STATUS_LABELS[UNREPORTED], (UNREPORTED,), palette.UNREPORTED),
)


def status_layers(incidents: pd.DataFrame, *, exact: bool = False, grouped: bool = False) -> list[Points]:
    placed = incidents[incidents["mappable"]]
    rows = disclose(placed, ["latitude", "longitude", "address", "headline", "status"], exact=exact)
    rows["story"] = when(placed) + " · " + placed["type"].map(TYPE_LABELS).astype("str") + " · " + rows["headline"]
    rows["story"] = rows["story"].str.removesuffix(" · ").str.slice(0, 200)
    grouped = grouped or len(rows) > _MOST_LOOSE_DOTS
    chosen = ((name, rows[rows["status"].isin(statuses)], colour) for name, statuses, colour in _LAYERS)
    return [
        Points(name, some, colour=colour, detail="story", grouped=grouped) for name, some, colour in chosen if len(some)
    ]


def when(incidents: pd.DataFrame) -> pd.Series:
    """The day, or else the days that the story allows."""
    day, first, last, published = (
        incidents[name].astype("str") for name in ("date", "date_from", "date_to", "published")
    )
    undated = ("undated, published " + published.where(published != "")).fillna("undated")
    return day.fillna(first + " to " + last).fillna("by " + last).fillna(undated)
