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

_MOST_SEARCHES = 6
_MOST_STREETS = 3
_SURE_TYPE = 0.9
_TYPE_NUMBERS = {name: number for number, name in enumerate(INCIDENT_TYPES)}


class Searches:
    """Each attribute has a value for each search. -1 stands for a missing minute, block or street."""

    def __init__(self, incidents: Sequence[Incident], index: RecordIndex, *, shift_days: int = 0) -> None:
        made = [(number, *pair) for number, one in enumerate(incidents) for pair in _distinct(one) if pair[1].days]
        places, times = [place for _, place, _ in made], [time for _, _, time in made]
        self.incident = np.array([number for number, _, _ in made], dtype=np.int64)
        self.type = np.array([_TYPE_NUMBERS[one.type] for one in incidents], dtype=np.int64)[self.incident]
        self.sure_type = np.array([one.type_probability >= _SURE_TYPE for one in incidents], dtype=bool)[self.incident]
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
        """Of sought streets to recorded ones: -1 for another name, and 0 for the name with another direction."""
        wanted = own * self._width + recorded
        at = np.searchsorted(self._pairs, wanted)
        return np.where((self._pairs[at] == wanted) & (own >= 0) & (recorded >= 0), self._scores[at], -1.0)

    def recorded_streets(self) -> tuple[Ints, Ints]:
        """Pairs of a search and a street in the police files that is named like one of the search's."""
        searches, slots = np.nonzero(self.streets >= 0)
        own = self.streets[searches, slots]
        named, turns = repeats(self._starts[own + 1] - self._starts[own])
        return searches[named], self._pairs[self._starts[own[named]] + turns] % self._width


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
    searches: dict[object, tuple[Scene, Scene]] = {}
    for scene in incident.lead, *incident.scenes:
        place = scene if scene.is_specific else incident.lead
        for time in incident.dated, scene if scene.day is not None else incident.dated:
            searches.setdefault((place.address, time.first_day, time.last_day, time.minute), (place, time))
    return list(searches.values())[:_MOST_SEARCHES]


NARROW_DAYS = 31  # dates this close are searched for records of every kind
_MOST_NEAR = 5000
_MOST_ANYWHERE = 20
_MOST_DISTANT = 60  # where more share a place over years, none of them says anything


def candidate_pairs(searches: Searches, index: RecordIndex) -> tuple[Ints, Ints]:
    """Distinct pairs of a search and a record's row."""
    rows = max(1, len(index.day))
    pairs = np.unique(np.concatenate([search * rows + row for search, row in _searches(searches, index)]))
    return pairs // rows, pairs % rows


def _searches(searches: Searches, index: RecordIndex) -> Iterator[tuple[Ints, Ints]]:
    def look_up(by_day: DayIndex, who: Ints, keys: Ints, first: Ints, last: Ints, most: int) -> tuple[Ints, Ints]:
        questions, rows = by_day.between(keys, first[who], last[who], most=most)
        return who[questions], rows

    def with_kind(who: Ints, keys: Ints) -> Ints:
        return keys * len(KINDS) + searches.type[who]

    # A record known only by its month is filed under the month's first and last day.
    first = searches.first_day - USUAL_EARLY_DAYS - (31 if index.by_month else 0)
    last = searches.last_day + USUAL_LATE_DAYS
    recent = np.maximum(first, searches.last_day - NARROW_DAYS - USUAL_EARLY_DAYS - (31 if index.by_month else 0))
    recent = np.where(searches.undated, searches.last_day - 3, recent)
    latest = searches.last_day + LATEST_DAYS[searches.type]

    placed = np.flatnonzero(searches.cell >= 0)
    who = np.repeat(placed, len(NEIGHBOUR_CELLS))
    cells = (searches.cell[placed, None] + NEIGHBOUR_CELLS).ravel()
    yield look_up(index.by_cell, who, cells, recent, last, _MOST_NEAR)
    yield look_up(index.by_cell_and_kind, who, with_kind(who, cells), first - 7, latest, _MOST_DISTANT)

    who, streets = searches.recorded_streets()
    yield look_up(index.by_street, who, streets, recent, last, _MOST_NEAR)
    yield look_up(index.by_street_and_kind, who, with_kind(who, streets), first - 7, latest, _MOST_DISTANT)
    blocks = block_key(streets, searches.block[who])
    yield look_up(index.by_block_and_kind, who, with_kind(who, blocks), first, latest, _MOST_NEAR)
    yield look_up(index.by_block_and_kind, who, with_kind(who, blocks), first - MISDATED_DAYS, first, _MOST_DISTANT)
    yield look_up(index.undated_by_block, who, blocks, first * 0, first * 0, _MOST_DISTANT)

    who, kinds = np.nonzero((KIND_LIKELIHOOD[searches.type] >= 0.05) | (np.array(KINDS) == "other"))
    yield look_up(index.placeless_by_kind, who, kinds, recent, last, _MOST_NEAR)
    everyone = np.arange(len(searches))
    # Where a kind is rare, one on the same day anywhere in town may be it, at an address that the story got wrong.
    yield look_up(index.by_kind, everyone, searches.type, searches.first_day, searches.last_day + 1, _MOST_ANYWHERE)
    yield look_up(index.placeless_by_kind, everyone, searches.type, first, latest, _MOST_DISTANT)
