"""Give each row a point: the file's own if it has one, else the geocoder's, and a safe one beside it."""

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import from_distinct
from darkfigure.records.row_addresses import RowAddresses, is_house, names_a_street
from geo.address import Address
from geo.blocks import BLUR_M, blur
from geo.geocoder import Geocoder
from geo.location import Location
from geo.projection import metres_between

# A long block's middle can be far from a record on it; beyond this the record's own point, blurred, is truer.
_NEAR_BLOCK_POINT_M = 130.0
_NOWHERE = Location(np.nan, np.nan, np.nan, np.nan, "", np.nan)


def place_rows(
    addresses: RowAddresses, longitude: np.ndarray, latitude: np.ndarray, geocoder: Geocoder
) -> dict[str, np.ndarray | pa.Array]:
    own = ~np.isnan(longitude)
    of_row = addresses.of_row
    wanted = np.bincount(of_row[~own], minlength=len(addresses.parsed)) > 0
    found = [
        (_locate(geocoder, address) if address and needed else None) or _NOWHERE
        for address, needed in zip(addresses.parsed, wanted.tolist(), strict=True)
    ]
    exact_y, exact_x, safe_y, safe_x, radius = np.array([(*one[:4], one.radius_m) for one in found]).reshape(-1, 5).T
    own_x, own_y = _safe_points(addresses, longitude, latitude, geocoder)
    others = np.flatnonzero(~own)

    def column(own_values: np.ndarray, found_values: np.ndarray) -> np.ndarray:
        own_values[others] = found_values[of_row[others]]
        return own_values

    precisions = [one.precision for one in found] + [_own_precision(address) for address in addresses.parsed]
    return {
        "latitude": column(own_y, safe_y),
        "longitude": column(own_x, safe_x),
        "exact_latitude": column(latitude.copy(), exact_y),
        "exact_longitude": column(longitude.copy(), exact_x),
        "precision": from_distinct(precisions, of_row + own * np.int32(len(found))),
        "radius_m": column(np.full(len(own), BLUR_M, np.float32), radius),
        "mappable": own | np.array([one.mappable for one in found], bool)[of_row],
    }


def _locate(geocoder: Geocoder, address: Address) -> Location | None:
    return geocoder.locate(address) or (None if names_a_street(address) else geocoder.locate_place(address.label()))


def _own_precision(address: Address | None) -> str:
    if address and is_house(address):
        return "address"
    return "crossing" if address and address.cross and address.number is None else "block"


def _safe_points(
    addresses: RowAddresses, longitude: np.ndarray, latitude: np.ndarray, geocoder: Geocoder
) -> tuple[np.ndarray, np.ndarray]:
    spots = [address and geocoder.index.block_point(address) for address in addresses.parsed]
    block_x, block_y = np.array([spot[:2] if spot else (np.nan, np.nan) for spot in spots]).reshape(-1, 2).T
    x, y = block_x[addresses.of_row], block_y[addresses.of_row]
    apart = ~(metres_between(x, y, longitude, latitude) <= _NEAR_BLOCK_POINT_M) & ~np.isnan(longitude)
    x[apart], y[apart] = blur(longitude[apart], latitude[apart])
    return x, y
