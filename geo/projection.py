"""One local projection in metres, for every distance, grid and density."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from pyproj import Proj

Floats = NDArray[np.float64]

METRES_A_DEGREE = 111_195.0


@dataclass(frozen=True)
class Projection:
    """Transverse Mercator centred on a study: true to 1 part in 10,000 within 90 km east or west."""

    longitude: float
    latitude: float

    @classmethod
    def around(cls, longitude: ArrayLike, latitude: ArrayLike) -> Self:
        """Centre on one point, or on the median of many, which stray points do not move."""
        longitudes, latitudes = np.asarray(longitude, dtype=float), np.asarray(latitude, dtype=float)
        return cls(round(float(np.nanmedian(longitudes)), 6), round(float(np.nanmedian(latitudes)), 6))

    @cached_property
    def _proj(self) -> "Proj":
        from pyproj import Proj

        return Proj(proj="tmerc", lon_0=self.longitude, lat_0=self.latitude, ellps="WGS84")

    def to_metres(self, longitude: ArrayLike, latitude: ArrayLike) -> tuple[Floats, Floats]:
        x, y = self._proj(np.asarray(longitude, dtype=float), np.asarray(latitude, dtype=float))
        return np.asarray(x), np.asarray(y)

    def to_degrees(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Return longitudes and latitudes."""
        longitude, latitude = self._proj(np.asarray(x, dtype=float), np.asarray(y, dtype=float), inverse=True)
        return np.asarray(longitude), np.asarray(latitude)

    def geometry_to_metres(self, geometry: Any) -> Any:
        """Project a shapely geometry, or an array of them."""
        import shapely

        return shapely.transform(geometry, lambda points: np.column_stack(self.to_metres(*points.T)))

    def geometry_to_degrees(self, geometry: Any) -> Any:
        import shapely

        return shapely.transform(geometry, lambda points: np.column_stack(self.to_degrees(*points.T)))


def metres_between(
    longitude: ArrayLike, latitude: ArrayLike, to_longitude: ArrayLike, to_latitude: ArrayLike
) -> Floats:
    """Distance on the ground between points in degrees; good to 0.5% across a city, with no projection to set up."""
    east = np.subtract(longitude, to_longitude) * np.cos(np.radians(np.add(latitude, to_latitude) / 2))
    return np.hypot(east, np.subtract(latitude, to_latitude)) * METRES_A_DEGREE
