"""Sensitive types whose scenes are withheld: they fall on a few points, while the file's other records do not."""

from collections.abc import Callable, Iterator

import numpy as np

from darkfigure.records.arrays import codes_of, first_rows
from darkfigure.records.false_points import Suspect
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS

_WITHHELD_TYPES = ("sexual", "homicide")
_COMPARED_ROWS = 20_000


def withheld_scenes(
    places: np.ndarray,
    types: np.ndarray,
    file_of_row: np.ndarray,
    districts: np.ndarray,
    days: np.ndarray,
    *,
    name: Callable[[int], str],
) -> Iterator[Suspect]:
    """The arrays hold a code for each row; a place is -1 where there is none. `name` labels a row's place."""

    def separate(chosen: np.ndarray) -> np.ndarray:
        """Some of the rows, one for each place and day, since the rows of one incident do share a place."""
        some = np.flatnonzero(chosen)
        some = some[:: len(some) // _COMPARED_ROWS + 1]
        return some[first_rows(codes_of(places[some], days[some]))]

    for incident_type in _WITHHELD_TYPES:
        label, of_type = TYPE_LABELS[incident_type], types == INCIDENT_TYPES.index(incident_type)
        by_district = np.zeros(len(places), bool)
        collecting: dict[int, int] = {}
        for file in np.unique(file_of_row[of_type]):
            placed = (file_of_row == file) & (places >= 0)
            own, others = separate(placed & of_type), separate(placed & ~of_type)
            if _one_point_each(places, districts, own, others):
                by_district |= placed & of_type
            elif len(crowded := _crowded_points(places[own], places[others])):
                by_district |= placed & of_type & np.isin(places, crowded)
            else:
                collecting |= _collecting_points(places[own], places[others])
        reason = "Records of this type share a few points, unlike the others: the scene is withheld."
        yield f"{label}, at one point a district", reason, np.flatnonzero(by_district)
        for place, percent in collecting.items():
            rows = np.flatnonzero(of_type & (places == place))
            reason = f"It has {percent}% of a file's records of this type: probably where they were reported."
            yield f"{label} at {name(rows[0])}", reason, rows


def _crowded_points(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The busy points, if they hold most of the type and as many other records would spread far wider."""
    points, counts = np.unique(own, return_counts=True)
    if len(own) < 20 or len(others) < len(own):
        return points[:0]
    spread = len(np.unique(others[:: len(others) // len(own)]))
    return (
        points[counts >= 3] if counts[counts >= 3].sum() > 0.7 * len(own) and len(points) < 0.3 * spread else points[:0]
    )


def _collecting_points(own: np.ndarray, others: np.ndarray) -> dict[int, int]:
    """Points with a quarter of the type in a whole town, and their percentages. On a campus it may be a hall."""
    if len(np.unique(others)) < 200:
        return {}
    points, counts = np.unique(own, return_counts=True)
    shares = {int(point): count / len(own) for point, count in zip(points, counts, strict=True) if count >= 5}
    return {
        point: round(100 * share) for point, share in shares.items() if share >= max(0.25, 5 * np.mean(others == point))
    }


def _one_point_each(places: np.ndarray, districts: np.ndarray, own: np.ndarray, others: np.ndarray) -> bool:
    """Whether rows of one district share a point, too often for chance."""
    district_count, point_count = len(np.unique(districts[own])), len(np.unique(places[own]))
    repeats = len(own) - point_count
    if district_count < 3 or point_count - district_count > 0.15 * repeats:
        return False
    same_district = _pairs(codes_of(districts[others]))
    chance = (_pairs(codes_of(districts[others], places[others])) + 1) / (same_district + 2)
    return bool(repeats > 1 and chance**repeats < 0.01)


def _pairs(codes: np.ndarray) -> int:
    counts = np.bincount(codes)
    return int((counts * (counts - 1) // 2).sum())
