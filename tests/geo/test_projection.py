import numpy as np
import pytest
import shapely
from geopy.distance import geodesic

from geo.projection import Projection, metres_between


def test_distances_agree_with_the_geodesic():
    x, y = Projection.around([-90, -90.1, 0], [40, 40.1, 0]).to_metres([-90, -90.2], [40, 40.1])
    true = geodesic((40, -90), (40.1, -90.2)).meters
    assert np.hypot(x[1] - x[0], y[1] - y[0]) == pytest.approx(true, rel=1e-4)
    assert metres_between(-90, 40, -90.2, 40.1) == pytest.approx(true, rel=5e-3)


def test_geometry_round_trip():
    projection, box = Projection.around(-90, 40), shapely.box(-90.1, 39.9, -89.9, 40.1)
    assert projection.geometry_to_degrees(projection.geometry_to_metres(box)).equals_exact(box, 1e-9)
