"""Add an incident that the build missed, by marking its place in a story. A rebuild then merges and links it."""

import datetime as dt
import re

import pandas as pd

from darkfigure.errors import InputError
from darkfigure.privacy import blank_units
from darkfigure.reviews.attaching import anchor_at
from darkfigure.reviews.verdicts import Verdict
from darkfigure.statuses import SET_ASIDE
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from extraction.text import Span, tidy

_LONGEST_PLACE = 120


def spans_with(study: BuiltStudy, article: int, words: str) -> list[Span]:
    """Each place in the story where these words stand, whatever their case and spacing."""
    parts = tidy(words).strip(" \n\t,;:").split()
    if len(" ".join(parts)) > _LONGEST_PLACE:
        raise InputError("That is too long for a place. Mark only the address or the name.")
    if not any(map(str.isalpha, words)):
        return []
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, parts)) + r"(?!\w)"
    text = tidy(blank_units(study.article_text(article)))
    return [found.span() for found in re.finditer(pattern, text, re.IGNORECASE)]


def add_incident(
    study: BuiltStudy,
    article: int,
    span: Span,
    *,
    type: str | None = None,
    date: dt.date | None = None,
    reviewer: str = "",
) -> tuple[int, pd.Series]:
    """The verdict's id, and the incident in the rebuilt study. The models read a type or day that is not given."""
    text = study.article_text(article)
    if study.articles().at[article, "from_table"] or not 0 <= span[0] < span[1] <= len(text):
        raise InputError("Mark words of a story's own text. A row of a news table is an incident already.")
    reviewing.check_type(type)
    reviewing.check_day(study, date, [article])
    _refuse_a_second_mark(study, article, span)
    verdict = Verdict(
        action="add",
        anchors=[anchor_at(study.results, article, span)],
        about=" ".join(blank_units(text)[slice(*span)].split()),
        type=type,
        date=date.isoformat() if date else None,
        reviewer=reviewing.signature(reviewer),
    )
    (verdict_id,) = study.review_store.add([verdict])
    try:
        now = reviewing.rebuilt(study)
    except BaseException:
        study.review_store.undo(verdict_id)
        raise
    rows = [one.incident for one in now.reviewed.spans[verdict_id] if one.incident in now.incidents().index]
    if not rows:
        reviewing.undo(now, verdict_id)
        raise InputError(
            "That place was read as the scene of an incident that the story already gives, so nothing was added. "
            "If it tells of another crime, give its type and its day."
        )
    return verdict_id, now.incidents().loc[rows[0]]


def _refuse_a_second_mark(study: BuiltStudy, article: int, span: Span) -> None:
    mentions = study.results.table("mentions")
    own = mentions[(mentions["article"] == article) & (mentions["incident"] >= 0)]
    for row in own["incident"][(own["start"] < span[1]) & (span[0] < own["end"])]:
        if row in study.reviewed.rejected:
            raise InputError("The incident at that place was rejected. Restore it under “Rejected”.")
        if row in study.incidents().index or study.results.table("incidents").at[row, "status"] != SET_ASIDE:
            raise InputError("That place is the scene of an incident already. To change it, correct that incident.")
