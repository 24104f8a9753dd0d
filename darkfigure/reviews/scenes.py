"""An incident's scenes, made again from a build's tables with a reviewer's corrections."""

from typing import Any

import pandas as pd

from darkfigure.days import day_number
from darkfigure.linking.placing import Reading, read_place
from darkfigure.linking.scene import Scene, minute_of
from darkfigure.reviews.store import Correction
from darkfigure.store.results import Results
from geo.geocoder import Geocoder
from geo.location import Location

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


def _as_built(place: Reading, incident: pd.Series) -> Reading:
    """The build may have had a table's own point or an online geocoder's, which cannot be worked out again."""
    if pd.isna(incident["precision"]):
        return place
    return place._replace(location=Location(*incident[_LOCATION_COLUMNS]))
