"""The police cases as arrays, with ways to find those near a place and a day, and how common such cases are."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.linking.recorded_streets import RecordedStreets
from darkfigure.linking.shelves import NO_DAY, DayShelves, Ints, block_key, cell_of
from darkfigure.linking.weights import KINDS, MINOR, VAGUE
from geo.projection import Projection

RECORD_COLUMNS = ["date", "date_end", "reported", "has_time", "type", "minor", "may_hide", "address"]
RECORD_COLUMNS += ["latitude", "longitude", "precision", "stand_in", "masked", "case_number", "files_mask"]


class RecordIndex:
    """Has an entry for each row of the records table, since each row of a case may name another offence."""

    def __init__(self, records: pd.DataFrame) -> None:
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

    def _read_places(self, records: pd.DataFrame) -> None:
        self.masked = (records["masked"] | records["stand_in"]).to_numpy(dtype=bool)
        rough = self.masked | (records["precision"] == "street").to_numpy(dtype=bool, na_value=False)
        longitude, latitude = (np.where(rough, np.nan, records[name]) for name in ("longitude", "latitude"))
        placed = np.isfinite(latitude)
        self.projection = Projection.around(longitude, latitude) if placed.any() else Projection(0, 0)
        self.x, self.y = self.projection.to_metres(longitude, latitude)
        self.cell = cell_of(self.x, self.y)
        codes, labels = pd.factorize(records["address"], use_na_sentinel=False)
        self.streets = RecordedStreets(labels.tolist())
        self.street, self.cross, self.block = self.streets.parts[codes].T
        spot = cell_of(self.x, self.y, size=100)
        self.place = pd.factorize(np.where(self.street >= 0, -2 - codes, spot))[0]

    def _shelves(self, keys: Ints, *more_keys: Ints, by_kind: bool) -> DayShelves:
        entries = []
        for key in keys, *more_keys:
            filed = key * len(KINDS) + self.kind if by_kind else key
            for days in self.day, self.last_day, self.reported_day:
                rows = np.flatnonzero((key >= 0) & (days != NO_DAY) & ((days is self.day) | (days != self.day)))
                entries.append((filed[rows], days[rows], rows))
        return DayShelves(*(np.concatenate(column) for column in zip(*entries, strict=True)))

    @cached_property
    def by_kind(self) -> DayShelves:
        return self._shelves(np.zeros_like(self.kind), by_kind=True)

    @cached_property
    def by_cell(self) -> DayShelves:
        return self._shelves(self.cell, by_kind=False)

    @cached_property
    def by_cell_and_kind(self) -> DayShelves:
        return self._shelves(self.cell, by_kind=True)

    @cached_property
    def by_street(self) -> DayShelves:
        return self._shelves(self.street, self.cross, by_kind=False)

    @cached_property
    def by_block_and_kind(self) -> DayShelves:
        return self._shelves(block_key(self.street, self.block), by_kind=True)

    @cached_property
    def by_street_and_kind(self) -> DayShelves:
        return self._shelves(self.street, self.cross, by_kind=True)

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
    def placeless_by_kind(self) -> DayShelves:
        return self._shelves(np.where(self.placeless, 0, -1), by_kind=True)

    @cached_property
    def undated_by_block(self) -> DayShelves:
        rows = np.flatnonzero((self.day == NO_DAY) & (self.street >= 0))
        return DayShelves(block_key(self.street, self.block)[rows], np.zeros_like(rows), rows)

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


def _kinds(records: pd.DataFrame) -> Ints:
    codes, types = pd.factorize(records["type"])
    kind = np.array([KINDS.index(name) for name in types], dtype=np.int64)[codes]
    kind[(kind == KINDS.index("assault")) & records["minor"].to_numpy(dtype=bool)] = KINDS.index(MINOR)
    hides_any = (records["may_hide"] == "*").to_numpy(dtype=bool, na_value=False)
    kind[(kind == KINDS.index("other")) & hides_any] = KINDS.index(VAGUE)
    return kind


def _hidden_types(records: pd.DataFrame) -> Ints:
    """A bit for each type that police are known to file under the row's offence."""
    codes, lists = pd.factorize(records["may_hide"], use_na_sentinel=False)
    bits = [sum(1 << bit for bit, name in enumerate(KINDS) if name in str(names).split(",")) for names in lists]
    return np.array(bits, dtype=np.int64)[codes]
