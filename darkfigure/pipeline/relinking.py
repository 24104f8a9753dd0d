"""Link one incident afresh, by the build's own steps, after a reviewer has corrected it or ruled its records out."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import pandas as pd
from rapidfuzz import fuzz, process

from darkfigure.days import day_number
from darkfigure.incidents.locating import scenes_from
from darkfigure.incidents.merging import streets_of
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.incidents.towns import Towns
from darkfigure.linking.linker import Linker
from darkfigure.linking.weights import LinkWeights, fitted_weights
from darkfigure.pipeline.geography import Geography
from darkfigure.pipeline.link_stage import finding
from darkfigure.reviews.verdicts import Correction
from darkfigure.statuses import MATCHED
from darkfigure.store.results import Results
from geo.addresses.address import Address, Street
from geo.addresses.parser import parse_address
from geo.addresses.similarity import SAME_NAME, street_similarity

_one_at_a_time = threading.Lock()  # visitors share the linker, which is dear to load and keeps state


def relink(results: Results, row: int, correction: Correction, ruled_out: Sequence[int]) -> tuple[dict, list[dict]]:
    """The incident's finding and its links, as rows of their tables."""
    with _one_at_a_time:
        incidents = results.table("incidents")
        taken = incidents["record_rows"][(incidents["status"] == MATCHED) & (incidents.index != row)]
        incident = _corrected(results, row, correction)
        incident.vouched = bool(ruled_out) or correction.is_crime
        linkage = stored_linker(results).relink(
            incident, _weights(results), ruled_out=ruled_out, taken=[rows[0] for rows in taken]
        )
    return finding(linkage.incidents[0], linkage.decisions[0]), linkage.links.assign(incident=row).to_dict("records")


def compare(results: Results, row: int, correction: Correction, records: Sequence[int]) -> pd.DataFrame:
    """The evidence between an incident and these records, however far from it they are."""
    with _one_at_a_time:
        return stored_linker(results).compare(_corrected(results, row, correction), records, _weights(results))


def unknown_streets(results: Results, address: Address) -> dict[Street, list[Street]]:
    """Each of its streets that neither the street files nor the police files name, with those spelt most like it."""
    with _one_at_a_time:
        linker = stored_linker(results)
        known = [*dict.fromkeys([*linker.geocoder.index.streets, *linker.records.streets.ids])]
    unknown = {}
    for street in streets_of(address) if known else ():
        if not any(street_similarity(street, one) >= SAME_NAME for one in known):
            close = process.extract(street.label(), [one.label() for one in known], scorer=fuzz.ratio, score_cutoff=70)
            unknown[street] = [known[position] for _, _, position in close[:3]]
    return unknown


def load_linker(results: Results) -> None:
    """Link an incident and forget it, so that the first verdict need not wait for the records to be indexed."""
    if len(results.table("incidents")):
        relink(results, 0, Correction(), ())


@lru_cache(maxsize=2)
def stored_linker(results: Results) -> Linker:
    summary = results.summary
    geocoder = Geography(results.folder, summary.settings).geocoder(results.folder.part(summary.records_part))
    towns = Towns(summary.settings.city or summary.news.city, summary.news.local_names)
    return Linker(results.records, geocoder, summary.records.coverage, towns)


def _weights(results: Results) -> LinkWeights:
    return results.summary.news.weights or fitted_weights()


def _scenes_of(results: Results, row: int) -> list[Scene]:
    """The lead first, so that it leads again where scenes tie."""
    stored = results.stored("scenes")
    own = results.table("mentions")["incident"].to_numpy()[stored["mention"]] == row
    lead = results.table("incidents").at[row, "lead_mention"]
    return sorted(scenes_from(stored.arrow.filter(own)), key=lambda scene: scene.mention != lead)


def _corrected(results: Results, row: int, correction: Correction) -> Incident:
    """A reviewer vouches for what they corrected, and for nothing else."""
    changes: dict[str, Any] = {}
    if correction.address:
        geocoder, address = stored_linker(results).geocoder, parse_address(correction.address)
        place = (geocoder.locate(address) if address else None) or geocoder.locate_place(correction.address)
        changes |= {"address": address, "location": place, "place": None, "scene_probability": 1.0}
    if correction.date:
        changes |= dict.fromkeys(["day", "first_day", "last_day"], day_number(correction.date))
        changes |= {"date_probability": 1.0}
    if correction.type:
        changes |= {
            "type": correction.type,
            "type_probability": 1.0,
            "death_probability": float(correction.type == "homicide"),
        }
    if correction.town is not None:
        changes |= {"town": correction.town or None}
    if correction.is_crime:
        changes |= {"circumstance": None, "event": "crime", "crime_probability": 1.0, "scene_probability": 1.0}
    incident = Incident([Scene(**msgspec.structs.asdict(scene) | changes) for scene in _scenes_of(results, row)])
    incident.repeat_probability = (
        0.0 if correction.is_crime else results.table("incidents").at[row, "repeat_probability"]
    )
    return incident
