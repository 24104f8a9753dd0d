"""The police files' rows as one table of records, grouped into cases."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.police.counts import OffenceCount, StandIn
from darkfigure.police.offences import offence_columns
from darkfigure.police.overlap import Merged, merge_files
from darkfigure.police.place_names import name_places, street_names
from darkfigure.police.placing import add_known_points, collect_known_points, place_rows
from darkfigure.police.row_codes import RowAddresses, codes_of, first_rows, names_a_street, point_codes
from darkfigure.police.stand_ins import Rows, Suspect, find_stand_ins, impossible_points, shared_points
from darkfigure.readers.columns import Column, distinct, from_distinct
from darkfigure.readers.offence_names import seriousness
from darkfigure.readers.police.police_files import PoliceTable
from darkfigure.schema import RECORDS, conform
from extraction.incident_types import INCIDENT_TYPES
from geo.geocoding.geocoder import Geocoder, OnlineLookup
from geo.geocoding.street_index import StreetIndex
from geo.places.words import is_surely_a_place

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


@dataclass(frozen=True)
class Records:
    table: pa.Table
    offences: list[OffenceCount]
    stand_ins: list[StandIn]
    counts: dict[str, int]
    known_points: pa.Table
    streets: set[str]  # the names of those that the rows or the street files hold


def assemble_records(
    tables: Mapping[str, PoliceTable],
    index: StreetIndex,
    *,
    offence_types: Mapping[str, str],
    stand_ins: Mapping[str, bool] | None = None,
    online: OnlineLookup | None = None,
    add_listed_places: Callable[[], object] = lambda: None,
) -> Records:
    """Merge, type and place the files' rows. The files' own points and named places are added to `index`.

    `add_listed_places` is called between the two, since a listed address may be known only from those points.
    `stand_ins` overrules the detection: a listed label is cleared with False, and any block is marked with True.
    """
    merged = merge_files(tables, offence_types)
    rows, addresses = merged.rows, merged.addresses
    what_happened, offences = offence_columns(rows, offence_types)
    blocks = addresses.block_labels()

    verdicts = _Verdicts(stand_ins or {}, rows.num_rows)
    longitude, latitude = rows["longitude"].to_numpy(), rows["latitude"].to_numpy()
    false_point = verdicts.apply(impossible_points(longitude, latitude, merged.file_of_row))
    points = np.where(false_point, -1, point_codes(longitude, latitude))
    false_point |= verdicts.apply(shared_points(longitude, latitude, points, addresses))
    points[false_point] = -1
    longitude, latitude = np.where(false_point, np.nan, longitude), np.where(false_point, np.nan, latitude)

    # Whole-column work releases the GIL, so it runs beside the work on each address.
    with ThreadPoolExecutor(1) as helper:
        evidence = Rows(
            rows, blocks, from_distinct(addresses.names, addresses.of_row), merged.types, points, merged.file_of_row
        )
        is_block = addresses.where(lambda address: address.number is not None or address.cross)
        detecting = helper.submit(lambda: list(find_stand_ins(evidence, longitude, latitude, is_block=is_block)))
        grouping = helper.submit(_cases, merged)
        known_points = collect_known_points(addresses, longitude, latitude, np.where(is_block, points, -1))
        add_known_points(index, known_points)
        add_listed_places()
        addresses = name_places(addresses, longitude, latitude, Geocoder(index))
        places = place_rows(addresses, longitude, latitude, Geocoder(index, online=online))
    case, first_of_case, case_number = grouping.result()
    # A burglary's row would name the hall of a rape in the same case.
    sexual = merged.types == INCIDENT_TYPES.index("sexual")
    sexual |= (what_happened["charges"] >> INCIDENT_TYPES.index("sexual") & 1).astype(bool)
    labels = addresses.public_labels(withheld=np.bincount(case_number[sexual], minlength=len(sexual))[case_number] > 0)
    stand_in = verdicts.apply(detecting.result())
    stand_in |= verdicts.apply(verdicts.marked_blocks(labels))
    unplaced = np.isnan(places["latitude"])
    no_place = unplaced & ~addresses.where(names_a_street) & ~_at_a_named_place(addresses)
    stand_in |= false_point & no_place

    table = conform(
        {
            "id": rows["id"],
            "case": case,
            "first_of_case": first_of_case,
            "case_number": case_number,
            "file": from_distinct(list(tables), merged.file_of_row),
            "files_mask": merged.files_mask,
            **{name: rows[name] for name in ("date", "has_time", "date_end", "reported", "date_is_report")},
            "year": pc.year(rows["date"]).cast(pa.int16()),
            **what_happened,
            "parsed": addresses.block_forms(),
            "address": labels,
            "place": from_distinct(addresses.names, addresses.of_row),
            "exact_address": addresses.exact_labels(),
            **places,
            "stand_in": stand_in,
            "masked": stand_in | no_place,
            "mappable": ~stand_in & places["mappable"],
        },
        RECORDS,
    )
    counts = {
        "rows": sum(police.rows.num_rows for police in tables.values()),
        "records": table.num_rows,
        "cases": int(first_of_case.sum()),
        "placed": int(np.count_nonzero(~unplaced)),
        "stand_ins": int(stand_in.sum()),
        "undated": table["date"].null_count,
        "unmapped": sum(offence.rows for offence in offences if offence.source == "unmapped"),
    }
    counts["overlapping"] = counts["rows"] - counts["records"]
    return Records(table, offences, verdicts.listed, counts, known_points, street_names(addresses, index))


def _at_a_named_place(addresses: RowAddresses) -> np.ndarray:
    return np.array(list(map(is_surely_a_place, addresses.names)), bool)[addresses.of_row]


def _cases(merged: Merged) -> tuple[Column, np.ndarray, np.ndarray]:
    return group_cases(
        merged.rows["case"],
        number_codes=merged.case_codes,
        numbering=merged.numbering,
        seconds=merged.seconds,
        seriousness=np.array([seriousness(name) for name in INCIDENT_TYPES], np.int8)[merged.types],
    )


class _Verdicts:
    """Lists each suspected location, and applies it unless the user has said otherwise."""

    def __init__(self, chosen: Mapping[str, bool], row_count: int) -> None:
        self.listed: list[StandIn] = []
        self._chosen = {label.casefold(): verdict for label, verdict in chosen.items()}
        self._row_count = row_count

    def apply(self, suspects: Iterable[Suspect]) -> np.ndarray:
        marked = np.zeros(self._row_count, bool)
        for label, reason, rows in suspects:
            if len(rows):
                applied = self._chosen.pop(label.casefold(), True)
                self.listed.append(StandIn(label, reason, len(rows), applied))
                marked[rows] |= applied
        return marked

    def marked_blocks(self, blocks: pa.DictionaryArray) -> list[Suspect]:
        if not any(self._chosen.values()):
            return []
        labels, of_row = distinct(blocks)
        return [
            (label, "Marked in the study's settings.", np.flatnonzero(of_row == position))
            for position, label in enumerate(labels)
            if self._chosen.get(label.casefold())
        ]
