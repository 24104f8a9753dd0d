"""What the stories claim, as arrays: one claim for each distinct place and date that an incident's scenes give."""

from collections.abc import Sequence

import numpy as np

from darkfigure.linking.likeness import streets_of
from darkfigure.linking.record_index import Ints, RecordIndex, cell_of
from darkfigure.linking.scene import Incident, Scene
from extraction.incident_types import INCIDENT_TYPES
from geo.address import Street

_MOST_CLAIMS = 6
_MOST_STREETS = 3
_SURE_TYPE = 0.9
_TYPE_NUMBERS = {name: number for number, name in enumerate(INCIDENT_TYPES)}


class Claims:
    def __init__(self, incidents: Sequence[Incident], index: RecordIndex, *, shift_days: int = 0) -> None:
        streets: dict[Street, int] = {}
        numbers, points = [], []
        for number, incident in enumerate(incidents):
            sure_day, sure_type = incident.day_is_sure, incident.type_confidence >= _SURE_TYPE
            for place, time in _distinct(incident):
                if days := time.days:
                    ids = [streets.setdefault(street, len(streets)) for street in streets_of(place.address)]
                    block = place.address.block if place.address else None
                    numbers.append(
                        (
                            number,
                            _TYPE_NUMBERS[incident.type],
                            *days,
                            time.first_day is None,
                            -1 if time.minute is None else time.minute,
                            -1 if block is None else block,
                            place.is_specific,
                            sure_day,
                            sure_type,
                            *(ids + [-1] * _MOST_STREETS)[:_MOST_STREETS],
                        )
                    )
                    spot = place.location if place.is_bounded else None
                    reach = spot.radius_m if spot and not (place.is_placed and place.is_specific) else 0
                    points.append((spot.longitude, spot.latitude, reach) if spot else (np.nan, np.nan, 0))
        table = np.array(numbers, dtype=np.int64).reshape(-1, 10 + _MOST_STREETS).T
        self.incident, self.type, first, last, undated, self.minute, self.block, specific = table[:8]
        self.first_day, self.last_day = first + shift_days, last + shift_days
        self.undated, self.specific = undated.astype(bool), specific.astype(bool)
        self.streets = table[10:].T
        self.sure_day, self.sure_type = table[8:10].astype(bool)
        longitude, latitude, self.reach = np.array(points, dtype=float).reshape(-1, 3).T
        self.x, self.y = index.projection.to_metres(longitude, latitude)
        self.cell = cell_of(self.x, self.y)
        self._file_similarities(streets, index)

    def __len__(self) -> int:
        return len(self.incident)

    def _file_similarities(self, streets: dict[Street, int], index: RecordIndex) -> None:
        self._width = len(index.streets.ids) + 1
        alike = [sorted(index.streets.like(street).items()) for street in streets]
        self._starts = np.cumsum([0, *map(len, alike)])
        pairs = [(own * self._width + other, score) for own, found in enumerate(alike) for other, score in found]
        self._pairs = np.array([*(pair for pair, _ in pairs), np.iinfo(np.int64).max], dtype=np.int64)
        self._scores = np.array([*(score for _, score in pairs), -1.0])

    def similarity(self, own: Ints, recorded: Ints) -> np.ndarray:
        """Of claimed streets to recorded ones: -1 for another name, and 0 for the name with another direction."""
        wanted = own * self._width + recorded
        at = np.searchsorted(self._pairs, wanted)
        return np.where((self._pairs[at] == wanted) & (own >= 0) & (recorded >= 0), self._scores[at], -1.0)

    def recorded_streets(self) -> tuple[Ints, Ints]:
        """Pairs of a claim and a street in the police files that is named like one of the claim's."""
        claims, slots = np.nonzero(self.streets >= 0)
        own = self.streets[claims, slots]
        counts = self._starts[own + 1] - self._starts[own]
        at = np.arange(counts.sum()) + np.repeat(self._starts[own] - (np.cumsum(counts) - counts), counts)
        return np.repeat(claims, counts), self._pairs[at] % self._width


def _distinct(incident: Incident) -> list[tuple[Scene, Scene]]:
    """Pairs of the scene that gives the place and the one that gives the time. Vague scenes borrow from sure ones."""
    if len(incident.scenes) == 1:
        return [(incident.lead, incident.lead)]
    claims: dict[object, tuple[Scene, Scene]] = {}
    for scene in incident.lead, *incident.scenes:
        place = scene if scene.is_specific else incident.lead
        for time in incident.dated, scene if scene.day is not None else incident.dated:
            claims.setdefault((place.address, time.first_day, time.last_day, time.minute), (place, time))
    return list(claims.values())[:_MOST_CLAIMS]
