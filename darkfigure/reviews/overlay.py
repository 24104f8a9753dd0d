"""Lay the verdicts over a build's incidents: what those on one incident add up to, and what follows for the rest."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from darkfigure.files import code_fingerprint, write_whole
from darkfigure.reviews.attaching import SceneSpan, attach, find_amended, find_unchanged
from darkfigure.reviews.verdicts import Correction, RecordKey, Verdict
from darkfigure.schema import DAY, FINDINGS
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, SET_ASIDE, UNREPORTED
from darkfigure.store.results import Results

Fields = dict[str, Any]
RECORD_LEFT = "A reviewer linked a record that is no longer in the police files."
_LAPSED = "The record that was linked before the correction no longer fits."
_REOPENED = "A reviewer found no record, but had not seen this one."


class Question(NamedTuple):
    """For the linker: the incident of a row, with a correction and with the records of some rows ruled out."""

    row: int
    correction: Correction
    ruled_out: list[int]


class Outcome(NamedTuple):
    finding: Fields
    links: list[Fields]


Relink = Callable[[Results, Sequence[Question]], list[Outcome]]  # the build's own linking


@dataclass
class Rulings:
    results: Results
    relink: Relink
    linked_rows: Mapping[RecordKey, int]
    unchanged_rows: Mapping[RecordKey, int]

    def outcomes(self, built: Mapping[int, Fields], attached: Mapping[int, Sequence[Verdict]]) -> dict[int, Outcome]:
        """The linker's new outcome for each row whose verdicts call for one.

        Outcomes are kept beside the build, so that opening a reviewed study does not load the linker.
        """
        asked = filter(None, (self._question(row, fields, attached[row]) for row, fields in built.items()))
        results, names = self.results, [(question, _file_name(question)) for question in asked]
        folder = results.folder.inside("results", results.build)
        for _, name in names:
            if name not in results.relinked:
                with suppress(OSError, msgspec.DecodeError):
                    results.relinked[name] = msgspec.msgpack.decode((folder / name).read_bytes(), type=Outcome)
        if fresh := {name: question for question, name in names if name not in results.relinked}:
            for name, outcome in zip(fresh, self.relink(results, list(fresh.values())), strict=True):
                results.relinked[name] = outcome
                with suppress(OSError):  # a study may be read-only
                    write_whole(folder / name, msgspec.msgpack.encode(outcome, enc_hook=lambda number: number.item()))
        return {question.row: results.relinked[name] for question, name in names}

    def _question(self, row: int, built: Fields, verdicts: Sequence[Verdict]) -> Question | None:
        correction, ruled_out = Correction.of(verdicts), self._ruled_out(verdicts)
        # What the files cannot cover stays so, whatever records are ruled out.
        is_open = ruled_out is not None and built["status"] not in (UNREPORTED, NOT_COVERED)
        return Question(row, correction, ruled_out or []) if is_open or correction != Correction() else None

    def rule(self, built: Fields, verdicts: Sequence[Verdict], outcome: Outcome | None) -> Fields:
        """The incident's fields after these verdicts."""
        last = _last_decision(verdicts)
        fields = built | (_as_read(outcome.finding) if outcome else {})
        if last and last.record and self._has_lapsed(last, verdicts, fields):
            fields["reason"] += f" {_LAPSED}"
        elif last and last.record:
            fields |= self._linked(last.record, fields)
        elif self._ruled_out(verdicts) is not None:
            fields |= _without_record(fields)
        else:
            said = [verdict for verdict in verdicts if verdict.action not in ("note", "add")]
            fields["reviewed"] = bool(said) and said[-1].status == fields["status"]
        if Correction.of(verdicts) != Correction():
            fields["reason"] += " A reviewer corrected the story's details."
        if any(verdict.action == "add" for verdict in verdicts):
            fields["reason"] += " A reviewer marked its place in a story."
        return fields | {"exact_note": notes_of(verdicts)}

    def _ruled_out(self, verdicts: Sequence[Verdict]) -> list[int] | None:
        """The rows ruled out since the last correction, which may have changed what fits. None if nobody has looked."""
        if not (last := _last_decision(verdicts)) or last.action != "no_record":
            return None
        rows: set[int] | None = None
        for verdict in verdicts:
            if verdict.action == "correct":
                rows = None
            elif verdict.action == "no_record":
                seen = {self.unchanged_rows[key] for key in verdict.ruled_out if key in self.unchanged_rows}
                rows = seen | (rows or set())
        return None if rows is None else sorted(rows)

    def _has_lapsed(self, link: Verdict, verdicts: Sequence[Verdict], fields: Fields) -> bool:
        """A record was linked for one day and place. Once either is corrected, it stays only if it still fits."""
        since = Correction.of([verdict for verdict in verdicts if verdict.id > link.id])
        if not (since.address or since.date) or not link.record or link.record not in self.linked_rows:
            return False
        cases = self.results.records["case_number"].to_numpy()
        return cases[self.linked_rows[link.record]] not in cases[list(fields["record_rows"])]

    def _linked(self, record: RecordKey, fields: Fields) -> Fields:
        if record in self.linked_rows:
            linked = {"status": MATCHED, "reason": "A reviewer linked this record.", "reviewed": True}
            return linked | {"record_rows": [self.linked_rows[record]], "elsewhere": False}
        # A person once saw its record, so it must not be listed as having none.
        return {"status": POSSIBLE, "reason": RECORD_LEFT} if fields["status"] == UNREPORTED else {}


def _last_decision(verdicts: Sequence[Verdict]) -> Verdict | None:
    return next((verdict for verdict in reversed(verdicts) if verdict.action in ("link", "no_record")), None)


def _file_name(question: Question) -> str:
    return f"relinked-{hashlib.sha256(code_fingerprint() + msgspec.json.encode(question)).hexdigest()[:24]}.msgpack"


def _as_read(finding: Fields) -> Fields:
    """With its days as a frame read from the store has them."""
    days = (field.name for field in FINDINGS if field.type == DAY)
    return finding | {name: None if finding[name] is None else np.datetime64(finding[name], "D") for name in days}


def _without_record(fields: Fields) -> Fields:
    if fields["status"] in (MATCHED, POSSIBLE):
        return {"status": POSSIBLE, "reason": f"{fields['reason']} {_REOPENED}"}
    return {"reason": f"{fields['reason']} A reviewer found no record.", "reviewed": True}


def notes_of(verdicts: Sequence[Verdict]) -> str:
    return " | ".join(dict.fromkeys(verdict.note for verdict in verdicts if verdict.note))


_STORY_LEFT = "Its story has left the study, or its address is no longer read as a scene."
_MERGED = "The rejected row has since merged with other stories, so the whole needs a fresh look."


@dataclass
class Reviewed:
    incidents: pd.DataFrame  # indexed by their rows in the build; rejected ones are left out
    links: pd.DataFrame
    attached: dict[int, list[Verdict]] = field(default_factory=dict)  # by the incident's row, oldest first
    rejected: dict[int, Verdict] = field(default_factory=dict)  # by the incident's row
    set_aside: pd.DataFrame = field(default_factory=pd.DataFrame)  # scenes of no crime, with the incidents' columns
    detached: list[tuple[Verdict, str]] = field(default_factory=list)  # each with why it no longer applies
    spans: dict[int, list[SceneSpan]] = field(default_factory=dict)  # by the verdict's id: the scenes that it falls on


def apply_verdicts(results: Results, verdicts: Sequence[Verdict], relink: Relink) -> Reviewed:
    reviewed = _with_verdicts(results, verdicts, relink)
    aside = reviewed.incidents["status"] == SET_ASIDE
    reviewed.incidents, reviewed.set_aside = reviewed.incidents[~aside], reviewed.incidents[aside]
    return reviewed


def _with_verdicts(results: Results, verdicts: Sequence[Verdict], relink: Relink) -> Reviewed:
    reviewed = Reviewed(results.table("incidents").assign(reviewed=False, exact_note=""), results.table("links"))
    if not verdicts:
        return reviewed
    linked = {verdict.record for verdict in verdicts if verdict.record}
    unchanged = find_unchanged(results.records, linked | {key for verdict in verdicts for key in verdict.ruled_out})
    rulings = Rulings(results, relink, unchanged | find_amended(results.records, linked - set(unchanged)), unchanged)
    reviewed.spans = attach(results, verdicts)
    _sort_by_incident(results, verdicts, reviewed)
    reviewed.detached += [
        (verdict, f"Its record, {verdict.record.id}, is no longer in the police files.")
        for verdict in verdicts
        if verdict.record and reviewed.spans[verdict.id] and verdict.record not in rulings.linked_rows
    ]
    built = reviewed.incidents.loc[[row for row in reviewed.attached if row not in reviewed.rejected]].to_dict("index")
    outcomes = rulings.outcomes(built, reviewed.attached)
    changes = {row: rulings.rule(fields, reviewed.attached[row], outcomes.get(row)) for row, fields in built.items()}
    reviewed.incidents = _replaced(reviewed.incidents, changes).drop(index=list(reviewed.rejected))
    if outcomes:
        links = reviewed.links
        fresh = pd.DataFrame([link for one in outcomes.values() for link in one.links], columns=links.columns)
        kept = links[~links["incident"].isin(list(outcomes))]
        reviewed.links = pd.concat([kept, fresh.astype(links.dtypes.to_dict())], ignore_index=True)
    _doubt_split_stories(verdicts, reviewed)
    _release_records(results, reviewed)
    return reviewed


def _sort_by_incident(results: Results, verdicts: Sequence[Verdict], reviewed: Reviewed) -> None:
    attached = defaultdict(list)
    for verdict in verdicts:
        rows = list(dict.fromkeys(span.incident for span in reviewed.spans[verdict.id]))
        if not rows:
            reviewed.detached.append((verdict, _STORY_LEFT))
        # Where a rebuild has split an incident, a rejection holds for every piece, and the rest follow the lead.
        for row in rows if verdict.action == "reject" else rows[:1]:
            attached[row].append(verdict)
    scene_counts = np.bincount(results.table("mentions")["incident"].to_numpy() + 1)[1:]
    for row, own in attached.items():
        said = [verdict for verdict in own if verdict.action not in ("note", "add")]
        rejections = [verdict for verdict in said if verdict.action == "reject"]
        if not rejections or said[-1].action != "reject":
            continue
        scenes = {span for verdict in rejections for span in reviewed.spans[verdict.id] if span.incident == row}
        upheld_elsewhere = any(scenes.isdisjoint(reviewed.spans[verdict.id]) for verdict in said)
        # A row rejected as a repeat must not take the original with it when the two merge.
        if len(scenes) < scene_counts[row] and (said[-1].repeat or upheld_elsewhere):
            reviewed.detached += [(verdict, _MERGED) for verdict in rejections]
            own[:] = [verdict for verdict in own if verdict.action != "reject"]
        else:
            reviewed.rejected[row] = said[-1]
    reviewed.attached = dict(attached)


def _replaced(frame: pd.DataFrame, rows: dict[int, Fields]) -> pd.DataFrame:
    if not rows:
        return frame
    fresh = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object).astype(frame.dtypes.to_dict())
    fresh["record_rows"] = [np.array(own, dtype=np.int64) for own in fresh["record_rows"]]
    return pd.concat([frame.drop(index=list(rows)), fresh]).sort_index()


def _doubt_split_stories(verdicts: Sequence[Verdict], reviewed: Reviewed) -> None:
    """A story that was linked to a record, and that a rebuild has split off, must not be listed as having none."""
    pieces = {span.incident for verdict in verdicts if verdict.record for span in reviewed.spans[verdict.id]}
    incidents = reviewed.incidents
    split = incidents.index.isin(pieces - set(reviewed.attached)) & (incidents["status"] == UNREPORTED)
    incidents.loc[split, ["status", "reason"]] = POSSIBLE, "A reviewer once linked this story to another row's record."


def _release_records(results: Results, reviewed: Reviewed) -> None:
    """Two incidents do not share a record: the one linked last keeps it, and the others go back for review."""
    matched = reviewed.incidents[reviewed.incidents["status"] == MATCHED]
    rows = np.array([rows[0] for rows in matched["record_rows"]], dtype=np.int64)
    turns = {row: max((one.id for one in own if one.record), default=0) for row, own in reviewed.attached.items()}
    order = pd.Series(turns, dtype="int64").reindex(matched.index, fill_value=0).to_numpy().argsort(kind="stable")
    cases = pd.Series(results.records["case_number"].to_numpy()[rows], index=matched.index).iloc[order]
    losers = cases.index[cases.duplicated(keep="last")]
    reason = "A reviewer gave its record to another incident, which may be the same one."
    reviewed.incidents.loc[losers, ["status", "reason", "reviewed"]] = POSSIBLE, reason, False
