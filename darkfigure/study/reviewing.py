"""Reviewing a study: the order of its incidents, and each verdict that can be given. A verdict's id is for `undo`."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from darkfigure.errors import InputError
from darkfigure.reviews.attaching import anchors_of, keys_of
from darkfigure.reviews.verdicts import Action, Verdict
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, UNCLEAR, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.nearest_records import nearest_records
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.addresses.address import Address
from geo.addresses.parser import parse_address

DOUBTFUL_FIRST = (POSSIBLE, UNREPORTED, UNCLEAR, MATCHED, NOT_COVERED)
_WAIT_FOR_A_BUILD_SECONDS = 30


class Remarks(TypedDict, total=False):
    """What any verdict may carry."""

    note: str
    reviewer: str


class UnknownStreetError(InputError):
    """Most often a slip, but a reviewer may insist."""


def review_queue(study: BuiltStudy, filters: Filters) -> pd.DataFrame:
    """`id`, `status` and `reviewed`. Within a status come the weakest matches, or else the likeliest records.

    The order is by what the build found, so that no verdict moves an incident from its place.
    """
    incidents = filters.apply(study.incidents())
    built = study.results.table("incidents")["status"].loc[incidents.index]
    best = study.results.table("links").groupby("incident")["odds"].max().reindex(incidents.index, fill_value=0.0)
    return (
        incidents[["id", "status", "reviewed"]]
        .assign(
            rank=built.map({status: rank for rank, status in enumerate(DOUBTFUL_FIRST)}).fillna(-1),
            sureness=best.where(built == MATCHED, -best),
        )
        .sort_values(["rank", "sureness"])[["id", "status", "reviewed"]]
    )


EARLIEST_DAY, LATEST_DAY = dt.date(1901, 1, 1), dt.date(2099, 12, 31)


def confirm(study: BuiltStudy, incident_id: str, **remarks: Unpack[Remarks]) -> int:
    """Agree with the status; a possible record becomes the record."""
    incident = study.incident(incident_id)
    if incident["status"] in (MATCHED, POSSIBLE) and len(incident["record_rows"]):
        return link(study, incident_id, incident["record_rows"][0], **remarks)
    if incident["status"] == UNREPORTED:
        return no_record(study, incident_id, **remarks)
    return _add(study, incident_id, "confirm", status=incident["status"], **remarks)


def link(study: BuiltStudy, incident_id: str, record_row: int, **remarks: Unpack[Remarks]) -> int:
    return _add(study, incident_id, "link", record=keys_of(study.results.records, [record_row])[0], **remarks)


def records_with_id(study: BuiltStudy, record_id: str) -> list[int]:
    """A row of each case that has this id."""
    rows = np.flatnonzero(study.results.records["id"].str.lower() == record_id.strip().lower())
    if not len(rows):
        raise InputError(f"No police record has the id {record_id.strip()!r}. Copy it from the Records page.")
    return study.results.records["case_number"].take(rows).drop_duplicates().index.tolist()


def no_record(study: BuiltStudy, incident_id: str, **remarks: Unpack[Remarks]) -> int:
    """None of the nearest records is this incident's. One that a later build brings will still raise a doubt."""
    seen = keys_of(study.results.records, nearest_records(study, incident_id).index.tolist())
    return _add(study, incident_id, "no_record", ruled_out=seen, **remarks)


def reject(study: BuiltStudy, incident_id: str, *, repeat: bool = False, **remarks: Unpack[Remarks]) -> int:
    """It is no incident: the address is a home or a court, or (`repeat`) another row tells of it."""
    return _add(study, incident_id, "reject", repeat=repeat, **remarks)


def correct(
    study: BuiltStudy,
    incident_id: str,
    *,
    address: str | None = None,
    date: dt.date | None = None,
    type: str | None = None,
    town: str | None = None,
    is_crime: bool = False,
    as_typed: bool = False,
    **remarks: Unpack[Remarks],
) -> int:
    """An empty `town` says that the story gives none. With `as_typed`, a street that the study lacks is accepted."""
    if not (address or date or type or town is not None or is_crime):
        raise InputError("Nothing was changed. Give another address, date, type or town.")
    parsed = parse_address(address) if address else None
    if address and not parsed:
        raise InputError('That address cannot be read. Write it like "400 block of Alder St" or "Alder St & 4th Ave".')
    check_type(type)
    check_day(study, date, study.incident(incident_id)["article_rows"])
    if parsed and not as_typed:
        _check_streets(study, parsed)
    changes: dict[str, Any] = {"address": parsed and parsed.label(exact=True), "date": date and date.isoformat()}
    return _add(study, incident_id, "correct", type=type, town=town, is_crime=is_crime, **changes, **remarks)


def check_type(type: str | None) -> None:
    if type and type not in INCIDENT_TYPES:
        raise InputError(f"{type!r} is not a type. The types are {', '.join(INCIDENT_TYPES)}.")


def check_day(study: BuiltStudy, date: dt.date | None, article_rows: Sequence[int]) -> None:
    """No story tells of a day after its own."""
    if date is None:
        return
    if date < EARLIEST_DAY or date > dt.date.today():
        raise InputError(f"The day must lie between {EARLIEST_DAY.year} and today, and {date} does not.")
    published = pd.to_datetime(study.articles()["published_day"].take(list(article_rows)))
    told = study.articles()["from_table"].take(list(article_rows)).any()  # a table's date is the incident's own
    if not told and published.notna().all() and date > (last := published.max().date()):
        raise InputError(f"The story was published by {last}, so the incident cannot have happened on {date}.")


def _check_streets(study: BuiltStudy, address: Address) -> None:
    from darkfigure.pipeline.relinking import stored_linker, unknown_streets

    unknown = unknown_streets(study.results, address)
    if unknown and not stored_linker(study.results).geocoder.index.places.exactly(address.label(exact=True)):
        street, alike = next(iter(unknown.items()))
        offer = f" Did you mean {' or '.join(one.label() for one in alike)}?" if alike else ""
        raise UnknownStreetError(f"None of the study's files names {street.label()}.{offer}")


def add_note(study: BuiltStudy, incident_id: str, **remarks: Unpack[Remarks]) -> int:
    if not remarks.get("note", "").strip():
        raise InputError("The note is empty. Type it first.")
    return _add(study, incident_id, "note", **remarks)


def undo(study: BuiltStudy, verdict_id: int) -> None:
    """An added incident is part of the build, so taking it back rebuilds the study."""
    additions = [one for one in study.review_store.verdicts() if one.id == verdict_id and one.action == "add"]
    study.review_store.undo(verdict_id)
    if additions:
        try:
            rebuilt(study)
        except BaseException:
            study.review_store.reinstate(verdict_id)
            raise


def rebuilt(study: BuiltStudy) -> BuiltStudy:
    from darkfigure.pipeline.build import build_study

    build_study(study.path, wait_seconds=_WAIT_FOR_A_BUILD_SECONDS)
    return BuiltStudy.open(study.path)


def restore(study: BuiltStudy, row: int) -> None:
    """Bring back the rejected incident of this row, however many reviewers rejected it."""
    for verdict in study.reviewed.attached.get(row, ()):
        if verdict.action == "reject":
            undo(study, verdict.id)


def history(study: BuiltStudy, row: int) -> Sequence[Verdict]:
    return study.reviewed.attached.get(row, ())


def signature(reviewer: str) -> str:
    return " ".join(reviewer.split())


def draft(study: BuiltStudy, row: int, action: Action, *, note: str = "", reviewer: str = "", **fields: Any) -> Verdict:
    """A verdict that is not stored yet, on the incident of this row of the build."""
    incident, anchors = study.results.table("incidents").loc[row], anchors_of(study.results, row)
    parts = TYPE_LABELS[incident["type"]], incident["address"], pd.notna(day := incident["date"]) and f"{day:%Y-%m-%d}"
    about = ", ".join(part for part in parts if isinstance(part, str) and part)
    return Verdict(
        action=action,
        anchors=anchors,
        about=about,
        reviewer=signature(reviewer),
        note=" ".join(note.split()),
        **fields,
    )


def _add(study: BuiltStudy, incident_id: str, action: Action, **fields: Any) -> int:
    return study.review_store.add([draft(study, study.incident(incident_id).name, action, **fields)])[0]
