"""Give each record to at most one incident."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from darkfigure.linking.likeness import closeness, hours_differ
from darkfigure.linking.scene import Incident
from darkfigure.linking.weights import Place

_CLEAR_LEAD = 4.0


def assign(incidents: Sequence[Incident], links: pd.DataFrame) -> tuple[dict[int, int], dict[int, int]]:
    """Strongest pairs first. Return each matched incident's link, and each twin's original.

    A twin is an account that merging missed, shown up by its agreeing with a record that another already has.
    """
    chosen: dict[int, int] = {}
    twins: dict[int, int] = {}
    holders: dict[int, int] = {}
    rivals: dict[int, float] = defaultdict(float)
    vague = links[~links["narrow"] & (links["kind"] == "same")]
    for incident, odds in zip(vague["incident"].tolist(), vague["odds"].tolist(), strict=True):
        rivals[incident] += odds
    agreeing = links[links["agrees"]].sort_values("odds", ascending=False, kind="stable")
    columns = (agreeing[name].tolist() for name in ("incident", "case", "odds", "narrow", "place"))
    for link, incident, case, odds, narrow, place in zip(agreeing.index.tolist(), *columns, strict=True):
        if incident in chosen or incident in twins:
            continue
        if not narrow and odds < _CLEAR_LEAD * (rivals[incident] - odds):
            continue  # with no day to go by, the block's other records are nearly as likely
        if case not in holders:
            chosen[incident], holders[case] = link, incident
        elif place <= Place.ON_THE_STREET and _may_be_one(incidents[incident], incidents[holders[case]]):
            twins[incident] = holders[case]
    return chosen, twins


def surely_another(incident: Incident, holder: Incident) -> bool:
    """Whether the news itself sets two incidents apart, so that one's record says nothing about the other."""
    a, b = incident.dated, holder.dated
    if closeness(incident.lead, holder.lead) or not (incident.lead.is_specific and holder.lead.is_specific):
        return hours_differ(a, b) and bool(incident.articles & holder.articles)
    return a.day != b.day or hours_differ(a, b)


def _may_be_one(incident: Incident, holder: Incident) -> bool:
    if incident.type != holder.type and {incident.type, holder.type} != {"homicide", "assault"}:
        return False
    if incident.lead.from_table and holder.lead.from_table:
        return False
    if incident.type != holder.type and not closeness(incident.lead, holder.lead):
        return False
    return not (hours_differ(incident.dated, holder.dated) and incident.articles & holder.articles)
