"""The links table: the evidence for each pair of an incident and a record."""

import pandas as pd

from darkfigure.filters import Filters
from darkfigure.linking.weights import Place
from darkfigure.statuses import MATCHED
from darkfigure.study import Study


def links(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    incidents = filters.apply(study.incidents())
    pairs = study.links()[study.links()["incident"].isin(incidents.index)]
    held = incidents["record_rows"][incidents["status"] == MATCHED].map(lambda rows: rows[0])
    cases = study.results.record_column("case_number").to_numpy()
    held_case = pd.Series(cases[held.to_numpy(dtype=int)], index=held.index).reindex(pairs["incident"])
    return pd.DataFrame(
        {
            "incident": incidents["id"].loc[pairs["incident"]].array,
            "record": study.results.record_column("id").take(pairs["row"]).array,
            "linked": held_case.to_numpy() == cases[pairs["row"]],
            "place": pairs["place"].map({place.value: place.name.lower() for place in Place}).array,
            # An exact distance from a known record would give away where on its block a house is.
            "metres": (pairs["metres"].round() if exact else pairs["metres"].round(-2)).array,
            "street_similarity": pairs["street_similarity"].round(2).array,
            "days_later": pairs["days_later"].array,
            "minutes_later": pairs["minutes_later"].array,
            "type": pairs["kind"].array,
            "odds": pairs["odds"].round(3).array,
        }
    )
