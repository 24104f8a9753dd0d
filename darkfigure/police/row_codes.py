"""A city's file repeats its addresses and points, so rows are grouped by code and each distinct value is read once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import Column, distinct, encode, from_distinct
from geo.addresses.address import Address, stored_form
from geo.places.cells import Whereabouts, read_location
from geo.places.words import place_kind
from geo.repeats import repeats


def codes_of(*keys: np.ndarray | Column) -> np.ndarray:
    """Number the distinct combinations of the keys from 0, in order of first appearance."""
    codes = None
    for key in keys:
        encoded = encode(pa.array(key) if isinstance(key, np.ndarray) else key)
        own = encoded.indices.to_numpy()
        codes = own if codes is None else codes_of(codes.astype(np.int64) * len(encoded.dictionary) + own)
    assert codes is not None
    return codes


def point_codes(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """A code for each distinct point, and -1 for none."""
    return np.where(np.isnan(longitude), -1, codes_of(longitude + 1000 * latitude))


def first_rows(codes: np.ndarray) -> np.ndarray:
    """The first row of each code, for codes from `codes_of`."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def rank_in_group(codes: np.ndarray) -> np.ndarray:
    """0 for the first row with its code, 1 for the second, and so on."""
    order = np.argsort(codes, kind="stable")
    counts = np.bincount(codes)
    ranks = np.empty(len(codes), np.int32)
    ranks[order] = repeats(counts)[1]
    return ranks


def distinct_in_group(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How many different values each group holds."""
    pairs = np.sort(groups.astype(np.int64) << 32 | values)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 32)


@dataclass(frozen=True)
class RowAddresses:
    parsed: list[Address | None]
    names: list[str]  # of the building or park, "" for none
    of_row: np.ndarray

    @cached_property
    def labels(self) -> list[str]:
        """The block, or else the kind of place; "" for neither."""
        pairs = zip(self.parsed, self.names, strict=True)
        return [address.label() if address else name and place_kind(name) for address, name in pairs]

    @cached_property
    def is_named(self) -> np.ndarray:
        return np.array(list(map(bool, self.names)), bool)[self.of_row]

    def take(self, rows: np.ndarray) -> "RowAddresses":
        return RowAddresses(self.parsed, self.names, self.of_row[rows])

    def where(self, test: Callable[[Address], object]) -> np.ndarray:
        """For each row, whether it has an address that passes the test."""
        return np.array([bool(address and test(address)) for address in self.parsed], bool)[self.of_row]

    def block_labels(self) -> pa.DictionaryArray:
        return from_distinct(self.labels, self.of_row)

    def block_forms(self) -> pa.DictionaryArray:
        blocks = (
            one._replace(number=one.block, is_block=True) if one and is_house(one) else one for one in self.parsed
        )
        return from_distinct(list(map(stored_form, blocks)), self.of_row)

    def public_labels(self, *, withheld: np.ndarray) -> pa.DictionaryArray:
        """A place with no address goes by its name, except in the rows that are `withheld`."""
        if not any(self.names):
            return self.block_labels()
        named = [label if one else name for one, name, label in zip(self.parsed, self.names, self.labels, strict=True)]
        return from_distinct(named + self.labels, self.of_row + withheld * np.int32(len(named)))

    def exact_labels(self) -> pa.DictionaryArray:
        pairs = zip(self.parsed, self.labels, strict=True)
        exact = (one and (one.label(exact=True) if is_house(one) else label) for one, label in pairs)
        return from_distinct(
            [", ".join(filter(None, pair)) for pair in zip(self.names, exact, strict=True)], self.of_row
        )


def is_house(address: Address) -> bool:
    return address.number is not None and not address.is_block


def names_a_street(address: Address) -> bool:
    """False for a lone name with no suffix, which may as well be a remark."""
    return bool(address.number is not None or address.cross or address.street.suffix)


def parse_addresses(files: Iterable[Column]) -> RowAddresses:
    """The addresses of the files' rows, one file after another."""
    positions: dict[Whereabouts, int] = {}
    of_row = [np.empty(0, np.int32)]
    for column in files:
        texts, text_of_row = distinct(column)
        read = list(map(read_location, texts))
        places = map(Whereabouts, (one.name for one in read), _hundreds_as_blocks([one.address for one in read]))
        own = np.array([positions.setdefault(place, len(positions)) for place in places], np.int32)
        of_row.append(own[text_of_row])
    return RowAddresses([one.address for one in positions], [one.name for one in positions], np.concatenate(of_row))


def _hundreds_as_blocks(addresses: list[Address | None]) -> list[Address | None]:
    """In a file where nearly every number is a round hundred, "1100 W 39th Pl" is a block and not a house."""
    is_round = [address.number == address.block for address in addresses if address and is_house(address)]
    if sum(is_round) < 0.7 * len(is_round):
        return addresses
    return [
        address._replace(is_block=True)
        if address and is_house(address) and address.number == address.block
        else address
        for address in addresses
    ]
