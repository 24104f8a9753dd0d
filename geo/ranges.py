"""Points along address ranges."""

from collections.abc import Sequence

import numpy as np
import shapely

from geo.address import BLOCK_NUMBERS
from geo.blocks import Integers
from geo.projection import Floats, metres_between
from geo.repeats import repeats
from geo.street_data import Range

_STEP_M = 50.0
_MAX_STEPS = 100
# A wider range is a filler such as 1-99999, and says nothing of where a block lies.
MAX_RANGE_NUMBERS = 5_000


def sample_blocks(ranges: Sequence[Range]) -> tuple[Integers, Integers, Floats, Floats]:
    """Points along the stretch of each range that each block takes: position in `ranges`, block, and coordinates."""
    first = np.array([one.first for one in ranges])
    last = np.array([one.last for one in ranges])
    low, high = np.minimum(first, last), np.maximum(first, last)
    along, vertices, begins, lengths = _measure([one.geometry for one in ranges])

    owner, step = repeats(high // BLOCK_NUMBERS - low // BLOCK_NUMBERS + 1)
    block = (low[owner] // BLOCK_NUMBERS + step) * BLOCK_NUMBERS
    numbers = (high - low + 1)[owner]
    start = (np.maximum(block, low[owner]) - low[owner]) / numbers
    share = (np.minimum(block + BLOCK_NUMBERS, high[owner] + 1) - low[owner]) / numbers - start
    # An odd number of points, so that one is the middle.
    counts = 2 * np.clip(np.ceil(share * lengths[owner] / (2 * _STEP_M)), 1, _MAX_STEPS).astype(np.int64) + 1
    piece, step = repeats(counts)
    fraction = start[piece] + share[piece] * (step + 0.5) / counts[piece]
    owner = owner[piece]
    distance = begins[owner] + lengths[owner] * np.where(first[owner] > last[owner], 1 - fraction, fraction)
    return owner, block[piece], np.interp(distance, along, vertices[:, 0]), np.interp(distance, along, vertices[:, 1])


def house_on(ranges: Sequence[Range], number: int) -> list[tuple[float, float]]:
    """Where the number falls on each range that holds it, those on its own side of the street first."""
    holding = [one for one in ranges if min(one.first, one.last) <= number <= max(one.first, one.last)]
    holding.sort(key=lambda one: (one.first - number) % 2)
    fractions = [(number - one.first) / (one.last - one.first) if one.last != one.first else 0.5 for one in holding]
    points = [one.geometry.interpolate(part, normalized=True) for one, part in zip(holding, fractions, strict=True)]
    return [(x, y) for x, y in shapely.get_coordinates(points).tolist()]


def _measure(lines: list[shapely.Geometry]) -> tuple[Floats, Floats, Floats, Floats]:
    """Lay all lines end to end: each vertex's distance along them, the vertices, and each line's start and length."""
    parts, line_of_part = shapely.get_parts(lines, return_index=True)
    vertices, part = shapely.get_coordinates(parts, return_index=True)
    steps = metres_between(*vertices[1:].T, *vertices[:-1].T)
    along = np.r_[0, np.cumsum(np.where(np.diff(part) == 0, steps, 0) + 1e-4)]
    starts = np.searchsorted(line_of_part[part], np.arange(len(lines) + 1))
    return along, vertices, along[starts[:-1]], along[starts[1:] - 1] - along[starts[:-1]]
