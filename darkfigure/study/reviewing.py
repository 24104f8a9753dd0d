"""Reviewing a study: the order of its incidents, and each verdict that can be given. A verdict's id is for `undo`."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from darkfigure.errors import InputError
from darkfigure.privacy import hide_units
from darkfigure.reviews.attaching import keys_of, spans_of
from darkfigure.reviews.verdicts import Action, Verdict
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, UNCLEAR, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.nearest_records import nearest_records
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.addresses.parser import parse_address

DOUBTFUL_FIRST = (POSSIBLE, UNREPORTED, UNCLEAR, MATCHED, NOT_COVERED)


def review_queue(study: BuiltStudy, filters: Filters) -> pd.DataFrame:
    """`id`, `status` and `reviewed`. Within a status come the weakest matches, or else the likeliest records."""
    incidents, links = filters.apply(study.incidents()), study.links()
    best = links.groupby("incident")["odds"].max().reindex(incidents.index, fill_value=0.0)
    return (
        incidents[["id", "status", "reviewed"]]
        .assign(
            rank=incidents["status"].map({status: rank for rank, status in enumerate(DOUBTFUL_FIRST)}),
            sureness=best.where(incidents["status"] == MATCHED, -best),
        )
        .sort_values(["rank", "sureness"])[["id", "status", "reviewed"]]
    )


EARLIEST_DAY, LATEST_DAY = dt.date(1901, 1, 1), dt.date(2099, 12, 31)


def confirm(study: BuiltStudy, incident_id: str, *, note: str = "") -> int:
    """Agree with the status; a possible record becomes the record."""
    incident = study.incident(incident_id)
    if incident["status"] in (MATCHED, POSSIBLE) and len(incident["record_rows"]):
        return link(study, incident_id, incident["record_rows"][0], note=note)
    if incident["status"] == UNREPORTED:
        return no_record(study, incident_id, note=note)
    return _add(study, incident_id, "confirm", note=note, status=incident["status"])


def link(study: BuiltStudy, incident_id: str, record_row: int, *, note: str = "") -> int:
    return _add(study, incident_id, "link", note=note, record=keys_of(study.results.records, [record_row])[0])


def link_by_id(study: BuiltStudy, incident_id: str, record_id: str, *, note: str = "") -> int:
    """Link a record that is not among the nearest."""
    ids = study.results.records["id"]
    rows = np.flatnonzero(ids.str.lower() == record_id.strip().lower())
    if not len(rows):
        raise InputError(f"No police record has the id {record_id.strip()!r}. Copy it from the Records page.")
    if study.results.records["case_number"].take(rows).nunique() > 1:
        raise InputError("Several cases have that id. Correct the incident's date or address to bring up its record.")
    return link(study, incident_id, int(rows[0]), note=note)


def no_record(study: BuiltStudy, incident_id: str, *, note: str = "") -> int:
    """None of the nearest records is this incident's. One that a later build brings will still raise a doubt."""
    seen = keys_of(study.results.records, nearest_records(study, incident_id).index.tolist())
    return _add(study, incident_id, "no_record", note=note, ruled_out=seen)


def reject(study: BuiltStudy, incident_id: str, *, repeat: bool = False, note: str = "") -> int:
    """It is no incident: the address is a home or a court, or (`repeat`) another row tells of it."""
    return _add(study, incident_id, "reject", note=note, repeat=repeat)


def correct(
    study: BuiltStudy,
    incident_id: str,
    *,
    address: str | None = None,
    date: dt.date | None = None,
    type: str | None = None,
    town: str | None = None,
    is_crime: bool = False,
    note: str = "",
) -> int:
    if not (address or date or type or town or is_crime):
        raise InputError("Nothing was changed. Give another address, date, type or town.")
    parsed = parse_address(address) if address else None
    if address and not parsed:
        raise InputError('That address cannot be read. Write it like "400 block of Alder St" or "Alder St & 4th Ave".')
    if type and type not in INCIDENT_TYPES:
        raise InputError(f"{type!r} is not a type. The types are {', '.join(INCIDENT_TYPES)}.")
    if date and not EARLIEST_DAY <= date <= LATEST_DAY:
        raise InputError(f"The date must lie between {EARLIEST_DAY.year} and {LATEST_DAY.year}.")
    changes = {"address": parsed and parsed.label(exact=True), "date": date and date.isoformat(), "type": type}
    return _add(study, incident_id, "correct", note=note, town=town, is_crime=is_crime, **changes)


def add_note(study: BuiltStudy, incident_id: str, *, note: str) -> int:
    if not note.strip():
        raise InputError("The note is empty. Type it first.")
    return _add(study, incident_id, "note", note=note)


def undo(study: BuiltStudy, verdict_id: int) -> None:
    study.review_store.undo(verdict_id)


def restore(study: BuiltStudy, row: int) -> None:
    """Bring back the rejected incident of this row, however many reviewers rejected it."""
    for verdict in study.reviewed.attached.get(row, ()):
        if verdict.action == "reject":
            undo(study, verdict.id)


def history(study: BuiltStudy, row: int) -> Sequence[Verdict]:
    return study.reviewed.attached.get(row, ())


def draft(study: BuiltStudy, row: int, action: Action, *, note: str = "", **fields: Any) -> Verdict:
    """A verdict that is not stored yet, on the incident of this row of the build."""
    incident, mentions = study.results.table("incidents").loc[row], study.results.table("mentions")
    spans = spans_of(study.results, mentions[mentions["incident"] == row])
    anchors = [span.anchor for span in sorted(spans, key=lambda span: span.mention != incident["lead_mention"])]
    parts = TYPE_LABELS[incident["type"]], incident["address"], pd.notna(day := incident["date"]) and f"{day:%Y-%m-%d}"
    about = ", ".join(part for part in parts if isinstance(part, str) and part)
    return Verdict(action=action, anchors=anchors, about=about, note=hide_units(" ".join(note.split())), **fields)


def _add(study: BuiltStudy, incident_id: str, action: Action, **fields: Any) -> int:
    return study.review_store.add([draft(study, study.incident(incident_id).name, action, **fields)])[0]
