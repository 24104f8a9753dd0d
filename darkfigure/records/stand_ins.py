"""Real places that stand in for the scene: a police station, a default address, a precinct's point."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.readers.columns import Column, distinct
from darkfigure.records.false_points import Suspect, point_label
from darkfigure.records.withheld import withheld_scenes
from extraction.incident_types import INCIDENT_TYPES

_POLICE_PREMISES = r"police|sheriff|precinct|public safety|law enforcement"
_POLICE_ADDRESS = r"(police|sheriff'?s?|public safety) (station|dep|head|hq|office|build)|\b(pd|police) lobby"
_DESK_BUSINESS = (
    r"\blost|\bfound|warrant|regist|surrender|safe ?keeping|information|courtesy|non.?crim|fugitive|fraud|identity"
)
_SHOPS = r"shop ?lif|retail|store|\bmall\b|\bshop|supermarket"
_BUSIEST_PLACES = 40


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

    def name(row: int) -> str:
        return labels[block_of_row[row]] if is_block[row] else point_label(longitude[row], latitude[row])

    for position in np.flatnonzero(_matches(labels, _POLICE_ADDRESS)):
        yield labels[position], "The address names a police building.", np.flatnonzero(block_of_row == position)
    for here, reason in _stations(rows, places):
        yield name(here[0]), reason, here
    table = rows.table
    days = table["date"].to_numpy().astype("datetime64[D]").astype(np.int64)
    finest = np.where(points < 0, places, len(labels) + points)
    yield from withheld_scenes(finest, rows.types, rows.file_of_row, distinct(table["district"])[1], days, name=name)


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
