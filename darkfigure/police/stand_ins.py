"""Locations that stand in for the scene: made-up coordinates, a police station, or the few points given to rapes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.police.row_codes import RowAddresses, codes_of, distinct_in_group, first_rows
from darkfigure.readers.columns import Column, distinct
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.geocoding.blocks import blur
from geo.projection import metres_between

# A label, a reason, and the rows concerned.
Suspect = tuple[str, str, np.ndarray]

_FAR_M = 100_000
_MANY_STREETS = 8
_BY_ADDRESS = "The rows are placed by their addresses where possible."

_WITHHELD_TYPES = ("sexual", "homicide")
_COMPARED_ROWS = 20_000

_POLICE_PREMISES = r"police|sheriff|precinct|public safety|law enforcement"
_POLICE_ADDRESS = r"(police|sheriff'?s?|public safety) (station|dep|head|hq|office|build)|\b(pd|police) lobby"
_WALK_IN_REPORTS = (
    r"\blost|\bfound|warrant|regist|surrender|safe ?keeping|information|courtesy|non.?crim|fugitive|fraud|identity"
)
_SHOPS = r"shop ?lif|retail|store|\bmall\b|\bshop|supermarket"
_BUSIEST_PLACES = 40


@dataclass(frozen=True)
class Rows:
    """The columns that show whether a place stands in for others."""

    table: pa.Table  # date, offence, premises, district
    blocks: pa.DictionaryArray
    names: pa.DictionaryArray
    types: np.ndarray  # positions in INCIDENT_TYPES
    points: np.ndarray  # as from `point_codes`
    file_of_row: np.ndarray


def find_stand_ins(
    rows: Rows, longitude: np.ndarray, latitude: np.ndarray, *, is_block: np.ndarray
) -> Iterator[Suspect]:
    """`is_block` marks the rows whose address is finer than a whole street; the others go by their point."""
    labels, block_of_row = distinct(rows.blocks)
    points = rows.points
    places = np.where(is_block, block_of_row, np.where(points < 0, -1, len(labels) + points))

    def name(row: int) -> str:
        return labels[block_of_row[row]] if is_block[row] else _point_label(longitude[row], latitude[row])

    for texts, of_row in (labels, block_of_row), distinct(rows.names):
        for position in np.flatnonzero(_matches(texts, _POLICE_ADDRESS)):
            yield texts[position], "The address names a police building.", np.flatnonzero(of_row == position)
    for here, reason in _stations(rows, places):
        yield name(here[0]), reason, here
    table = rows.table
    days = table["date"].to_numpy().astype("datetime64[D]").astype(np.int64)
    finest = np.where(points < 0, places, len(labels) + points)
    yield from _withheld_scenes(finest, rows.types, rows.file_of_row, distinct(table["district"])[1], days, name=name)


def _point_label(longitude: float, latitude: float) -> str:
    x, y = blur(longitude, latitude)
    return f"Near {y:.3f}, {x:.3f}"


def impossible_points(longitude: np.ndarray, latitude: np.ndarray, file_of_row: np.ndarray) -> Iterator[Suspect]:
    zero = (
        (longitude == 0) & (np.abs(latitude) <= 1)
        | (latitude == 0)
        | (np.abs(longitude) <= 1) & (np.abs(latitude) <= 1)
    )
    yield "0, 0", f"The file writes 0, 0 where it has no point or withholds it. {_BY_ADDRESS}", np.flatnonzero(zero)
    far = (np.abs(longitude) > 180) | (np.abs(latitude) > 90)
    for file in range(int(file_of_row.max(initial=0)) + 1):
        rows = np.flatnonzero((file_of_row == file) & ~np.isnan(longitude) & ~zero & ~far)
        if len(rows):
            x, y = longitude[rows], latitude[rows]
            distance = metres_between(x, y, np.median(x[:: len(x) // 9999 + 1]), np.median(y[:: len(y) // 9999 + 1]))
            far[rows] = distance > max(_FAR_M, 20 * np.quantile(distance, 0.75, method="lower"))
    reason = f"These points lie far outside the file's area. {_BY_ADDRESS}"
    yield "Far from the other records", reason, np.flatnonzero(far & ~zero)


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
        reason = f"Addresses on {street_counts[point]} different streets are given this one point. {_BY_ADDRESS}"
        yield _point_label(longitude[rows[0]], latitude[rows[0]]), reason, rows


def _withheld_scenes(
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


def _matches(texts: list[str], pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(pa.array(texts, pa.string()), pattern, ignore_case=True))


def _rows_matching(column: Column, pattern: str) -> np.ndarray:
    texts, of_row = distinct(column)
    return _matches(texts, pattern)[of_row]


def _stations(rows: Rows, places: np.ndarray) -> Iterator[tuple[np.ndarray, str]]:
    """Being busy is not enough, or every mall would be one: the records must be those of a front desk."""
    counts = np.bincount(places + 1)[1:]
    if np.count_nonzero(counts) < 20:
        return
    offence, premises = rows.table["offence"], rows.table["premises"]

    def share_by_place(marked: np.ndarray) -> np.ndarray:
        return np.bincount(places[marked] + 1, minlength=len(counts) + 1)[1:] / np.maximum(counts, 1)

    is_walk_in = _rows_matching(offence, _WALK_IN_REPORTS)
    walk_ins, at_police = share_by_place(is_walk_in), share_by_place(_rows_matching(premises, _POLICE_PREMISES))
    shops = share_by_place(_rows_matching(offence, _SHOPS) | _rows_matching(premises, _SHOPS))
    busiest = np.argsort(-counts, kind="stable")[:_BUSIEST_PLACES]
    usual = np.median(counts[counts > 0])
    city_mix = np.bincount(rows.types, minlength=len(INCIDENT_TYPES)) / len(rows.types)
    for place in dict.fromkeys([*busiest, *np.flatnonzero((at_police >= 0.5) & (counts >= 10))]):
        if at_police[place] >= 0.5 and counts[place] >= 10:
            reason = f"The file itself calls {at_police[place]:.0%} of the places here police premises."
        elif counts[place] < max(15, 8 * usual) or shops[place] > 0.05:
            continue
        elif counts[place] >= counts[busiest[0]] / 2 and walk_ins[place] >= max(0.2, 2.5 * is_walk_in.mean()):
            reason = (
                f"Probably a police station: it is among the busiest places, and {walk_ins[place]:.0%} of its "
                "records are front-desk business (lost property, warrants, fraud), "
                f"against {is_walk_in.mean():.0%} in all."
            )
        elif counts[place] >= 2.5 * counts[busiest[2]] and _has_mix(rows.types[places == place], city_mix):
            reason = (
                f"Probably a default address: it has {counts[place] / counts[busiest[2]]:.0f} times the records of the "
                "third busiest place, of every kind, in much the same mix as the whole file."
            )
        else:
            continue
        yield np.flatnonzero(places == place), reason


def _has_mix(types: np.ndarray, city_mix: np.ndarray) -> bool:
    """A real place draws its own kinds of crime: few are both burgled and robbed as often as the city at large."""
    mix = np.bincount(types, minlength=len(city_mix)) / len(types)
    common = city_mix >= 0.03
    common[INCIDENT_TYPES.index("other")] = False
    return bool(common.sum() >= 3 and np.mean(mix[common] >= 0.35 * city_mix[common]) > 0.85)
