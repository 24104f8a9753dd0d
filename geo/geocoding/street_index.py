"""Everything that a study knows about its streets and named places, from street files and the police files' points."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import fuzz, process

from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.similarity import DOUBTFUL, MISSPELT, SAME_NAME, name_key, readings, street_similarity
from geo.geocoding.blocks import MAX_RANGE_NUMBERS, Integers, block_spots, sample_blocks
from geo.geocoding.ground import Ground, keep_to
from geo.geocoding.location import Spot
from geo.geocoding.named_places import PlaceDirectory
from geo.geocoding.street_data import Line, Range, StreetData
from geo.projection import METRES_A_DEGREE, Floats, Projection, metres_between

Point = tuple[float, float]

# Past this, two points are more likely on separate stretches of a street, with a park or a railway between.
_LONGEST_LINK_M = 450.0
# Numbers show that two blocks farther apart are on one stretch, if the gap suits the blocks between them.
_LONGEST_GAP_BLOCKS = 15
_LONGEST_BLOCK_M = 250.0
_MOST_BLOCKS_AT_A_POINT = 3

_CLOSE_SPELLING = 75
_CLEARLY_BETTER = 0.05

# A key packs a street's number with a block's, or with a second street's.
_KEY = 2**32


@dataclass(slots=True)
class KnownStreet:
    """One street. A block or crossing has several spots only where the town has several of that name."""

    street: Street
    number: int
    blocks: dict[int, list[Spot]] = field(default_factory=dict)
    houses: dict[int, list[Point]] = field(default_factory=dict)
    ranges: list[Range] = field(default_factory=list)
    crossings: dict[Street, list[Spot]] = field(default_factory=dict)
    centrelines: list[Any] = field(default_factory=list)
    # A street file lists every block; the police file lists only those that have had a record.
    fully_numbered: bool = False
    stand_ins: set[Point] = field(default_factory=set)  # points that a police file gives to the whole street

    def points(self) -> list[Point]:
        """Its crossings, which lie on its centre, or else its blocks."""
        groups = (
            self.crossings.values() if len(self.crossings) > 1 else [*self.crossings.values(), *self.blocks.values()]
        )
        return [spot[:2] for spots in groups for spot in spots]

    def links_by_number(self) -> list[tuple[Point, Point]]:
        """A line from each known block to the next."""
        single = sorted((block, spots[0][:2]) for block, spots in self.blocks.items() if len(spots) == 1)
        return [
            (start, end)
            for (below, start), (above, end) in pairwise(single)
            if (steps := (above - below) / BLOCK_NUMBERS) <= _LONGEST_GAP_BLOCKS
            and metres_between(*start, *end) <= steps * _LONGEST_BLOCK_M
        ]


class StreetNames:
    """The known streets, looked up by a name that may be partial or misspelt."""

    def __init__(self) -> None:
        self._by_key: dict[str, list[Street]] = defaultdict(list)
        self._keys: list[str] = []
        self._resolved: dict[Street, list[Street]] = {}

    def add(self, street: Street) -> None:
        for key in {name_key(reading) for reading in readings(street)}:
            if key not in self._by_key:
                self._keys.append(key)
            self._by_key[key].append(street)
        self._resolved.clear()

    def resolve(self, street: Street) -> list[Street]:
        """Streets of the same name, best first; or, if there are none, those that it most likely misspells."""
        if street not in self._resolved:
            same = self._scored(street, [name_key(reading) for reading in readings(street)], least=SAME_NAME)
            self._resolved[street] = list(same) or self._misspelt(street)
        return self._resolved[street]

    def namesakes(self, street: Street) -> list[Street]:
        """Streets with this name and any suffix."""
        return list(self._scored(street, [name_key(street)], least=DOUBTFUL))

    def _misspelt(self, street: Street) -> list[Street]:
        close = process.extract(name_key(street), self._keys, scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING, limit=8)
        scores = self._scored(street, [key for key, _, _ in close], least=MISSPELT)
        best = max(scores.values(), default=0)
        return [known for known, score in scores.items() if score > best - _CLEARLY_BETTER]

    def _scored(self, street: Street, keys: list[str], *, least: float) -> dict[Street, float]:
        scores = {known: street_similarity(street, known) for key in keys for known in self._by_key.get(key, ())}
        ranked = sorted(scores, key=lambda known: (-scores[known], known))
        return {known: scores[known] for known in ranked if scores[known] >= least}


class StreetIndex:
    def __init__(self, sources: Iterable[StreetData] = (), ground: Ground | None = None) -> None:
        self.ground = ground or Ground()
        self.streets: dict[Street, KnownStreet] = {}
        self.names = StreetNames()
        self.places = PlaceDirectory()
        self.revision = 0
        self._numbered: list[KnownStreet] = []
        self._shapes: dict[Street, Any] = {}
        self._rows: dict[tuple[str, int], list[Spot]] = {}
        self._projection: Projection | None = None
        sources = keep_to(self.ground, list(sources))
        self.landmarks = [place for source in sources for place in source.places]
        self.warnings = [warning for source in sources for warning in source.warnings]
        self.credits = sorted({source.credit for source in sources} - {""})
        self._drawn = [line for source in sources for line in source.drawn]
        for source in sources:
            for street, geometry in source.centrelines:
                self._known(street).centrelines.append(geometry)
        # The first to place a block keeps it, and a point on the street's line is the safest and the best to draw.
        self._add_ranges([one for source in sources for one in source.ranges])
        self._add_houses(sources)
        self._add_crossings(sources)
        whole = [source for source in sources if not source.is_patchy]
        numbered = {one.street for source in whole for one in source.houses}
        numbered |= {one.street for source in whole for one in source.ranges}
        for known in self._numbered:
            known.fully_numbered = bool(known.blocks) and known.street in numbered
        self.from_files = frozenset(self.streets)

    def add_known_points(
        self,
        addresses: Sequence[Address | None],
        longitudes: ArrayLike,
        latitudes: ArrayLike,
        *,
        positions: Integers | None = None,
    ) -> None:
        """Learn blocks and crossings from the police file's own points, where the street files lack them.

        Where many points share an address, `positions` gives each point's place in `addresses`.
        """
        x, y = np.asarray(longitudes, dtype=float), np.asarray(latitudes, dtype=float)
        usable = (np.abs(x) <= 180) & (np.abs(y) <= 90) & ((np.abs(x) > 1) | (np.abs(y) > 1))
        positions = np.arange(len(addresses)) if positions is None else positions
        used = np.bincount(positions[usable], minlength=len(addresses)).tolist()
        own_keys = [self._key(one) if one and count else 0 for one, count in zip(addresses, used, strict=True)]
        keys = np.array(own_keys, dtype=np.int64)[positions] * usable
        whole = (keys > 0) & _stands_for_street(keys, x, y)
        for key, longitude, latitude in zip(keys[whole].tolist(), x[whole].tolist(), y[whole].tolist(), strict=True):
            self._numbered[key // _KEY - 1].stand_ins.add((longitude, latitude))
        on_block, at_crossing = (keys > 0) & ~whole, keys < 0
        self._keep_blocks(keys[on_block], x[on_block], y[on_block], houses=True)
        self._keep_crossings(-keys[at_crossing], x[at_crossing], y[at_crossing], houses=True)
        self._shapes.clear()
        self._rows.clear()
        self.revision += 1

    def resolve_street(self, street: Street) -> list[Street]:
        """The known streets that it may mean, best first."""
        return list(self.names.resolve(street))

    def has_street(self, street: Street) -> bool:
        return bool(self.names.resolve(street))

    def has_block(self, address: Address) -> bool | None:
        """Whether the block exists. None if there is no number, or no street file lists that street's blocks."""
        meant = [self.streets[street] for street in self.names.resolve(address.street)]
        if any(address.block in known.blocks for known in meant):
            return True
        return False if address.number is not None and any(known.fully_numbered for known in meant) else None

    def block_point(self, address: Address) -> Spot | None:
        """The safe point of this very block, as spelt, if there is just one."""
        known, block = self.streets.get(address.street), address.block
        spots = known.blocks.get(block, ()) if known and block is not None else ()
        return spots[0] if len(spots) == 1 else None

    def same_block_elsewhere(self, street: Street, block: int) -> list[Spot]:
        """This block of every street that has the same direction, or like this one has none."""
        if not self._rows:
            for known in self._numbered:
                for number, spots in known.blocks.items():
                    self._rows.setdefault((known.street.before + known.street.after, number), []).extend(spots)
        return self._rows.get((street.before + street.after, block), [])

    def spot_at(self, x: float, y: float, radius_m: float) -> Spot:
        """A spot from the metres of `shape`."""
        longitude, latitude = self.projection.to_degrees(x, y)
        return Spot(round(float(longitude), 6), round(float(latitude), 6), round(radius_m))

    @property
    def projection(self) -> Projection:
        """The projection of `shape`. The index must hold a street."""
        if self._projection is None:
            some = self._numbered[:: max(1, len(self._numbered) // 50)]
            shapes = [
                known.centrelines[0] if known.centrelines else shapely.multipoints(known.points()) for known in some
            ]
            self._projection = Projection.around(*shapely.get_coordinates(shapes).T)
        return self._projection

    def shape(self, street: Street) -> Any:
        """A known street's geometry in metres: its lines, or else its known points and the lines between them."""
        if street not in self._shapes:
            known = self.streets[street]
            parts = known.centrelines
            if not parts:
                points = known.points() + [spot[:2] for spots in known.blocks.values() for spot in spots]
                edges = _join_points(known.points()) + known.links_by_number()
                parts = [shapely.multipoints(points), *([shapely.multilinestrings(edges)] if edges else [])]
            self._shapes[street] = self.projection.geometry_to_metres(shapely.geometrycollections(parts))
        return self._shapes[street]

    def lines(self) -> list[Line]:
        """What to draw under the data. Where no file gives lines, they are derived from crossings or blocks."""
        if any(line.kind == "street" for line in self._drawn):
            return list(self._drawn)
        edges = {
            street: _join_points(self.streets[street].points()) for street in sorted(self.from_files or self.streets)
        }
        return self._drawn + [
            Line(shapely.line_merge(shapely.multilinestrings(links)), street.label(), "street")
            for street, links in edges.items()
            if links
        ]

    def _known(self, street: Street) -> KnownStreet:
        known = self.streets.get(street)
        if known is None:
            known = self.streets[street] = KnownStreet(street, len(self._numbered) + 1)
            self._numbered.append(known)
            self.names.add(street)
        return known

    def _key(self, address: Address) -> int:
        """Positive for a block, negative for a crossing, 0 for neither."""
        number, street, cross = address.number, address.street, address.cross
        # Some files give every crossing the number 0.
        if len(cross) == 1 and not number:
            return -self._crossing_key(street, cross[0])
        if number is None:
            return 0
        # The point of a range of blocks is its middle.
        middle = (number + (address.last_number or number)) // 2
        return self._known(street).number * _KEY + middle // BLOCK_NUMBERS

    def _crossing_key(self, street: Street, other: Street) -> int:
        low, high = sorted((self._known(street).number, self._known(other).number))
        return low * _KEY + high

    def _add_ranges(self, ranges: list[Range]) -> None:
        ranges = [one for one in ranges if abs(one.last - one.first) <= MAX_RANGE_NUMBERS]
        if not ranges:
            return
        for one in ranges:
            if one.directed:
                self._known(one.street).ranges.append(one)
        owner, block, x, y = sample_blocks(ranges)
        streets = np.array([self._known(one.street).number for one in ranges], dtype=np.int64)
        self._keep_blocks(streets[owner] * _KEY + block // BLOCK_NUMBERS, x, y, houses=False)

    def _add_houses(self, sources: list[StreetData]) -> None:
        houses = [house for source in sources for house in source.houses]
        for street, number, longitude, latitude in houses:
            self._known(street).houses.setdefault(number, []).append((longitude, latitude))
        keys = [self.streets[house.street].number * _KEY + house.number // BLOCK_NUMBERS for house in houses]
        x, y = np.array([house[2:] for house in houses]).reshape(-1, 2).T
        self._keep_blocks(np.array(keys, dtype=np.int64), x, y, houses=True)

    def _add_crossings(self, sources: list[StreetData]) -> None:
        crossings = [crossing for source in sources for crossing in source.crossings]
        keys = [self._crossing_key(crossing.street, crossing.other) for crossing in crossings]
        x, y = np.array([crossing[2:] for crossing in crossings]).reshape(-1, 2).T
        self._keep_crossings(np.array(keys, dtype=np.int64), x, y, houses=False)

    def _keep_blocks(self, keys: Integers, x: Floats, y: Floats, *, houses: bool) -> None:
        for key, spots in block_spots(keys, x, y, houses=houses).items():
            self._numbered[key // _KEY - 1].blocks.setdefault(key % _KEY * BLOCK_NUMBERS, spots)

    def _keep_crossings(self, keys: Integers, x: Floats, y: Floats, *, houses: bool) -> None:
        for key, spots in block_spots(keys, x, y, houses=houses).items():
            one, other = self._numbered[key // _KEY - 1], self._numbered[key % _KEY - 1]
            one.crossings.setdefault(other.street, spots)
            other.crossings.setdefault(one.street, spots)


def _stands_for_street(keys: Integers, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Marks points that many blocks of one street share: the file's own geocoder knew only the street."""
    point = np.unique(np.nan_to_num(x + 1000 * y), return_inverse=True)[1]
    point_on_street = np.unique(point * _KEY + keys // _KEY, return_inverse=True)[1]
    blocks = np.bincount(np.unique(point_on_street * _KEY + keys % _KEY) // _KEY)
    return blocks[point_on_street] > _MOST_BLOCKS_AT_A_POINT


def _join_points(points: Sequence[Point]) -> list[tuple[Point, Point]]:
    """The short edges of the points' minimum spanning tree, which follows a street round its bends."""
    points = sorted(set(points))
    if len(points) < 2:
        return []
    longitude, latitude = np.array(points).T
    # A street is short enough to be flat, and this loop runs once for each block of a city.
    metres = (longitude * np.cos(np.radians(latitude[0])) + 1j * latitude) * METRES_A_DEGREE
    gap = np.full(len(points), np.inf)
    nearest = np.zeros(len(points), dtype=int)
    waiting = np.ones(len(points), dtype=bool)
    edges, newest = [], 0
    for _ in range(len(points) - 1):
        waiting[newest], gap[newest] = False, np.inf
        distance = np.abs(metres - metres[newest])
        closer = waiting & (distance < gap)
        gap[closer], nearest[closer] = distance[closer], newest
        newest = int(gap.argmin())
        if gap[newest] <= _LONGEST_LINK_M:
            edges.append((points[nearest[newest]], points[newest]))
    return edges
