"""Places that follow from streets' shapes: where two meet, and the extent of one."""

import numpy as np
import shapely

from geo.address import Street
from geo.blocks import MIN_RADIUS_M
from geo.location import Spot
from geo.street_index import StreetIndex

# Lines drawn for each kerb or carriageway stop short of the street that they join, and derived lines end mid-block.
_NEAR_MISS_M = 60.0
_DERIVED_NEAR_MISS_M = 150.0
_TOUCHING_M = 15.0


def meeting_spots(index: StreetIndex, street: Street, other: Street) -> list[Spot]:
    """Every point where two known streets meet: from a table of crossings if it has them, else from their shapes."""
    if street == other:
        return []
    first, second = index.streets[street], index.streets[other]
    if other in first.crossings:
        return first.crossings[other]
    shape, other_shape = index.shape(street), index.shape(other)
    gap = shapely.distance(shape, other_shape)
    if gap > (_NEAR_MISS_M if first.centrelines and second.centrelines else _DERIVED_NEAR_MISS_M):
        return []
    reach = gap / 2 + _TOUCHING_M
    # Only the parts that come close are buffered: a whole arterial road is slow.
    close = [_parts_near(shape, other_shape, 2 * reach), _parts_near(other_shape, shape, 2 * reach)]
    overlap = shapely.intersection(*shapely.buffer(close, reach, quad_segs=4))
    spots = []
    for part in shapely.get_parts(overlap):
        radius = max(MIN_RADIUS_M + gap, shapely.minimum_bounding_radius(part))
        spots.append(index.spot_at(part.centroid.x, part.centroid.y, radius))
    return spots


def whole_street(index: StreetIndex, streets: list[Street]) -> Spot:
    """The point of the streets nearest their middle, with the distance to their farthest known end."""
    shape = shapely.geometrycollections([index.shape(street) for street in streets])
    vertices = shapely.get_coordinates(shape)
    middle = shapely.Point((vertices.min(axis=0) + vertices.max(axis=0)) / 2)
    x, y = shapely.shortest_line(shape, middle).coords[0]
    radius = float(np.hypot(*(vertices - (x, y)).T).max())
    return index.spot_at(x, y, max(radius, MIN_RADIUS_M))


def _parts_near(shape: shapely.Geometry, other: shapely.Geometry, metres: float) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    shapely.prepare(other)
    return shapely.geometrycollections(parts[shapely.dwithin(other, parts, metres)])
