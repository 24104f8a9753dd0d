"""A street and an address, normalised so that every source spells them alike, and the form in which tables hold one."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import msgspec

BLOCK_NUMBERS = 100


class Street(NamedTuple):
    """Upper-case parts, "" where absent. `before` and `after` are directions ("N", "SW")."""

    name: str
    suffix: str = ""
    before: str = ""
    after: str = ""

    def label(self) -> str:
        return _street_label(self)


class Address(NamedTuple):
    """A house, a block, a bare street, a crossing (one cross street) or a stretch (between two)."""

    number: int | None
    is_block: bool
    street: Street
    cross: tuple[Street, ...] = ()
    last_number: int | None = None  # where a range of numbers ends, if that is beyond its first hundred

    @property
    def block(self) -> int | None:
        """The hundred that the number lies in."""
        return None if self.number is None else self.number - self.number % BLOCK_NUMBERS

    def label(self, exact: bool = False) -> str:
        """The address in words, with the house number only if `exact`."""
        street = self.street.label()
        if self.number is not None:
            return f"{self.number} {street}" if exact and not self.is_block else f"{self.block} block of {street}"
        if len(self.cross) == 2:
            return f"{street} between {self.cross[0].label()} and {self.cross[1].label()}"
        return " & ".join([street, *(cross.label() for cross in self.cross)])


@lru_cache(maxsize=2**16)
def _street_label(street: Street) -> str:
    words = [word if word in ("US", "FM") else _capitalise(word) for word in f"{street.name} {street.suffix}".split()]
    return " ".join(part for part in (street.before, *words, street.after) if part)


def _capitalise(word: str) -> str:
    return "Mc" + word[2:].capitalize() if word.startswith("MC") else word.capitalize()


def stored_form(address: Address | None) -> str:
    return msgspec.json.encode(address).decode()


def from_stored_forms(forms: Iterable[str]) -> list[Address | None]:
    return msgspec.json.decode(f"[{','.join(forms)}]", type=list[Address | None])
