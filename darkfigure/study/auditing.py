"""Check a study against its stories: draw a sample, and take each reviewer's judgement of it."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from darkfigure.errors import InputError
from darkfigure.reviews.attaching import anchor_at, anchors_of, articles_under, keys_of, scenes_under
from darkfigure.reviews.audits import (
    CRIME_STORIES,
    OTHER_STORIES,
    Answer,
    Audit,
    AuditStore,
    Drawn,
    Judgement,
    JudgementStore,
)
from darkfigure.reviews.rewording import moved, moves_of
from darkfigure.reviews.verdicts import RecordKey
from darkfigure.statuses import MATCHED, SET_ASIDE, STATUS_LABELS
from darkfigure.study.built import BuiltStudy
from darkfigure.study.reviewing import draft, signature

USUAL_SIZE = 20
STRATUM_LABELS = STATUS_LABELS | {
    CRIME_STORIES: "Stories of a crime, or set aside, that gave no incident",
    OTHER_STORIES: "Other stories that gave no incident",
}
INCIDENT_ANSWERS: dict[Answer, str] = {
    "record": "This is its record",
    "no_record": "It has no record",
    "not_covered": "The files could not hold it",
    "no_incident": "Not an incident",
    "cannot_tell": "Cannot tell",
}
STORY_ANSWERS: dict[Answer, str] = {
    "missed": "It reports a crime at a place",
    "nothing": "It reports no such crime",
    "cannot_tell": "Cannot tell",
}


def strata(study: BuiltStudy) -> dict[str, pd.Series]:
    """The ids in each, by their rows. They are the build's own findings: no verdict counts, nor any added incident."""
    built, articles, mentions = (study.results.table(name) for name in ("incidents", "articles", "mentions"))
    found = _found_scenes(study)
    incidents = built[built.index.isin(found["incident"])]
    empty = articles[~articles.index.isin(found["article"]) & ~articles["repeat"] & ~articles["from_table"]]
    set_aside = mentions["article"][mentions["incident"].isin(built.index[built["status"] == SET_ASIDE])]
    of_crime = (empty["central"].map(len) > 0) | empty.index.isin(set_aside)
    names = empty["text_hash"] + " " + empty["id"]
    by_status = {status: incidents["id"][incidents["status"] == status] for status in STATUS_LABELS}
    return by_status | {CRIME_STORIES: names[of_crime], OTHER_STORIES: names[~of_crime]}


def _found_scenes(study: BuiltStudy) -> pd.DataFrame:
    mentions, statuses = study.results.table("mentions"), study.results.table("incidents")["status"]
    additions = [one.id for one in study.review_store.verdicts() if one.action == "add"]
    added = [span.mention for verdict in additions for span in study.reviewed.spans.get(verdict, ())]
    return mentions[mentions["incident"].isin(statuses.index[statuses != SET_ASIDE]) & ~mentions.index.isin(added)]


def draw(study: BuiltStudy, *, size: int = USUAL_SIZE, seed: int = 1) -> Audit:
    """Up to `size` of each stratum. The same study and seed give the same sample on any machine."""
    if size < 1:
        raise InputError("Draw at least one of each kind.")
    groups = strata(study)
    if not any(map(len, groups.values())):
        raise InputError("The study has no news to check yet.")
    pairs = _found_scenes(study)[["article", "incident"]].drop_duplicates()
    stories = (1 / pairs.groupby("article")["incident"].transform("size")).groupby(pairs["incident"]).sum()
    drawn = {}
    for stratum, ids in groups.items():
        for row in ids.index[np.argsort(_lots(ids, seed, "draw"), kind="stable")[:size]]:
            is_story = stratum not in STATUS_LABELS
            one = _story(study, row, stratum) if is_story else _incident(study, row, float(stories[row]))
            drawn[_lots([ids[row]], seed, "order")[0], row] = one
    sizes = {stratum: len(ids) for stratum, ids in groups.items() if len(ids)}
    store = AuditStore(study.review_store.path)
    (audit_id,) = store.add([Audit(seed=seed, sizes=sizes, drawn=[drawn[lot] for lot in sorted(drawn)])])
    return next(audit for audit in store.standing() if audit.id == audit_id)


def _lots(names: Iterable[str], seed: int, purpose: str) -> list[str]:
    return [hashlib.sha256(f"{purpose} {seed} {name}".encode()).hexdigest() for name in names]


def _story(study: BuiltStudy, row: int, stratum: str) -> Drawn:
    article = study.articles().loc[row]
    return Drawn(
        stratum, [anchor_at(study.results, row, (0, 0))], article["exact_headline"] or f"Story {article['id']}"
    )


def _incident(study: BuiltStudy, row: int, stories: float) -> Drawn:
    status, rows = study.results.table("incidents").loc[row, ["status", "record_rows"]]
    record = _case_key(study, rows[0]) if status == MATCHED else None
    return Drawn(status, anchors_of(study.results, row), draft(study, row, "note").about, record, stories)


def _case_key(study: BuiltStudy, row: int) -> RecordKey:
    """Any row of a case is the same record."""
    return keys_of(study.results.records, [study.cases()["row"].iloc[study.results.records["case_number"].iloc[row]]])[
        0
    ]


def audits(study: BuiltStudy) -> list[Audit]:
    """Every sample that was drawn. The last is the study's."""
    return AuditStore(study.review_store.path).standing()


def rows_now(study: BuiltStudy, audit: Audit) -> list[int | None]:
    """For each that was drawn, its row among this build's incidents or articles. None if a rebuild has lost it."""
    scenes = scenes_under(study.results, [one.anchors for one in audit.drawn])
    leads = moved((one.anchors[0] for one in audit.drawn), moves_of(study.results))
    stories = articles_under(study.results.table("articles"), leads)
    return [
        next(iter(articles if one.is_story else (span.incident for span in spans)), None)
        for one, spans, articles in zip(audit.drawn, scenes, stories, strict=True)
    ]


def judgements(study: BuiltStudy, audit: Audit) -> dict[str, dict[int, Judgement]]:
    """Each reviewer's latest on each position. A name is the same in capitals or not."""
    names: dict[str, str] = {}
    found: dict[str, dict[int, Judgement]] = {}
    for one in JudgementStore(study.review_store.path).standing():
        if one.audit == audit.id:
            found.setdefault(names.setdefault(one.reviewer.casefold(), one.reviewer), {})[one.position] = one
    return found


def judged_by(study: BuiltStudy, audit: Audit, reviewer: str) -> dict[int, Judgement]:
    wanted = signature(reviewer).casefold()
    return next((own for name, own in judgements(study, audit).items() if name.casefold() == wanted), {})


def judge(
    study: BuiltStudy, audit: Audit, position: int, answer: Answer, *, reviewer: str, record_row: int | None = None
) -> int:
    if not signature(reviewer):
        raise InputError("Give your name first, so that your judgements can be told from another reviewer's.")
    offered = STORY_ANSWERS if audit.drawn[position].is_story else INCIDENT_ANSWERS
    if answer not in offered or (answer == "record") != (record_row is not None):
        raise InputError(f"The answer must be one of {', '.join(offered)}, and only `record` names a record.")
    record = None if record_row is None else _case_key(study, record_row)
    given = Judgement(audit=audit.id, position=position, reviewer=signature(reviewer), answer=answer, record=record)
    return JudgementStore(study.review_store.path).add([given])[0]


def take_back(study: BuiltStudy, judgement_id: int) -> None:
    JudgementStore(study.review_store.path).undo(judgement_id)
