"""Give each row a point and a safe one beside it. The files' own coordinates teach the street index first."""

import numpy as np
import pyarrow as pa

from darkfigure.police.row_codes import RowAddresses, is_house, rank_in_group
from darkfigure.readers.columns import distinct, from_distinct
from darkfigure.schema import KNOWN_POINTS
from geo.addresses.address import Address, from_stored_forms, stored_form
from geo.geocoding.blocks import BLUR_M, blur
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.geocoding.named_places import PLACE_BLUR_M, PLACE_RADIUS_M, are_apart
from geo.geocoding.street_index import StreetIndex
from geo.projection import metres_between

_POINTS_AN_ADDRESS = 12


def collect_known_points(
    addresses: RowAddresses, longitude: np.ndarray, latitude: np.ndarray, points: np.ndarray
) -> pa.Table:
    """A few distinct points for each address, as a table that can be stored. Rows with a point of -1 are left out."""
    rows = np.flatnonzero(points >= 0)
    # One row for each point, and one for each address in case it shares its points with another.
    chosen = np.zeros(len(points), bool)
    for codes in points[rows], addresses.of_row[rows]:
        last = np.full(codes.max(initial=-1) + 1, -1)
        last[codes] = rows
        chosen[last[last >= 0]] = True
    rows = np.flatnonzero(chosen)
    rows = rows[rank_in_group(addresses.of_row[rows]) < _POINTS_AN_ADDRESS]
    texts = [stored_form(address) for address in addresses.parsed]
    columns = from_distinct(texts, addresses.of_row[rows]), longitude[rows], latitude[rows]
    return pa.table(list(columns), schema=KNOWN_POINTS)


def add_known_points(index: StreetIndex, points: pa.Table) -> None:
    if not points.num_rows:
        return
    texts, of_row = distinct(points["address"])
    addresses = from_stored_forms(texts)
    index.add_known_points(addresses, points["longitude"].to_numpy(), points["latitude"].to_numpy(), positions=of_row)


# A long block's middle can be far from a record on it; beyond this the record's own point, blurred, is truer.
_NEAR_BLOCK_POINT_M = 130.0
_NOWHERE = Location(np.nan, np.nan, np.nan, np.nan, "", np.nan)


def place_rows(
    addresses: RowAddresses, longitude: np.ndarray, latitude: np.ndarray, geocoder: Geocoder
) -> dict[str, np.ndarray | pa.Array]:
    of_row = addresses.of_row
    vague = _at_a_street_point(addresses, longitude, latitude, geocoder.index)
    own = ~np.isnan(longitude) & ~vague
    wanted = np.bincount(of_row[~own], minlength=len(addresses.parsed)) > 0
    found = [
        (_locate(geocoder, address, name) if needed else None) or _NOWHERE
        for address, name, needed in zip(addresses.parsed, addresses.names, wanted.tolist(), strict=True)
    ]
    # Where nothing better is known of its block, such a row keeps the point that it has.
    own |= vague & ~np.array([one.mappable for one in found], bool)[of_row]
    exact_y, exact_x, safe_y, safe_x, radius = np.array([(*one[:4], one.radius_m) for one in found]).reshape(-1, 5).T
    own_x, own_y = _safe_points(addresses, longitude, latitude, geocoder)
    others = np.flatnonzero(~own)

    def column(own_values: np.ndarray, found_values: np.ndarray) -> np.ndarray:
        own_values[others] = found_values[of_row[others]]
        return own_values

    precisions = [one.precision for one in found] + list(map(_own_precision, addresses.parsed, addresses.names))
    return {
        "latitude": column(own_y, safe_y),
        "longitude": column(own_x, safe_x),
        "exact_latitude": column(latitude.copy(), exact_y),
        "exact_longitude": column(longitude.copy(), exact_x),
        "precision": from_distinct(precisions, of_row + own * np.int32(len(found))),
        "radius_m": column(np.where(addresses.is_named, np.float32(PLACE_RADIUS_M), np.float32(BLUR_M)), radius),
        "mappable": own | np.array([one.mappable for one in found], bool)[of_row],
    }


def _at_a_street_point(
    addresses: RowAddresses, longitude: np.ndarray, latitude: np.ndarray, index: StreetIndex
) -> np.ndarray:
    """Marks the numbered rows that have the one point which the file gives to many blocks of their street."""
    marked = np.zeros(len(longitude), bool)
    if shared := {street: known.stand_ins for street, known in index.streets.items() if known.stand_ins}:
        rows = np.flatnonzero(addresses.where(lambda one: one.number is not None and one.street in shared))
        points = [complex(*point) for own in shared.values() for point in own]
        marked[rows] = np.isin(longitude[rows] + 1j * latitude[rows], points)
    return marked & ~addresses.is_named


def _locate(geocoder: Geocoder, address: Address | None, name: str) -> Location | None:
    """A place's own point is finer than its address's, unless the address shows this to be another branch."""
    by_address = geocoder.locate(address) if address else None
    if by_address and not geocoder.index.ground.is_in_reach(by_address.longitude, by_address.latitude):
        by_address = None  # a slip of the pen has hit on another town's street
    by_name = geocoder.locate_place(name) if name else None
    return by_address if not by_name or (by_address and are_apart(by_address, by_name)) else by_name


def _own_precision(address: Address | None, name: str) -> str:
    if name and not address:
        return "place"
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
    apart &= addresses.is_named
    x[apart], y[apart] = blur(longitude[apart], latitude[apart], metres=PLACE_BLUR_M)
    return x, y
