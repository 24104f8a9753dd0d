"""Whether an incident's place is on the police files' ground, and sure enough to say that no record lies there."""

from functools import cached_property

import numpy as np

from darkfigure.linking.likeness import streets_of
from darkfigure.linking.record_index import RecordIndex, block_key, cell_of
from darkfigure.linking.scene import Scene
from geo.address import BLOCK_NUMBERS, Street
from geo.compare import MISSPELT
from geo.street_index import StreetIndex

LONGEST_STREET_RADIUS_M = 800
_SQUARE_M = 150
_DENSE_RECORDS = 40  # around the usual place in a file that is dense enough for silence to mean something
_STRAY_RECORDS = 3


class Ground:
    def __init__(self, records: RecordIndex, streets: StreetIndex, *, has_street_files: bool) -> None:
        self._records = records
        self._streets = streets
        self._has_street_files = has_street_files

    def why_off(self, scene: Scene, *, in_area: bool) -> str | None:
        """Why the police files could not hold a record at this place; None if they could, or if it is unknown."""
        if scene.location and not in_area and scene.location.radius_m <= LONGEST_STREET_RADIUS_M:
            return "It lies outside the area that the police files cover."
        if not scene.location and scene.address and self._is_foreign(scene.address.street):
            return "Its street is not among the study's streets, so it is probably in another town or jurisdiction."
        if scene.is_placed and self._records_around(scene) < _STRAY_RECORDS and self._usual_around >= _DENSE_RECORDS:
            return "The police files hold almost nothing near it, so another force probably polices it."
        return None

    def why_unsure(self, scene: Scene, *, in_area: bool) -> str | None:
        """Why the place is too vague to say that no record lies there; None if it is sure enough."""
        if not scene.is_specific:
            if scene.location and in_area and scene.location.radius_m <= LONGEST_STREET_RADIUS_M:
                return None
            return "The story gives no block or crossing." if scene.address else "The place could not be read."
        if scene.is_placed:
            return None
        if scene.address and scene.address.block is not None and self._on_block(scene) >= _STRAY_RECORDS:
            return None  # the police files show that the block exists and is theirs
        return "Its block or crossing could not be found: the story may err, or mean a place outside the area."

    def _is_foreign(self, street: Street) -> bool:
        listed = self._has_street_files or len(self._records.day) >= 10 * len(self._records.streets.parts)
        return listed and not self._streets.has_street(street) and not self._recorded_as(street)

    def _recorded_as(self, street: Street) -> list[int]:
        return [number for number, score in self._records.streets.like(street).items() if score >= MISSPELT]

    def _on_block(self, scene: Scene) -> int:
        ids = self._recorded_as(streets_of(scene.address)[0])
        if len(ids) != 1 or not scene.address or scene.address.block is None:
            return 0
        blocks = scene.address.block + np.array([-BLOCK_NUMBERS, 0, BLOCK_NUMBERS])
        return _count(self._blocks, block_key(np.full(3, ids[0]), blocks)[blocks >= 0])

    @cached_property
    def _blocks(self) -> np.ndarray:
        return np.sort(block_key(self._records.street, self._records.block))

    @cached_property
    def _squares(self) -> np.ndarray:
        squares = cell_of(self._records.x, self._records.y, size=_SQUARE_M)
        return np.sort(squares[squares >= 0])

    def _around(self, x: np.ndarray, y: np.ndarray) -> int:
        steps = np.array([-_SQUARE_M, 0, _SQUARE_M])
        return _count(self._squares, cell_of(x + np.repeat(steps, 3), y + np.tile(steps, 3), size=_SQUARE_M))

    def _records_around(self, scene: Scene) -> int:
        if not scene.location or self._usual_around < _DENSE_RECORDS:
            return 0
        return self._around(*self._records.projection.to_metres(scene.location.longitude, scene.location.latitude))

    @cached_property
    def _usual_around(self) -> float:
        records = self._records
        _, rows = np.unique(records.place, return_index=True)
        rows = rows[np.isfinite(records.x[rows])]
        sample = rows[:: max(1, len(rows) // 200)]
        return float(np.median([self._around(records.x[row], records.y[row]) for row in sample])) if len(rows) else 0.0


def _count(ordered: np.ndarray, keys: np.ndarray) -> int:
    return int((ordered.searchsorted(keys, side="right") - ordered.searchsorted(keys)).sum())
