"""A police file's columns, turned into the one shape that records are made from."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.privacy import hide_house_numbers
from darkfigure.readers.columns import Column, from_distinct, is_missing, map_text
from darkfigure.readers.police.addresses import read_addresses
from darkfigure.readers.police.coordinates import read_coordinates
from darkfigure.readers.police.guess import guess_town
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.towns import find_town, nearest_town
from darkfigure.readers.police.when import read_when
from darkfigure.readers.tables import TableFile
from darkfigure.records.offences import DETAIL_SEPARATOR, classify_offence
from extraction.incident_types import TYPE_LABELS

NOT_A_RECORD = "with no date, offence or place (totals or notes)"

_NO_WORDS = r"(?i)^((grand )?totals?|sum|count)?[^a-z]*$"
_NO_ID = [
    "0",
    "-",
    "--",
    "N/A",
    "n/a",
    "NA",
    "NULL",
    "null",
    "(null)",
    "None",
    "NONE",
    "nan",
    "NaN",
    "Unknown",
    "UNKNOWN",
]
_VIOLENT_TYPES = ("homicide", "sexual", "assault", "robbery", "weapons")
_LABEL = pa.dictionary(pa.int32(), pa.string())
ROW_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "case"), pa.string()),
        **dict.fromkeys(("date", "date_end", "reported"), pa.timestamp("s")),
        **dict.fromkeys(("has_time", "date_is_report"), pa.bool_()),
        **dict.fromkeys(("offence", "address", "district", "premises"), _LABEL),
        **dict.fromkeys(("longitude", "latitude"), pa.float64()),
    }
)


@dataclass
class PoliceTable:
    rows: pa.Table  # as in ROW_SCHEMA
    layout: Layout  # with every guess filled in
    skipped: dict[str, int]
    warnings: list[str]
    latest: np.datetime64


def shape_rows(table: pa.Table, file: TableFile, layout: Layout, *, city: str) -> PoliceTable:
    """Rows of a file, all or some, under a layout whose columns are settled."""
    town = city or guess_town(file.head)

    def find_zone() -> str | None:
        centre = locating.result().centre()
        home = find_town(town) or (nearest_town(*centre) if centre else None)
        return home.timezone if home else None

    # Dates are mostly Arrow's work and addresses mostly Python's, so the two can share the cores.
    with ThreadPoolExecutor(1) as helper:
        addresses = helper.submit(read_addresses, table, layout)
        locating = helper.submit(read_coordinates, table, layout, town=town, file_name=file.name)
        identifiers = helper.map(partial(_identifiers, table), (layout.id or layout.case, layout.case or layout.id))
        offences, file_type, warnings = _offences(table, layout, file.name)
        violent_share = _violent_share(offences)
        when = read_when(
            table, file.head, layout, file_name=file.name, find_zone=find_zone, violent_share=violent_share
        )
    points = locating.result()
    rows = pa.table(
        {
            **dict(zip(("id", "case"), identifiers, strict=True)),
            **when.columns,
            "offence": offences,
            "address": addresses.result(),
            "longitude": points.longitude,
            "latitude": points.latitude,
            "district": _labels(table, layout.district),
            "premises": _labels(table, layout.premises),
        },
        schema=ROW_SCHEMA,
    )
    rows, skipped = _without_notes(rows, table, layout)
    if undated := rows["date"].null_count:
        warnings.append(f"{undated:,} of its rows have no readable date.")
    if not layout.has_place():
        warnings.append("No column of addresses or coordinates was found, so nothing in it can be mapped or matched.")
    if not layout.date and not layout.day:
        warnings.append(f"It dates its rows only to the {'month' if layout.month else 'year'}.")
    resolved = msgspec.structs.replace(
        layout, date_order=when.order, utc=when.utc, time_zone=when.time_zone, crs=points.crs, file_type=file_type
    )
    return PoliceTable(rows, resolved, skipped, [*points.warnings, *when.warnings, *warnings], when.latest)


def _violent_share(offences: pa.DictionaryArray) -> float:
    kinds = [classify_offence(name) for name in offences[:: len(offences) // 500 + 1].to_pylist()]
    return sum(bool(kind and kind.type in _VIOLENT_TYPES and not kind.minor) for kind in kinds) / max(len(kinds), 1)


def _without_notes(rows: pa.Table, table: pa.Table, layout: Layout) -> tuple[pa.Table, dict[str, int]]:
    """Drop undated rows that are not records, such as a line of totals under a report."""
    undated = np.flatnonzero(rows["date"].is_null())
    filled = sum(np.asarray(pc.not_equal(column.take(undated), ""), int) for column in table.columns)
    offence, address = (rows[name].take(undated).cast(pa.string()) for name in ("offence", "address"))
    wordless = pc.match_substring_regex(pc.binary_join_element_wise(offence, address, ""), _NO_WORDS)
    notes = undated[(filled <= 1) | (np.asarray(wordless) & bool(layout.offence))]
    if not len(notes):
        return rows, {}
    return rows.take(np.delete(np.arange(rows.num_rows), notes)), {NOT_A_RECORD: len(notes)}


def _identifiers(table: pa.Table, name: str | None) -> Column:
    if not name:
        return pa.repeat("", table.num_rows)
    column = table[name]
    if pc.any(pc.ends_with(column, ".0")).as_py():
        column = pc.replace_substring_regex(column, r"^(\d+)\.0$", r"\1")
    # A spreadsheet turns 201500004153 into 2.015E+11, which no longer tells one case from another.
    lost = pc.or_(pc.match_substring(column, "E+"), pc.is_in(column, pa.array(_NO_ID)))
    return pc.if_else(lost, "", column) if pc.any(lost).as_py() else column


def _labels(table: pa.Table, name: str | None) -> pa.DictionaryArray:
    return map_text(_tidy, table[name]) if name else from_distinct([""], np.zeros(table.num_rows, int))


def _tidy(*cells: str) -> str:
    parts = (" ".join(cell.split())[:200] for cell in cells if not is_missing(cell))
    return DETAIL_SEPARATOR.join(dict.fromkeys(parts))


def _offences(table: pa.Table, layout: Layout, file_name: str) -> tuple[pa.DictionaryArray, str | None, list[str]]:
    if layout.offence:
        columns = (table[name] for name in (layout.offence, layout.detail) if name)
        # Officers sometimes type an address where the offence should be.
        return map_text(lambda *cells: hide_house_numbers(_tidy(*cells)), *columns), None, []
    file_type, offence, warnings = layout.file_type, TYPE_LABELS.get(layout.file_type or "", ""), []
    if file_type is None:
        words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", file_name.partition(".")[0])).capitalize()
        kind = classify_offence(words)
        if kind and not kind.vague and kind.type != "other":
            file_type, offence = kind.type, words
            warnings = [
                f"It has no offence column; by its name, every row is taken as {TYPE_LABELS[kind.type].lower()}."
            ]
        else:
            warnings = ["It has no offence column, so its rows have no type. Choose a type for the whole file."]
    return from_distinct([offence], np.zeros(table.num_rows, int)), file_type, warnings
