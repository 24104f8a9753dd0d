"""Decide one incident afresh, after a reviewer has corrected it or ruled its records out."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
import pandas as pd
from msgspec import Struct

from darkfigure.days import day_number
from darkfigure.reviews.store import Verdict
from darkfigure.statuses import MATCHED
from darkfigure.store.files import write_whole
from darkfigure.store.results import Results
from geo.location import Location

_LOCATION_COLUMNS = ["exact_latitude", "exact_longitude", "latitude", "longitude", "precision", "radius_m"]
_one_at_a_time = threading.Lock()  # visitors share the linker, which is dear to load and keeps state


class Correction(Struct, frozen=True):
    """The latest of each thing that reviewers have corrected in one incident."""

    address: str | None = None
    date: str | None = None
    type: str | None = None
    town: str | None = None
    is_crime: bool = False

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> "Correction":
        given = ((name, getattr(verdict, name)) for verdict in verdicts for name in cls.__struct_fields__)
        return cls(**{name: value for name, value in given if value})


class Outcome(Struct, frozen=True):
    fields: dict[str, Any]  # of the incidents table
    links: list[dict[str, Any]]


@lru_cache(maxsize=2**14)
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
    from darkfigure.linking.placing import read_place
    from darkfigure.linking.rows import incident_row
    from darkfigure.linking.scene import Incident, Scene, minute_of

    incidents = results.table("incidents")
    old = incidents.loc[row].where(lambda fields: fields.notna(), None)
    geocoder, judge = stored_linker(results)
    place = read_place(correction.address or old["exact_address"], geocoder)
    keeps_place = old["precision"] and not correction.address
    first, last = correction.date or old["date_from"], correction.date or old["date_to"]
    published = results.table("articles")["published_day"].take(old["article_rows"]).min()
    scene = Scene(
        mention=old["lead_mention"],
        article=old["article_rows"][0],
        address=place.address,
        location=Location(*old[_LOCATION_COLUMNS]) if keeps_place else place.location,
        type=correction.type or old["type"],
        first_day=day_number(first) if first else None,
        last_day=day_number(last) if last else None,
        published=None if pd.isna(published) else int(published),
        minute=minute_of(old["time"]),
        town=correction.town or old["town"],
        circumstance=None if correction.is_crime else old["circumstance"],
    )
    others = incidents["record_rows"][(incidents["status"] == MATCHED) & (incidents.index != row)]
    judgement = judge.judge([Incident([scene])], ruled_out=ruled_out, taken=[rows[0] for rows in others])
    fields = incident_row(judgement.incidents[0], judgement.decisions[0])
    return Outcome(fields, judgement.links.assign(incident=row).to_dict("records"))
