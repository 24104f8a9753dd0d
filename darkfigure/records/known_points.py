"""The police files' own coordinates teach the street index where blocks and crossings are."""

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import distinct, from_distinct
from darkfigure.records.arrays import rank_in_group
from darkfigure.records.row_addresses import RowAddresses
from geo.stored_addresses import from_stored_forms, stored_form
from geo.street_index import StreetIndex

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
    return pa.table(
        {
            "address": from_distinct(texts, addresses.of_row[rows]),
            "longitude": longitude[rows],
            "latitude": latitude[rows],
        }
    )


def add_known_points(index: StreetIndex, points: pa.Table) -> None:
    if not points.num_rows:
        return
    texts, of_row = distinct(points["address"])
    addresses = from_stored_forms(texts)
    index.add_known_points(addresses, points["longitude"].to_numpy(), points["latitude"].to_numpy(), positions=of_row)
