"""Turn incidents into searches, and find the records that are worth comparing with each."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from darkfigure.incidents.merging import streets_of
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.linking.record_index import NEIGHBOUR_CELLS, DayIndex, Ints, RecordIndex, block_key, cell_of
from darkfigure.linking.weights import (
    KIND_LIKELIHOOD,
    KINDS,
    LATEST_DAYS,
    MISDATED_DAYS,
    USUAL_EARLY_DAYS,
    USUAL_LATE_DAYS,
)
from extraction.incident_types import INCIDENT_TYPES
from geo.addresses.address import Street
from geo.repeats import repeats

_MOST_CLAIMS = 6
_MOST_STREETS = 3
_SURE_TYPE = 0.9
_TYPE_NUMBERS = {name: number for number, name in enumerate(INCIDENT_TYPES)}


class Searches:
    """Each attribute has a value for each claim. -1 stands for a missing minute, block or street."""

    def __init__(self, incidents: Sequence[Incident], index: RecordIndex, *, shift_days: int = 0) -> None:
        made = [(number, *pair) for number, one in enumerate(incidents) for pair in _distinct(one) if pair[1].days]
        places, times = [place for _, place, _ in made], [time for _, _, time in made]
        self.incident = np.array([number for number, _, _ in made], dtype=np.int64)
        self.type = np.array([_TYPE_NUMBERS[one.type] for one in incidents], dtype=np.int64)[self.incident]
        self.sure_type = np.array([one.type_confidence >= _SURE_TYPE for one in incidents], dtype=bool)[self.incident]
        self.sure_day = np.array([one.day_is_sure for one in incidents], dtype=bool)[self.incident]

        days = np.array([time.days for time in times], dtype=np.int64).reshape(-1, 2)
        self.first_day, self.last_day = days.T + shift_days
        self.undated = np.array([time.first_day is None for time in times], dtype=bool)
        self.minute = _or_missing(time.minute for time in times)

        self.specific = np.array([place.is_specific for place in places], dtype=bool)
        self.block = _or_missing(place.address.block if place.address else None for place in places)
        longitude, latitude, self.reach = np.array([_point(place) for place in places], dtype=float).reshape(-1, 3).T
        self.x, self.y = index.projection.to_metres(longitude, latitude)
        self.cell = cell_of(self.x, self.y)

        streets: dict[Street, int] = {}
        ids = ([streets.setdefault(street, len(streets)) for street in streets_of(place.address)] for place in places)
        padded = [(own + [-1] * _MOST_STREETS)[:_MOST_STREETS] for own in ids]
        self.streets = np.array(padded, dtype=np.int64).reshape(-1, _MOST_STREETS)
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
        named, turns = repeats(self._starts[own + 1] - self._starts[own])
        return claims[named], self._pairs[self._starts[own[named]] + turns] % self._width


def _or_missing(numbers: Iterable[int | None]) -> Ints:
    return np.array([-1 if number is None else number for number in numbers], dtype=np.int64)


def _point(scene: Scene) -> tuple[float, float, float]:
    """Its longitude and latitude, and how far a place that is only a street reaches from there."""
    if not (scene.location and scene.is_bounded):
        return np.nan, np.nan, 0
    reach = 0 if scene.is_placed and scene.is_specific else scene.location.radius_m
    return scene.location.longitude, scene.location.latitude, reach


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


NARROW_DAYS = 31  # dates this close are searched for records of every kind
_MOST_NEAR = 5000
_MOST_ANYWHERE = 20
_MOST_DISTANT = 60  # where more share a place over years, none of them says anything


def candidate_pairs(claims: Searches, index: RecordIndex) -> tuple[Ints, Ints]:
    """Distinct pairs of a claim and a record's row."""
    rows = max(1, len(index.day))
    pairs = np.unique(np.concatenate([claim * rows + row for claim, row in _searches(claims, index)]))
    return pairs // rows, pairs % rows


def _searches(claims: Searches, index: RecordIndex) -> Iterator[tuple[Ints, Ints]]:
    def search(shelves: DayIndex, who: Ints, keys: Ints, first: Ints, last: Ints, most: int) -> tuple[Ints, Ints]:
        questions, rows = shelves.between(keys, first[who], last[who], most=most)
        return who[questions], rows

    def with_kind(who: Ints, keys: Ints) -> Ints:
        return keys * len(KINDS) + claims.type[who]

    # A record known only by its month is filed under the month's first and last day.
    first = claims.first_day - USUAL_EARLY_DAYS - (31 if index.by_month else 0)
    last = claims.last_day + USUAL_LATE_DAYS
    recent = np.maximum(first, claims.last_day - NARROW_DAYS - USUAL_EARLY_DAYS - (31 if index.by_month else 0))
    recent = np.where(claims.undated, claims.last_day - 3, recent)
    latest = claims.last_day + LATEST_DAYS[claims.type]

    placed = np.flatnonzero(claims.cell >= 0)
    who = np.repeat(placed, len(NEIGHBOUR_CELLS))
    cells = (claims.cell[placed, None] + NEIGHBOUR_CELLS).ravel()
    yield search(index.by_cell, who, cells, recent, last, _MOST_NEAR)
    yield search(index.by_cell_and_kind, who, with_kind(who, cells), first - 7, latest, _MOST_DISTANT)

    who, streets = claims.recorded_streets()
    yield search(index.by_street, who, streets, recent, last, _MOST_NEAR)
    yield search(index.by_street_and_kind, who, with_kind(who, streets), first - 7, latest, _MOST_DISTANT)
    blocks = block_key(streets, claims.block[who])
    yield search(index.by_block_and_kind, who, with_kind(who, blocks), first, latest, _MOST_NEAR)
    yield search(index.by_block_and_kind, who, with_kind(who, blocks), first - MISDATED_DAYS, first, _MOST_DISTANT)
    yield search(index.undated_by_block, who, blocks, first * 0, first * 0, _MOST_DISTANT)

    who, kinds = np.nonzero((KIND_LIKELIHOOD[claims.type] >= 0.05) | (np.array(KINDS) == "other"))
    yield search(index.placeless_by_kind, who, kinds, recent, last, _MOST_NEAR)
    everyone = np.arange(len(claims))
    # Where a kind is rare, one on the same day anywhere in town may be it, at an address that the story got wrong.
    yield search(index.by_kind, everyone, claims.type, claims.first_day, claims.last_day + 1, _MOST_ANYWHERE)
    yield search(index.placeless_by_kind, everyone, claims.type, first, latest, _MOST_DISTANT)
