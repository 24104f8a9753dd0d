"""The status of an incident that no record matches. "No record found" is said only when no doubt is left.

A story names two places for one killing, or gives a repeated address a wrong date, and merging keeps them apart.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from darkfigure.days import day_in_words
from darkfigure.incidents.merging import closeness, days_apart, hours_differ, metres_apart, same_family, same_street
from darkfigure.incidents.scenes import Incident
from darkfigure.linking.candidates import NARROW_DAYS
from darkfigure.linking.explanation import Link, describe
from darkfigure.linking.jurisdiction import Jurisdiction
from darkfigure.police.coverage import CoverageCheck
from darkfigure.privacy import hide_house_numbers
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, UNCLEAR, UNREPORTED
from extraction.incident_types import TYPE_LABELS

SURE_SCENE = 0.7
SURE_TYPE = 0.5
SURE_DEATH = 0.65
_ODDS_DESPITE_COVERAGE = 12.0
_CIRCUMSTANCES = {
    "accident": "an accident",
    "suicide": "a suicide",
    "police_shooting": "a shooting by police",
    "suspect_shot": "a suspect being shot (by police, in self-defence or by their own hand)",
}


class Decision(Struct, gc=False):
    status: str
    reason: str
    rows: tuple[int, ...] = ()  # of the records table: the record that matches, or those that might
    elsewhere: bool = False  # outside the area of the police files
    in_another_town: bool = False


def decide(
    incident: Incident,
    doubts: list[Link],
    *,
    files: tuple[int, ...],
    unmeasured_record: bool,
    other_town: str | None,
    coverage: CoverageCheck,
    jurisdiction: Jurisdiction,
) -> Decision:
    """`doubts` are the records that might be this incident's, and `files` those whose area holds its place."""
    if other_town:
        return Decision(NOT_COVERED, f"The story puts it in {hide_house_numbers(other_town)}.", (), True, True)
    if not coverage.files:
        return Decision(NOT_COVERED, "The study has no police file yet.")
    lead, days = incident.lead, incident.dated.days
    in_area = bool(files)
    if not (in_area and coverage.has_areas):
        files = jurisdiction.files_on_street(lead, coverage.every_file)
    outside = jurisdiction.why_off(lead, in_area=in_area)
    uncovered = outside or coverage.why_not(files, incident.type, days)
    if doubts and (not uncovered or doubts[0].odds >= _ODDS_DESPITE_COVERAGE):
        more = f" {len(doubts) - 1} more may be." if len(doubts) > 1 else ""
        rows = tuple(link.row for link in doubts)
        return Decision(POSSIBLE, f"A record may be this incident: {describe(doubts[0])}.{more}", rows)
    if reason := uncovered or _why_left_out(incident):
        return Decision(NOT_COVERED, reason, elsewhere=bool(outside))
    if days is None or incident.dated.first_day is None:
        return Decision(UNCLEAR, "The story does not say when it happened.")
    if reason := coverage.why_only_partly(files, incident.type, days):
        return Decision(NOT_COVERED, reason)
    if reason := jurisdiction.why_unsure(lead, names_town=bool(incident.town)) or _why_unsure(incident, days):
        return Decision(UNCLEAR, reason)
    if unmeasured_record and not lead.is_bounded:
        reason = "Its place could not be put on the map, so a record of that type and day may be just round the corner."
        return Decision(UNCLEAR, reason)
    if reason := _why_it_may_be_filed_elsewhere(incident, lambda kind: not coverage.why_not(files, kind, days)):
        return Decision(UNCLEAR, reason)
    when = day_in_words(days[0]) if days[0] == days[1] else f"{day_in_words(days[0])} to {day_in_words(days[1])}"
    kind = TYPE_LABELS[incident.type].lower()
    return Decision(UNREPORTED, f"The police files cover {kind} here on {when}, and no record at or near it agrees.")


def _why_left_out(incident: Incident) -> str | None:
    if incident.circumstance:
        what = _CIRCUMSTANCES.get(incident.circumstance, incident.circumstance)
        return f"No record agrees, but the story is of {what}, which crime files often leave out."
    if incident.type == "other":
        return "No record agrees, but the story is not of a type of crime that can be looked for."
    return None


def _why_unsure(incident: Incident, days: tuple[int, int]) -> str | None:
    if days[1] - days[0] > NARROW_DAYS:
        return "The story does not date it to within a month."
    if incident.confidence < SURE_SCENE:
        return "No record agrees, but the address may not be the scene."
    if 2 * sum(scene.crime_probability <= 0.5 for scene in incident.scenes) >= len(incident.scenes):
        return "No record agrees, but the story may be of a hoax, a drill, a search or an act that was ruled lawful."
    if incident.type_probability < SURE_TYPE:
        return "No record agrees, but the kind of incident is unclear."
    return None


def _why_it_may_be_filed_elsewhere(incident: Incident, is_covered: Callable[[str], bool]) -> str | None:
    """A death turns an assault into a homicide, and moves its record to a file that the study may lack."""
    if incident.type == "homicide" and incident.type_probability < SURE_DEATH and not is_covered("assault"):
        return "It is unclear whether anyone died, and the police files do not cover assault."
    gravely_hurt = incident.death_probability > 0.3
    if (
        incident.type == "assault"
        and (gravely_hurt or incident.type_probability < SURE_DEATH)
        and not is_covered("homicide")
    ):
        return "A victim may have died, and the police files do not cover homicide."
    return None


_ROUND_UP_INCIDENTS = 4
_MOST_COMPARED = 60
_FURTHEST_SECOND_PLACE_M = 4000
_SURE_SCENE = 0.95
_SERIOUS = ("homicide", "sexual", "assault")


def withhold_repeats(incidents: Sequence[Incident], decisions: list[Decision], *, among: int) -> None:
    listed = [number for number, decision in enumerate(decisions[:among]) if decision.status == UNREPORTED]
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
            and _may_repeat(
                incident, incidents[other], round_up=len(group) >= _ROUND_UP_INCIDENTS, same_people=same_people
            )
        ]
        if rows := next((original.rows for original in originals if original.rows), None):
            reason = "It may be a second place or date given for another incident in the news, which has a record."
            decisions[number] = Decision(POSSIBLE, reason, rows)
        elif originals:
            reason = "It may be a second place or date given for another incident that is listed with no record."
            decisions[number] = Decision(UNCLEAR, reason)


def _may_repeat(incident: Incident, other: Incident, *, round_up: bool, same_people: bool) -> bool:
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
