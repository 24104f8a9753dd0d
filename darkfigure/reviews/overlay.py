"""Lay the verdicts over a build's incidents: what those on one incident add up to, and what follows for the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from darkfigure.pipeline.relinking import Outcome, rejudge
from darkfigure.reviews.attaching import SceneSpan, attach, find_amended, find_unchanged
from darkfigure.reviews.verdicts import Correction, RecordKey, Verdict
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, UNREPORTED
from darkfigure.store.results import Results

Fields = dict[str, Any]
RECORD_LEFT = "A reviewer linked a record that is no longer in the police files."
_REOPENED = "A reviewer found no record, but had not seen this one."


@dataclass
class Rulings:
    results: Results
    linked_rows: Mapping[RecordKey, int]
    unchanged_rows: Mapping[RecordKey, int]

    def rule(self, row: int, built: Fields, verdicts: Sequence[Verdict]) -> tuple[Fields, Outcome | None]:
        """The incident's fields after these verdicts, and the linker's new outcome if it was asked for one."""
        correction = Correction.of(verdicts)
        decided = [verdict for verdict in verdicts if verdict.action in ("link", "no_record")]
        last = decided[-1] if decided else None
        ruled_out = self._ruled_out(verdicts) if last and last.action == "no_record" else None
        corrected = correction != Correction()
        # What the files cannot cover stays so, whatever records are ruled out.
        is_open = ruled_out is not None and built["status"] not in (UNREPORTED, NOT_COVERED)
        outcome = rejudge(self.results, row, correction, ruled_out=ruled_out or ()) if corrected or is_open else None
        fields = built | (outcome.fields if outcome else {})
        if last and last.record:
            fields |= self._linked(last.record, fields)
        elif ruled_out is not None:
            unseen = [] if corrected else self._unseen_doubts(row, ruled_out)
            fields |= _without_record(fields, unseen)
        else:
            said = [verdict for verdict in verdicts if verdict.action != "note"]
            fields["reviewed"] = bool(said) and said[-1].status == fields["status"]
        if corrected:
            fields["reason"] += " A reviewer corrected the story's details."
        return fields | {"exact_note": notes_of(verdicts)}, outcome

    def _ruled_out(self, verdicts: Sequence[Verdict]) -> list[int] | None:
        """The rows ruled out since the last correction, which may have changed what fits. None if nobody has looked."""
        rows: set[int] | None = None
        for verdict in verdicts:
            if verdict.action == "correct":
                rows = None
            elif verdict.action == "no_record":
                seen = {self.unchanged_rows[key] for key in verdict.ruled_out if key in self.unchanged_rows}
                rows = seen | (rows or set())
        return None if rows is None else sorted(rows)

    def _linked(self, record: RecordKey, fields: Fields) -> Fields:
        if record in self.linked_rows:
            linked = {"status": MATCHED, "reason": "A reviewer linked this record.", "reviewed": True}
            return linked | {"record_rows": [self.linked_rows[record]], "elsewhere": False}
        # A person once saw its record, so it must not be listed as having none.
        return {"status": POSSIBLE, "reason": RECORD_LEFT} if fields["status"] == UNREPORTED else {}

    def _unseen_doubts(self, row: int, ruled_out: Sequence[int]) -> list[int]:
        """The build weighs every story's place and date, so it may know of records that the lead's alone misses."""
        cases = self._cases
        seen = set(cases[list(ruled_out)].tolist())
        return [one for one in self.results.table("incidents").at[row, "record_rows"] if cases[one] not in seen]

    @cached_property
    def _cases(self) -> Any:
        return self.results.record_column("case_number").to_numpy()


def _without_record(fields: Fields, unseen: list[int]) -> Fields:
    if fields["status"] in (MATCHED, POSSIBLE):
        return {"status": POSSIBLE, "reason": f"{fields['reason']} {_REOPENED}"}
    if unseen:
        return {"status": POSSIBLE, "reason": f"A record may be this incident. {_REOPENED}", "record_rows": unseen}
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
    detached: list[tuple[Verdict, str]] = field(default_factory=list)  # each with why it no longer applies
    spans: dict[int, list[SceneSpan]] = field(default_factory=dict)  # by the verdict's id: the scenes that it falls on


def apply_verdicts(results: Results, verdicts: Sequence[Verdict]) -> Reviewed:
    reviewed = Reviewed(results.table("incidents").assign(reviewed=False, exact_note=""), results.table("links"))
    if not verdicts:
        return reviewed
    linked = {verdict.record for verdict in verdicts if verdict.record}
    unchanged = find_unchanged(results, linked | {key for verdict in verdicts for key in verdict.ruled_out})
    rulings = Rulings(results, unchanged | find_amended(results, linked - set(unchanged)), unchanged)
    reviewed.spans = attach(results, verdicts)
    _sort_by_incident(results, verdicts, reviewed)
    reviewed.detached += [
        (verdict, f"Its record, {verdict.record.id}, is no longer in the police files.")
        for verdict in verdicts
        if verdict.record and reviewed.spans[verdict.id] and verdict.record not in rulings.linked_rows
    ]
    built = reviewed.incidents.loc[[row for row in reviewed.attached if row not in reviewed.rejected]].to_dict("index")
    ruled = {row: rulings.rule(row, fields, reviewed.attached[row]) for row, fields in built.items()}
    changes = {row: fields for row, (fields, _) in ruled.items()}
    reviewed.incidents = _replaced(reviewed.incidents, changes).drop(index=list(reviewed.rejected))
    if outcomes := {row: outcome for row, (_, outcome) in ruled.items() if outcome}:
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
        said = [verdict for verdict in own if verdict.action != "note"]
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
    cases = pd.Series(results.record_column("case_number").to_numpy()[rows], index=matched.index).iloc[order]
    losers = cases.index[cases.duplicated(keep="last")]
    reason = "A reviewer gave its record to another incident, which may be the same one."
    reviewed.incidents.loc[losers, ["status", "reason", "reviewed"]] = POSSIBLE, reason, False
