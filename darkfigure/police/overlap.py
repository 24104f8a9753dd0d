"""Put the files' rows together, counting once what overlapping exports share. The newer export's row is kept."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.police.offences import kind_of
from darkfigure.police.row_codes import RowAddresses, codes_of, distinct_in_group, parse_addresses, rank_in_group
from darkfigure.readers.columns import distinct
from darkfigure.readers.police.police_files import ROW_SCHEMA, PoliceTable
from extraction.incident_types import INCIDENT_TYPES

_DAY = 86_400
_PLACEHOLDER_SPREAD = 5
_NO_PAIRS = np.empty(0, np.int64), np.empty(0, np.int64)
Pairs = tuple[np.ndarray, np.ndarray]

MAX_POLICE_FILES = 63  # one bit each in `files_mask`


@dataclass(frozen=True)
class _Evidence:
    """For each row of all the files. Codes are -1 where a row has no such value."""

    ids: np.ndarray
    cases: np.ndarray
    seconds: np.ndarray
    dated: np.ndarray
    has_time: np.ndarray
    blocks: np.ndarray
    points: np.ndarray
    types: np.ndarray


@dataclass(frozen=True)
class _Overlap:
    kept: np.ndarray
    files_mask: np.ndarray
    numbering: list[int]  # for each file; files whose case numbers mean the same cases share a value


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
    if (filler := _placeholders(cases, seconds, addresses.of_row)).any():
        in_id = filler & np.asarray(pc.equal(rows["id"], rows["case"]))
        ids, cases = np.where(in_id, -1, ids), np.where(filler, -1, cases)
        for name, blank in ("id", in_id), ("case", filler):
            rows = rows.set_column(rows.column_names.index(name), name, pc.if_else(blank, "", rows[name]))
    named = _with_ids(rows, tables, file_of_row)
    if len(files) < 2:
        return Merged(named, addresses, file_of_row, np.ones(len(types), np.int64), types, seconds, cases, file_of_row)

    longitude, latitude = rows["longitude"].to_numpy(), rows["latitude"].to_numpy()
    evidence = _Evidence(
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
    overlap = _find_overlap(evidence, file_of_row, sorted(range(len(files)), key=lambda file: files[file].latest))
    kept = overlap.kept
    numbering = np.array(overlap.numbering, np.int8)[file_of_row]
    per_row = (file_of_row, overlap.files_mask, types, seconds, cases, numbering)
    return Merged(named.filter(kept), addresses.take(kept), *(values[kept] for values in per_row))


def _placeholders(codes: np.ndarray, seconds: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The rows whose number, such as 99999999, recurs in many months of one year and at many places."""
    rows = np.flatnonzero((codes >= 0) & (np.bincount(codes + 1)[codes + 1] >= _PLACEHOLDER_SPREAD))
    if not len(rows):
        return np.zeros(len(codes), bool)
    months = seconds[rows].astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    groups = codes_of(codes[rows], months // 12)
    spread = np.minimum(distinct_in_group(groups, months % 12), distinct_in_group(groups, places[rows]))
    return np.isin(codes, codes[rows[spread[groups] >= _PLACEHOLDER_SPREAD]])


def _with_ids(rows: pa.Table, tables: Mapping[str, PoliceTable], file_of_row: np.ndarray) -> pa.Table:
    """A row with no id of its own is named by its position, so that a link can still point to it."""
    blank = pc.equal(rows["id"], "")
    if not pc.any(blank).as_py():
        return rows
    positions = np.concatenate([np.arange(1, file.rows.num_rows + 1) for file in tables.values()])
    prefixes = pa.array([f"{name} row" if len(tables) > 1 else "row" for name in tables]).take(file_of_row)
    names = pc.binary_join_element_wise(prefixes, pa.array(positions).cast(pa.string()), " ")
    return rows.set_column(rows.column_names.index("id"), "id", pc.if_else(blank, names, rows["id"]))


def _identifier_codes(rows: pa.Table, *, several_files: bool) -> tuple[np.ndarray, np.ndarray]:
    """Codes for the ids and the case numbers, -1 for a blank. Across files, 201504153 and 2015-004153 agree."""
    ids, cases = rows["id"], rows["case"]
    if not several_files:
        codes = np.where(pc.equal(cases, ""), -1, codes_of(cases))
        return codes, codes
    plain = pc.utf8_upper(pa.chunked_array([*ids.chunks, *cases.chunks], pa.string()))
    plain = pc.replace_substring_regex(
        plain, r"^([A-Z]*)[^A-Z0-9]*(?:(?:19|20)(\d\d)|(\d\d)[-/ ])[^A-Z0-9]*0*(\d)", r"\1\2\3\4"
    )
    plain = pc.utf8_ltrim(pc.replace_substring_regex(plain, r"[^A-Z0-9]", ""), "0")
    codes = np.where(pc.equal(plain, ""), -1, codes_of(plain))
    return codes[: len(ids)], codes[len(ids) :]


def _find_overlap(evidence: _Evidence, file_of_row: np.ndarray, oldest_first: list[int]) -> _Overlap:
    kept = np.ones(len(file_of_row), bool)
    masks = 1 << file_of_row.astype(np.int64)
    numbering = list(range(len(oldest_first)))
    rows = [np.flatnonzero(file_of_row == file) for file in numbering]
    periods = [_period(evidence, own) for own in rows]
    for older, newer in combinations(oldest_first, 2):
        start, end = max(periods[older][0], periods[newer][0]), min(periods[older][1], periods[newer][1])
        old, new = rows[older][kept[rows[older]]], rows[newer]
        if start > end + _DAY or not len(old):
            continue
        by_id = _pairs_by_identifier(evidence, old, new)
        if by_id is not None:
            numbering = [numbering[newer] if value == numbering[older] else value for value in numbering]
            old, new = (own[evidence.ids[own] < 0] for own in (old, new))
        old, new = (
            own[np.abs(evidence.seconds[own] - (start + end) / 2) <= (end - start) / 2 + _DAY] for own in (old, new)
        )
        for replaced, replacing in by_id or _NO_PAIRS, _pairs_by_content(evidence, old, new):
            kept[replaced] = False
            masks[replacing] |= masks[replaced]
    return _Overlap(kept, masks, numbering)


def _period(evidence: _Evidence, rows: np.ndarray) -> tuple[float, float]:
    seconds = evidence.seconds[rows][evidence.dated[rows]]
    return (float(seconds.min()), float(seconds.max())) if len(seconds) else (np.inf, -np.inf)


def _pair(old: np.ndarray, new: np.ndarray, *keys: np.ndarray) -> Pairs:
    """Pair rows with equal keys one to one, the first with the first and the second with the second."""
    if not len(old) or not len(new):
        return _NO_PAIRS
    both = np.concatenate([old, new])
    groups = codes_of(*(key[both] for key in keys))
    slots = codes_of(groups, np.concatenate([rank_in_group(groups[: len(old)]), rank_in_group(groups[len(old) :])]))
    # Each old row has a slot of its own, numbered by its position.
    partners = slots[len(old) :]
    found = partners < len(old)
    return old[partners[found]], new[found]


def _pairs_by_identifier(evidence: _Evidence, old: np.ndarray, new: np.ndarray) -> Pairs | None:
    """None if the two files number their records independently."""
    replaced, replacing = _NO_PAIRS
    related = False
    # The newer export cannot speak for a row from before it begins, such as the first of a case's two deaths.
    within = ~evidence.dated | (evidence.seconds >= _period(evidence, new)[0] // _DAY * _DAY)
    for key in evidence.ids, evidence.cases:
        left, right = old[key[old] >= 0], new[key[new] >= 0]
        if not _same_records(evidence, *_pair(left, right, key)):
            continue
        names_rows = key is evidence.ids and all(np.bincount(key[own]).max(initial=0) < 2 for own in (left, right))
        left = left if names_rows else left[within[left]]
        by_case_alone, related = related, True
        for keys in (key, evidence.types, evidence.seconds // _DAY), (key, evidence.types), (key,):
            left, right = left[~np.isin(left, replaced)], right[~np.isin(right, replacing)]
            if len(keys) == 1:
                # A file of robberies does not amend the homicide of the same case.
                left = left[np.isin(evidence.types[left], evidence.types[new])]
            one, other = _pair(left, right, *keys)
            # Some agencies begin their numbers again each year.
            same = (_days_apart(evidence, one, other) < 180) | _same_place(evidence, one, other)
            if by_case_alone:  # rows with ids of their own that differ are one only if they are of one day
                has_ids = (evidence.ids[one] >= 0) & (evidence.ids[other] >= 0)
                same &= ~has_ids | (_days_apart(evidence, one, other) <= 1)
            replaced, replacing = np.concatenate([replaced, one[same]]), np.concatenate([replacing, other[same]])
    return (replaced, replacing) if related else None


def _same_records(evidence: _Evidence, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether rows with equal ids tell of the same things, as they do not where the ids are row numbers."""
    near = _days_apart(evidence, one, other) <= 1.5
    placed = ((evidence.blocks[one] >= 0) & (evidence.blocks[other] >= 0)) | (
        (evidence.points[one] >= 0) & (evidence.points[other] >= 0)
    )
    same_moment = evidence.has_time[one] & (evidence.seconds[one] // 60 == evidence.seconds[other] // 60)
    same_type = evidence.types[one] == evidence.types[other]
    agree = near & (_same_place(evidence, one, other) | (same_type & (same_moment | ~placed)))
    return bool(agree.sum() > 0.5 * near.sum() and (agree.sum() >= 20 or agree.sum() >= 0.5 * len(one)))


def _days_apart(evidence: _Evidence, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.abs(evidence.seconds[one] - evidence.seconds[other]) / _DAY


def _same_place(evidence: _Evidence, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    blocks, points = evidence.blocks, evidence.points
    return ((blocks[one] >= 0) & (blocks[one] == blocks[other])) | ((points[one] >= 0) & (points[one] == points[other]))


def _pairs_by_content(evidence: _Evidence, old: np.ndarray, new: np.ndarray) -> Pairs:
    """Rows alike in time, place and type, if so many are alike that the files must be exports of one source."""
    old, new = (own[np.isin(evidence.types[own], evidence.types[other])] for own, other in ((old, new), (new, old)))
    if not len(old) or not len(new):
        return _NO_PAIRS
    timed = evidence.has_time[old].any() and evidence.has_time[new].any()
    addressed = (evidence.blocks[old] >= 0).any() and (evidence.blocks[new] >= 0).any()
    places = evidence.blocks if addressed else evidence.points
    one, other = _pair(old, new, evidence.seconds // (60 if timed else _DAY), places, evidence.types)
    placed_pairs = np.count_nonzero(places[one] >= 0)
    placed_rows = min(np.count_nonzero(places[own] >= 0) for own in (old, new))
    return (one, other) if placed_pairs >= max(1, 0.3 * placed_rows) else _NO_PAIRS
