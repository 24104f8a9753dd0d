"""Grouping rows by integer codes, without sorting where hashing will do."""

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import Column, encode
from geo.repeats import repeats


def codes_of(*keys: np.ndarray | Column) -> np.ndarray:
    """Number the distinct combinations of the keys from 0, in order of first appearance."""
    codes = None
    for key in keys:
        encoded = encode(pa.array(key) if isinstance(key, np.ndarray) else key)
        own = encoded.indices.to_numpy()
        codes = own if codes is None else codes_of(codes.astype(np.int64) * len(encoded.dictionary) + own)
    assert codes is not None
    return codes


def point_codes(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """A code for each distinct point, and -1 for none."""
    return np.where(np.isnan(longitude), -1, codes_of(longitude + 1000 * latitude))


def first_rows(codes: np.ndarray) -> np.ndarray:
    """The first row of each code, for codes from `codes_of`."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def rank_in_group(codes: np.ndarray) -> np.ndarray:
    """0 for the first row with its code, 1 for the second, and so on."""
    order = np.argsort(codes, kind="stable")
    counts = np.bincount(codes)
    ranks = np.empty(len(codes), np.int32)
    ranks[order] = repeats(counts)[1]
    return ranks


def distinct_in_group(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How many different values each group holds."""
    pairs = np.sort(groups.astype(np.int64) << 32 | values)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 32)
