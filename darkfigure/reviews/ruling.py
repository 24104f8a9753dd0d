"""What the verdicts on one incident add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from darkfigure.reviews.rejudge import Outcome, rejudge
from darkfigure.reviews.store import Correction, RecordKey, Verdict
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
