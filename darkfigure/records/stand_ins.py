"""Real places that stand in for the scene: a police station, or one point for a whole precinct."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.readers.columns import Column, distinct
from darkfigure.records.arrays import codes_of, first_rows
from darkfigure.records.false_points import Suspect, point_label
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS

_POLICE_PREMISES = r"police|sheriff|precinct|public safety|law enforcement"
_POLICE_ADDRESS = r"(police|sheriff'?s?|public safety) (station|dep|head|hq|office|build)|\b(pd|police) lobby"
_DESK_BUSINESS = (
    r"\blost|\bfound|warrant|regist|surrender|safe ?keeping|information|courtesy|non.?crim|fugitive|fraud|identity"
)
_SHOPS = r"shop ?lif|retail|store|\bmall\b|\bshop|supermarket"
_BUSIEST_PLACES = 40
_COMPARED_ROWS = 20_000
_WITHHELD_TYPES = ("sexual", "homicide")


@dataclass(frozen=True)
class Rows:
    """The columns that show whether a place stands in for others."""

    table: pa.Table  # date, offence, premises, district
    blocks: pa.DictionaryArray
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
    for position in np.flatnonzero(_matches(labels, _POLICE_ADDRESS)):
        yield labels[position], "The address names a police building.", np.flatnonzero(block_of_row == position)
    for here, reason in _stations(rows, places):
        first = here[0]
        yield (
            labels[block_of_row[first]] if is_block[first] else point_label(longitude[first], latitude[first]),
            reason,
            here,
        )
    yield from _district_points(rows, np.where(points < 0, places, len(labels) + points))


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

    is_desk = _rows_matching(offence, _DESK_BUSINESS)
    desk, at_police = share_by_place(is_desk), share_by_place(_rows_matching(premises, _POLICE_PREMISES))
    shops = share_by_place(_rows_matching(offence, _SHOPS) | _rows_matching(premises, _SHOPS))
    busiest = np.argsort(-counts, kind="stable")[:_BUSIEST_PLACES]
    usual = np.median(counts[counts > 0])
    city_mix = np.bincount(rows.types, minlength=len(INCIDENT_TYPES)) / len(rows.types)
    for place in dict.fromkeys([*busiest, *np.flatnonzero((at_police >= 0.5) & (counts >= 10))]):
        if at_police[place] >= 0.5 and counts[place] >= 10:
            reason = f"The file itself calls {at_police[place]:.0%} of the places here police premises."
        elif counts[place] < max(15, 8 * usual) or shops[place] > 0.05:
            continue
        elif counts[place] >= counts[busiest[0]] / 2 and desk[place] >= max(0.2, 2.5 * is_desk.mean()):
            reason = (
                f"Probably a police station: it is among the busiest places, and {desk[place]:.0%} of its records are "
                f"front-desk business (lost property, warrants, fraud), against {is_desk.mean():.0%} in all."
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


def _district_points(rows: Rows, places: np.ndarray) -> Iterator[Suspect]:
    """Sensitive types that fall on a few points, while other records of the same file fall on many."""
    districts = distinct(rows.table["district"])[1]
    days = rows.table["date"].to_numpy().astype("datetime64[D]").astype(np.int64)

    def separate(chosen: np.ndarray) -> np.ndarray:
        """Some of the rows, one for each place and day, since the rows of one incident do share a place."""
        some = np.flatnonzero(chosen)
        some = some[:: len(some) // _COMPARED_ROWS + 1]
        return some[first_rows(codes_of(places[some], days[some]))]

    for incident_type in _WITHHELD_TYPES:
        of_type = rows.types == INCIDENT_TYPES.index(incident_type)
        found = np.zeros(len(places), bool)
        for file in np.unique(rows.file_of_row[of_type]):
            placed = (rows.file_of_row == file) & (places >= 0)
            own, others = separate(placed & of_type), separate(placed & ~of_type)
            if _one_point_each(places, districts, own, others):
                found |= placed & of_type
            elif len(own) >= 20 and len(others) >= len(own):
                others = others[:: len(others) // len(own)]
                points, counts = np.unique(places[own], return_counts=True)
                crowded = counts >= 3
                if counts[crowded].sum() > 0.7 * len(own) and len(points) < 0.3 * len(np.unique(places[others])):
                    found |= placed & of_type & np.isin(places, points[crowded])
        reason = "Records of this type share a few points, unlike the others: the scene is withheld."
        yield f"{TYPE_LABELS[incident_type]}, at one point a district", reason, np.flatnonzero(found)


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
