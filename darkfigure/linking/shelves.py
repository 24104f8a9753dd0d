"""File rows under a key (a grid cell, a street, a block) and a day, and fetch them again in bulk."""

import numpy as np
from numpy.typing import NDArray

from geo.repeats import repeats

Ints = NDArray[np.int64]

CELL_M = 1200
NO_DAY = -(2**20)
_DAY_BITS = 22
_CELLS_A_ROW = 2**15


class DayShelves:
    """Rows filed under a key and a day, to be fetched for many keys and ranges of days at once."""

    def __init__(self, keys: Ints, days: Ints, rows: Ints) -> None:
        slots = self._slots(keys, days)
        order = np.argsort(slots)
        self._sorted, self._rows = slots[order], rows[order]

    @staticmethod
    def _slots(keys: Ints, days: Ints) -> Ints:
        return (keys << _DAY_BITS) + (days - NO_DAY)

    def between(self, keys: Ints, first: Ints, last: Ints, *, most: int) -> tuple[Ints, Ints]:
        """Pairs of a question's number and a row. Of more than `most` rows, the latest are given."""
        end = np.searchsorted(self._sorted, self._slots(keys, last), side="right")
        start = np.clip(np.searchsorted(self._sorted, self._slots(keys, first)), end - most, end)
        questions, turns = repeats(end - start)
        return questions, self._rows[start[questions] + turns]


def cell_of(x: NDArray, y: NDArray, *, size: float = CELL_M) -> Ints:
    """A number for the grid square that each point lies in, or -1. Its neighbours are at `NEIGHBOUR_CELLS`."""
    row, column = np.floor(y / size) + _CELLS_A_ROW // 2, np.floor(x / size) + _CELLS_A_ROW // 2
    on_grid = (row >= 1) & (row < _CELLS_A_ROW - 1) & (column >= 1) & (column < _CELLS_A_ROW - 1)
    return np.where(on_grid, np.where(on_grid, row, 0) * _CELLS_A_ROW + np.where(on_grid, column, 0), -1).astype(
        np.int64
    )


NEIGHBOUR_CELLS = np.array([row * _CELLS_A_ROW + column for row in (-1, 0, 1) for column in (-1, 0, 1)])


def block_key(street: Ints, block: Ints) -> Ints:
    return np.where(street >= 0, street * 4096 + (block // 100 + 1) % 4096, -1)
