"""One safe point for each block or crossing, from many points or from the address ranges along a line."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from geo.addresses.address import BLOCK_NUMBERS
from geo.geocoding.location import Spot
from geo.geocoding.street_data import Range
from geo.projection import METRES_A_DEGREE, Floats, metres_between
from geo.repeats import repeats

Integers = NDArray[np.int64]

BLUR_M = 80.0
MIN_RADIUS_M = 60.0

_GAP_M = 300.0
_ONE_BUILDING_M = 25.0
_ON_A_HOUSE_M = 12.0
_CROWD = 8
_FEW_POINTS_RADIUS_M = 120.0
_STRAY_SHARE = 0.25

_STEP_M = 50.0
_MAX_STEPS = 100
# A wider range is a filler such as 1-99999, and says nothing of where a block lies.
MAX_RANGE_NUMBERS = 5_000


def blur(longitude: ArrayLike, latitude: ArrayLike, *, metres: float = BLUR_M) -> tuple[Floats, Floats]:
    """Move points to the centres of a fixed grid, so that they no longer single out a house."""
    step = metres / METRES_A_DEGREE
    centre = (np.floor(np.asarray(latitude, dtype=float) / step) + 0.5) * step
    column = np.floor(np.asarray(longitude, dtype=float) * _shrinkage(centre) / step)
    return np.round((column + 0.5) * step / _shrinkage(centre), 6), np.round(centre, 6)


def block_spots(keys: Integers, longitude: Floats, latitude: Floats, *, houses: bool) -> dict[int, list[Spot]]:
    """One spot for each key, or several where its points lie in separate parts of town.

    Points that may be `houses` are averaged, and blurred where the average would still give one away.
    Others lie along a street's line, and the middle one is kept.
    """
    if not len(keys):
        return {}
    order = np.lexsort((latitude, longitude, keys))
    keys, longitude, latitude = keys[order], longitude[order], latitude[order]
    fresh = np.r_[True, (np.diff(keys) != 0) | (np.diff(longitude) != 0) | (np.diff(latitude) != 0)]
    keys, longitude, latitude = keys[fresh], longitude[fresh], latitude[fresh]

    parts = _parts(keys, longitude, latitude, drop_strays=houses)
    order = np.lexsort((parts, keys))
    order = order[parts[order] >= 0]
    keys, parts, longitude, latitude = keys[order], parts[order], longitude[order], latitude[order]
    starts = np.flatnonzero(np.r_[True, (np.diff(keys) != 0) | (np.diff(parts) != 0)])
    counts = np.diff(np.r_[starts, len(keys)])
    x, y, distance = _centres(starts, counts, longitude, latitude)
    if houses:
        spread, nearest = np.maximum.reduceat(distance, starts), np.minimum.reduceat(distance, starts)
        telling = (counts < 3) | (spread < _ONE_BUILDING_M) | ((nearest < _ON_A_HOUSE_M) & (counts < _CROWD))
        x[telling], y[telling] = blur(x[telling], y[telling])
    else:
        middle = np.lexsort((distance, np.repeat(starts, counts)))[starts]
        x, y = longitude[middle], latitude[middle]
    reach = np.maximum.reduceat(metres_between(longitude, latitude, np.repeat(x, counts), np.repeat(y, counts)), starts)
    # Rounded up, since an exact distance to the farthest house would help to find it.
    radius = np.maximum(np.ceil(reach / 20) * 20, MIN_RADIUS_M)
    if houses:
        # A few points do not show how long their block is.
        radius[counts < _CROWD] = np.maximum(radius[counts < _CROWD], _FEW_POINTS_RADIUS_M)
    spots: dict[int, list[Spot]] = {}
    made = map(Spot._make, zip(x.round(6).tolist(), y.round(6).tolist(), radius.tolist(), strict=True))
    for key, spot in zip(keys[starts].tolist(), made, strict=True):
        spots.setdefault(key, []).append(spot)
    return spots


def _centres(starts: Integers, counts: Integers, longitude: Floats, latitude: Floats) -> tuple[Floats, Floats, Floats]:
    x, y = np.add.reduceat(longitude, starts) / counts, np.add.reduceat(latitude, starts) / counts
    return x, y, metres_between(longitude, latitude, np.repeat(x, counts), np.repeat(y, counts))


def _parts(keys: Integers, longitude: Floats, latitude: Floats, *, drop_strays: bool) -> Integers:
    """Number the separate parts of each key's points; -1 marks strays, such as a record placed at the station."""
    starts = np.flatnonzero(np.r_[True, np.diff(keys) != 0])
    counts = np.diff(np.r_[starts, len(keys)])
    wide = np.maximum.reduceat(_centres(starts, counts, longitude, latitude)[2], starts) > _GAP_M
    parts = np.zeros(len(keys), dtype=np.int64)
    if not wide.any():
        return parts
    row = np.floor(latitude * METRES_A_DEGREE / _GAP_M)
    column = np.floor(longitude * METRES_A_DEGREE * _shrinkage(float(np.median(latitude))) / _GAP_M)
    for start, count in zip(starts[wide].tolist(), counts[wide].tolist(), strict=True):
        span = slice(start, start + count)
        groups = touching(list(zip(column[span].tolist(), row[span].tolist(), strict=True)))
        least = _STRAY_SHARE * max(map(len, groups)) if drop_strays else 0
        for number, members in enumerate(groups):
            parts[span][members] = number if len(members) > least else -1
    return parts


def touching(cells: list[tuple[float, float]]) -> list[list[int]]:
    """Positions in `cells`, grouped where their cells touch."""
    members = defaultdict(list)
    for position, cell in enumerate(cells):
        members[cell].append(position)
    groups = []
    while members:
        cell, group = members.popitem()
        frontier = [cell]
        while frontier:
            column, row = frontier.pop()
            for cell in ((column + across, row + up) for across in (-1, 0, 1) for up in (-1, 0, 1)):
                if cell in members:
                    group += members.pop(cell)
                    frontier.append(cell)
        groups.append(group)
    return groups


def _shrinkage(latitude: Floats | float) -> Floats:
    # By whole degrees, so that a city's grid has straight columns.
    return np.cos(np.radians(np.minimum(np.abs(np.round(latitude)), 89)))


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
