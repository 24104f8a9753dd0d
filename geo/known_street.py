"""What the index holds about one street."""

from dataclasses import dataclass, field
from typing import Any

from geo.address import Street
from geo.derived_lines import Point
from geo.location import Spot
from geo.street_data import Range


@dataclass(slots=True)
class KnownStreet:
    """One street. A block or crossing has several spots only where the town has several of that name."""

    street: Street
    number: int
    blocks: dict[int, list[Spot]] = field(default_factory=dict)
    houses: dict[int, list[Point]] = field(default_factory=dict)
    ranges: list[Range] = field(default_factory=list)
    crossings: dict[Street, list[Spot]] = field(default_factory=dict)
    centrelines: list[Any] = field(default_factory=list)
    # A street file lists every block; the police file lists only those that have had a record.
    fully_numbered: bool = False

    def points(self) -> list[Point]:
        """Its crossings, which lie on its centre, or else its blocks."""
        groups = (
            self.crossings.values() if len(self.crossings) > 1 else [*self.crossings.values(), *self.blocks.values()]
        )
        return [spot[:2] for spots in groups for spot in spots]
