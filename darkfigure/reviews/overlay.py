"""Lay the verdicts over a build's incidents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from darkfigure.reviews.rejudge import Rejudge
from darkfigure.reviews.store import Verdict
from darkfigure.statuses import MATCHED, POSSIBLE, UNREPORTED
from darkfigure.store.results import Results

_DECIDING = ("link", "no_record", "reject", "correct")


@dataclass
class Reviewed:
    incidents: pd.DataFrame  # indexed by their rows in the build; rejected ones are left out
    links: pd.DataFrame
    attached: dict[int, list[Verdict]] = field(default_factory=dict)  # by the incident's row
    detached: list[tuple[Verdict, str]] = field(default_factory=list)  # each with why it no longer applies


def apply_verdicts(results: Results, verdicts: Sequence[Verdict]) -> Reviewed:
    built = results.table("incidents")
    reviewed = Reviewed(built.assign(reviewed=False, exact_note=""), results.table("links"))
    if not verdicts:
        return reviewed
    rows_of = _case_rows(results, verdicts)
    _attach(results, verdicts, rows_of, reviewed)
    changes: dict[int, dict[str, Any]] = {}
    linked: dict[str, tuple[int, int]] = {}
    rejected = []
    rejudge = Rejudge(results)
    for row, own in reviewed.attached.items():
        change = changes[row] = {"exact_note": " | ".join(verdict.note for verdict in own if verdict.note)}
        change["reviewed"] = any(verdict.action != "note" for verdict in own)
        last = next((verdict for verdict in reversed(own) if verdict.action in _DECIDING), None)
        if last is None:
            continue
        if last.action == "reject":
            rejected.append(row)
            continue
        corrections = [verdict for verdict in own if verdict.action == "correct"]
        if corrections or (last.action == "no_record" and built.at[row, "status"] != UNREPORTED):
            ruled_out = [rows_of[case] for case in last.ruled_out if case in rows_of]
            fresh, links = rejudge(row, corrections, ruled_out=ruled_out)
            change |= fresh
            reviewed.links = pd.concat([reviewed.links[reviewed.links["incident"] != row], links], ignore_index=True)
        if last.action == "link" and last.case:
            linked[last.case] = max(linked.get(last.case, (0, 0)), (last.id, row))
            change |= {"status": MATCHED, "reason": "A reviewer linked this record.", "elsewhere": False}
            change["record_rows"] = [rows_of[last.case]]
        elif last.action == "no_record" and change.get("status", built.at[row, "status"]) == UNREPORTED:
            change["reason"] = f"{change.get('reason', built.at[row, 'reason'])} A reviewer has checked."
    reviewed.incidents = _changed(reviewed.incidents, changes).drop(index=rejected)
    _release_records(results, reviewed, {case: row for case, (_, row) in linked.items()})
    return reviewed


def _case_rows(results: Results, verdicts: Sequence[Verdict]) -> dict[str, int]:
    wanted = {case for verdict in verdicts for case in (verdict.case, *verdict.ruled_out) if case}
    if not wanted:
        return {}
    cases = results.record_column("case")
    found = cases[cases.isin(wanted)].drop_duplicates()
    return dict(zip(found.tolist(), found.index.tolist(), strict=True))


def _attach(results: Results, verdicts: Sequence[Verdict], rows_of: dict[str, int], reviewed: Reviewed) -> None:
    hashes = results.table("articles")["text_hash"]
    hashes = hashes[hashes.isin({anchor.text_hash for verdict in verdicts for anchor in verdict.anchors})]
    mentions = results.table("mentions")
    scenes = defaultdict(list)
    for scene in mentions[mentions["article"].isin(hashes.index) & (mentions["incident"] >= 0)].itertuples():
        scenes[hashes[scene.article]].append(scene)
    for verdict in verdicts:
        overlapping = (
            scene.incident
            for anchor in verdict.anchors
            for scene in scenes[anchor.text_hash]
            if scene.start < anchor.end and anchor.start < scene.end
        )
        row = next(overlapping, None)
        if row is None:
            reviewed.detached.append((verdict, "Its story has left the study, or its address is no longer a scene."))
        elif verdict.case and verdict.case not in rows_of:
            reviewed.detached.append((verdict, f"Its record, {verdict.record_id}, is no longer in the police files."))
            if reviewed.incidents.at[row, "status"] == UNREPORTED:
                # A person once saw its record, so it must not be listed as having none.
                reason = "A reviewer linked a record that is no longer in the police files."
                reviewed.incidents.loc[row, ["status", "reason"]] = POSSIBLE, reason
        else:
            reviewed.attached.setdefault(row, []).append(verdict)


def _changed(frame: pd.DataFrame, changes: dict[int, dict[str, Any]]) -> pd.DataFrame:
    if not changes:
        return frame
    rows = [old | changes[row] for row, old in frame.loc[list(changes)].to_dict("index").items()]
    fresh = pd.DataFrame(rows, index=list(changes)).astype(frame.dtypes.to_dict())
    return pd.concat([frame.drop(index=list(changes)), fresh]).sort_index()


def _release_records(results: Results, reviewed: Reviewed, owners: dict[str, int]) -> None:
    """Two incidents do not share a record, so one that a reviewer gave away sends its old holder back for review."""
    if not owners:
        return
    matched = reviewed.incidents[reviewed.incidents["status"] == MATCHED]
    held = results.record_column("case").take(np.array([rows[0] for rows in matched["record_rows"]], dtype=np.int64))
    losers = [row for row, case in zip(matched.index, held.tolist(), strict=True) if owners.get(case, row) != row]
    reason = "A reviewer linked its record to another incident, which may be the same one."
    reviewed.incidents.loc[losers, ["status", "reason", "reviewed"]] = POSSIBLE, reason, False
