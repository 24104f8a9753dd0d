import base64
import gzip
import json

import numpy as np
import pytest
import shapely

from geo.maps.layers import Scale, Surface, make_basemap
from geo.projection import Projection


@pytest.fixture
def unpack():
    return lambda packed: json.loads(gzip.decompress(base64.b64decode(packed)))


@pytest.fixture
def basemap():
    bounds = (9.97, 49.98, 10.03, 50.02)
    street = shapely.LineString([(9.98, 50), (10.02, 50)])
    return make_basemap(bounds, streets=[street], names=["Quill St"], boundary=shapely.box(*bounds))


@pytest.fixture
def hill():
    """A surface 40 km wide whose peak is 15 km east and 12 km north of the projection's centre."""
    centres = np.linspace(-19_950, 19_950, 400)
    values = np.exp(-((centres - 15_000) ** 2 + (centres[:, None] - 12_000) ** 2) / 1e6)
    return Surface(values, (-20_000, -20_000, 20_000, 20_000), Projection(10, 50), Scale("Height", 0, 1))
