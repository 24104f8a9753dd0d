"""The police records as arrays, with ways to find those near a place and a day, and how common such records are."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from darkfigure.incidents.merging import family_of
from darkfigure.schema import Columns
from extraction.incident_types import INCIDENT_TYPES
from geo.addresses.address import Address, Street, from_stored_forms
from geo.addresses.similarity import name_key, readings, street_similarity
from geo.projection import Projection
from geo.repeats import repeats

Ints = NDArray[np.int64]

MINOR = "minor_assault"
VAGUE = "vague"
COVER_NAME = "cover_name"  # no crime in itself, but a usual name for one, as "Death Investigation" is for a killing
KINDS = (*INCIDENT_TYPES, MINOR, VAGUE, COVER_NAME)  # what a record can be filed as
FAMILIES = np.array([KINDS.index(family_of(kind)) for kind in KINDS])

THREADS = min(os.cpu_count() or 1, 4)  # NumPy works on large arrays without the interpreter's lock

CELL_M = 1200
SMALL_CELL_M = 300
_LOOSEST_RATIO = 66
_HALF_YEAR = 182
_STEADY_RECORDS = 20  # a kind with fewer than about this many in a year is taken to come at its usual rate
_SHORTEST_CASE_NUMBER = 5
NO_DAY = -(2**20)
_DAY_BITS = 22
_CELLS_A_ROW = 2**15
# Rows are filed by day under each of these keys, and where it says True, under the family of their offence too.
_FILED_BY = [(key, True) for key in ("small cell", "cell", "street", "block", "name", "anywhere", "placeless")]
_FILED_BY += [(key, False) for key in ("small cell", "street", "name", "placeless")]


class DayIndex:
    """Rows filed under a key and a day, to be fetched for many keys and ranges of days at once."""

    def __init__(self, keys: Ints, days: Ints, rows: Ints) -> None:
        slots = self.slots(keys, days)
        order = np.argsort(slots)
        self._sorted, self._rows = slots[order], rows.astype(np.int32)[order]

    @staticmethod
    def slots(keys: Ints, days: Ints) -> Ints:
        return (keys << _DAY_BITS) + (days - NO_DAY)

    def between(self, keys: Ints, first: Ints, last: Ints, *, most: int) -> tuple[Ints, Ints]:
        """Pairs of a question's number and a row. Of more than `most` rows, the latest are given."""
        end = np.searchsorted(self._sorted, self.slots(keys, last), side="right")
        start = np.clip(np.searchsorted(self._sorted, self.slots(keys, first)), end - most, end)
        questions, turns = repeats(end - start)
        return questions, self._rows[start[questions] + turns].astype(np.int64)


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


class RecordedStreets:
    """`parts` has a row for each address given: the ids of its street and cross street, and its block, or -1."""

    def __init__(self, addresses: Sequence[Address | None]) -> None:
        self.ids: dict[Street, int] = {}
        self.parts = np.array([self._parts(address) for address in addresses], dtype=np.int64).reshape(-1, 3)
        self._by_name: dict[str, list[Street]] = defaultdict(list)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for street in self.ids:
            for name in sorted(_names(street)):  # the order breaks ties among look-alikes, so it must not vary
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
    """Has an entry for each row of the records table, since each row of a case may name another offence or victim."""

    def __init__(self, records: Columns) -> None:
        self.columns = records
        self.case = records["case_number"].to_numpy(dtype=np.int64)
        self.files = records["files_mask"].to_numpy()
        with ThreadPoolExecutor(THREADS) as threads:
            list(threads.map(lambda read: read(records), [self._read_places, self._read_times, self._read_offences]))
            keys = self._keys()
            indexes = threads.map(lambda way: self._by_day(*keys[way[0]], by_family=way[1]), _FILED_BY)
            self.filed = dict(zip(_FILED_BY, indexes, strict=True))

    def _read_offences(self, records: Columns) -> None:
        self.kind, self.hides = _kinds(records), _hidden_types(records)
        self.family = FAMILIES[self.kind]
        self.charges = records["charges"].fillna(0).to_numpy(dtype=np.int64)

    def _read_times(self, records: Columns) -> None:
        self.day = _days(records["date"])
        self.last_day = np.maximum(self.day, _days(records["date_end"]))
        self.reported_day = _days(records["reported"])
        self.dated_by_report = records["date_is_report"].to_numpy(dtype=bool)
        start, end = (records[name].to_numpy("datetime64[m]") for name in ("date", "date_end"))
        self.minute = np.where(records["has_time"], start.astype(np.int64) % 1440, -1)
        self.minutes_long = np.where(np.isnat(end) | np.isnat(start), 0, (end - start).astype(np.int64)).clip(0)
        dated = self.day[self.day != NO_DAY]
        self.latest_day = int(self.day.max(initial=0))
        self._period = np.percentile(dated, [0.5, 99.5]) if len(dated) else np.zeros(2)
        self.days_held = max(30.0, float(np.diff(self._period)[0]))
        self.by_month = bool(len(dated)) and float(np.mean(self.last_day - self.day >= 27)) > 0.3

    def _read_places(self, records: Columns) -> None:
        self.masked = (records["masked"] | records["stand_in"]).to_numpy(dtype=bool)
        rough = self.masked | (records["precision"] == "street").to_numpy(dtype=bool, na_value=False)
        longitude, latitude = (np.where(rough, np.nan, records[f"exact_{name}"]) for name in ("longitude", "latitude"))
        placed = np.isfinite(latitude)
        self.has_points = bool(len(placed)) and placed.mean() > 0.5
        self.projection = Projection.around(longitude, latitude) if placed.any() else Projection(0, 0)
        self.x, self.y = self.projection.to_metres(longitude, latitude)
        self.cell = cell_of(self.x, self.y)

        codes, forms = pd.factorize(records["parsed"])
        addresses = from_stored_forms(forms)
        self.streets = RecordedStreets(addresses)
        self.street, self.cross, self.block = np.where(self.masked[:, None], -1, self.streets.parts[codes]).T
        last = np.array([(one and one.last_number) or -1 for one in addresses], dtype=np.int64)[codes]
        self.last_block = np.maximum(self.block, last - last % 100 * (last >= 0))
        self.name, names = pd.factorize(records["place"].where(~self.masked))
        self.place_names: list[str] = list(names)
        self.names: dict[str, int] = {name: number for number, name in enumerate(names) if name}
        self.name[self.name == dict(zip(names, range(len(names)), strict=True)).get("", -2)] = -1
        self.has_names = bool(len(placed)) and float(np.mean(self.name >= 0)) > 0.15
        site = np.where(self.street >= 0, -2 - codes, cell_of(self.x, self.y, size=100))
        self.site = pd.factorize(np.where(self.name >= 0, -2 - len(forms) - self.name, site))[0]
        self.sites = int(self.site.max(initial=0)) + 1
        # Rows that could be anywhere: masked, at a stand-in, or with no street, point or name.
        self.placeless = self.masked | ((self.street < 0) & (self.cell < 0) & (self.name < 0))

    def _by_day(self, *key_columns: Ints, by_family: bool) -> DayIndex:
        entries = []
        for keys in key_columns:
            for days in self.day, self.last_day, self.reported_day:
                rows = np.flatnonzero((keys >= 0) & (days != NO_DAY) & ((days is self.day) | (days != self.day)))
                filed = keys[rows] * len(KINDS) + self.family[rows] if by_family else keys[rows]
                entries.append((filed, days[rows], rows))
        return DayIndex(*(np.concatenate(column) for column in zip(*entries, strict=True)))

    def _keys(self) -> dict[str, tuple[Ints, ...]]:
        wide = np.where(self.last_block > self.block, block_key(self.street, self.last_block), -1)
        return {
            "anywhere": (np.zeros_like(self.kind),),
            "placeless": (np.where(self.placeless, 0, -1),),
            "cell": (self.cell,),
            "small cell": (cell_of(self.x, self.y, size=SMALL_CELL_M),),
            "street": (self.street, self.cross),
            "block": (block_key(self.street, self.block), wide),
            "name": (self.name,),
        }

    @cached_property
    def undated_by_block(self) -> DayIndex:
        rows = np.flatnonzero((self.day == NO_DAY) & (self.street >= 0))
        return DayIndex(block_key(self.street, self.block)[rows], np.zeros_like(rows), rows)

    def rows_numbered(self, numbers: Collection[str]) -> dict[str, list[int]]:
        """The rows whose id or case is one of these numbers, whatever its letters and punctuation."""
        wanted = {
            number: digits for number in numbers if len(digits := re.sub(r"\D", "", number)) >= _SHORTEST_CASE_NUMBER
        }
        found: dict[str, set[int]] = defaultdict(set)
        for name in ("id", "case") if wanted else ():
            digits = pc.replace_substring_regex(pa.array(self.columns[name]).cast(pa.string()), r"\D", "")
            rows = np.flatnonzero(pc.is_in(digits, pa.array(set(wanted.values()))))
            for row, own in zip(rows.tolist(), digits.take(rows).to_pylist(), strict=True):
                found[own].add(row)
        return {number: sorted(found[digits]) for number, digits in wanted.items() if digits in found}

    @cached_property
    def counts(self) -> Callable[[str, bool], Ints]:
        """For each row, how many share its site, its street, its cell or the files: of its kind, or of any."""
        groups = {"site": self.site, "street": self.street, "cell": self.cell, "files": np.zeros_like(self.kind)}
        return cache(lambda name, of_kind: _group_sizes(groups[name] * len(KINDS) + self.kind * of_kind))

    @cached_property
    def values(self) -> Callable[[str], tuple[Ints, dict[Any, int], NDArray]]:
        """A column as codes (-1 for none), each value's code, and for each row its value's share within its kind."""

        def coded(name: str) -> tuple[Ints, dict[Any, int], NDArray]:
            column = self.columns[name]
            codes, distinct = pd.factorize(column.where(column != ""))
            if not len(distinct):
                return codes, {}, np.broadcast_to(1.0, len(codes))
            known = _group_sizes((codes >= 0) * len(KINDS) + self.kind)
            return (
                codes,
                {value: code for code, value in enumerate(distinct)},
                _group_sizes(codes * len(KINDS) + self.kind) / known,
            )

        return cache(coded)

    @cached_property
    def files_naming(self) -> Ints:
        """For each named place, a bit for each file that names it. The last entry, for no name, has none."""
        files, named = np.zeros(self.name.max(initial=-1) + 2, dtype=np.int64), self.name >= 0
        np.bitwise_or.at(files, self.name[named], self.files[named])
        return files

    @cached_property
    def placeless_share(self) -> NDArray:
        """For each kind, the share of its records that could be anywhere."""
        hidden, every = (np.bincount(kinds, minlength=len(KINDS)) for kinds in (self.kind[self.placeless], self.kind))
        return hidden / (every + 1)

    def share_a_day(self, rows: Ints) -> NDArray:
        """The share of the records of each row's kind that fall on one day of its year, as a file's scope changes."""
        at, slots = pd.factorize(DayIndex.slots(self.kind[rows], self.day[rows]))  # most pairs share a kind and a day
        one_of = np.empty(len(slots), dtype=np.int64)
        one_of[at] = rows
        return self._share_a_day(one_of)[at]

    def _share_a_day(self, rows: Ints) -> NDArray:
        day, kind = self.day[rows], self.kind[rows]
        first, last = np.maximum(day - _HALF_YEAR, self._period[0]), np.minimum(day + _HALF_YEAR, self._period[1])
        days = np.maximum(last - first, 30)
        slots = [DayIndex.slots(kind, end.astype(np.int64)) for end in (first, np.maximum(first, last) + 1)]
        then = np.diff(np.searchsorted(self._days_by_kind, slots), axis=0)[0]
        every = self.counts("files", True)[rows]
        usual = every * days / self.days_held
        return np.where(day == NO_DAY, 1, (then + _STEADY_RECORDS) / (usual + _STEADY_RECORDS)) / self.days_held

    @cached_property
    def _days_by_kind(self) -> Ints:
        return np.sort(DayIndex.slots(self.kind, self.day))


def _group_sizes(keys: Ints) -> Ints:
    codes = keys - keys.min(initial=0)
    codes = codes if codes.max(initial=0) < len(keys) else pd.factorize(keys)[0]
    return np.bincount(codes)[codes]


def _days(stamps: pd.Series) -> Ints:
    days = stamps.to_numpy("datetime64[s]").astype("datetime64[D]")
    return np.where(np.isnat(days), NO_DAY, days.astype(np.int64))


def _kinds(records: Columns) -> Ints:
    codes, types = pd.factorize(records["type"])
    kind = np.array([KINDS.index(name) for name in types], dtype=np.int64)[codes]
    kind[(kind == KINDS.index("assault")) & records["minor"].to_numpy(dtype=bool)] = KINDS.index(MINOR)
    hides_any = (records["may_hide"] == "*").to_numpy(dtype=bool, na_value=False)
    kind[(kind == KINDS.index("other")) & hides_any] = KINDS.index(VAGUE)
    hides_some = (records["may_hide"].notna() & (records["may_hide"] != "")).to_numpy(dtype=bool)
    kind[(kind == KINDS.index("other")) & hides_some] = KINDS.index(COVER_NAME)
    return kind


def _hidden_types(records: Columns) -> Ints:
    """A bit for each type that police are known to file under the row's offence."""
    codes, lists = pd.factorize(records["may_hide"], use_na_sentinel=False)
    bits = [sum(1 << bit for bit, name in enumerate(KINDS) if name in str(names).split(",")) for names in lists]
    return np.array(bits, dtype=np.int64)[codes]
