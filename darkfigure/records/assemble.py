"""The police files' rows as one table of records."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.readers.columns import Column, distinct, from_distinct
from darkfigure.readers.police.read import PoliceTable
from darkfigure.records.arrays import point_codes
from darkfigure.records.cases import group_cases
from darkfigure.records.false_points import Suspect, impossible_points, shared_points
from darkfigure.records.known_points import add_known_points, collect_known_points
from darkfigure.records.merging import Merged, merge_files
from darkfigure.records.offences import kind_of, seriousness
from darkfigure.records.placing import place_rows
from darkfigure.records.row_addresses import names_a_street
from darkfigure.records.stand_ins import Rows, find_stand_ins
from darkfigure.records.summaries import OffenceCount, StandIn
from extraction.incident_types import INCIDENT_TYPES
from geo.geocoder import Geocoder, LastRung
from geo.street_index import StreetIndex


@dataclass(frozen=True)
class Records:
    table: pa.Table
    offences: list[OffenceCount]
    stand_ins: list[StandIn]
    counts: dict[str, int]
    known_points: pa.Table


def assemble_records(
    tables: Mapping[str, PoliceTable],
    index: StreetIndex,
    *,
    offence_types: Mapping[str, str],
    stand_ins: Mapping[str, bool] | None = None,
    online: LastRung | None = None,
) -> Records:
    """Merge, type and place the files' rows. The files' own points are added to `index`.

    `stand_ins` overrules the detection: a listed label is cleared with False, and any block is marked with True.
    """
    merged = merge_files(tables, offence_types)
    rows, addresses = merged.rows, merged.addresses
    offence_columns, offences = _offence_columns(rows["offence"], offence_types)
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
        evidence = Rows(rows, blocks, merged.types, points, merged.file_of_row)
        is_block = addresses.where(lambda address: address.number is not None or address.cross)
        detecting = helper.submit(lambda: list(find_stand_ins(evidence, longitude, latitude, is_block=is_block)))
        grouping = helper.submit(_cases, merged)
        known_points = collect_known_points(addresses, longitude, latitude, np.where(is_block, points, -1))
        add_known_points(index, known_points)
        places = place_rows(addresses, longitude, latitude, Geocoder(index, online=online))
    case, first_of_case, case_number = grouping.result()
    stand_in = verdicts.apply(detecting.result())
    stand_in |= verdicts.apply(verdicts.marked_blocks(blocks))
    unplaced = np.isnan(places["latitude"])
    no_place = unplaced & ~addresses.where(names_a_street)
    stand_in |= false_point & no_place

    table = pa.table(
        {
            "id": rows["id"],
            "case": case,
            "first_of_case": first_of_case,
            "case_number": case_number,
            "file": from_distinct(list(tables), merged.file_of_row),
            "files_mask": merged.files_mask,
            **{name: rows[name] for name in ("date", "has_time", "date_end", "reported", "date_is_report")},
            "year": pc.year(rows["date"]).cast(pa.int16()),
            **offence_columns,
            "address": blocks,
            "exact_address": addresses.exact_labels(),
            **places,
            "stand_in": stand_in,
            "masked": stand_in | no_place,
            "mappable": ~stand_in & places["mappable"],
        }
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
    return Records(table, offences, verdicts.listed, counts, known_points)


def _cases(merged: Merged) -> tuple[Column, np.ndarray, np.ndarray]:
    return group_cases(
        merged.rows["case"],
        number_codes=merged.case_codes,
        numbering=merged.numbering,
        seconds=merged.seconds,
        seriousness=np.array([seriousness(name) for name in INCIDENT_TYPES], np.int8)[merged.types],
    )


def _offence_columns(column: pa.ChunkedArray, chosen: Mapping[str, str]) -> tuple[dict[str, Any], list[OffenceCount]]:
    names, of_row = distinct(column)
    judged = [kind_of(name, chosen) for name in names]
    kinds = [kind for kind, _ in judged]
    columns = {
        "offence": from_distinct(names, of_row),
        "type": from_distinct([kind.type for kind in kinds], of_row),
        "vague": np.array([kind.vague for kind in kinds], bool)[of_row],
        "minor": np.array([kind.minor for kind in kinds], bool)[of_row],
        "may_hide": from_distinct([",".join(kind.may_hide) for kind in kinds], of_row),
    }
    counts = np.bincount(of_row, minlength=len(names)).tolist()
    listed = [
        OffenceCount(name, kind.type, kind.vague, source, count)
        for name, (kind, source), count in zip(names, judged, counts, strict=True)
        if count
    ]
    return columns, sorted(listed, key=lambda offence: (-offence.rows, offence.offence))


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
