"""Catch rows that would be listed as having no record only because they echo another incident.

A story names two places for one killing, or gives a repeated address a wrong date, and merging keeps them apart.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

from darkfigure.linking.decision import Decision
from darkfigure.linking.likeness import closeness, days_apart, hours_differ, metres_apart, same_family, same_street
from darkfigure.linking.scene import Incident
from darkfigure.statuses import MATCHED, POSSIBLE, UNCLEAR, UNREPORTED

_ROUND_UP_INCIDENTS = 4
_MOST_COMPARED = 60
_FURTHEST_SECOND_PLACE_M = 4000
_SURE_SCENE = 0.95
_SERIOUS = ("homicide", "sexual", "assault")


def silence_echoes(incidents: Sequence[Incident], decisions: list[Decision]) -> None:
    listed = [number for number, decision in enumerate(decisions) if decision.status == UNREPORTED]
    if not listed:
        return
    by_article: dict[int, list[int]] = defaultdict(list)
    by_person: dict[int, list[int]] = defaultdict(list)
    for number, incident in enumerate(incidents):
        for article in incident.articles:
            by_article[article].append(number)
        for person in incident.people:
            by_person[person].append(number)
    # The least sure goes first, so that of two rows for one incident the better one stays.
    listed.sort(key=lambda number: (len(incidents[number].articles), incidents[number].confidence))
    for number in listed:
        incident = incidents[number]
        groups = [(by_article[article], False) for article in sorted(incident.articles)]
        groups += [(by_person[person], True) for person in sorted(incident.people)]
        originals = [
            decisions[other]
            for group, same_people in groups
            for other in group[:_MOST_COMPARED]
            if other != number
            and decisions[other].status in (MATCHED, POSSIBLE, UNREPORTED)
            and _echoes(incident, incidents[other], round_up=len(group) >= _ROUND_UP_INCIDENTS, same_people=same_people)
        ]
        if rows := next((original.rows for original in originals if original.rows), None):
            reason = "It may be a second place or date given for another incident in the news, which has a record."
            decisions[number] = Decision(POSSIBLE, reason, rows)
        elif originals:
            reason = "It may be a second place or date given for another incident that is listed with no record."
            decisions[number] = Decision(UNCLEAR, reason)


def _echoes(incident: Incident, other: Incident, *, round_up: bool, same_people: bool) -> bool:
    if not same_family(incident.type, other.type) or (incident.type == "homicide") > (other.type == "homicide"):
        return False
    a, b = incident.dated, other.dated
    same_time = not days_apart(a, b) and not hours_differ(a, b)
    if closeness(incident.lead, other.lead):
        misdated = incident.type in _SERIOUS and other.lead.is_specific and not (round_up and hours_differ(a, b))
        return same_time or misdated
    if same_time and b.day is not None and a.minute is None and same_street(incident.lead, other.lead):
        return True  # a slip in the number
    if _FURTHEST_SECOND_PLACE_M < metres_apart(incident.lead, other.lead) < math.inf:
        return False
    told_alone = len(incident.articles - other.articles) > len(incident.articles & other.articles)
    if not same_time or b.day is None or (told_alone and not same_people):
        return False
    if a.minute is not None and b.minute is not None:
        return a.minute == b.minute and (not round_up or incident.confidence < min(other.confidence, _SURE_SCENE))
    return same_people or not round_up
