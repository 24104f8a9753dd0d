"""Place a block that the index lacks from the blocks that it has."""

from bisect import bisect

import shapely

from geo.address import BLOCK_NUMBERS
from geo.blocks import MIN_RADIUS_M
from geo.known_street import KnownStreet
from geo.location import Location, Spot
from geo.projection import metres_between
from geo.street_grid import level_with_neighbours
from geo.street_index import StreetIndex

_MAX_GAP_BLOCKS = 30
_MAX_BLOCK_M = 800.0
_MAX_STEPS_BEYOND = 2
_USUAL_BLOCK_M = 150.0


def estimate_block(index: StreetIndex, known: KnownStreet, block: int) -> Location | None:
    blocks = sorted(number for number, spots in known.blocks.items() if len(spots) == 1)
    place = bisect(blocks, block)
    if 0 < place < len(blocks) and (spot := _interpolate(known, blocks[place - 1], blocks[place], block)):
        return Location.at(_onto_street(index, known, spot), "interpolated")
    if not known.fully_numbered and (spot := level_with_neighbours(index, known, block)):
        return Location.at(spot, "interpolated")
    nearest = min(blocks, key=lambda number: abs(number - block), default=None)
    if nearest is None or (steps := abs(nearest - block) // BLOCK_NUMBERS) > _MAX_STEPS_BEYOND:
        return None
    spot = known.blocks[nearest][0]
    return Location.at(spot._replace(radius_m=spot.radius_m + steps * _USUAL_BLOCK_M), "nearby")


def _interpolate(known: KnownStreet, below: int, above: int, block: int) -> Spot | None:
    start, end = known.blocks[below][0], known.blocks[above][0]
    steps = (above - below) / BLOCK_NUMBERS
    length = float(metres_between(start.longitude, start.latitude, end.longitude, end.latitude))
    if steps > _MAX_GAP_BLOCKS or length / steps > _MAX_BLOCK_M:
        return None
    share = (block - below) / (above - below)
    # Half a block, and more the farther it is from either known one.
    radius = max(MIN_RADIUS_M, length / steps / 2) + 0.2 * length * min(share, 1 - share)
    return Spot(
        round(start.longitude + share * (end.longitude - start.longitude), 6),
        round(start.latitude + share * (end.latitude - start.latitude), 6),
        round(radius),
    )


def _onto_street(index: StreetIndex, known: KnownStreet, spot: Spot) -> Spot:
    """A straight line between two blocks leaves a street that bends."""
    if not known.centrelines:
        return spot
    point = shapely.Point(*index.projection.to_metres(spot.longitude, spot.latitude))
    x, y = shapely.shortest_line(index.shape(known.street), point).coords[0]
    return index.spot_at(x, y, spot.radius_m)
