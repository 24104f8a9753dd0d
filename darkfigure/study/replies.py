"""Bring the police's replies on a comment sheet into the review notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from darkfigure.errors import InputError
from darkfigure.privacy import headings_in_words
from darkfigure.reviews.attaching import scenes_in
from darkfigure.study.built import BuiltStudy
from darkfigure.study.reviewing import draft, history

REFERENCE_PREFIX = "DF-"  # also stops a spreadsheet from reading the reference as a number or a date
SHEET_COLUMNS = ["reference", "date", "last_possible_date", "time", "type", "address", "town", "headline", "source"]
SHEET_COLUMNS += ["url", "latitude", "longitude", "question", "reply"]
QUESTION = "We found no matching record in your published files. Do you hold one, and under what number?"
# An incident's id: the start of its lead story's hash, where the address stands, and a number if ids would clash.
_REFERENCE = re.compile(rf"{REFERENCE_PREFIX}(([0-9a-f]{{8}})-(\d{{1,9}})(?:-\d+)?)", re.IGNORECASE)
_REPLY_HEADING = re.compile(r"repl(y|ies)|respons|answer|comment|remark|note", re.IGNORECASE)
_SPAN_DRIFT = 25  # characters by which another tagger may move the start of an address
_MOST_NAMED = 10


@dataclass(frozen=True)
class RepliesRead:
    added: int
    known: int  # already in the notes
    blank: int
    unmatched: list[str]  # for each reply that names no incident of the study, its reference or its row
    skipped: Counter[str]  # rows that do not fit the table, by reason
    ignored: list[str]  # the headings of columns that someone filled, and that were not read as replies

    def lines(self) -> list[str]:
        lines = [
            f"Replies added to the notes: {self.added:,}. Already there: {self.known:,}. "
            f"Rows with no reply: {self.blank:,}. Replies that match no incident: {len(self.unmatched):,}."
        ]
        if self.unmatched:
            more = f" and {len(self.unmatched) - _MOST_NAMED:,} more" if len(self.unmatched) > _MOST_NAMED else ""
            lines.append(f"Not matched: {', '.join(self.unmatched[:_MOST_NAMED])}{more}. Check their references.")
        if self.ignored:
            lines.append(
                f"Filled columns that were not read: {headings_in_words(self.ignored)}. "
                'To add one to the notes, put "reply" in its heading and read the sheet again.'
            )
        return lines + [f"Rows not read: {count:,} ({why})." for why, count in self.skipped.items() if count]


def import_replies(study: BuiltStudy, path: Path) -> RepliesRead:
    from darkfigure.readers.tables import read_table  # an export needs only the sheet's columns

    skipped = Counter[str]()
    table = read_table(path, skipped=skipped)
    key, references = _references(table, path.name)
    headings, added_headings = _reply_columns(table, key, path.name)
    pairs = zip(references, _replies(table, headings, added_headings), strict=True)
    answered = [(number, reference, reply) for number, (reference, reply) in enumerate(pairs, start=1) if reply]
    rows = _incident_rows(study, [reference for _, reference, _ in answered if reference])
    verdicts, unmatched = [], []
    for number, reference, reply in answered:
        if not reference or (row := rows.get(reference[0])) is None:
            unmatched.append(reference[0] if reference else f"row {number:,} below the heading")
            continue
        verdict = draft(study, row, "note", note=f"Police reply: {reply}")
        if all(earlier.note != verdict.note for earlier in history(study, row)):
            verdicts.append(verdict)
    added = len(study.review_store.add(verdicts, once=True)) if verdicts else 0
    known, blank = len(answered) - len(unmatched) - added, len(table) - len(answered)
    return RepliesRead(added, known, blank, unmatched, skipped, _ignored(table, {key, *headings, *added_headings}))


def _references(table: pa.Table, name: str) -> tuple[str, list[re.Match[str] | None]]:
    """Their column and themselves. They are found by their form, whatever the column is now called."""
    columns = ((one, [_REFERENCE.search(cell) for cell in table[one].to_pylist()]) for one in table.column_names)
    heading, best = max(columns, key=lambda column: sum(map(bool, column[1])), default=("", []))
    if len(best) and not any(best):
        raise InputError(
            f"{name} has no references such as {REFERENCE_PREFIX}1a2b3c4d-56. Use the comment sheet that Darkfigure "
            "wrote, and keep its reference column."
        )
    return heading, best


def _reply_columns(table: pa.Table, key: str, name: str) -> tuple[list[str], list[str]]:
    """Those that are headed as replies, and any that the police have added after the first of them."""
    headings = [heading for heading in table.column_names if _REPLY_HEADING.search(heading)]
    if not headings:
        raise InputError(f'{name} has no reply column. Name the column that holds the replies "reply".')
    later = table.column_names[table.column_names.index(headings[0]) :]
    return headings, [one for one in later if one not in (key, *headings) and not _is_ours(one)]


def _is_ours(heading: str) -> bool:
    return heading.lower().replace(" ", "_") in SHEET_COLUMNS


def _ignored(table: pa.Table, read: Collection[str]) -> list[str]:
    """The sheet's own columns went out filled, but an answer may have been typed over the question."""
    unread = (one for one in table.column_names if one not in read and (not _is_ours(one) or one.lower() == "question"))
    return [one for one in unread if set(table[one].to_pylist()) - {"", QUESTION}]


def _replies(table: pa.Table, headings: list[str], added: list[str]) -> list[str]:
    replies = []
    for row in table.to_pylist():
        said = [row[heading] for heading in headings if row[heading]]
        replies.append("; ".join([*said, *(f"{heading}: {row[heading]}" for heading in added if row[heading])]))
    return replies


def incident_referred_to(study: BuiltStudy, text: str) -> int | None:
    """The row of the incident whose reference is in the text."""
    reference = _REFERENCE.search(text)
    return _incident_rows(study, [reference]).get(reference[0]) if reference else None


def _incident_rows(study: BuiltStudy, references: Collection[re.Match[str]]) -> dict[str, int]:
    """A rebuild may give an incident another lead, and so another id, but the story that was named stays in it."""
    ids = study.results.table("incidents")["id"]
    ids = ids[ids.isin({reference[1].lower() for reference in references})]
    by_id = dict(zip(ids.tolist(), ids.index.tolist(), strict=True))
    named = study.articles()["text_hash"].str[:8].isin({reference[2].lower() for reference in references})
    by_story = defaultdict(list)
    for span in scenes_in(study.results, named):
        by_story[span.anchor.text_hash[:8]].append(span)
    rows = {}
    for reference in references:
        spans = by_story[reference[2].lower()]
        near = {span.incident for span in spans if abs(span.anchor.start - int(reference[3])) <= _SPAN_DRIFT}
        exact = {span.incident for span in spans if span.anchor.start == int(reference[3])}
        if reference[1].lower() in by_id:
            rows[reference[0]] = by_id[reference[1].lower()]
        elif len(found := exact or near) == 1:
            rows[reference[0]] = found.pop()
    return rows
