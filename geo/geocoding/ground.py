"""The ground that a study is about, and street files cut down to it.

A county's file holds a Main Street for each of its towns, and only one of them is the study's.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple

import msgspec
import numpy as np
import shapely
from numpy.typing import NDArray

from geo.addresses.address import BLOCK_NUMBERS, Street
from geo.addresses.similarity import name_key
from geo.geocoding.street_data import StreetData
from geo.projection import Floats, metres_between

Flags = NDArray[np.bool_]

# A street goes on past the edge of town with its numbers. One whose numbers do not suit the distance is another.
_SAME_BLOCK_M = 800.0
_LONGEST_BLOCK_M = 400.0


@dataclass(frozen=True)
class Ground:
    """Shapes are in degrees. With none, nothing shows where the study is."""

    home: Any = None  # where the records lie
    reach: Any = None  # the whole town and its outskirts
    named: frozenset[str] = frozenset()  # the keys of the streets that the police files name
    mapped: frozenset[str] = frozenset()  # those of them that the police files' own points put at home

    def is_home(self, longitude: Any, latitude: Any) -> Flags:
        return lie_in(self.home, longitude, latitude)

    def is_in_reach(self, longitude: Any, latitude: Any) -> Flags:
        return lie_in(self.reach, longitude, latitude)

    def to_json(self) -> bytes:
        shapes = shapely.to_wkb([self.home, self.reach], hex=True)
        return msgspec.json.encode([*shapes, sorted(self.named), sorted(self.mapped)])

    @classmethod
    def from_json(cls, stored: bytes) -> "Ground":
        *shapes, named, mapped = msgspec.json.decode(stored)
        home, reach = shapely.from_wkb(shapes)
        return cls(home, reach, frozenset(named), frozenset(mapped))


def lie_in(area: Any, longitude: Any, latitude: Any) -> Flags:
    """With no area, all do."""
    if area is None:
        return np.ones(np.shape(longitude), bool)
    shapely.prepare(area)
    return shapely.intersects_xy(area, longitude, latitude)


class Numbered(NamedTuple):
    """A house, or a line with its lowest and highest numbers, as blocks counted from 0."""

    street: Street
    low: int
    high: int
    longitude: float
    latitude: float


def numbered_in(data: StreetData) -> list[Numbered]:
    """Its houses, and then its ranges."""
    houses = [
        Numbered(street, number // BLOCK_NUMBERS, number // BLOCK_NUMBERS, longitude, latitude)
        for street, number, longitude, latitude in data.houses
    ]
    centres = centres_of([one.geometry for one in data.ranges]).T.tolist()
    return houses + [
        Numbered(one.street, min(one[1:3]) // BLOCK_NUMBERS, max(one[1:3]) // BLOCK_NUMBERS, x, y)
        for one, (x, y) in zip(data.ranges, centres, strict=True)
    ]


def centres_of(shapes: Sequence[Any] | np.ndarray) -> Floats:
    """A row of longitudes and a row of latitudes."""
    west, south, east, north = shapely.bounds(np.asarray(shapes, dtype=object)).T
    return np.array([west + east, south + north]) / 2


def points_of(rows: Iterable[Any]) -> Floats:
    """The same, for rows that have a longitude and a latitude."""
    return np.array([(row.longitude, row.latitude) for row in rows], dtype=float).reshape(-1, 2).T


def may_be_one(street: Street, other: Street) -> bool:
    """Of two streets with one name: whether they differ only in parts that one of them leaves out."""
    sides = street.before + street.after, other.before + other.after
    return all(ours == theirs or not (ours and theirs) for ours, theirs in (sides, (street.suffix, other.suffix)))


def keep_to(ground: Ground, sources: Sequence[StreetData]) -> list[StreetData]:
    """Leave out other towns' namesakes of the study's streets. Their other streets stay, to show that they are away."""
    if ground.reach is None:
        return list(sources)
    numbered = [numbered_in(data) for data in sources]
    lines = [centres_of([line for _, line in data.centrelines]) for data in sources]
    near: set[Street] = set()
    for data, own, centres in zip(sources, numbered, lines, strict=True):
        near.update(one.street for one in compress(own, ground.is_in_reach(*points_of(own))))
        near.update(street for street, _ in compress(data.centrelines, ground.is_in_reach(*centres)))
        for crossing in compress(data.crossings, ground.is_in_reach(*points_of(data.crossings))):
            near.update(crossing[:2])
    taken = ground.named | set(map(name_key, near))
    home = _HomeBlocks(ground, [one for own in numbered for one in own])

    def kept(rows: Sequence[Any], points: Floats, streets: Iterable[Iterable[Street]]) -> list[Any]:
        flags = zip(rows, ground.is_in_reach(*points).tolist(), streets, strict=True)
        return [row for row, is_near, own in flags if is_near or taken.isdisjoint(map(name_key, own))]

    cut = []
    for data, own, centres in zip(sources, numbered, lines, strict=True):
        at_home = ground.is_home(*points_of(own)).tolist()
        rows = kept(range(len(own)), points_of(own), ([one.street] for one in own))
        rows = [row for row in rows if at_home[row] or not home.has_namesake(own[row])]
        houses = len(data.houses)
        is_drawn = shapely.intersects(ground.reach, np.array([line.geometry for line in data.drawn], dtype=object))
        cut.append(
            replace(
                data,
                houses=[data.houses[row] for row in rows if row < houses],
                ranges=[data.ranges[row - houses] for row in rows if row >= houses],
                crossings=kept(data.crossings, points_of(data.crossings), (one[:2] for one in data.crossings)),
                centrelines=kept(data.centrelines, centres, (one[:1] for one in data.centrelines)),
                drawn=list(compress(data.drawn, is_drawn)),
                places=list(compress(data.places, ground.is_in_reach(*points_of(data.places)))),
            )
        )
    return cut


class _HomeBlocks:
    def __init__(self, ground: Ground, numbered: list[Numbered]) -> None:
        self._mapped = ground.mapped
        self._streets: dict[str, dict[Street, list[Numbered]]] = defaultdict(lambda: defaultdict(list))
        for one in sorted(compress(numbered, ground.is_home(*points_of(numbered)))):
            self._streets[name_key(one.street)][one.street].append(one)
        self._found: dict[tuple[Street, int], list[Numbered]] = {}

    def has_namesake(self, away: Numbered) -> bool:
        """Whether its street is at home too, and does not simply go on to it."""
        nearest = self._nearest_in_number(away.street, away.low)
        if not nearest:
            return name_key(away.street) in self._mapped
        for one in nearest:
            blocks = max(one.high, away.high) - min(one.low, away.low)
            if metres_between(*one[3:], *away[3:]) <= _SAME_BLOCK_M + blocks * _LONGEST_BLOCK_M:
                return False
        return True

    def _nearest_in_number(self, street: Street, block: int) -> list[Numbered]:
        """On each street that it may be."""
        if (street, block) not in self._found:
            self._found[street, block] = found = []
            for other, own in self._streets.get(name_key(street), {}).items():
                if may_be_one(street, other):
                    at = bisect(own, block, key=lambda one: one.low)
                    found.append(min(own[max(0, at - 1) : at + 1], key=lambda one: abs(one.low - block)))
        return self._found[street, block]
