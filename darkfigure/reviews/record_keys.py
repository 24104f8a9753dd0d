"""Name a police record in a verdict, and find it again in a later build."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from darkfigure.reviews.store import RecordKey
from darkfigure.store.results import Results


def keys_of(results: Results, rows: Sequence[int]) -> list[RecordKey]:
    positions = np.array(rows, dtype=np.int64)
    dates = results.record_column("date").to_numpy()[positions].astype("datetime64[s]").astype(str).tolist()
    ids, addresses, offences = (
        results.record_column(name).take(positions).astype("str").fillna("").tolist()
        for name in ("id", "address", "offence")
    )
    return list(map(RecordKey, ids, dates, addresses, offences))


def find_unchanged(results: Results, keys: Collection[RecordKey]) -> dict[RecordKey, int]:
    """The row of each record that is still as it was seen. One with a new id counts if nothing else is like it."""
    if not keys:
        return {}
    wanted = np.array([key.date for key in keys], dtype="datetime64[s]")
    dates = results.record_column("date")
    near = dates.isin(wanted) & results.record_column("address").isin({key.address for key in keys} | {None})
    rows = np.flatnonzero(near).tolist()
    cases = results.record_column("case_number").to_numpy()
    alike: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for row, key in zip(rows, keys_of(results, rows), strict=True):
        alike[key.date, key.address, key.offence].setdefault(key.id, row)
    found = {}
    for key in keys:
        rows_by_id = alike[key.date, key.address, key.offence]
        if key.id in rows_by_id:
            found[key] = rows_by_id[key.id]
        elif len({cases[row] for row in rows_by_id.values()}) == 1:
            found[key] = min(rows_by_id.values())
    return found


def find_amended(results: Results, keys: Collection[RecordKey]) -> dict[RecordKey, int]:
    """The row of each record that kept its id, and its day or its address, while the police changed the rest."""
    if not keys:
        return {}
    rows = np.flatnonzero(results.record_column("id").isin({key.id for key in keys})).tolist()
    by_id = defaultdict(list)
    for row, key in zip(rows, keys_of(results, rows), strict=True):
        if not key.id.startswith("row "):  # given where a file has no ids, and so not the record's own
            by_id[key.id].append((row, key))
    return {
        old: row
        for old in keys
        for row, new in reversed(by_id[old.id])
        if new.date[:10] == old.date[:10] or new.address == old.address
    }
