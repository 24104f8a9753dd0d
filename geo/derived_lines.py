"""Street lines worked out from points, for studies that have no street geometry."""

from collections.abc import Sequence

import numpy as np

from geo.projection import metres_between

Point = tuple[float, float]

# Past this, two points are more likely on separate stretches of a street, with a park or a railway between.
_LONGEST_LINK_M = 450.0


def join_points(points: Sequence[Point]) -> list[tuple[Point, Point]]:
    """The short edges of the points' minimum spanning tree, which follows a street round its bends."""
    points = sorted(set(points))
    if len(points) < 2:
        return []
    longitude, latitude = np.array(points).T
    gap = np.full(len(points), np.inf)
    nearest = np.zeros(len(points), dtype=int)
    waiting = np.ones(len(points), dtype=bool)
    edges, newest = [], 0
    for _ in range(len(points) - 1):
        waiting[newest], gap[newest] = False, np.inf
        distance = metres_between(longitude, latitude, *points[newest])
        closer = waiting & (distance < gap)
        gap[closer], nearest[closer] = distance[closer], newest
        newest = int(gap.argmin())
        if gap[newest] <= _LONGEST_LINK_M:
            edges.append((points[nearest[newest]], points[newest]))
    return edges
