"""Decide one incident afresh, after a reviewer has corrected it or ruled its records out."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from darkfigure.reviews.store import Correction
from darkfigure.statuses import MATCHED
from darkfigure.store.files import write_whole
from darkfigure.store.results import Results

_one_at_a_time = threading.Lock()  # visitors share the linker, which is dear to load and keeps state


class Outcome(Struct, frozen=True):
    fields: dict[str, Any]  # of the incidents table
    links: list[dict[str, Any]]


def _file_name(row: int, correction: Correction, ruled_out: tuple[int, ...]) -> str:
    return f"rejudged-{hashlib.sha256(msgspec.json.encode([row, correction, ruled_out])).hexdigest()[:24]}.msgpack"


def rejudge(results: Results, row: int, correction: Correction, *, ruled_out: Sequence[int] = ()) -> Outcome:
    """The outcome is kept beside the build, so that opening a reviewed study does not load the linker."""
    name = _file_name(row, correction, tuple(sorted(ruled_out)))
    if name not in results.rejudged:
        path = results.folder.inside("results", results.build, name)
        try:
            outcome = msgspec.msgpack.decode(path.read_bytes(), type=Outcome)
        except (OSError, msgspec.DecodeError):
            with _one_at_a_time:
                outcome = _judge(results, row, correction, ruled_out)
            with suppress(OSError):  # a study may be read-only
                write_whole(path, msgspec.msgpack.encode(outcome, enc_hook=lambda number: number.item()))
        results.rejudged[name] = outcome
    return results.rejudged[name]


def load_linker(results: Results) -> None:
    """Judge an incident and forget it, so that the first verdict need not wait for the records to be indexed."""
    if len(results.table("incidents")):
        with _one_at_a_time:
            _judge(results, 0, Correction(), ())


def _judge(results: Results, row: int, correction: Correction, ruled_out: Sequence[int]) -> Outcome:
    from darkfigure.build.linker import stored_linker
    from darkfigure.linking.rows import incident_row
    from darkfigure.linking.scene import Incident
    from darkfigure.reviews.scenes import corrected_scenes

    geocoder, judge = stored_linker(results)
    incidents = results.table("incidents")
    others = incidents["record_rows"][(incidents["status"] == MATCHED) & (incidents.index != row)]
    incident = Incident(corrected_scenes(results, row, correction, geocoder))
    judgement = judge.judge([incident], ruled_out=ruled_out, taken=[rows[0] for rows in others])
    fields = incident_row(judgement.incidents[0], judgement.decisions[0])
    return Outcome(fields, judgement.links.assign(incident=row).to_dict("records"))
