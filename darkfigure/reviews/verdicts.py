"""What a reviewer can say about an incident."""

import datetime as dt
from typing import Any

from darkfigure.reviews.store import Action, Anchor, Verdict
from darkfigure.statuses import MATCHED, POSSIBLE, UNREPORTED
from darkfigure.study import Study
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.errors import InputError
from geo.parse_address import parse_address


def confirm(study: Study, incident_id: str, *, note: str = "") -> int:
    """Agree with the status; a possible record becomes the record. Each function returns an id for `undo`."""
    incident = study.incident(incident_id)
    if incident["status"] in (MATCHED, POSSIBLE) and len(incident["record_rows"]):
        return link(study, incident_id, incident["record_rows"][0], note=note)
    if incident["status"] == UNREPORTED:
        return no_record(study, incident_id, note=note)
    return _add(study, incident_id, "confirm", note=note)


def link(study: Study, incident_id: str, record_row: int, *, note: str = "") -> int:
    case, record_id = (str(study.results.record_column(name).iloc[record_row]) for name in ("case", "id"))
    return _add(study, incident_id, "link", note=note, case=case, record_id=record_id)


def no_record(study: Study, incident_id: str, *, note: str = "") -> int:
    """None of the records shown is this incident's. One that a later build brings will still raise a doubt."""
    incident, links = study.incident(incident_id), study.links()
    rows = [*links["row"][links["incident"] == incident.name], *incident["record_rows"]]
    cases = study.results.record_column("case").take(rows).unique().tolist()
    return _add(study, incident_id, "no_record", note=note, ruled_out=cases)


def reject(study: Study, incident_id: str, *, note: str = "") -> int:
    """It is no incident: the address is a home or a court, or the row repeats another."""
    return _add(study, incident_id, "reject", note=note)


def correct(
    study: Study,
    incident_id: str,
    *,
    address: str | None = None,
    date: dt.date | None = None,
    type: str | None = None,
    note: str = "",
) -> int:
    if not (address or date or type):
        raise InputError("Nothing was changed. Give another address, date or type.")
    if address and not parse_address(address):
        raise InputError('That address cannot be read. Write it like "400 block of Alder St" or "Alder St & 4th Ave".')
    if type and type not in INCIDENT_TYPES:
        raise InputError(f"{type!r} is not a type. The types are {', '.join(INCIDENT_TYPES)}.")
    return _add(study, incident_id, "correct", note=note, address=address, date=date and date.isoformat(), type=type)


def add_note(study: Study, incident_id: str, note: str) -> int:
    return _add(study, incident_id, "note", note=note)


def undo(study: Study, verdict_id: int) -> None:
    study.review_store.undo(verdict_id)


def draft(study: Study, incident_id: str, action: Action, **fields: Any) -> Verdict:
    """A verdict that is not stored yet."""
    incident, mentions = study.incident(incident_id), study.results.table("mentions")
    scenes = mentions[mentions["incident"] == incident.name]
    scenes = scenes.iloc[(scenes.index != incident["lead_mention"]).argsort(kind="stable")]
    hashes = study.articles()["text_hash"].take(scenes["article"]).tolist()
    anchors = [Anchor(*span) for span in zip(hashes, scenes["start"].tolist(), scenes["end"].tolist(), strict=True)]
    parts = TYPE_LABELS[incident["type"]], incident["address"], incident["date"]
    about = ", ".join(part for part in parts if isinstance(part, str) and part)
    return Verdict(action=action, anchors=anchors, about=about, **fields)


def _add(study: Study, incident_id: str, action: Action, **fields: Any) -> int:
    return study.review_store.add([draft(study, incident_id, action, **fields)])[0]
