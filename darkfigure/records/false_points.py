"""Coordinates that a file gives when it has none. Their rows are placed by address instead."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from darkfigure.records.arrays import codes_of, distinct_in_group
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


def shared_points(
    longitude: np.ndarray, latitude: np.ndarray, points: np.ndarray, addresses: RowAddresses
) -> Iterator[Suspect]:
    """Points given to addresses all over town: a geocoder's answer when it fails."""
    numbered = (points >= 0) & addresses.where(lambda one: one.number is not None)
    if not numbered.any():
        return
    streets = codes_of(pa.array([address.street.name if address else "" for address in addresses.parsed]))
    street_counts = distinct_in_group(points[numbered], streets[addresses.of_row[numbered]])
    shared = np.flatnonzero(street_counts >= _MANY_STREETS)
    # A file that rounds all its points to a coarse grid has many such points, and none is false.
    if len(shared) > min(100, max(3, 0.05 * np.count_nonzero(street_counts))):
        return
    for point in shared:
        rows = np.flatnonzero(points == point)
        reason = f"Addresses on {street_counts[point]} different streets are given this one point."
        yield point_label(longitude[rows[0]], latitude[rows[0]]), reason, rows
