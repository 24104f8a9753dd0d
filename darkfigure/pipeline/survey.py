"""Find where a study is, and refuse a geographic file that is of somewhere else.

The witnesses, from the most trusted: the police files' own points, a city given with its state, a street file that
holds the streets which the police files name, a city's bare name, and the study's other files.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from darkfigure.errors import InputError
from darkfigure.police.row_codes import names_a_street
from darkfigure.police.stand_ins import impossible_points
from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.similarity import name_key
from geo.gazetteer import Town, find_town, nearest_town, town_key, towns_named
from geo.geocoding.blocks import touching
from geo.geocoding.ground import Ground, Numbered, centres_of, lie_in, may_be_one, numbered_in, points_of
from geo.geocoding.street_data import StreetData
from geo.places.cells import read_location
from geo.projection import Floats, Projection, metres_between

_SAMPLE_ROWS = 5_000
_FEWEST_POINTS = 5
_ENOUGH_TO_OUTLINE = 30
_EDGE_M, _BOUNDARY_EDGE_M, _OUTSKIRTS_M = 500.0, 200.0, 5_000.0
_BESIDE_DEGREES = 0.003  # about 300 m
_ONE_SPOT_M = 1_500.0
# A town is taken to be as thinly settled as the most sprawling ones, so that its circle holds all of it.
_PEOPLE_A_SQUARE_KM = 400
_WELL_KNOWN_PEOPLE = 50_000
# Any two American towns share up to about a quarter of their streets' names, and a metropolis holds more of any's.
_SURELY_SHARED, _SHARED_BY_CHANCE = 0.5, 0.25
_ENOUGH_STREETS, _METROPOLIS_STREETS = 30, 4_000
_LABELS = {"streets": "street file", "boundary": "boundary", "areas": "file of areas", "places": "list of places"}


@dataclass(frozen=True, eq=False)
class GeographicFile:
    kind: str
    name: str
    points: Floats  # rows of longitudes and latitudes, spread over what it holds
    area: Any = None
    streets: frozenset[Street] = frozenset()
    numbered: list[Numbered] = field(default_factory=list)

    @classmethod
    def of_streets(cls, name: str, sources: Sequence[StreetData]) -> "GeographicFile":
        numbered = [one for data in sources for one in numbered_in(data)]
        crossings = [one for data in sources for one in data.crossings]
        lines = [one for data in sources for one in data.centrelines]
        points = np.hstack([points_of([*numbered, *crossings]), centres_of([line for _, line in lines])])
        streets = {one.street for one in numbered} | {street for street, _ in lines}
        streets |= {street for one in crossings for street in (one.street, one.other)}
        return cls("streets", name, points, streets=frozenset(streets), numbered=numbered)

    @classmethod
    def of_area(cls, kind: str, name: str, area: Any) -> "GeographicFile":
        west, south, east, north = area.bounds
        grid = np.reshape(np.meshgrid(np.linspace(west, east, 40), np.linspace(south, north, 40)), (2, -1))
        inside = np.hstack([grid[:, lie_in(area, *grid)], shapely.get_coordinates(area.point_on_surface()).T])
        return cls(kind, name, inside, area)

    def share_in(self, area: Any) -> float:
        return float(lie_in(area, *self.points).mean())

    def share_held(self, points: Floats) -> float:
        """The share of the points that lie in its area, or beside one of its streets or places."""
        if self.area is not None:
            return float(lie_in(self.area, *points).mean())
        from scipy.spatial import KDTree

        return float(np.isfinite(KDTree(self.points.T).query(points.T, distance_upper_bound=_BESIDE_DEGREES)[0]).mean())


class Survey:
    def __init__(self, police: Iterable[pa.Table], city: str, files: Sequence[GeographicFile]) -> None:
        self._city, self._files = city.strip(), files
        self._samples = list(map(_sample, police))
        self._own = np.hstack([np.empty((2, 0)), *map(_own_points, self._samples)])
        self._boundary = next((file.area for file in files if file.kind == "boundary"), None)

    def check(self) -> None:
        """Raises an InputError for the first file that is of another place."""
        for file in self._files:
            if file.points.size:
                self._check_position(file)
        for file in self._files:
            self._check_names(file)

    def ground(self) -> Ground:
        home, reach = self._home(), self._reach
        if self._boundary is not None:
            reach |= _widened(self._boundary.convex_hull, _OUTSKIRTS_M)
        if reach.is_empty:
            return Ground()
        at_home = compress(self._addresses, lie_in(home, *self._own) & np.isfinite(self._own[0]))
        mapped = frozenset(name_key(address.street) for address in at_home if address)
        return Ground(home, reach, frozenset(map(name_key, self._streets)), mapped if home else frozenset())

    def _home(self) -> Any:
        edged = None if self._boundary is None else _widened(self._boundary, _BOUNDARY_EDGE_M)
        if not self._is_outlined:
            return edged
        outline = _widened(self._outline, _EDGE_M)
        return outline & edged if edged is not None and lie_in(edged, *self._records).mean() >= 0.95 else outline

    def _check_position(self, file: GeographicFile) -> None:
        towns = self._towns
        if self._records.size:
            # Streets and places may be of any part of the town. An area that holds no records is its neighbour's.
            near, enough = (self._reach, 0.01) if file.area is None else (_widened(self._outline, _EDGE_M), 0.25)
            if file.share_in(near) >= 0.5 or file.share_held(self._records) >= enough:
                return
            if not self._surrounds_town(file, _ONE_SPOT_M):
                raise self._elsewhere(file, "the police records", self._records)
        elif towns:
            if not (file.share_in(self._reach) >= 0.5 or self._surrounds_town(file, _OUTSKIRTS_M)):
                raise self._elsewhere(file, self._city, points_of(towns), or_else=", or correct the study's city")
        else:
            first = next(other for other in self._files if other.points.size)
            if not any(one.share_in(_outskirts(two.points)) for one, two in ((file, first), (first, file))):
                witness = f"the study's {_LABELS[first.kind]}, {first.name}"
                raise self._elsewhere(file, witness, first.points, or_else=f", or remove {first.kind}/{first.name}")

    def _surrounds_town(self, file: GeographicFile, metres: float) -> bool:
        """As a county's or a state's file does."""
        if file.area is not None:
            return bool(lie_in(file.area, *points_of(self._towns)).any())
        near = (metres_between(*file.points, *town) <= metres for town in points_of(self._towns).T)
        return any(np.count_nonzero(flags) >= _FEWEST_POINTS for flags in near)

    def _check_names(self, file: GeographicFile) -> None:
        """For what no coordinate shows: a neighbouring county's streets, or places that are given by address."""
        if file.kind == "places" and not file.points.size:
            others = self._streets.union(*(other.streets for other in self._files if other.kind == "streets"))
            holders = "the study's police and street files"
        elif file.kind == "streets" and not self._records.size and not self._is_in_town(file):
            others, holders = self._streets, "the police files"
        else:
            return
        own, others = _telling(file.streets), _telling(others)
        is_telling = len(others) >= _ENOUGH_STREETS and len(own) >= _ENOUGH_STREETS / 3
        if is_telling and not _share_names(own, others):
            shared = round(_share_among(own, others) * len(own))
            raise _refusal(file, f"Only {shared:,} of its {len(own):,} named streets are in {holders}")

    def _is_in_town(self, file: GeographicFile) -> bool:
        is_inside = self._boundary is not None and file.share_in(self._boundary) >= 0.5
        return is_inside or self._surrounds_town(file, _ONE_SPOT_M)

    def _elsewhere(self, file: GeographicFile, witness: str, points: Floats, *, or_else: str = "") -> InputError:
        middle = np.median(file.points, axis=1)
        kilometres = float(metres_between(*points, *middle).min()) / 1000
        town = nearest_town(*middle)
        region = town.admin1code if town.countrycode == "US" else town.countrycode
        apart = f"{kilometres:,.0f} km from" if kilometres >= 5 else "outside the area of"
        return _refusal(file, f"It lies near {town.name}, {region}, {apart} {witness}", or_else)

    @cached_property
    def _addresses(self) -> list[Address | None]:
        read = cache(lambda text: read_location(text).address)
        return [read(text or "") for rows in self._samples for text in rows["address"].to_pylist()]

    @cached_property
    def _streets(self) -> frozenset[Street]:
        return frozenset(one.street for one in self._addresses if one and names_a_street(one))

    @cached_property
    def _named_towns(self) -> list[Town]:
        """Every town that the study's city may be."""
        town = find_town(self._city) if self._city else None
        if town is None:
            return []
        others = towns_named(town_key(self._city))
        if "," in self._city:
            return [town, *(other for other in others if other.admin1code == town.admin1code)]
        return [town, *others] if town.population >= _WELL_KNOWN_PEOPLE else []

    @cached_property
    def _towns(self) -> list[Town]:
        """Those of them that the records, if any can be placed, bear out."""
        if not self._records.size:
            return self._named_towns
        return [town for town in self._named_towns if lie_in(_circle(town), *self._records).any()]

    @cached_property
    def _records(self) -> Floats:
        """Where the records lie, without strays: by their own points, or else by the street files."""
        if np.count_nonzero(np.isfinite(self._own[0])) >= _FEWEST_POINTS:
            return _main_body(self._own[:, np.isfinite(self._own[0])])
        blocks: dict[str, list[Numbered]] = defaultdict(list)
        files = [one for one in self._files if one.kind == "streets" and _share_names(one.streets, self._streets)]
        if _share_among(self._streets, (street for file in files for street in file.streets)) >= _SURELY_SHARED:
            for one in (one for file in files for one in file.numbered):
                blocks[name_key(one.street)].append(one)
        wanted = {(one.street, one.number // BLOCK_NUMBERS) for one in self._addresses if one and one.number}
        found = [
            points_of(
                one
                for one in blocks.get(name_key(street), ())
                if one.low <= block <= one.high and may_be_one(street, one.street)
            )
            for street, block in sorted(wanted)
        ]
        found = [points for points in found if points.size]
        # Of a block's several places, the one within the boundary and the city is meant.
        city = shapely.union_all(list(map(_circle, self._named_towns))) if self._named_towns else None
        for limit, is_certain in (self._boundary, False), (city, "," in self._city):
            inside = [points[:, lie_in(limit, *points)] for points in found]
            count = sum(bool(within.size) for within in inside)
            if is_certain and not count:
                found = []  # another town with the same names
            elif count >= len(found) / 2:
                found = [within if within.size else points for within, points in zip(inside, found, strict=True)]
        return _chosen_places(found)

    @cached_property
    def _is_outlined(self) -> bool:
        return len(np.unique(self._records, axis=1).T) >= _ENOUGH_TO_OUTLINE

    @cached_property
    def _outline(self) -> Any:
        return shapely.multipoints(self._records.T).convex_hull

    @cached_property
    def _reach(self) -> Any:
        outskirts = [_outskirts(self._records)] if self._records.size else []
        return shapely.union_all([*outskirts, *map(_circle, self._towns)])


def _refusal(file: GeographicFile, cause: str, or_else: str = "") -> InputError:
    return InputError(
        f"The {_LABELS[file.kind]} {file.name} seems to be of another place. {cause}. "
        f"Use a file that covers the study's area{or_else}. "
        f"If the study already holds this one, take it out on the Data page or with --remove {file.kind}/{file.name}."
    )


def _sample(rows: pa.Table) -> pa.Table:
    return rows.select(["address", "longitude", "latitude"]).take(
        np.arange(0, len(rows), len(rows) // _SAMPLE_ROWS + 1)
    )


def _own_points(rows: pa.Table) -> Floats:
    """NaN for none."""
    points = np.array([rows["longitude"].to_numpy(), rows["latitude"].to_numpy()])
    for _, _, false in list(impossible_points(points[0], points[1], np.zeros(len(rows), int))):
        points[:, false] = np.nan
    return points


def _telling(streets: Iterable[Street]) -> frozenset[Street]:
    """Every town has a 5th Street."""
    return frozenset(street for street in streets if not street.name[:1].isdigit())


def _share_among(streets: Iterable[Street], others: Iterable[Street]) -> float:
    by_name = defaultdict(list)
    for other in others:
        by_name[name_key(other)].append(other)
    found = [any(may_be_one(one, other) for other in by_name.get(name_key(one), ())) for one in _telling(streets)]
    return sum(found) / max(1, len(found))


def _share_names(streets: frozenset[Street], others: frozenset[Street]) -> bool:
    """Either may be of a part of the other's area."""
    return any(
        _share_among(some, among) >= (_SHARED_BY_CHANCE if len(among) < _METROPOLIS_STREETS else _SURELY_SHARED)
        for some, among in ((streets, others), (others, streets))
    )


def _chosen_places(blocks: list[Floats]) -> Floats:
    """A point for each block. Those with one place show where the town is, and so which place each other means."""
    sure = [points[:, 0] for points in blocks if metres_between(*points, *points[:, 0]).max() <= _ONE_SPOT_M]
    if len(sure) < max(_FEWEST_POINTS, len(blocks) / 3):
        return np.empty((2, 0))
    middle = np.median(sure, axis=0)
    return _main_body(np.array([points[:, metres_between(*points, *middle).argmin()] for points in blocks]).T)


def _main_body(points: Floats) -> Floats:
    """The points in large groups, on the finest grid at which such groups hold nearly all of them."""
    degrees = 0.01
    while True:
        groups = touching(list(map(tuple, np.floor(points.T / degrees).tolist())))
        kept = [row for group in groups if len(group) >= 0.05 * points.shape[1] for row in group]
        if len(kept) >= 0.95 * points.shape[1]:
            return points[:, kept]
        degrees *= 2


def _widened(shape: Any, metres: float) -> Any:
    projection = Projection.around(*centres_of([shape]))
    return projection.geometry_to_degrees(projection.geometry_to_metres(shape).simplify(metres / 10).buffer(metres))


def _outskirts(points: Floats) -> Any:
    return _widened(shapely.multipoints(points.T).convex_hull, _OUTSKIRTS_M)


def _circle(town: Town) -> Any:
    radius = 1000 * np.sqrt(town.population / _PEOPLE_A_SQUARE_KM / np.pi)
    return _widened(shapely.Point(town.longitude, town.latitude), radius + _OUTSKIRTS_M)
