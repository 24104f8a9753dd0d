"""Which rows are one case: a file may have a row for each victim or each charge."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.readers.columns import Column
from darkfigure.records.arrays import codes_of, first_rows

_DAY = 86_400


def group_cases(
    numbers: Column, *, number_codes: np.ndarray, numbering: np.ndarray, seconds: np.ndarray, seriousness: np.ndarray
) -> tuple[Column, np.ndarray]:
    """A text key that only the rows of one case share, and whether each row is the one that stands for its case.

    `number_codes` is -1 for a row with no case number. `numbering` tells apart files whose numbers are unrelated.
    """
    rows = np.arange(len(seconds))
    cases = codes_of(np.where(number_codes < 0, -1 - rows, number_codes.astype(np.int64) * 64 + numbering))
    firsts = first_rows(cases)[cases]
    later = firsts != rows
    # A victim may die long after the crime, but if most repeats are far apart the numbers are being reused.
    if later.any() and np.mean(np.abs(seconds[later] - seconds[firsts[later]]) > 60 * _DAY) > 0.5 and later.sum() > 5:
        cases = codes_of(cases, seconds // _DAY)
        firsts = first_rows(cases)[cases]
    rank = seriousness.astype(np.int64) * len(rows) + rows
    top = np.full(len(rows), np.iinfo(np.int64).max)
    np.minimum.at(top, cases, rank)
    return _keys(numbers, number_codes, firsts), top[cases] == rank


def _keys(numbers: Column, number_codes: np.ndarray, firsts: np.ndarray) -> Column:
    """The case's number, with its first row appended where that number is blank or is another case's too."""
    keys = numbers.take(firsts)
    unique = (number_codes >= 0) & (first_rows(codes := codes_of(number_codes))[codes] == firsts)
    if unique.all():
        return keys
    return pc.if_else(unique, keys, pc.binary_join_element_wise(keys, pa.array(firsts + 1).cast(pa.string()), "#"))
