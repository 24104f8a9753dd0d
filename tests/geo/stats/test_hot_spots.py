import numpy as np
import pytest
import shapely

from geo.stats.hot_spots import FADING, NEW, PERSISTENT, Hexagons, classify_hot_spots, gi_star

WINDOW = shapely.box(0, 0, 4000, 4000)
HEXAGONS = Hexagons.over(WINDOW, np.array([0.0]), np.array([0.0]), width=200)


def counts(random, background, *spots):
    points = np.vstack([random.uniform(0, 4000, (background, 2)), *(random.normal(at, 120, (80, 2)) for at in spots)])
    return np.bincount(HEXAGONS.cell_of(*points.T), minlength=len(HEXAGONS)).astype(float)


def test_each_point_lies_in_its_hexagon():
    x, y = np.random.default_rng(0).uniform(0, 4000, (2, 500))
    hexagons = Hexagons.over(WINDOW, x, y, width=200)
    assert shapely.contains_xy(hexagons.polygons(hexagons.cell_of(x, y)), x, y).all()
    assert hexagons.neighbourhood_sums(np.ones(len(hexagons))).max() == 7


@pytest.mark.filterwarnings("ignore")
def test_agrees_with_esda():
    from esda.getisord import G_Local
    from libpysal.weights import DistanceBand

    values = counts(np.random.default_rng(0), 2000, (1000, 1000))
    theirs = G_Local(values, DistanceBand(HEXAGONS.centres, 220), transform="B", star=True, permutations=0)
    ours = gi_star(HEXAGONS, values)
    assert ours.z == pytest.approx(theirs.Zs, abs=1e-6)
    assert (ours.p >= 2 * theirs.p_norm - 1e-9).all()


@pytest.mark.parametrize("points", [30, 300, 10_000])
def test_an_even_scatter_seldom_has_a_hot_spot(points):
    random = np.random.default_rng(points)
    assert sum(gi_star(HEXAGONS, counts(random, points)).hot.any() for _ in range(60)) <= 5


def test_spots_are_classed_by_their_history():
    random = np.random.default_rng(0)
    stays, goes, comes = (1000, 1000), (3000, 1000), (2000, 3000)
    classes = classify_hot_spots(HEXAGONS, counts(random, 1000, stays, goes), counts(random, 1000, stays, comes))
    at = HEXAGONS.cell_of(*np.transpose([stays, goes, comes, (3500, 3500)]))
    assert list(classes[at]) == [PERSISTENT, FADING, NEW, ""]


def test_the_rim_of_a_steady_spot_is_seldom_new_or_fading():
    random = np.random.default_rng(0)
    runs = (classify_hot_spots(HEXAGONS, *(counts(random, 1000, (1000, 1000)) for _ in "ab")) for _ in range(30))
    assert sum(bool({NEW, FADING} & set(classes)) for classes in runs) <= 3


def test_no_points_are_no_hot_spots():
    assert set(classify_hot_spots(HEXAGONS, np.zeros(len(HEXAGONS)), np.zeros(len(HEXAGONS)))) == {""}
