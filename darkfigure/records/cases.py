"""Which rows are one case: a file may have a row for each victim or each charge."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.readers.columns import Column
from darkfigure.records.arrays import codes_of, first_rows

_DAY = 86_400


def group_cases(
    numbers: Column, *, number_codes: np.ndarray, numbering: np.ndarray, seconds: np.ndarray, seriousness: np.ndarray
) -> tuple[Column, np.ndarray, np.ndarray]:
    """For each row: its case's text key, whether the row stands for the case, and the case's place among such rows.

    `number_codes` is -1 for a row with no case number. `numbering` tells apart files whose numbers are unrelated.
    """
    blank = number_codes < 0
    # Only rows whose number repeats need any work, and in most files they are few.
    rows = np.flatnonzero(~blank & (np.bincount(number_codes + 1, minlength=1)[number_codes + 1] > 1))
    by_number = codes_of(number_codes[rows])
    cases = codes_of(by_number, numbering[rows])
    apart = np.abs(seconds[rows] - seconds[rows][first_rows(cases)[cases]]) > 60 * _DAY
    # A victim may die long after the crime, but if most repeats are far apart the numbers are being reused.
    if apart.sum() > max(5, 0.5 * (len(rows) - len(first_rows(cases)))):
        cases = codes_of(cases, seconds[rows] // _DAY)

    most_serious = np.lexsort((seriousness[rows], cases))
    stands_for_case = np.ones(len(seconds), bool)
    stands_for_case[rows[most_serious]] = np.diff(cases[most_serious], prepend=-1) != 0

    places = np.cumsum(stands_for_case, dtype=np.int32) - 1
    places[rows] = places[rows[most_serious][stands_for_case[rows[most_serious]]]][cases]

    firsts = np.arange(len(seconds))
    firsts[rows] = rows[first_rows(cases)[cases]]
    needs_row = blank.copy()
    needs_row[rows] = firsts[rows] != rows[first_rows(by_number)[by_number]]
    keys = numbers.take(firsts) if len(rows) else numbers
    if needs_row.any():
        keys = pc.if_else(
            needs_row, pc.binary_join_element_wise(keys, pa.array(firsts + 1).cast(pa.string()), "#"), keys
        )
    return keys, stands_for_case, places
