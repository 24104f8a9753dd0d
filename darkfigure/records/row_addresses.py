"""The address of each row, parsed once for each distinct text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import Column, distinct, from_distinct
from geo.address import Address
from geo.parse_address import parse_address


@dataclass(frozen=True)
class RowAddresses:
    parsed: list[Address | None]
    labels: list[str]  # at block level, "" for none
    of_row: np.ndarray

    def take(self, rows: np.ndarray) -> "RowAddresses":
        return RowAddresses(self.parsed, self.labels, self.of_row[rows])

    def where(self, test: Callable[[Address], object]) -> np.ndarray:
        """For each row, whether it has an address that passes the test."""
        return np.array([bool(address and test(address)) for address in self.parsed], bool)[self.of_row]

    def block_labels(self) -> pa.DictionaryArray:
        return from_distinct(self.labels, self.of_row)

    def exact_labels(self) -> pa.DictionaryArray:
        pairs = zip(self.parsed, self.labels, strict=True)
        return from_distinct(
            [one.label(exact=True) if one and is_house(one) else label for one, label in pairs], self.of_row
        )


def is_house(address: Address) -> bool:
    return address.number is not None and not address.is_block


def names_a_street(address: Address) -> bool:
    """False for what may be a building's name or a remark, which no news address can be compared with."""
    return bool(address.number is not None or address.cross or address.street.suffix)


def parse_addresses(files: Iterable[Column]) -> RowAddresses:
    """The addresses of the files' rows, one file after another."""
    positions: dict[Address | None, int] = {}
    of_row = [np.empty(0, np.int32)]
    for column in files:
        texts, text_of_row = distinct(column)
        parsed = _hundreds_as_blocks([_parse(text) for text in texts])
        own = np.array([positions.setdefault(address, len(positions)) for address in parsed], np.int32)
        of_row.append(own[text_of_row])
    labels = [address.label() if address else "" for address in positions]
    return RowAddresses(list(positions), labels, np.concatenate(of_row))


def _parse(text: str) -> Address | None:
    """A bare number is a house whose street is missing. Read as a numbered street, it would be published."""
    return None if text.isdecimal() else parse_address(text)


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
