import numpy as np
import pytest
import shapely
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from geo.stats.clusters import NOISE, automatic_minimum, dbscan, hdbscan, outlines

AREA = 5000.0**2


def blocks(seed, background, *spots):
    random = np.random.default_rng(seed)
    parts = [random.normal(at, spread, (size, 2)) for at, spread, size in spots]
    points = np.vstack([random.uniform(0, 5000, (background, 2)), *parts]).round(-2)
    places, counts = np.unique(points, axis=0, return_counts=True)
    return *places.T, counts


def by_dbscan(x, y, counts):
    return dbscan(x, y, counts, radius=150, minimum=automatic_minimum(counts.sum(), AREA, radius=150))


def by_hdbscan(x, y, counts):
    return hdbscan(x, y, counts, minimum=max(8, counts.sum() // 50), area=AREA)


def test_weighted_blocks_cluster_as_their_rows_would():
    x, y, counts = blocks(0, 300, ((1000, 1000), 100, 200), ((4000, 3000), 100, 100))
    rows = DBSCAN(eps=150, min_samples=15).fit_predict(np.repeat(np.column_stack([x, y]), counts, axis=0))
    assert (np.repeat(dbscan(x, y, counts, radius=150, minimum=15), counts) == rows).all()


@pytest.mark.parametrize(("size", "agreement"), [(3000, 0.98), (12_000, 0.93)])
def test_dbscan_agrees_with_scikit_learn_on_a_patchy_city(size, agreement):
    random = np.random.default_rng(0)
    points = random.uniform(0, 20_000, (40, 2))[random.integers(0, 40, size)] + random.normal(0, 250, (size, 2))
    counts = random.integers(1, 9, size)
    theirs = DBSCAN(eps=150, min_samples=size // 100).fit_predict(points, sample_weight=counts)
    assert adjusted_rand_score(theirs, dbscan(*points.T, counts, radius=150, minimum=size // 100)) > agreement


@pytest.mark.parametrize("cluster", [by_dbscan, by_hdbscan])
def test_planted_clusters_are_outlined_largest_first(cluster):
    x, y, counts = blocks(1, 500, ((1000, 1000), 80, 100), ((4000, 3000), 150, 300))
    larger, smaller = outlines(x, y, cluster(x, y, counts), margin=50)
    assert larger.contains(shapely.Point(4000, 3000)) and smaller.contains(shapely.Point(1000, 1000))
    assert larger.area < AREA / 20


@pytest.mark.parametrize("cluster", [by_dbscan, by_hdbscan])
@pytest.mark.parametrize("points", [3, 60, 1000])
def test_an_even_scatter_seldom_has_a_cluster(cluster, points):
    assert sum((cluster(*blocks(seed, points)) != NOISE).any() for seed in range(10)) <= 1


def test_one_busy_block_has_an_outline():
    x, y, counts = np.array([0.0, 3000]), np.zeros(2), np.array([50, 1])
    (outline,) = outlines(x, y, by_dbscan(x, y, counts), margin=50)
    assert outline.contains(shapely.Point(0, 0))
