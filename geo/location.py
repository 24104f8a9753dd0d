"""Where an address lies, and how well that is known."""

from typing import NamedTuple

MAPPABLE_RADIUS_M = 300.0

PRECISIONS = {
    "address": "The house's own point, or its place along an address range",
    "block": "The middle of the block",
    "crossing": "Where two streets meet, or midway between two such points",
    "interpolated": "Between known blocks of the street",
    "nearby": "Beside a known block of the street",
    "place": "A named place from the list of places",
    "online": "The block, from the online geocoder",
    "street": "Somewhere along the street",
}


class Spot(NamedTuple):
    """A point that is safe to publish, and how far from it the place may reach."""

    longitude: float
    latitude: float
    radius_m: float


class Location(NamedTuple):
    """`block_*` is the same for a whole block and safe to publish; `radius_m` is measured from it."""

    latitude: float
    longitude: float
    block_latitude: float
    block_longitude: float
    precision: str
    radius_m: float

    @classmethod
    def at(cls, spot: Spot, precision: str) -> "Location":
        return cls(spot.latitude, spot.longitude, spot.latitude, spot.longitude, precision, spot.radius_m)

    @property
    def mappable(self) -> bool:
        """Whether it is known well enough to count in a density or a cluster."""
        return self.radius_m <= MAPPABLE_RADIUS_M
