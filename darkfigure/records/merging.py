"""Put the files' rows together, counting once what overlapping exports share."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.readers.columns import distinct
from darkfigure.readers.police.read import PoliceTable
from darkfigure.readers.police.rows import ROW_SCHEMA
from darkfigure.records.arrays import codes_of
from darkfigure.records.offences import kind_of
from darkfigure.records.overlap import Evidence, find_overlap, identifier_codes
from darkfigure.records.row_addresses import RowAddresses, parse_addresses
from extraction.incident_types import INCIDENT_TYPES
from geo.errors import InputError

MAX_POLICE_FILES = 63  # one bit each in `files_mask`


@dataclass(frozen=True)
class Merged:
    """Each array has an entry for each row."""

    rows: pa.Table
    addresses: RowAddresses
    file_of_row: np.ndarray
    files_mask: np.ndarray
    types: np.ndarray
    seconds: np.ndarray
    case_codes: np.ndarray
    numbering: np.ndarray


def merge_files(tables: Mapping[str, PoliceTable], offence_types: Mapping[str, str]) -> Merged:
    files = list(tables.values())
    if len(files) > MAX_POLICE_FILES:
        raise InputError(f"A study takes at most {MAX_POLICE_FILES} police files. Put those of one layout in one ZIP.")
    rows = pa.concat_tables([file.rows for file in files] or [ROW_SCHEMA.empty_table()]).unify_dictionaries()
    file_of_row = np.repeat(np.arange(len(files), dtype=np.int8), [file.rows.num_rows for file in files])
    with ThreadPoolExecutor(1) as helper:
        numbered = helper.submit(_identifier_codes, rows, several_files=len(files) > 1)
        addresses = parse_addresses(file.rows["address"] for file in files)
    ids, cases = numbered.result()
    offences, offence_of_row = distinct(rows["offence"])
    types = np.array([INCIDENT_TYPES.index(kind_of(name, offence_types)[0].type) for name in offences], np.int8)
    types = types[offence_of_row]
    seconds = rows["date"].cast(pa.int64()).fill_null(0).to_numpy()
    named = _with_ids(rows, tables, file_of_row)
    if len(files) < 2:
        return Merged(named, addresses, file_of_row, np.ones(len(types), np.int64), types, seconds, cases, file_of_row)

    longitude, latitude = rows["longitude"].to_numpy(), rows["latitude"].to_numpy()
    evidence = Evidence(
        ids=ids,
        cases=cases,
        seconds=seconds,
        dated=np.asarray(rows["date"].is_valid()),
        has_time=rows["has_time"].to_numpy(),
        blocks=np.where(addresses.where(bool), addresses.block_labels().indices, -1),
        # To about 100 m, since exports round differently.
        points=np.where(np.abs(latitude) > 1, codes_of(longitude.round(3), latitude.round(3)), -1),
        types=types,
    )
    overlap = find_overlap(evidence, file_of_row, sorted(range(len(files)), key=lambda file: files[file].latest))
    kept = overlap.kept
    numbering = np.array(overlap.numbering, np.int8)[file_of_row]
    per_row = (file_of_row, overlap.files_mask, types, seconds, cases, numbering)
    return Merged(named.filter(kept), addresses.take(kept), *(values[kept] for values in per_row))


def _identifier_codes(rows: pa.Table, *, several_files: bool) -> tuple[np.ndarray, np.ndarray]:
    """Codes for the ids and the case numbers, -1 for a blank. One file has no use for the first."""
    if several_files:
        return identifier_codes(rows["id"], rows["case"])
    cases = np.where(pc.equal(rows["case"], ""), -1, codes_of(rows["case"]))
    return cases, cases


def _with_ids(rows: pa.Table, tables: Mapping[str, PoliceTable], file_of_row: np.ndarray) -> pa.Table:
    """A row with no id of its own is named by its position, so that a link can still point to it."""
    blank = pc.equal(rows["id"], "")
    if not pc.any(blank).as_py():
        return rows
    positions = np.concatenate([np.arange(1, file.rows.num_rows + 1) for file in tables.values()])
    prefixes = pa.array([f"{name} row" if len(tables) > 1 else "row" for name in tables]).take(file_of_row)
    names = pc.binary_join_element_wise(prefixes, pa.array(positions).cast(pa.string()), " ")
    return rows.set_column(rows.column_names.index("id"), "id", pc.if_else(blank, names, rows["id"]))
