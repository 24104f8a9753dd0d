"""Find the records that are worth comparing with each claim."""

from collections.abc import Iterator

import numpy as np

from darkfigure.linking.claims import Claims
from darkfigure.linking.record_index import RecordIndex
from darkfigure.linking.shelves import NEIGHBOUR_CELLS, DayShelves, Ints, block_key
from darkfigure.linking.weights import (
    KIND_LIKELIHOOD,
    KINDS,
    LATEST_DAYS,
    MISDATED_DAYS,
    USUAL_EARLY_DAYS,
    USUAL_LATE_DAYS,
)

NARROW_DAYS = 31  # dates this close are searched for records of every kind
_MOST_NEAR = 5000
_MOST_ANYWHERE = 20
_MOST_DISTANT = 60  # where more share a place over years, none of them says anything


def candidate_pairs(claims: Claims, index: RecordIndex) -> tuple[Ints, Ints]:
    """Distinct pairs of a claim and a record's row."""
    rows = max(1, len(index.day))
    pairs = np.unique(np.concatenate([claim * rows + row for claim, row in _searches(claims, index)]))
    return pairs // rows, pairs % rows


def _searches(claims: Claims, index: RecordIndex) -> Iterator[tuple[Ints, Ints]]:
    def search(shelves: DayShelves, who: Ints, keys: Ints, first: Ints, last: Ints, most: int) -> tuple[Ints, Ints]:
        questions, rows = shelves.between(keys, first[who], last[who], most=most)
        return who[questions], rows

    def with_kind(who: Ints, keys: Ints) -> Ints:
        return keys * len(KINDS) + claims.type[who]

    # A record known only by its month is filed under the month's first and last day.
    first = claims.first_day - USUAL_EARLY_DAYS - (31 if index.by_month else 0)
    last = claims.last_day + USUAL_LATE_DAYS
    recent = np.maximum(first, claims.last_day - NARROW_DAYS - USUAL_EARLY_DAYS - (31 if index.by_month else 0))
    recent = np.where(claims.undated, claims.last_day - 3, recent)
    latest = claims.last_day + LATEST_DAYS[claims.type]

    placed = np.flatnonzero(claims.cell >= 0)
    who = np.repeat(placed, len(NEIGHBOUR_CELLS))
    cells = (claims.cell[placed, None] + NEIGHBOUR_CELLS).ravel()
    yield search(index.by_cell, who, cells, recent, last, _MOST_NEAR)
    yield search(index.by_cell_and_kind, who, with_kind(who, cells), first - 7, latest, _MOST_DISTANT)

    who, streets = claims.recorded_streets()
    yield search(index.by_street, who, streets, recent, last, _MOST_NEAR)
    yield search(index.by_street_and_kind, who, with_kind(who, streets), first - 7, latest, _MOST_DISTANT)
    blocks = block_key(streets, claims.block[who])
    yield search(index.by_block_and_kind, who, with_kind(who, blocks), first, latest, _MOST_NEAR)
    yield search(index.by_block_and_kind, who, with_kind(who, blocks), first - MISDATED_DAYS, first, _MOST_DISTANT)
    yield search(index.undated_by_block, who, blocks, first * 0, first * 0, _MOST_DISTANT)

    who, kinds = np.nonzero((KIND_LIKELIHOOD[claims.type] >= 0.05) | (np.array(KINDS) == "other"))
    yield search(index.placeless_by_kind, who, kinds, recent, last, _MOST_NEAR)
    everyone = np.arange(len(claims))
    # Where a kind is rare, one on the same day anywhere in town may be it, at an address that the story got wrong.
    yield search(index.by_kind, everyone, claims.type, claims.first_day, claims.last_day + 1, _MOST_ANYWHERE)
    yield search(index.placeless_by_kind, everyone, claims.type, first, latest, _MOST_DISTANT)
