"""Whether two scenes may be one incident, judged on the news alone."""

import math
from enum import IntEnum

from darkfigure.linking.scene import Scene
from geo.address import BLOCK_NUMBERS, Address, Street
from geo.compare import MISSPELT, street_similarity
from geo.projection import METRES_A_DEGREE

NEAR_M = 300
_SAME_HOUR_MINUTES = 100
_FAMILIES = {"homicide": "violence", "assault": "violence", "weapons": "violence", "vehicle_theft": "theft"}


class Closeness(IntEnum):
    APART = 0
    SAME_STREET = 1  # a few blocks apart, or at a distance that is not known
    NEAR = 2
    SAME_BLOCK = 3


def streets_of(address: Address | None) -> tuple[Street, ...]:
    return (address.street, *address.cross) if address else ()


def closeness(a: Scene, b: Scene) -> Closeness:
    first, second = a.address, b.address
    shared = _shared_streets(streets_of(first), streets_of(second))
    if first and second and shared:
        if first.block is not None and second.block is not None:
            if first.block == second.block:
                return Closeness.SAME_BLOCK
            if abs(first.block - second.block) <= BLOCK_NUMBERS:
                return Closeness.NEAR
            if abs(first.block - second.block) <= 5 * BLOCK_NUMBERS and metres_apart(a, b) > NEAR_M:
                return Closeness.SAME_STREET
        elif shared >= 2:
            return Closeness.SAME_BLOCK
        elif not (a.is_specific and b.is_specific and a.is_placed and b.is_placed):
            return Closeness.SAME_STREET
    return Closeness.NEAR if metres_apart(a, b) <= NEAR_M else Closeness.APART


def _shared_streets(first: tuple[Street, ...], second: tuple[Street, ...]) -> int:
    shared = 0
    for one in first:
        for other in second:
            if one == other or (one.name[:1] == other.name[:1] and street_similarity(one, other) >= MISSPELT):
                shared += 1
                break
    return shared


def metres_apart(a: Scene, b: Scene) -> float:
    if not (a.location and b.location and a.is_placed and b.is_placed):
        return math.inf
    # One pair at a time, where the array version in geo.projection would be ten times slower.
    east = (a.location.longitude - b.location.longitude) * math.cos(math.radians(a.location.latitude))
    return math.hypot(east, a.location.latitude - b.location.latitude) * METRES_A_DEGREE


def days_apart(a: Scene, b: Scene) -> int:
    """0 where their dates overlap, or where either has none."""
    first, second = a.days, b.days
    return max(0, first[0] - second[1], second[0] - first[1]) if first and second else 0


def hours_differ(a: Scene, b: Scene) -> bool:
    if a.minute is None or b.minute is None:
        return False
    gap = abs(a.minute - b.minute)
    return min(gap, 1440 - gap) > _SAME_HOUR_MINUTES


def family_of(incident_type: str) -> str:
    return _FAMILIES.get(incident_type, incident_type)


def same_street(a: Scene, b: Scene) -> bool:
    return bool(_shared_streets(streets_of(a.address), streets_of(b.address)))


def same_family(a: str, b: str) -> bool:
    return family_of(a) == family_of(b)
