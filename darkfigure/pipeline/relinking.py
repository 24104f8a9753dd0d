"""Link incidents afresh, by the build's own steps, after a reviewer has corrected them or ruled their records out."""

import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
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
from darkfigure.reviews.overlay import Outcome, Question
from darkfigure.reviews.verdicts import Correction
from darkfigure.statuses import MATCHED
from darkfigure.store.results import Results
from geo.addresses.address import Address, Street
from geo.addresses.parser import parse_address
from geo.addresses.similarity import SAME_NAME, street_similarity

_one_at_a_time = threading.Lock()  # visitors share the linker, which is dear to load and keeps state


def relink(results: Results, questions: Sequence[Question]) -> list[Outcome]:
    """Many at a call go far faster than one at a call, and come out the same."""
    with _one_at_a_time:
        built = results.table("incidents")
        matched = built["record_rows"][built["status"] == MATCHED].to_dict()
        incidents = _corrected(results, {one.row: one.correction for one in questions})
        for incident, question in zip(incidents, questions, strict=True):
            incident.vouched = bool(question.ruled_out) or question.correction.is_crime
        linkage = stored_linker(results).relink(
            incidents,
            _weights(results),
            ruled_out=[one.ruled_out for one in questions],
            held=[matched.get(one.row, ())[:1] for one in questions],
            taken=[rows[0] for rows in matched.values()],
        )
    outcomes = [Outcome(finding(*one), []) for one in zip(linkage.incidents, linkage.decisions, strict=True)]
    for link in linkage.links.to_dict("records"):
        outcomes[link["incident"]].links.append(link | {"incident": questions[link["incident"]].row})
    return outcomes


def compare(results: Results, row: int, correction: Correction, records: Sequence[int]) -> pd.DataFrame:
    """The evidence between an incident and these records, however far from it they are."""
    with _one_at_a_time:
        return stored_linker(results).compare(_corrected(results, {row: correction})[0], records, _weights(results))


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
        relink(results, [Question(0, Correction(), [])])


@lru_cache(maxsize=2)
def stored_linker(results: Results) -> Linker:
    summary = results.summary
    geocoder = Geography(results.folder, summary.settings).geocoder(results.folder.part(summary.records_part))
    towns = Towns(summary.settings.city or summary.news.city, summary.news.local_names)
    return Linker(results.records, geocoder, summary.records.coverage, towns)


def _weights(results: Results) -> LinkWeights:
    return results.summary.news.weights or fitted_weights()


def _corrected(results: Results, corrections: Mapping[int, Correction]) -> list[Incident]:
    """The incidents of these rows, each with its correction."""
    stored, built = results.stored("scenes"), results.table("incidents")
    incident_of = results.table("mentions")["incident"].to_numpy()
    changes = {row: _changes(results, correction) for row, correction in corrections.items()}
    scenes: dict[int, list[Scene]] = {row: [] for row in corrections}
    for scene in scenes_from(stored.arrow.filter(np.isin(incident_of[stored["mention"]], list(corrections)))):
        row = incident_of[scene.mention]
        # The lead goes first, so that it leads again where scenes tie.
        at = 0 if scene.mention == built.at[row, "lead_mention"] else len(scenes[row])
        scenes[row].insert(at, Scene(**msgspec.structs.asdict(scene) | changes[row]))
    incidents = [Incident(own) for own in scenes.values()]
    for incident, (row, correction) in zip(incidents, corrections.items(), strict=True):
        incident.repeat_probability = 0.0 if correction.is_crime else built.at[row, "repeat_probability"]
    return incidents


def _changes(results: Results, correction: Correction) -> dict[str, Any]:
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
    return changes
