"""Whether an incident's place is on the police files' ground, and sure enough to say that no record lies there."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from darkfigure.incidents.scenes import Scene
from darkfigure.linking.record_index import KINDS, VAGUE, Ints, RecordIndex, block_key, cell_of
from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.similarity import MISSPELT, SAME_NAME, street_similarity
from geo.geocoding.location import Location
from geo.geocoding.street_index import StreetIndex

_SQUARE_M = 150
_DENSE_RECORDS = 40  # around the usual place, in files dense enough for silence to mean something
_STRAY_RECORDS = 3
_STRAY_SHARE = 0.04  # of the records around the usual place


class Jurisdiction:
    def __init__(self, records: RecordIndex, streets: StreetIndex) -> None:
        self._records = records
        self._streets = streets
        self._silent: dict[Location, bool] = {}
        # "Assist Agency" and its like are how a force's records stray onto another's ground.
        self._own_cases = records.kind != KINDS.index(VAGUE)

    def files_on_street(self, scene: Scene, files: tuple[int, ...]) -> tuple[int, ...]:
        """Where no area says whose ground a place is, the files that have more than strays on its street."""
        if len(files) < 2 or not scene.address:
            return files
        counts = self._records_by_street_and_file[self._recorded_as(scene.address.street)].sum(axis=0)
        most = counts.max(initial=0)
        return (
            tuple(file for file in files if file < len(counts) and counts[file] >= _STRAY_SHARE * most)
            if most
            else files
        )

    @cached_property
    def _records_by_street_and_file(self) -> Ints:
        records, named = self._records, self._records.street >= 0
        streets, masks = records.street[named], records.files[named]
        bits = range(max(1, int(masks.max(initial=0)).bit_length()))
        counts = [np.bincount(streets[(masks >> bit) & 1 == 1], minlength=len(records.streets.ids)) for bit in bits]
        return np.column_stack(counts)

    def why_off(self, scene: Scene, *, in_area: bool) -> str | None:
        """Why the police files could not hold a record at this place; None if they could, or if it is unknown."""
        if scene.is_bounded and not in_area:
            return "It lies outside the area that the police files cover."
        if not scene.location and scene.address and self._is_foreign(scene.address.street):
            return "Its street is not among the study's streets, so it is probably in another town or jurisdiction."
        if scene.location and scene.is_bounded and self._is_silent(scene.location):
            return "The police files hold almost nothing near it, so another force may police it."
        return None

    def why_unsure(self, scene: Scene, *, names_town: bool) -> str | None:
        """Why the place is too vague to say that no record lies there; None if it is sure enough."""
        address = scene.address
        if address and scene.location and not names_town and self._is_only_alike(address.street):
            return "The story names no town, and its street is only like one of the study's."
        if not scene.is_specific:
            if scene.is_bounded:
                return None
            return "The story gives no block or crossing." if address else "The place could not be read."
        if address and self._streets.has_block(address) is False and not self._is_recorded(address):
            return "The street files have no such block: the story may err, or mean a place outside the area."
        if scene.location and scene.is_placed:
            # In files this dense every real block has a record, so a block that had to be estimated is suspect.
            estimated = scene.location.precision in ("interpolated", "nearby")
            if not (address and estimated and self._usual_around >= _DENSE_RECORDS and not self._is_recorded(address)):
                return None
        elif address and self._is_plausible(address, names_town=names_town):
            return None
        if not self._streets.streets:
            return "Its place could not be put on the map. Add a street file to the study."
        return "Its block or crossing could not be found: the story may err, or mean a place outside the area."

    def _is_silent(self, place: Location) -> bool:
        if self._usual_around < _DENSE_RECORDS:
            return False
        if place not in self._silent:
            around = self._around(*self._records.projection.to_metres(place.longitude, place.latitude))
            self._silent[place] = around < max(_STRAY_RECORDS, _STRAY_SHARE * self._usual_around)
        return self._silent[place]

    def _is_only_alike(self, street: Street) -> bool:
        meant = self._streets.resolve_street(street)
        return bool(meant) and all(street_similarity(street, known) < SAME_NAME for known in meant)

    def _is_foreign(self, street: Street) -> bool:
        if self._streets.from_files:
            return not self._streets.has_street(street)
        return self._records_name_most_blocks and not self._recorded_as(street)

    @property
    def _records_name_most_blocks(self) -> bool:
        streets = self._records.streets
        return bool(streets.ids) and len(self._records.day) >= 10 * len(streets.parts)

    def _is_plausible(self, address: Address, *, names_town: bool) -> bool:
        """Whether an address that could not be placed is still surely on the files' ground."""
        if self._records_name_most_blocks:
            return not self._streets.from_files and self._is_recorded(address)
        if not self._records.streets.ids:
            return False  # records that are only points cannot be searched by street
        # A thin file names few of its town's blocks, so the story's word for the town has to do.
        return names_town or self._is_recorded(address)

    def _recorded_as(self, street: Street) -> list[int]:
        return [number for number, score in self._records.streets.like(street).items() if score >= MISSPELT]

    def _is_recorded(self, address: Address) -> bool:
        """Whether the police files show, by more than strays, that this block or one beside it is theirs."""
        ids = self._recorded_as(address.street)
        if not ids or address.block is None:
            return False
        blocks = address.block + np.array([-BLOCK_NUMBERS, 0, BLOCK_NUMBERS])
        keys = block_key(np.repeat(ids, 3), np.tile(blocks, len(ids)))[np.tile(blocks >= 0, len(ids))]
        return _count(self._blocks, keys) >= self._enough_on_a_block

    @cached_property
    def _blocks(self) -> Ints:
        return np.sort(block_key(self._records.street, self._records.block)[self._own_cases])

    @cached_property
    def _enough_on_a_block(self) -> float:
        counts = np.unique(self._blocks, return_counts=True)[1]
        return float(np.mean(counts)) if len(counts) and self._records_name_most_blocks else 1.0

    @cached_property
    def _squares(self) -> Ints:
        return np.sort(cell_of(self._records.x, self._records.y, size=_SQUARE_M)[self._own_cases])

    def _around(self, x: NDArray, y: NDArray) -> int:
        steps = np.array([-_SQUARE_M, 0, _SQUARE_M])
        return _count(self._squares, cell_of(x + np.repeat(steps, 3), y + np.tile(steps, 3), size=_SQUARE_M))

    @cached_property
    def _usual_around(self) -> float:
        records = self._records
        _, rows = np.unique(records.site, return_index=True)
        rows = rows[np.isfinite(records.x[rows])]
        sample = rows[:: max(1, len(rows) // 200)]
        return float(np.median([self._around(records.x[row], records.y[row]) for row in sample])) if len(rows) else 0.0


def _count(ordered: Ints, keys: Ints) -> int:
    return int((ordered.searchsorted(keys, side="right") - ordered.searchsorted(keys)).sum())
