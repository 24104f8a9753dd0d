"""Places that the index does not list but implies: crossings, whole streets, and blocks between known ones."""

from bisect import bisect

import numpy as np
import shapely

from geo.addresses.address import BLOCK_NUMBERS, Street
from geo.geocoding.blocks import MIN_RADIUS_M
from geo.geocoding.ground import points_of
from geo.geocoding.location import Location, Spot
from geo.geocoding.street_index import KnownStreet, StreetIndex
from geo.projection import Floats, metres_between

# Lines drawn for each kerb or carriageway stop short of the street that they join, and derived lines end mid-block.
_NEAR_MISS_M = 60.0
_DERIVED_NEAR_MISS_M = 150.0
_TOUCHING_M = 15.0
_POINT_SPACING_M = 60.0

# On a numbered grid, a block lies level with the same block of the streets beside it.
_NEIGHBOURS = 7
_FEWEST_NEIGHBOURS = 3
_NEIGHBOUR_REACH_M = 3_000.0
_SHORTEST_ROW_M = 300.0
_LEVEL_M = 110.0
_LEVEL_RADIUS_M = 180.0

# A block between two known ones, or just beyond the last.
_MAX_GAP_BLOCKS = 30
_MAX_BLOCK_M = 800.0
_MAX_STEPS_BEYOND = 2
_USUAL_BLOCK_M = 150.0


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
    # The next town may have a street of this name too.
    at_home = vertices[index.ground.is_home(*index.projection.to_degrees(*vertices.T))]
    own = at_home if len(at_home) else vertices
    middle = shapely.Point((own.min(axis=0) + own.max(axis=0)) / 2)
    x, y = shapely.shortest_line(shape, middle).coords[0]
    knowns = [index.streets[street] for street in streets]
    blocks = [spot for one in knowns if not one.fully_numbered for spots in one.blocks.values() for spot in spots]
    ends = np.vstack([vertices, np.column_stack(index.projection.to_metres(*points_of(blocks)))])
    radius = float(np.hypot(*(ends - (x, y)).T).max())
    return index.spot_at(x, y, max(radius, MIN_RADIUS_M))


def points_along(index: StreetIndex, streets: list[Street]) -> Floats:
    """Rows of longitude and latitude that cover the streets as far as they are known."""
    if not streets:
        return np.empty((0, 2))
    parts = shapely.get_parts(shapely.get_parts([index.shape(one) for one in streets]))
    lines = shapely.length(parts) > 0
    parts[lines] = shapely.segmentize(parts[lines], _POINT_SPACING_M)
    points = shapely.get_coordinates(parts)
    # A bend is drawn with many more vertices than are needed here.
    kept = np.unique(np.round(2 * points / _POINT_SPACING_M), axis=0, return_index=True)[1]
    return np.column_stack(index.projection.to_degrees(*points[kept].T))


def _parts_near(shape: shapely.Geometry, other: shapely.Geometry, metres: float) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    shapely.prepare(other)
    return shapely.geometrycollections(parts[shapely.dwithin(other, parts, metres)])


def estimate_block(index: StreetIndex, known: KnownStreet, block: int) -> Location | None:
    blocks = sorted(number for number, spots in known.blocks.items() if len(spots) == 1)
    place = bisect(blocks, block)
    if 0 < place < len(blocks) and (spot := _interpolate(known, blocks[place - 1], blocks[place], block)):
        return Location.at(_onto_street(index, known, spot), "interpolated")
    if not known.fully_numbered and (spot := _level_with_neighbours(index, known, block)):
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
    link = shapely.shortest_line(index.shape(known.street), point)
    # Where the numbers come from elsewhere, the line may be of only a part of the street.
    is_beyond = not known.fully_numbered and link.length > spot.radius_m
    x, y = link.coords[0]
    return spot if is_beyond else index.spot_at(x, y, spot.radius_m)


def _level_with_neighbours(index: StreetIndex, known: KnownStreet, block: int) -> Spot | None:
    """Where the row of the neighbours' blocks crosses this street; None unless they do stand in a row."""
    spots = index.same_block_elsewhere(known.street, block)
    if len(spots) < _FEWEST_NEIGHBOURS:
        return None
    shape = index.shape(known.street)
    points = np.column_stack(index.projection.to_metres(*np.array(spots)[:, :2].T))
    distance = shapely.distance(shape, shapely.points(points))
    nearest = np.argsort(distance, kind="stable")[:_NEIGHBOURS]
    points = points[nearest[distance[nearest] <= _NEIGHBOUR_REACH_M]]
    if len(points) < _FEWEST_NEIGHBOURS:
        return None
    centre = points.mean(axis=0)
    along, across = np.linalg.svd(points - centre)[2]
    length = np.ptp((points - centre) @ along)
    if length < _SHORTEST_ROW_M or np.abs((points - centre) @ across).max() > _LEVEL_M:
        return None
    # The row's direction is too rough to carry it far beyond its own length.
    row = shapely.linestrings([centre - 1.5 * length * along, centre + 1.5 * length * along])
    link = shapely.shortest_line(shape, row)
    x, y = link.coords[0]
    return index.spot_at(x, y, _LEVEL_RADIUS_M) if link.length <= _LEVEL_M else None
