"""Link one incident afresh, after a reviewer has corrected it or ruled its records out."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
import pandas as pd
from msgspec import Struct

from darkfigure.days import day_number
from darkfigure.files import write_whole
from darkfigure.incidents.locating import PlacedAddress, read_place
from darkfigure.incidents.scenes import Scene, minute_of
from darkfigure.reviews.verdicts import Correction
from darkfigure.statuses import MATCHED
from darkfigure.store.results import Results
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location

_LOCATION_COLUMNS = ["exact_latitude", "exact_longitude", "latitude", "longitude", "precision", "radius_m"]


def corrected_scenes(results: Results, row: int, correction: Correction, geocoder: Geocoder) -> list[Scene]:
    """The lead first. A reviewer who has not rejected an incident vouches for its scene, but not for its type."""
    incident, mentions = results.table("incidents").loc[row], results.table("mentions")
    own = mentions[mentions["incident"] == row].join(
        results.table("articles")[["published_day", "from_table"]], on="article"
    )
    scenes = []
    for number, fields in own.to_dict("index").items():
        told: dict[str, Any] = {name: None if pd.isna(value) else value for name, value in fields.items()}
        place = read_place(correction.address or told["exact_address"], geocoder)
        if not correction.address and told["exact_address"] == incident["exact_address"]:
            place = _as_built(place, incident)
        first, last = (correction.date or told["date"] or told[name] for name in ("date_from", "date_to"))
        scene = Scene(
            mention=number,
            article=told["article"],
            address=place.address,
            location=place.location,
            type=correction.type or told["type"] or "other",
            type_confidence=1.0 if correction.type else told["type_probability"],
            first_day=day_number(first) if first else None,
            last_day=day_number(last) if last else None,
            published=None if told["published_day"] is None else int(told["published_day"]),
            minute=minute_of(told["time"]),
            town=correction.town or told["town"],
            circumstance=None if correction.is_crime else told["circumstance"],
            from_table=told["from_table"],
        )
        scenes.append(scene)
    return sorted(scenes, key=lambda scene: scene.mention != incident["lead_mention"])


def _as_built(place: PlacedAddress, incident: pd.Series) -> PlacedAddress:
    """The build may have had a table's own point or an online geocoder's, which cannot be worked out again."""
    if pd.isna(incident["precision"]):
        return place
    return place._replace(location=Location(*incident[_LOCATION_COLUMNS]))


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
    from darkfigure.incidents.scenes import Incident
    from darkfigure.pipeline.link_stage import incident_row, stored_linker

    geocoder, judge = stored_linker(results)
    incidents = results.table("incidents")
    others = incidents["record_rows"][(incidents["status"] == MATCHED) & (incidents.index != row)]
    incident = Incident(corrected_scenes(results, row, correction, geocoder))
    judgement = judge.judge([incident], ruled_out=ruled_out, taken=[rows[0] for rows in others])
    fields = incident_row(judgement.incidents[0], judgement.decisions[0])
    return Outcome(fields, judgement.links.assign(incident=row).to_dict("records"))
