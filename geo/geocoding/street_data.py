"""What a street file can tell, whatever its kind. Everything is in WGS84 degrees."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from geo.addresses.address import Address, Street

OPENSTREETMAP_CREDIT = "© OpenStreetMap contributors"


class House(NamedTuple):
    street: Street
    number: int
    longitude: float
    latitude: float


class Range(NamedTuple):
    """House numbers along a line. Where `directed`, `first` is at its start and `last` at its end."""

    street: Street
    first: int
    last: int
    geometry: Any
    directed: bool


class Crossing(NamedTuple):
    street: Street
    other: Street
    longitude: float
    latitude: float


class Landmark(NamedTuple):
    """A named place that a street file holds."""

    name: str
    aliases: tuple[str, ...]
    category: str
    address: Address | None
    longitude: float
    latitude: float


class Line(NamedTuple):
    """Something to draw under the data. `kind` is "street", "water" or "park"; the last two may be polygons."""

    geometry: Any
    name: str
    kind: str


@dataclass
class StreetData:
    houses: list[House] = field(default_factory=list)
    ranges: list[Range] = field(default_factory=list)
    crossings: list[Crossing] = field(default_factory=list)
    centrelines: list[tuple[Street, Any]] = field(default_factory=list)
    drawn: list[Line] = field(default_factory=list)
    places: list[Landmark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_patchy: bool = False  # it has the numbers of some blocks only, so a missing block may well exist
    credit: str = ""  # the notice that its licence asks for

    def can_place(self) -> bool:
        return bool(self.houses or self.crossings or self.centrelines)
