"""DBSCAN and HDBSCAN on blocks that each carry a count. They describe where points gather, and test nothing."""

from __future__ import annotations

import numpy as np
import shapely
from scipy import special
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from geo.stats.density import BLOCK_METRES

NOISE = -1

_EXACT_BLOCKS = 10_000
_HDBSCAN_POINTS = 4000


def automatic_minimum(total: float, area: float, *, radius: float) -> int:
    """The count within `radius` that is three times the average, and that an even scatter would seldom reach."""
    return _dense_count(total, np.pi * radius**2 / area, times_average=3)


def _dense_count(total: float, share_of_area: float, *, times_average: float) -> int:
    average = total * min(1, share_of_area)
    by_chance = special.pdtrik(1 - 0.05 / max(1, total), average) + 2
    return int(np.ceil(max(3, times_average * average, by_chance)))


def dbscan(x: np.ndarray, y: np.ndarray, counts: np.ndarray, *, radius: float, minimum: int) -> np.ndarray:
    """Each block's cluster, numbered from the largest, or NOISE.

    scikit-learn's DBSCAN gives the same clusters, but sums weights in a Python loop, which a city's blocks make slow.
    """
    points, member = np.column_stack([x, y]), np.arange(len(x))
    if len(x) > _EXACT_BLOCKS:
        # Merging blocks that are far closer than the radius keeps the pairs from growing as their square.
        cell = radius / 5
        keys = np.rint(points / cell).astype(np.int64) @ [2**32, 1]
        _, example, member = np.unique(keys, return_index=True, return_inverse=True)
        points = points[example]
    size, weights = len(points), np.bincount(member, counts)
    first, second = KDTree(points).query_pairs(radius, output_type="ndarray").T
    core = weights + np.bincount(first, weights[second], size) + np.bincount(second, weights[first], size) >= minimum
    joined = core[first] & core[second]
    graph = coo_array((np.ones(joined.sum()), (first[joined], second[joined])), shape=(size, size))
    labels = np.full(size, NOISE)
    labels[core] = np.unique(connected_components(graph, directed=False)[1][core], return_inverse=True)[1]
    for inner, outer in (first, second), (second, first):
        border = core[inner] & ~core[outer]
        labels[outer[border]] = labels[inner[border]]
    return _largest_first(labels[member], counts)


def hdbscan(x: np.ndarray, y: np.ndarray, counts: np.ndarray, *, minimum: int, area: float) -> np.ndarray:
    """As `dbscan`, for clusters of any density that hold `minimum` points and are clearly denser than the average."""
    from sklearn.cluster import HDBSCAN

    # HDBSCAN takes no weights and finds every tied block infinitely dense. So draw blocks in proportion to their
    # counts, and scatter the draws along a block's length.
    total = counts.sum()
    size = int(min(total, _HDBSCAN_POINTS))
    smallest = max(5, round(minimum * size / total))
    if size <= smallest:
        return np.full(len(x), NOISE)
    blocks = np.column_stack([x, y])
    drawn = np.searchsorted(np.cumsum(counts), (np.arange(size) + 0.5) * total / size)
    points = blocks[drawn] + np.random.default_rng(0).uniform(-0.5, 0.5, (size, 2)) * BLOCK_METRES
    model = HDBSCAN(min_cluster_size=smallest, min_samples=min(smallest, 25), copy=True).fit(points)
    # The faintest members of a cluster reach far into the background.
    found = np.where(model.probabilities_ >= 0.3, model.labels_, NOISE)
    distance, nearest = KDTree(points).query(blocks)
    labels = np.where(distance <= 1.5 * BLOCK_METRES, found[nearest], NOISE)
    for label in np.unique(labels[labels != NOISE]):
        members = labels == label
        hull = shapely.multipoints(blocks[members]).convex_hull.buffer(BLOCK_METRES)
        if counts[members].sum() < max(minimum, _dense_count(total, hull.area / area, times_average=1.5)):
            labels[members] = NOISE
    return _largest_first(labels, counts)


def outlines(x: np.ndarray, y: np.ndarray, labels: np.ndarray, *, margin: float) -> list[shapely.Geometry]:
    """A rounded outline for each cluster, in the order of their numbers. Where two would overlap, the smaller wins."""
    blocks = np.column_stack([x, y])
    members = (labels == label for label in range(labels.max(initial=NOISE) + 1))
    hulls = [shapely.concave_hull(shapely.multipoints(blocks[each]), ratio=0.3) for each in members]
    rounded = shapely.buffer(np.array(hulls, dtype=object), margin, quad_segs=4)
    apart = rounded.copy()
    for larger, smaller in shapely.STRtree(rounded).query(rounded, predicate="intersects").T:
        if larger < smaller:
            apart[larger] = apart[larger].difference(rounded[smaller])
    return list(apart)


def _largest_first(labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    clustered = labels != NOISE
    sizes = np.bincount(labels[clustered], counts[clustered])
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.append(rank, NOISE)[labels]
