"""From the articles read to the incidents with no record, a step at a time, each with its rows."""

from dataclasses import dataclass

import pandas as pd

from darkfigure.exports.study_tables import article_rows, incident_rows
from darkfigure.statuses import MATCHED, NOT_COVERED, UNCLEAR, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from extraction.incident_types import EVENT_LABELS


@dataclass(frozen=True)
class Step:
    label: str
    count: int
    unit: str
    meaning: str


def funnel_steps(study: BuiltStudy, filters: Filters) -> list[Step]:
    return [Step(label, len(rows), unit, meaning) for label, unit, meaning, rows in _steps(study, filters)]


def left_out(study: BuiltStudy, filters: Filters) -> list[str]:
    """A sentence on each kind of story that gives no incident, though a reviewer may want to see it."""
    events = filters.apply(study.set_aside())["event"].value_counts()
    reasons = ", ".join(f"{EVENT_LABELS[str(event)].lower()} ({count:,})" for event, count in events.items() if count)
    placeless = len(filters.apply(study.placeless_stories()))
    sentences = [f"Scenes set aside because the story tells of no crime: {reasons}."] * bool(reasons)
    return sentences + [f"Stories of a crime in which no place was found: {placeless:,}."] * bool(placeless)


def step_rows(study: BuiltStudy, filters: Filters, step: str, exact: bool = False) -> pd.DataFrame:
    """The rows behind the step with this label."""
    unit, rows = next((unit, rows) for label, unit, _, rows in _steps(study, filters) if label == step)
    return article_rows(rows, exact=exact) if unit == "articles" else incident_rows(study, rows, exact=exact)


def _steps(study: BuiltStudy, filters: Filters) -> list[tuple[str, str, str, pd.DataFrame]]:
    articles, incidents = filters.apply(study.articles()), filters.apply(study.incidents())

    def without(*statuses: str) -> pd.DataFrame:
        return incidents[~incidents["status"].isin(statuses)]

    return [
        ("Articles read", "articles", "Every article, and every row of a news table.", articles),
        ("With a place", "articles", "They name a street, a building or a park.", articles[articles["addresses"] > 0]),
        ("With a scene", "articles", "A place is where something happened.", articles[articles["scenes"] > 0]),
        ("Incidents", "incidents", "Only crimes count. Stories of one merge, and round-ups split.", incidents),
        ("Covered", "incidents", "The police files cover their area, period and type.", without(NOT_COVERED)),
        (
            "Clear enough to check",
            "incidents",
            "The story gives enough of the place and date.",
            without(NOT_COVERED, UNCLEAR),
        ),
        ("Not matched", "incidents", "No record agrees for certain.", without(NOT_COVERED, UNCLEAR, MATCHED)),
        (
            "No record found",
            "incidents",
            "No record agrees, or even might.",
            incidents[incidents["status"] == UNREPORTED],
        ),
    ]
