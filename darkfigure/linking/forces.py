"""Whether a place is on the ground of the force behind each police file, as the file's own records show it."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from darkfigure.incidents.scenes import Scene
from darkfigure.linking.record_index import RecordIndex
from darkfigure.police.coverage import CoverageCheck
from darkfigure.police.footprint import is_thin
from darkfigure.readers.offence_names import ANY_TYPE
from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.similarity import MISSPELT, SAME_NAME, street_similarity
from geo.geocoding.street_index import StreetIndex

Ints = NDArray[np.int64]

_SQUARE_M = 150  # a neighbourhood is three by three of these
_ROW = 2**20  # keeps the two parts of a key apart
_STRAY_SHARE = 0.01  # of the records around the usual record
_DENSE_RECORDS = 40  # in the usual neighbourhood, for silence to mean something
_SAME_FORCE_SHARE = 0.8
_SAMPLE = 3000
_ODDS_AT_HOME = 20  # that a story's place is the force's, before its records are looked at
_MISNAMED = 0.015  # the share of stories that give a place otherwise than the police do
# How often the records are silent about another force's place. Every town has a Madison Street.
_SILENT_ELSEWHERE, _STREET_SILENT_ELSEWHERE, _ONE_OF_TWO_SILENT_ELSEWHERE = 0.9, 0.6, 0.25
_UNLIKELY, _DOUBTFUL = 0.1, 0.6
_BORDER_DEGREES = 0.0004  # about the width of a street on the border


class Chance(NamedTuple):
    probability: float = 1.0
    reason: str = ""  # why it is no higher


class _Tally:
    """Counts the records around a key, and knows how often the force's own places have no more than strays around."""

    def __init__(self, keys: Ints, steps: Sequence[int] = (0,)) -> None:
        counts = pd.Series(keys).value_counts(sort=False)
        self._counts = dict(zip(counts.index.tolist(), counts.tolist(), strict=True))
        self._steps = steps
        # Each record stands for an incident whose own record is missing.
        self._others = sorted(self.around([key]) - 1 for key in keys[:: len(keys) // _SAMPLE + 1].tolist()) or [0]
        self.usual = self._others[len(self._others) // 2]

    def around(self, keys: Sequence[int]) -> int:
        return sum(self._counts.get(key + step, 0) for key in keys for step in self._steps)

    def holds(self, keys: Sequence[int]) -> bool:
        return self.around(keys) > self.usual * _STRAY_SHARE

    def chance(self, keys: Sequence[int], silent_elsewhere: float = _SILENT_ELSEWHERE) -> float:
        """That a place is the force's: as few records around it are rare at home, and usual elsewhere."""
        if self.holds(keys):
            return 1.0
        silent_at_home = bisect_right(self._others, self.around(keys)) / len(self._others)
        odds = _ODDS_AT_HOME * (silent_at_home + _MISNAMED) / silent_elsewhere
        return odds / (1 + odds)


class _Force:
    """The records of the files that lie on one ground."""

    def __init__(self, records: RecordIndex, rows: NDArray[np.bool_]) -> None:
        self._records, self._rows = records, rows

    @cached_property
    def is_thin(self) -> bool:
        return is_thin(self._records.columns["type"][self._rows])

    @cached_property
    def neighbourhoods(self) -> _Tally:
        placed = self._rows & np.isfinite(self._records.x)
        steps = [row * _ROW + column for row in (-1, 0, 1) for column in (-1, 0, 1)]
        return _Tally(_squares(self._records.x[placed], self._records.y[placed]), steps)

    @cached_property
    def streets(self) -> _Tally:
        named = np.concatenate([self._records.street[self._rows], self._records.cross[self._rows]])
        return _Tally(named[named >= 0])

    @cached_property
    def _block_keys(self) -> Ints:
        records = self._records
        numbered = self._rows & (records.street >= 0) & (records.block >= 0)
        return records.street[numbered] * _ROW + records.block[numbered] // BLOCK_NUMBERS

    @cached_property
    def blocks(self) -> _Tally:
        return _Tally(self._block_keys)

    @cached_property
    def stretches(self) -> _Tally:
        return _Tally(self._block_keys, range(-2, 3))

    @cached_property
    def places(self) -> set[str]:
        """A building that is named only once may be another force's."""
        counts = self._records.columns["place"][self._rows].value_counts()
        return set(counts.index[counts > 1])


def _squares(x: NDArray, y: NDArray) -> Ints:
    return (np.floor(y / _SQUARE_M) * _ROW + np.floor(x / _SQUARE_M)).astype(np.int64)


class Forces:
    def __init__(self, records: RecordIndex, streets: StreetIndex, files: CoverageCheck) -> None:
        self._records, self._streets, self._files = records, streets, files

    def chances(self, scenes: Sequence[Scene]) -> list[list[Chance]]:
        """For each scene and each file, the chance that the place is on the file's ground."""
        longitude, latitude = bounded_points(scenes)
        inside, beside = self._files.files_at(longitude, latitude), self._files_beside(longitude, latitude)
        squares = _squares(*np.nan_to_num(self._records.projection.to_metres(longitude, latitude))).tolist()
        chances = []
        for scene, within, near, square in zip(scenes, inside, beside, squares, strict=True):
            known: dict[tuple[_Force, bool | None], Chance] = {}
            chances.append(row := list[Chance]())
            for number, (force, file) in enumerate(zip(self._forces, self._files.files, strict=True)):
                in_area = number in within if file.area and scene.is_bounded else None
                if (force, in_area) not in known:
                    known[force, in_area] = self._chance(scene, force, in_area, square)
                chance = known[force, in_area]
                if near[number] and not in_area and chance.probability < _DOUBTFUL:
                    chance = Chance(_DOUBTFUL, "It lies on the edge of the area that the police files cover.")
                row.append(chance)
        return chances

    def _files_beside(self, longitude: NDArray, latitude: NDArray) -> list[list[bool]]:
        placed, near = np.isfinite(latitude), np.zeros((len(latitude), len(self._files.areas)), dtype=bool)
        points = shapely.points(longitude[placed], latitude[placed])
        near[placed] = shapely.dwithin(np.array(self._files.areas, dtype=object), points[:, None], _BORDER_DEGREES)
        return near.tolist()

    @cached_property
    def _forces(self) -> list[_Force]:
        """One for each file. Files whose records lie on the same streets, such as a log's years, share theirs."""
        records = self._records
        # "Assist Agency" and its like are how a force's records stray onto another's ground.
        own = ~records.masked & ~(records.columns["may_hide"] == ANY_TYPE).to_numpy(dtype=bool, na_value=False)
        rows = [own & ((records.files >> bit) & 1 == 1) for bit in self._files.every_file]
        group = list(self._files.every_file)
        if len(rows) > 1:
            coarse = _squares(np.nan_to_num(records.x) / 4, np.nan_to_num(records.y) / 4)
            sites, names = pd.factorize(np.where(records.street >= 0, records.street + _ROW**2, coarse))
            counts = np.array([np.bincount(sites[chosen], minlength=len(names)) for chosen in rows], float)
            shared = (
                counts @ (counts > _STRAY_SHARE * counts.max(axis=0)).T / np.maximum(1, counts.sum(axis=1))[:, None]
            )
            for one, other in np.argwhere(np.minimum(shared, shared.T) >= _SAME_FORCE_SHARE):
                group = [group[one] if first == group[other] else first for first in group]
        forces = {
            first: _Force(records, np.any([rows[file] for file, its in enumerate(group) if its == first], axis=0))
            for first in set(group)
        }
        return [forces[first] for first in group]

    def _chance(self, scene: Scene, force: _Force, in_area: bool | None, square: int) -> Chance:
        """`in_area` is None where the place has no point, or the file no area."""
        if scene.place and scene.place in force.places:
            return Chance()
        if in_area is None:
            return self._by_address(scene, force, scene.address) if scene.address else Chance()
        if in_area and (force.is_thin or force.neighbourhoods.usual < _DENSE_RECORDS):
            return self._by_street_files(scene, force)
        if in_area and force.neighbourhoods.holds([square]):
            return self._by_street_files(scene, force)
        # A file's own points may be rough, and a force may have an outlying site.
        if scene.address and force.blocks.around(self._block_keys(scene.address)) > force.blocks.usual / 4 + 1:
            return Chance()
        if not in_area:
            return Chance(0, "It lies outside the area that the police files cover.")
        reason = "The police files hold almost nothing near it, so another force may police it."
        return Chance(force.neighbourhoods.chance([square]), reason)

    def _by_address(self, scene: Scene, force: _Force, address: Address) -> Chance:
        blocks = self._block_keys(address)
        if force.stretches.holds(blocks):
            return Chance()
        if self._streets.from_files and not (
            self._streets.has_street(address.street) or self._recorded_as(address.street)
        ):
            reason = "Its street is not among the study's streets, so it is probably in another town or jurisdiction."
            return Chance(_UNLIKELY, reason)
        chances = [self._by_street_files(scene, force)]
        if self._records.streets.ids and not (force.is_thin and scene.location):
            streets = [self._recorded_as(street) for street in (address.street, *address.cross)]
            silent = (
                _ONE_OF_TWO_SILENT_ELSEWHERE if any(map(force.streets.holds, streets)) else _STREET_SILENT_ELSEWHERE
            )
            reason = "The police files hardly ever name {}, so another force may police it."
            chances += [Chance(force.streets.chance(ids, silent), reason.format("its street")) for ids in streets]
            if blocks:
                chances.append(Chance(force.stretches.chance(blocks), reason.format("that part of the street")))
        return min(chances)

    def _by_street_files(self, scene: Scene, force: _Force) -> Chance:
        """A place may be put on the map by a guess, and really lie in another town."""
        address = scene.address
        if not address or not self._streets.from_files:
            return Chance()
        meant = self._streets.resolve_street(address.street)
        if not scene.town and meant and all(street_similarity(address.street, one) < SAME_NAME for one in meant):
            reason = "The story names no town, and its street is only like one of the study's."
        elif self._streets.has_block(address) is False:
            reason = "The street files have no such block: the story may err, or mean a place outside the area."
        else:
            return Chance()
        return Chance() if force.stretches.holds(self._block_keys(address)) else Chance(_DOUBTFUL, reason)

    def _recorded_as(self, street: Street) -> list[int]:
        """A name that the files have is no misspelling of another."""
        scores = self._records.streets.like(street)
        least = SAME_NAME if max(scores.values(), default=0) >= SAME_NAME else MISSPELT
        return [number for number, score in scores.items() if score >= least]

    def _block_keys(self, address: Address) -> list[int]:
        if address.number is None:
            return []
        blocks = range(address.number // BLOCK_NUMBERS, (address.last_number or address.number) // BLOCK_NUMBERS + 1)
        return [street * _ROW + block for street in self._recorded_as(address.street) for block in blocks]


def bounded_points(scenes: Sequence[Scene]) -> NDArray[np.float64]:
    """Longitudes and latitudes, NaN for a place that is not known even to a short street."""
    spots = (scene.location if scene.is_bounded else None for scene in scenes)
    points = [(spot.longitude, spot.latitude) if spot else (np.nan, np.nan) for spot in spots]
    return np.array(points, dtype=float).reshape(-1, 2).T
