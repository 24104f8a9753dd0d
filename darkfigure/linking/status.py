"""Each incident's status, as cut-offs on its probabilities, with a reason in plain words."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd
from msgspec import Struct

from darkfigure.days import day_in_words
from darkfigure.incidents.scenes import Incident
from darkfigure.incidents.towns import Towns
from darkfigure.linking.comparison import UNCONFIRMED_PLACES
from darkfigure.linking.doubts import DOUBT_REASONS, OUTSIDE_COVERAGE, Doubts
from darkfigure.linking.explanation import CLOSE_PLACES, Link, describe
from darkfigure.linking.model import Probabilities
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, SET_ASIDE, UNCLEAR, UNREPORTED
from extraction.incident_types import EVENT_LABELS, TYPE_LABELS

MATCH = 0.65
_POSSIBLE = 0.2
_NEVER_LISTED = 0.3  # where its candidates have this much between them
_NEVER_LISTED_ODDS_OUTSIDE = 0.6
_ONE_OF_SEVERAL = 0.05
# A row is listed at even odds or better, and only if the search has raised the study's usual odds this many times.
# So where gaps are common, a row is still listed on its own evidence.
_LISTED, _LISTED_ODDS_RAISED, _ALWAYS_LISTED = 0.5, 2, 0.85


class Decision(Struct, gc=False):
    status: str
    reason: str
    rows: tuple[int, ...] = ()  # of the records table: the record that matches, or those that might
    record_probability: float = 0.0  # that one of its candidates is its record
    no_record_probability: float = 0.0
    covered: bool = False  # the files could hold it, judged before any record was looked at
    elsewhere: bool = False  # outside the area of the police files
    in_another_town: bool = False
    doubt: str | None = None  # the one that kept it from being checked


def listing_cut_off(missing_share: float) -> float:
    raised = _LISTED_ODDS_RAISED * missing_share
    return min(max(raised / (raised + 1 - missing_share), _LISTED), _ALWAYS_LISTED)


def decide(
    incidents: Sequence[Incident],
    links: pd.DataFrame,
    found: Probabilities,
    doubts: Doubts,
    missing_share: float,
    towns: Towns,
) -> list[Decision]:
    """`links` come strongest first."""
    likely: dict[int, list[Link]] = defaultdict(list)
    shown = links[links["probability"] >= _ONE_OF_SEVERAL]
    for number, *link in zip(shown["incident"].tolist(), *(shown[name].tolist() for name in Link._fields), strict=True):
        likely[number].append(Link(*link))
    names, cut_off = list(doubts.odds), listing_cut_off(missing_share)
    outside = doubts.outside().to_numpy()
    on_the_edge = doubts.outside(_NEVER_LISTED_ODDS_OUTSIDE).any(axis="columns").to_numpy()
    recorded = 1 - found.no_record - found.doubts.sum(axis=1)
    decisions = []
    for number, incident in enumerate(incidents):
        uncovered = OUTSIDE_COVERAGE[outside[number].argmax()] if outside[number].any() else None
        doubt = uncovered or names[found.doubts[number].argmax()]
        no_record = 0.0 if uncovered else float(found.no_record[number])
        own, is_dated = likely.get(number, []), incident.dated.first_day is not None
        # An undated story cannot be listed, so any record that stands out is worth a reviewer's look.
        worth_a_look = _POSSIBLE if uncovered else min(_POSSIBLE, found.doubts[number].sum()) * is_dated
        has_rival = not uncovered and (recorded[number] >= _NEVER_LISTED or any(map(_looks_alike, own)))
        if own and _is_match(own[0]):
            decision = Decision(MATCHED, f"A record agrees: {describe(own[0])}.", (own[0].row,))
        elif incident.event != "crime":
            decision = Decision(SET_ASIDE, f"Read as no crime: {EVENT_LABELS[incident.event].lower()}.")
            no_record = 0.0
        elif no_record >= cut_off and is_dated and not has_rival and not on_the_edge[number]:
            decision = Decision(UNREPORTED, _no_record_agrees(incident) + _known_to_police(incident, towns))
        elif own and (has_rival or recorded[number] >= worth_a_look):
            more = f" {len(own) - 1} more may be." if len(own) > 1 else ""
            reason = f"A record may be this incident: {describe(own[0])}.{more}"
            decision = Decision(POSSIBLE, reason, tuple(link.row for link in own))
        else:
            doubt = doubt if uncovered or is_dated else "undated"
            reason = doubts.reasons[number].get(doubt) or DOUBT_REASONS[doubt] or DOUBT_REASONS["misread"]
            decision = Decision(NOT_COVERED if uncovered else UNCLEAR, reason + _known_to_police(incident, towns))
            decision.doubt, decision.in_another_town = doubt, uncovered == "town"
            decision.elsewhere = decision.in_another_town or doubts.elsewhere[number]
        decision.record_probability, decision.no_record_probability = max(0.0, float(recorded[number])), no_record
        decision.covered = not uncovered and incident.event == "crime"
        decisions.append(decision)
    return decisions


def _is_match(best: Link) -> bool:
    """The only such record of its day may be likely enough, though nothing in it says that it is this incident."""
    is_confirmed = best.place not in UNCONFIRMED_PLACES or best.quoted or abs(best.minutes_later) <= 60
    return best.probability >= MATCH and is_confirmed


def _looks_alike(link: Link) -> bool:
    """Whatever the model makes of it, a reader who found this record would call the row false."""
    is_close = link.place in CLOSE_PLACES or (abs(link.minutes_later) <= 60 and link.probability >= 2 * _ONE_OF_SEVERAL)
    return link.kind == "same" and link.days_later == 0 and is_close


def _no_record_agrees(incident: Incident) -> str:
    first, last = incident.dated.days or (0, 0)
    when = day_in_words(first) if first == last else f"{day_in_words(first)} to {day_in_words(last)}"
    kind = TYPE_LABELS[incident.type].lower()
    return f"The police files cover {kind} here on {when}, and no record at or near it agrees."


def _known_to_police(incident: Incident, towns: Towns) -> str:
    """The number itself is left out, because it leads to the victim."""
    quoted = [case for scene in incident.scenes for case in scene.case_numbers]
    if any(case.force and towns.is_other_force(case.force) for case in quoted):
        return " The story quotes another force's case number, so police knew of it."
    return " The story quotes a case number that these files lack, so police knew of it." if quoted else ""
