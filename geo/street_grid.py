"""In a city numbered on a grid, a block lies level with the same block of the streets beside it."""

import numpy as np
import shapely

from geo.known_street import KnownStreet
from geo.location import Spot
from geo.street_index import StreetIndex

_NEIGHBOURS = 7
_FEWEST_NEIGHBOURS = 3
_REACH_M = 3_000.0
_SHORTEST_ROW_M = 300.0
_LEVEL_M = 110.0
_RADIUS_M = 180.0


def level_with_neighbours(index: StreetIndex, known: KnownStreet, block: int) -> Spot | None:
    """Where the row of the neighbours' blocks crosses this street; None unless they do stand in a row."""
    spots = index.same_block_elsewhere(known.street, block)
    if len(spots) < _FEWEST_NEIGHBOURS:
        return None
    shape = index.shape(known.street)
    points = np.column_stack(index.projection.to_metres(*np.array(spots)[:, :2].T))
    distance = shapely.distance(shape, shapely.points(points))
    nearest = np.argsort(distance, kind="stable")[:_NEIGHBOURS]
    points = points[nearest[distance[nearest] <= _REACH_M]]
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
    return index.spot_at(x, y, _RADIUS_M) if link.length <= _LEVEL_M else None
