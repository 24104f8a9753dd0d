"""An incident and its decision, as a row of the incidents table."""

from typing import Any

import pyarrow as pa

from darkfigure.days import iso_day
from darkfigure.linking.decision import Decision
from darkfigure.linking.scene import Incident
from darkfigure.privacy import hide_house_numbers

_TEXTS = ["address", "exact_address", "precision", "date", "date_from", "date_to", "time", "type", "town"]
_TEXTS += ["circumstance", "status", "reason"]
INCIDENT_ROW = pa.schema(
    [(name, pa.string()) for name in _TEXTS]
    + [(name, pa.float64()) for name in ("latitude", "longitude", "exact_latitude", "exact_longitude", "confidence")]
    + [("mappable", pa.bool_()), ("elsewhere", pa.bool_()), ("year", pa.int16()), ("radius_m", pa.float64())]
    + [("record_rows", pa.list_(pa.int64()))]
)


def incident_row(incident: Incident, decision: Decision) -> dict[str, Any]:
    lead, dated = incident.lead, incident.dated
    # Another town's Madison Street must not be drawn on this one's.
    spot = None if decision.in_another_town else lead.location
    last = dated.last_day if dated.last_day is not None else dated.published
    town = incident.town
    return {
        "address": lead.address.label() if lead.address else "",
        "exact_address": lead.address.label(exact=True) if lead.address else "",
        "latitude": spot and spot.block_latitude,
        "longitude": spot and spot.block_longitude,
        "exact_latitude": spot and spot.latitude,
        "exact_longitude": spot and spot.longitude,
        "precision": spot and spot.precision,
        "radius_m": spot and spot.radius_m,
        "mappable": bool(spot and spot.mappable),
        "date": iso_day(dated.day),
        "date_from": iso_day(dated.first_day),
        "date_to": iso_day(dated.last_day),
        "time": None if dated.minute is None else f"{dated.minute // 60:02}:{dated.minute % 60:02}",
        "year": int(day[:4]) if (day := iso_day(last)) else None,
        "type": incident.type,
        "town": town and hide_house_numbers(town),
        "circumstance": incident.circumstance,
        "confidence": incident.confidence,
        "status": decision.status,
        "reason": decision.reason,
        "elsewhere": decision.elsewhere,
        "record_rows": decision.rows,
    }
