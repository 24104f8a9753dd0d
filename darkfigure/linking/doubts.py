"""Why a story might find no record though police made one. Each doubt has odds, and a reason in plain words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from darkfigure.incidents.scenes import Incident
from darkfigure.incidents.towns import Towns
from darkfigure.linking.candidates import EARLY_DAYS, LATE_DAYS, NARROW_DAYS
from darkfigure.linking.coverage_gate import Cover
from darkfigure.linking.record_index import RecordIndex
from darkfigure.privacy import hide_house_numbers

# The first four take their words from the coverage, the town, the force and the circumstance.
DOUBT_REASONS = {
    "coverage": "",
    "town": "",
    "force": "",
    "circumstance": "",
    "misread": "No record agrees, but in this study a misread story is about as likely as a missing record.",
    "scene": "No record agrees, but the place may not be the scene.",
    "crime": "No record agrees, but the story may not be of a crime.",
    "type": "No record agrees, but the kind of incident is unclear.",
    "day": "No record agrees, but the story's day may not be the day of the crime.",
    "period": "The story does not date it to within a few days.",
    "undated": "The story does not say when it happened.",
    "street_only": "The story gives no block or crossing.",
    "unplaced": "Its place could not be put on the map, so a record close by may have been missed.",
    "unknown_place": "Its place is in none of the study's files. A street file or a list of places may help.",
    "unknown_name": "The police files name many places, but not this one. A list of places may help.",
    "other_places": "No record agrees, but the story tells of other places too, and this one may be misread.",
    "repeat": "It may be a second place or date given for another incident in the news.",
}
OUTSIDE_COVERAGE = ("town", "coverage", "force", "circumstance")  # at even odds, these make it `not_covered`

_CERTAIN = 500.0
_NAME_SHARED_BY_TOWNS = 0.1
_CIRCUMSTANCES = {
    "accident": "an accident",
    "suicide": "a suicide",
    "police_shooting": "a shooting by police",
    "suspect_shot": "a suspect being shot (by police, in self-defence or by their own hand)",
}


class Doubts(NamedTuple):
    odds: pd.DataFrame  # a row for each incident, and a column for each doubt
    reasons: list[dict[str, str]]  # for each incident, the words of those doubts that have their own
    elsewhere: list[bool]  # for each incident, whether it lies outside the files' area

    def outside(self, least_odds: float = 1) -> pd.DataFrame:
        """For each incident and each of `OUTSIDE_COVERAGE`, whether that doubt has these odds."""
        return self.odds[list(OUTSIDE_COVERAGE)] >= least_odds


def doubts_about(incidents: Sequence[Incident], covers: Sequence[Cover], towns: Towns, index: RecordIndex) -> Doubts:
    chances, reasons = [], []
    for incident, cover in zip(incidents, covers, strict=True):
        outside = {
            "coverage": (1 - cover.probability, cover.reason),
            "town": _in_another_town(incident, towns, index),
            "force": towns.other_force(incident),
            "circumstance": _left_out(incident),
        }
        reasons.append({name: hide_house_numbers(words) for name, (_, words) in outside.items() if words})
        chances.append([*(chance for chance, _ in outside.values()), *_reading_doubts(incident, index)])
    chance = np.array(chances, dtype=float).reshape(-1, len(DOUBT_REASONS))
    odds = np.minimum(chance / np.maximum(1 - chance, 1e-9), _CERTAIN)
    return Doubts(pd.DataFrame(odds, columns=list(DOUBT_REASONS)), reasons, [cover.elsewhere for cover in covers])


def _in_another_town(incident: Incident, towns: Towns, index: RecordIndex) -> tuple[float, str]:
    """A force may have a site in the next town, and then its files name that site."""
    chance, reason = towns.elsewhere(incident)
    odds = chance / max(1 - chance, 1e-9) * (_NAME_SHARED_BY_TOWNS if incident.lead.place in index.names else 1)
    return odds / (1 + odds), reason


def _left_out(incident: Incident) -> tuple[float, str]:
    if incident.circumstance:
        what = _CIRCUMSTANCES.get(incident.circumstance, incident.circumstance)
        return 0.5, f"No record agrees, but the story is of {what}, which crime files often leave out."
    if incident.type == "other":
        return 0.5, "No record agrees, but the story is not of a type of crime that can be looked for."
    return 0, ""


def _reading_doubts(incident: Incident, index: RecordIndex) -> list[float]:
    """In the order of `DOUBT_REASONS`. A doubt that simply holds or does not has the chance 0.5, which is odds of 1."""
    lead, dated = incident.lead, incident.dated
    is_dated = dated.first_day is not None and dated.days is not None
    days = dated.days[1] - dated.days[0] if is_dated and dated.days else 0
    is_known = (
        lead.is_placed or lead.place in index.names or bool(lead.address and index.streets.like(lead.address.street))
    )
    is_unknown = not (is_known or lead.location)
    flags = {
        "street_only": not lead.is_specific and not lead.is_placed,
        "unplaced": lead.is_specific and not lead.is_placed and is_known and index.has_points,
        "unknown_place": is_unknown and not (lead.place and index.has_names),
        "unknown_name": is_unknown and bool(lead.place and index.has_names),
        "other_places": all(scene.among_others for scene in incident.scenes),
    }
    return [
        0.5 * (not incident.vouched),
        1 - incident.confidence,
        1 - incident.crime_probability,
        1 - incident.type_probability,
        1 - incident.date_probability if is_dated else 0,
        0.5 * (days > EARLY_DAYS + LATE_DAYS) + 0.4 * (days > NARROW_DAYS),
        0.5 * (not is_dated),
        *(0.5 * flag for flag in flags.values()),
        incident.repeat_probability,
    ]
