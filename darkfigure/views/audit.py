"""How right a study is, from the sample that its reviewers judged: precision, recall, and their agreement."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import pandas as pd

from darkfigure.reviews.audits import CRIME_STORIES, OTHER_STORIES, Audit, Drawn, Judgement
from darkfigure.reviews.verdicts import RecordKey
from darkfigure.statuses import MATCHED, NOT_COVERED, STATUS_LABELS, UNREPORTED
from darkfigure.study import auditing
from darkfigure.study.auditing import INCIDENT_ANSWERS, STORY_ANSWERS, STRATUM_LABELS
from darkfigure.study.built import BuiltStudy
from darkfigure.views.finding import Finding, counted
from geo.stats.sampling import Agreement, SampledShare, Stratum, agreement, stratified_share

Judgements = dict[str, dict[int, Judgement]]  # by reviewer and position

TITLE = "How right this study is"
_STATUSES, _STORIES = tuple(STATUS_LABELS), (CRIME_STORIES, OTHER_STORIES)


class Measure(NamedTuple):
    name: str
    meaning: str
    hits_in: Collection[str]  # the strata
    misses_in: Collection[str]
    score: Callable[[Drawn, Judgement], tuple[float, float]]  # what one judgement adds for it and against it


def _either(is_hit: bool, weight: float = 1.0) -> tuple[float, float]:
    return (weight, 0.0) if is_hit else (0.0, weight)


def _same_record(one: RecordKey | None, other: RecordKey | None) -> bool:
    """A later export may amend a record, or change the form of its id."""
    if not (one and other):
        return False
    is_amended = one.id == other.id and (one.date[:10] == other.date[:10] or one.address == other.address)
    return is_amended or (one.date, one.address, one.offence) == (other.date, other.address, other.offence)


MEASURES = (
    Measure(
        "“No record found”: precision",
        "Of the listed rows, those that are confirmed to have no record",
        [UNREPORTED],
        [UNREPORTED],
        lambda drawn, said: _either(said.answer == "no_record"),
    ),
    Measure(
        "“No record found”: recall",
        "Of the incidents that have no record, those that are listed",
        [UNREPORTED],
        set(_STATUSES) - {UNREPORTED},
        lambda drawn, said: _either(drawn.stratum == UNREPORTED, said.answer == "no_record"),
    ),
    Measure(
        "Links: precision",
        "Of the links, those that are confirmed to lead to the right record",
        [MATCHED],
        [MATCHED],
        lambda drawn, said: _either(_same_record(drawn.record, said.record)),
    ),
    Measure(
        "Links: recall",
        "Of the incidents that have a record, those that are linked to it",
        [MATCHED],
        _STATUSES,
        lambda drawn, said: _either(_same_record(drawn.record, said.record), said.answer == "record"),
    ),
    Measure(
        "Incidents: precision",
        "Of the incidents found, those that are crimes at that place",
        _STATUSES,
        _STATUSES,
        lambda drawn, said: _either(said.answer != "no_incident"),
    ),
    Measure(
        "Stories: recall",
        "Of the stories that report a crime at a place, those that gave an incident",
        _STATUSES,
        _STORIES,
        lambda drawn, said: _either(not drawn.is_story, drawn.stories * _tells_of_a_crime(drawn, said)),
    ),
)


def _tells_of_a_crime(drawn: Drawn, said: Judgement) -> bool:
    return said.answer == "missed" if drawn.is_story else said.answer != "no_incident"


def measured(measure: Measure, audit: Audit, judgements: Judgements) -> tuple[SampledShare | None, int]:
    """The share, and how many of the sample it rests on. Where reviewers differ, each has an equal part."""
    strata = []
    for name, size in audit.sizes.items():
        if name in measure.hits_in or name in measure.misses_in:
            scores = [
                np.mean([measure.score(drawn, said) for said in given], axis=0)
                for position, drawn in enumerate(audit.drawn)
                if drawn.stratum == name
                and (given := [own[position] for own in judgements.values() if position in own])
            ]
            hits, misses = np.reshape(scores, (-1, 2)).T
            strata.append(Stratum(size, hits, misses, name in measure.hits_in, name in measure.misses_in))
    return stratified_share(strata), sum(len(one.hits) for one in strata)


def agreements(audit: Audit, judgements: Judgements) -> Iterator[tuple[str, str, Agreement]]:
    """For each two reviewers who have judged some of the same. To agree on a record they must choose the same one."""
    for (one, ours), (other, theirs) in combinations(judgements.items(), 2):
        if both := sorted(ours.keys() & theirs.keys()):
            questions = [
                [(ours[at].answer, theirs[at].answer) for at in both if audit.drawn[at].is_story == is_story]
                for is_story in (False, True)
            ]
            yield one, other, agreement(questions, sum(_agree(ours[at], theirs[at]) for at in both))


def _agree(one: Judgement, other: Judgement) -> bool:
    return one.answer == other.answer and (one.answer != "record" or _same_record(one.record, other.record))


def audit_finding(study: BuiltStudy, *, named: bool = False) -> Finding:
    """Reviewers are told apart by letters, unless `named`."""
    audits = auditing.audits(study)
    if not audits or not (judgements := auditing.judgements(study, audits[-1])):
        return Finding(TITLE, "Nobody has checked a sample of this study yet. Review can draw one.", too_few=True)
    audit = audits[-1]
    if not named:
        letters = (ascii_uppercase[at % 26] * (1 + at // 26) for at in range(len(judgements)))
        judgements = {f"reviewer {letter}": own for letter, own in zip(letters, judgements.values(), strict=True)}
    results = [measured(measure, audit, judgements) for measure in MEASURES]
    judged = len({position for own in judgements.values() for position in own})
    sentences = [
        f"{counted(len(judgements), 'reviewer')} judged a random sample of {judged:,} of the incidents and stories, "
        "without being shown the study’s statuses or links."
    ]
    if listed := results[0][0]:
        sentences.append(f"Of the rows with no record found, {_in_words(listed)} were confirmed.")
    if linked := results[2][0]:
        sentences.append(f"Of the links to police records, {_in_words(linked)} were confirmed.")
    for one, other, found in agreements(audit, judgements):
        kappa = " Cohen’s kappa is {:.2f} ({:.2f} to {:.2f}).".format(*found.kappa) if found.kappa else ""
        sentences.append(
            f"{one[0].upper()}{one[1:]} and {other} agreed on {found.agreed:,} of the {found.judged:,} that both "
            f"judged, or {_in_words(found.share)}.{kappa}"
        )
    rows = [
        (measure.name, measure.meaning, _in_words(share) if share else "Nothing to go by", count)
        for measure, (share, count) in zip(MEASURES, results, strict=True)
    ]
    return Finding(
        TITLE,
        " ".join(sentences),
        table=pd.DataFrame(rows, columns=["Measure", "Meaning", "Share (95% interval)", "Judged"]),
        cautions=tuple(_cautions(study, audit, judgements, judged, earlier=len(audits) - 1)),
        method=_method(audit),
    )


def _in_words(share: SampledShare) -> str:
    return f"{share.share:.0%} ({100 * share.low:.0f} to {100 * share.high:.0f})"


def _cautions(study: BuiltStudy, audit: Audit, judgements: Judgements, judged: int, *, earlier: int) -> Iterator[str]:
    yield "These figures are for the whole study as it was built, before any verdict corrected it."
    if judged < len(audit.drawn):
        yield f"Only {judged:,} of the {len(audit.drawn):,} in the sample have been judged."
    if len(judgements) == 1:
        yield "No second reviewer has judged the sample, so there is no measure of agreement."
    now = {(name in _STORIES, row): name for name, ids in auditing.strata(study).items() for row in ids.index}
    rows = auditing.rows_now(study, audit)
    moved = sum(now.get((one.is_story, row)) != one.stratum for one, row in zip(audit.drawn, rows, strict=True))
    if moved or len(now) != sum(audit.sizes.values()):
        yield (
            f"The study has changed since the sample was drawn on {audit.made[:10]}: it had "
            f"{sum(audit.sizes.values()):,} incidents and stories to draw from and now has {len(now):,}, and "
            f"{moved:,} of the sample would now be drawn as another kind. The figures describe it as it was then."
        )
    if earlier:
        yield f"Samples drawn before this one, and not counted: {earlier:,}."


def _method(audit: Audit) -> str:
    drawn = (
        f"{STRATUM_LABELS[name].lower()}, {sum(one.stratum == name for one in audit.drawn):,} of {size:,}"
        for name, size in audit.sizes.items()
    )
    return (
        f"The sample was drawn on {audit.made[:10]} with seed {audit.seed}, separately from each kind: "
        f"{'; '.join(drawn)}. Each judgement is weighted by the size of its kind, and where reviewers differ each has "
        "an equal part. “Cannot tell” confirms neither a link nor a listed row. The intervals fill in the rest of "
        "each kind from its sample (Pólya’s urn), and allow at each end for one more case against it, as Clopper and "
        "Pearson’s do. Recall does not count a crime that was missed in a story that gave another incident."
    )


def disputes(study: BuiltStudy, audit: Audit) -> list[tuple[int, str]]:
    """The positions on which a reviewer differs from another or from the build, each with who said what."""
    judgements, found = auditing.judgements(study, audit), []
    for position, drawn in enumerate(audit.drawn):
        given = {name: own[position] for name, own in judgements.items() if position in own}
        if not all(_bears_out(drawn, one) and _agree(one, other) for one in given.values() for other in given.values()):
            ours = "no incident" if drawn.is_story else STATUS_LABELS[drawn.stratum].lower()
            said = [f"The study: {ours}{f' ({drawn.record.id})' if drawn.record else ''}."]
            for name, one in given.items():
                answer = f"record {one.record.id}" if one.record else (INCIDENT_ANSWERS | STORY_ANSWERS)[one.answer]
                said.append(f"{name}: {answer[0].lower()}{answer[1:]}.")
            found.append((position, " ".join(said)))
    return found


def _bears_out(drawn: Drawn, said: Judgement) -> bool:
    """A status that leaves the matter open is borne out by any answer that it is an incident."""
    if drawn.stratum == MATCHED:
        return _same_record(drawn.record, said.record)
    expected = "nothing" if drawn.is_story else {UNREPORTED: "no_record", NOT_COVERED: "not_covered"}.get(drawn.stratum)
    return said.answer == expected if expected else said.answer != "no_incident"
