"""Street lines worked out from points, for studies that have no street geometry."""

from collections.abc import Sequence

import numpy as np

from geo.projection import METRES_A_DEGREE

Point = tuple[float, float]

# Past this, two points are more likely on separate stretches of a street, with a park or a railway between.
_LONGEST_LINK_M = 450.0


def join_points(points: Sequence[Point]) -> list[tuple[Point, Point]]:
    """The short edges of the points' minimum spanning tree, which follows a street round its bends."""
    points = sorted(set(points))
    if len(points) < 2:
        return []
    longitude, latitude = np.array(points).T
    # A street is short enough to be flat, and this loop runs once for each block of a city.
    metres = (longitude * np.cos(np.radians(latitude[0])) + 1j * latitude) * METRES_A_DEGREE
    gap = np.full(len(points), np.inf)
    nearest = np.zeros(len(points), dtype=int)
    waiting = np.ones(len(points), dtype=bool)
    edges, newest = [], 0
    for _ in range(len(points) - 1):
        waiting[newest], gap[newest] = False, np.inf
        distance = np.abs(metres - metres[newest])
        closer = waiting & (distance < gap)
        gap[closer], nearest[closer] = distance[closer], newest
        newest = int(gap.argmin())
        if gap[newest] <= _LONGEST_LINK_M:
            edges.append((points[nearest[newest]], points[newest]))
    return edges
