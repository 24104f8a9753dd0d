"""Coordinates that a file gives when it has none. Their rows are placed by address instead."""

from collections.abc import Iterator

import numpy as np

from darkfigure.records.arrays import codes_of, distinct_in_group, first_rows
from darkfigure.records.row_addresses import RowAddresses
from geo.blocks import blur
from geo.projection import metres_between

# A label, a reason, and the rows concerned.
Suspect = tuple[str, str, np.ndarray]

_FAR_M = 100_000
_MANY_STREETS = 8


def point_label(longitude: float, latitude: float) -> str:
    x, y = blur(longitude, latitude)
    return f"Near {y:.3f}, {x:.3f}"


def impossible_points(longitude: np.ndarray, latitude: np.ndarray, file_of_row: np.ndarray) -> Iterator[Suspect]:
    zero = (
        (longitude == 0) & (np.abs(latitude) <= 1)
        | (latitude == 0)
        | (np.abs(longitude) <= 1) & (np.abs(latitude) <= 1)
    )
    yield "0, 0", "The file writes 0, 0 where it has no point or withholds it.", np.flatnonzero(zero)
    far = (np.abs(longitude) > 180) | (np.abs(latitude) > 90)
    for file in range(int(file_of_row.max(initial=0)) + 1):
        rows = np.flatnonzero((file_of_row == file) & ~np.isnan(longitude) & ~zero & ~far)
        if len(rows):
            x, y = longitude[rows], latitude[rows]
            distance = metres_between(x, y, np.median(x[:: len(x) // 9999 + 1]), np.median(y[:: len(y) // 9999 + 1]))
            far[rows] = distance > max(_FAR_M, 20 * np.quantile(distance, 0.75, method="lower"))
    yield "Far from the other records", "These points lie far outside the file's area.", np.flatnonzero(far & ~zero)


def shared_points(longitude: np.ndarray, latitude: np.ndarray, addresses: RowAddresses) -> Iterator[Suspect]:
    """Points given to addresses all over town: a geocoder's answer when it fails."""
    rows = np.flatnonzero(~np.isnan(longitude) & addresses.where(lambda one: one.number is not None))
    if not len(rows):
        return
    points = codes_of(longitude[rows] + 1000 * latitude[rows])
    streets = codes_of(np.array([address.street.name if address else "" for address in addresses.parsed]))
    firsts = rows[first_rows(points)]
    street_counts = distinct_in_group(points, streets[addresses.of_row[rows]], size=len(firsts))
    shared = np.flatnonzero(street_counts >= _MANY_STREETS)
    # A file that rounds all its points to a coarse grid has many such points, and none is false.
    if len(shared) > 100 or len(shared) > max(3, 0.05 * len(firsts)):
        return
    for point in shared:
        x, y = longitude[firsts[point]], latitude[firsts[point]]
        reason = f"Addresses on {street_counts[point]} different streets are given this one point."
        yield point_label(x, y), reason, np.flatnonzero((longitude == x) & (latitude == y))
