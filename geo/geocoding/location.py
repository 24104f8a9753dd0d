"""Where an address lies, and how well that is known."""

from typing import NamedTuple

MAPPABLE_RADIUS_M = 300.0
# A long block is still the right block, and leaving it out would erase a hot spot.
_LONG_BLOCK_RADIUS_M = 800.0


class Spot(NamedTuple):
    """A point that is safe to publish, and how far from it the place may reach."""

    longitude: float
    latitude: float
    radius_m: float


class Location(NamedTuple):
    """`block_*` is the same for a whole block and safe to publish; `radius_m` is measured from it.

    `precision` is how it was placed: address, block, crossing, interpolated, nearby, place, online or street.
    """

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
        return self.radius_m <= (_LONG_BLOCK_RADIUS_M if self.precision in ("address", "block") else MAPPABLE_RADIUS_M)
