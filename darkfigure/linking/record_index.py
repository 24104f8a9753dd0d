"""The police records as arrays, with ways to find those near a place and a day, and how common such records are."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from darkfigure.linking.weights import KINDS, MINOR, VAGUE
from darkfigure.schema import Columns
from geo.addresses.address import Address, Street, from_stored_forms
from geo.addresses.similarity import name_key, readings, street_similarity
from geo.projection import Projection
from geo.repeats import repeats

Ints = NDArray[np.int64]

CELL_M = 1200
NO_DAY = -(2**20)
_DAY_BITS = 22
_CELLS_A_ROW = 2**15


class DayIndex:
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


_LOOSEST_RATIO = 66


class RecordedStreets:
    """`parts` has a row for each address given: the ids of its street and cross street, and its block, or -1."""

    def __init__(self, addresses: Sequence[Address | None]) -> None:
        self.ids: dict[Street, int] = {}
        self.parts = np.array([self._parts(address) for address in addresses], dtype=np.int64).reshape(-1, 3)
        self._by_name: dict[str, list[Street]] = defaultdict(list)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for street in self.ids:
            for name in _names(street):
                self._by_name[name].append(street)
        self._names = list(self._by_name)
        for name in self._names:
            self._by_start[name[:3]].append(name)
        self._found: dict[Street, dict[int, float]] = {}

    def _parts(self, address: Address | None) -> tuple[int, int, int]:
        if not address:
            return -1, -1, -1
        ids = [self.ids.setdefault(street, len(self.ids)) for street in (address.street, *address.cross[:1])]
        return ids[0], ids[1] if address.cross else -1, -1 if address.block is None else address.block

    def like(self, street: Street) -> dict[int, float]:
        """The ids of the streets with a name like this one's, and the similarity of each (0 for another direction)."""
        if street not in self._found:
            name, names = name_key(street), _names(street)
            if not name[:1].isdigit():
                hits = process.extract(name, self._names, scorer=fuzz.ratio, score_cutoff=_LOOSEST_RATIO)
                names |= {hit[0] for hit in hits}
                names |= {n for n in self._by_start.get(name[:3], ()) if n.startswith(name) or name.startswith(n)}
            alike = (other for name in names for other in self._by_name.get(name, ()))
            self._found[street] = {self.ids[other]: street_similarity(street, other) for other in alike}
        return self._found[street]


def _names(street: Street) -> set[str]:
    return {name_key(reading) for reading in readings(street)}


class RecordIndex:
    """Has an entry for each row of the records table, since each row of a case may name another offence."""

    def __init__(self, records: Columns) -> None:
        self.columns = records
        self.case = records["case_number"].to_numpy(dtype=np.int64)
        self.files = records["files_mask"].to_numpy()
        self.day = _days(records["date"])
        self.last_day = np.maximum(self.day, _days(records["date_end"]))
        self.reported_day = _days(records["reported"])
        minutes = records["date"].to_numpy("datetime64[m]").astype(np.int64) % 1440
        self.minute = np.where(records["has_time"], minutes, -1)
        self.kind, self.hides = _kinds(records), _hidden_types(records)
        dated = self.day[self.day != NO_DAY]
        self.days_held = max(30.0, float(np.diff(np.percentile(dated, [1, 99]))[0])) if len(dated) else 30.0
        self.by_month = bool(len(dated)) and float(np.mean(self.last_day - self.day >= 27)) > 0.3
        self._read_places(records)

    def _read_places(self, records: Columns) -> None:
        self.masked = (records["masked"] | records["stand_in"]).to_numpy(dtype=bool)
        rough = self.masked | (records["precision"] == "street").to_numpy(dtype=bool, na_value=False)
        longitude, latitude = (np.where(rough, np.nan, records[name]) for name in ("longitude", "latitude"))
        placed = np.isfinite(latitude)
        self.projection = Projection.around(longitude, latitude) if placed.any() else Projection(0, 0)
        self.x, self.y = self.projection.to_metres(longitude, latitude)
        self.cell = cell_of(self.x, self.y)
        codes, forms = pd.factorize(records["parsed"])
        self.streets = RecordedStreets(from_stored_forms(forms))
        self.street, self.cross, self.block = self.streets.parts[codes].T
        spot = cell_of(self.x, self.y, size=100)
        self.place = pd.factorize(np.where(self.street >= 0, -2 - codes, spot))[0]

    def _by_day(self, keys: Ints, *more_keys: Ints, by_kind: bool) -> DayIndex:
        entries = []
        for key in keys, *more_keys:
            filed = key * len(KINDS) + self.kind if by_kind else key
            for days in self.day, self.last_day, self.reported_day:
                rows = np.flatnonzero((key >= 0) & (days != NO_DAY) & ((days is self.day) | (days != self.day)))
                entries.append((filed[rows], days[rows], rows))
        return DayIndex(*(np.concatenate(column) for column in zip(*entries, strict=True)))

    @cached_property
    def by_kind(self) -> DayIndex:
        return self._by_day(np.zeros_like(self.kind), by_kind=True)

    @cached_property
    def by_cell(self) -> DayIndex:
        return self._by_day(self.cell, by_kind=False)

    @cached_property
    def by_cell_and_kind(self) -> DayIndex:
        return self._by_day(self.cell, by_kind=True)

    @cached_property
    def by_street(self) -> DayIndex:
        return self._by_day(self.street, self.cross, by_kind=False)

    @cached_property
    def by_block_and_kind(self) -> DayIndex:
        return self._by_day(block_key(self.street, self.block), by_kind=True)

    @cached_property
    def by_street_and_kind(self) -> DayIndex:
        return self._by_day(self.street, self.cross, by_kind=True)

    @cached_property
    def placeless(self) -> NDArray[np.bool_]:
        """Rows that could be anywhere: masked, at a stand-in, or with neither a street nor a point."""
        return self.masked | ((self.street < 0) & (self.cell < 0))

    @cached_property
    def mostly_placeless(self) -> NDArray[np.bool_]:
        """For each kind, whether the files hide its places as a rule."""
        hidden, every = (np.bincount(kinds, minlength=len(KINDS)) for kinds in (self.kind[self.placeless], self.kind))
        return hidden > every / 2

    @cached_property
    def placeless_by_kind(self) -> DayIndex:
        return self._by_day(np.where(self.placeless, 0, -1), by_kind=True)

    @cached_property
    def undated_by_block(self) -> DayIndex:
        rows = np.flatnonzero((self.day == NO_DAY) & (self.street >= 0))
        return DayIndex(block_key(self.street, self.block)[rows], np.zeros_like(rows), rows)

    @cached_property
    def alike(self) -> dict[str, Ints]:
        """For each row, how many of its kind share its place, its street, its cell, or the files."""
        groups = {"place": self.place, "street": self.street, "cell": self.cell, "files": np.zeros_like(self.kind)}
        counts = {}
        for name, keys in groups.items():
            codes = pd.factorize(keys * len(KINDS) + self.kind)[0]
            counts[name] = np.bincount(codes)[codes]
        return counts


def _days(stamps: pd.Series) -> Ints:
    days = stamps.to_numpy("datetime64[s]").astype("datetime64[D]")
    return np.where(np.isnat(days), NO_DAY, days.astype(np.int64))


def _kinds(records: Columns) -> Ints:
    codes, types = pd.factorize(records["type"])
    kind = np.array([KINDS.index(name) for name in types], dtype=np.int64)[codes]
    kind[(kind == KINDS.index("assault")) & records["minor"].to_numpy(dtype=bool)] = KINDS.index(MINOR)
    hides_any = (records["may_hide"] == "*").to_numpy(dtype=bool, na_value=False)
    kind[(kind == KINDS.index("other")) & hides_any] = KINDS.index(VAGUE)
    return kind


def _hidden_types(records: Columns) -> Ints:
    """A bit for each type that police are known to file under the row's offence."""
    codes, lists = pd.factorize(records["may_hide"], use_na_sentinel=False)
    bits = [sum(1 << bit for bit, name in enumerate(KINDS) if name in str(names).split(",")) for names in lists]
    return np.array(bits, dtype=np.int64)[codes]
