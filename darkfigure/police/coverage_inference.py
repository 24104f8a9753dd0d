"""Infer each police file's area, period and types from its own records, then apply the user's changes."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from darkfigure.days import day_number, to_date
from darkfigure.police.coverage import CoverageEdit, FileCoverage, Span, TypeCoverage
from darkfigure.schema import Columns
from extraction.incident_types import INCIDENT_TYPES
from geo.projection import Projection

_FEWEST_POINTS, _MOST_POINTS = 30, 60_000
_CELL_SIZES_M = (250, 500, 1000, 2000, 4000)
_LONE_SHARE = 0.02  # by Good-Turing, also the share of future records that would fall outside the cells
_STRAY_SHARE = 0.005
_FILLS_BOUNDARY = 0.45


def infer_area(
    longitude: NDArray, latitude: NDArray, boundary: BaseGeometry | None, *, choice: str | None
) -> tuple[BaseGeometry | None, str]:
    """The area, and a few words on where it comes from."""
    if boundary is not None and (choice == "boundary" or len(latitude) < _FEWEST_POINTS):
        return boundary, "the study's boundary"
    if len(latitude) < 3:
        return None, "the blocks that its records name"
    step = len(latitude) // _MOST_POINTS + 1
    longitude, latitude = longitude[::step], latitude[::step]
    projection = Projection.around(longitude, latitude)
    ground = projection.geometry_to_degrees(_ground(*projection.to_metres(longitude, latitude)))
    if boundary is None:
        return ground, "where its records lie"
    shared = shapely.intersection(shapely.make_valid(boundary), shapely.make_valid(ground))
    if choice is None and shared.area >= _FILLS_BOUNDARY * boundary.area:
        return boundary, "the study's boundary"
    return shared, "the part of the boundary where its records lie"


def _ground(x: NDArray, y: NDArray) -> BaseGeometry:
    spots, weights = np.unique(np.round(x / 50) + 1j * np.round(y / 50), return_counts=True)
    x, y = spots.real * 50, spots.imag * 50
    for size in _CELL_SIZES_M:
        cells, cell_of_spot = np.unique(np.floor(x / size) + 1j * np.floor(y / size), return_inverse=True)
        counts = np.bincount(cell_of_spot, weights)
        if np.sum(counts == 1) <= _LONE_SHARE * weights.sum():
            break
    usual = np.median(counts)
    kept = cells[counts >= (max(3, 0.05 * usual) if usual >= 20 else 1)]
    squares = shapely.box(kept.real * size, kept.imag * size, (kept.real + 1) * size, (kept.imag + 1) * size)
    # Closing fills the parks and rail yards between the cells.
    closed = shapely.coverage_union_all(squares).buffer(0).buffer(size * 0.6, join_style="mitre")
    pieces = []
    for piece in shapely.get_parts(closed.buffer(-size * 0.6, join_style="mitre")):
        inside = shapely.contains_xy(piece, x + 0.5, y + 0.5)
        if weights[inside].sum() >= _STRAY_SHARE * weights.sum():
            # The cells overshoot the outermost records, into the next town.
            outline = shapely.concave_hull(shapely.multipoints(np.column_stack([x, y])[inside]), ratio=0.2)
            pieces.append(piece.buffer(60).intersection(outline.buffer(60)))
    return shapely.union_all(pieces).simplify(20)


Days = NDArray[np.int64]
Flags = NDArray[np.bool_]

_MISSED_IN_A_GAP = 20  # records that a silence would usually hold, before it counts as a gap
_MISSED_AT_AN_END = 6
_THIN_WINDOW_RECORDS = 50
_THIN_SHARE = 0.2
_EXTRACT_SHARE = 0.3


def covered_days(days: Days, *, first: int, last: int) -> Flags:
    """One flag for each day from `first` to `last`."""
    days = np.sort(days[(days >= first) & (days <= last)])
    length = last - first + 1
    if not len(days):
        return np.zeros(length, dtype=bool)
    rate = _usual_rate(days, length)
    totals = np.concatenate([[0], np.cumsum(np.bincount(days - first, minlength=length))])
    thin_width = max(14, round(_THIN_WINDOW_RECORDS / rate))
    uncovered = _in_a_quiet_window(totals, width=max(3, round(_MISSED_IN_A_GAP / rate)), most=0)
    uncovered |= _in_a_quiet_window(totals, width=thin_width, most=_THIN_SHARE * rate * thin_width)
    if (days[0] - first) * rate > _MISSED_AT_AN_END:
        uncovered[: days[0] - first] = True
    if (last - days[-1]) * rate > _MISSED_AT_AN_END:
        uncovered[days[-1] - first + 1 :] = True
    # A window that reaches into a gap is thin as a whole, though its other end is not: give back the busy days.
    busy = np.diff(totals) >= max(3, rate / 2)
    if len(days) < 30 or rate >= 6:
        uncovered &= ~busy
    return ~uncovered & (np.diff(totals) > 0 if _is_an_extract(np.diff(totals)[~uncovered]) else True)


def _is_an_extract(records_a_day: Days) -> bool:
    """Whether the records bunch on far fewer days than chance would give, as when only some days were exported."""
    if records_a_day.sum() < 30:
        return False
    by_chance = 1 - np.exp(-records_a_day.mean())
    return bool(np.mean(records_a_day > 0) < _EXTRACT_SHARE * by_chance)


def _usual_rate(days: Days, length: int) -> float:
    """Records a day around the median record, which neither strays nor gaps move."""
    step = max(min(len(days) // 2, 40), len(days) // 20)
    if step < 4:
        return len(days) / length
    return step / max(1.0, float(np.median(days[step:] - days[:-step])))


def _in_a_quiet_window(totals: Days, *, width: int, most: float) -> Flags:
    length = len(totals) - 1
    if width > length:
        return np.zeros(length, dtype=bool)
    starts = np.flatnonzero(totals[width:] - totals[:-width] <= most)
    edges = np.bincount(starts, minlength=length + 1) - np.bincount(starts + width, minlength=length + 1)
    return np.cumsum(edges)[:length] > 0


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The first and last position of each run of true flags."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], flags, [False]])))
    return [(int(start), int(end) - 1) for start, end in zip(edges[::2], edges[1::2], strict=True)]


# About a tenth of each type's usual share of a city's crime. Under it, the file holds only strays of the type.
_LEAST_SHARE = {"sexual": 0.002, "homicide": 0.0002, "arson": 0.0002, "weapons": 0.002, "robbery": 0.002}
_LEAST_SHARE_OTHERWISE = 0.005
# Files that withhold rapes and sexual assaults often keep these.
_LESSER_SEX_OFFENCE = r"(?i)expos|peep|voyeur|lewd|obscen|porn|indecency|prowl"


def infer_coverage(
    records: Columns, edits: Mapping[str, CoverageEdit], boundary: BaseGeometry | None
) -> list[FileCoverage]:
    """`edits` names the files in the order of the bits in the records' `files_mask`."""
    files = records["files_mask"].to_numpy()
    return [
        _file_coverage(
            name, records if len(edits) == 1 else _SomeRows(records, (files >> bit) & 1 == 1), edit, boundary
        )
        for bit, (name, edit) in enumerate(edits.items())
    ]


class _SomeRows:
    def __init__(self, records: Columns, chosen: Flags) -> None:
        self._column = cache(lambda name: records[name][chosen])

    def __getitem__(self, name: str) -> pd.Series:
        return self._column(name)


def _file_coverage(name: str, rows: Columns, edit: CoverageEdit, boundary: BaseGeometry | None) -> FileCoverage:
    placed = (rows["latitude"].notna() & ~rows["stand_in"]).to_numpy()
    longitude, latitude = (rows[column].to_numpy(dtype=float)[placed] for column in ("longitude", "latitude"))
    with ThreadPoolExecutor(1) as helper:
        outlining = helper.submit(infer_area, longitude, latitude, boundary, choice=edit.area)
        spans, types = _periods(rows, edit)
    area, area_note = outlining.result()
    return FileCoverage(
        file=name,
        cases=int(rows["first_of_case"].sum()),
        spans=spans,
        types=types,
        area=None if area is None else shapely.to_wkt(area, rounding_precision=6),
        area_note=area_note,
        report_dates=bool(len(placed) and rows["date_is_report"].mean() > 0.5),
        edited=edit != CoverageEdit(),
    )


def _periods(rows: Columns, edit: CoverageEdit) -> tuple[list[Span], dict[str, TypeCoverage]]:
    """The days that the file covers, as a whole and for each type."""
    dated = rows["date"].notna().to_numpy()
    days = _spread_days(rows["date"][dated], rows["date_end"][dated])
    first, held = _period(days, edit)
    active = held & covered_days(days, first=first, last=first + len(held) - 1) if len(held) else held
    of_type = {kind: (rows["type"] == kind).to_numpy() for kind in INCIDENT_TYPES}
    types = {}
    for kind, chosen in of_type.items():
        note = _why_withheld(kind, rows, chosen, crimes=int((~of_type["other"]).sum()))
        flags = np.zeros_like(held)
        if edit.types is not None and kind not in edit.types:
            note = "left out in the settings"
        elif edit.types is not None and note:
            flags, note = held, "added in the settings"
        elif not note:
            flags = held & _type_days(days[chosen[dated]], first=first, active=active)
            note = "" if np.array_equal(flags, held) else "missing for part of the period"
        types[kind] = TypeCoverage(int((chosen & rows["first_of_case"].to_numpy()).sum()), _spans(flags, first), note)
    return _spans(held, first), types


def _spread_days(*dates: pd.Series) -> Days:
    """Each record's day. Records known only by their month are dealt out over it, or it would look like a gap."""
    start, end = (column.to_numpy("datetime64[s]").astype("datetime64[D]") for column in dates)
    days = start.astype(np.int64)
    width = np.where(np.isnat(end), 1, end.astype(np.int64) - days + 1)
    by_month = (width >= 28) & (width <= 31)
    if not len(days) or by_month.mean() < 0.3:
        return days
    turn = pd.Series(days).groupby(days).cumcount().to_numpy()
    share = turn / np.maximum(1, pd.Series(days).groupby(days).transform("size").to_numpy() - 1)
    return days + np.where(by_month, np.round(share * (width - 1)), 0).astype(np.int64)


def _period(days: Days, edit: CoverageEdit) -> tuple[int, Flags]:
    """The first day, and a flag for each day from it on."""
    if not len(days):
        return 0, np.zeros(0, dtype=bool)
    first = int(days.min())
    flags = covered_days(days, first=first, last=int(days.max()))
    inferred = np.flatnonzero(flags) + first if flags.any() else days
    start = day_number(edit.first) if edit.first else int(inferred.min())
    end = day_number(edit.last) if edit.last else int(inferred.max())
    every = np.arange(start, end + 1)
    if edit.gaps is None:
        return start, np.isin(every, inferred) | (every < inferred.min()) | (every > inferred.max())
    held = np.ones(len(every), dtype=bool)
    for gap in edit.gaps:
        held &= (every < day_number(gap[0])) | (every > day_number(gap[1]))
    return start, held


def _type_days(own: Days, *, first: int, active: Flags) -> Flags:
    """The days on which one type is being published, judged over the days on which the file is."""
    if not active.any():
        return np.ones_like(active)
    # Counting only the file's active days keeps its gaps from looking like the type's.
    position = np.cumsum(active) - 1
    own = own[(own >= first) & (own < first + len(active))] - first
    flags = covered_days(position[own[active[own]]], first=0, last=int(position[-1]))
    return flags[np.maximum(position, 0)]


def _why_withheld(kind: str, rows: Columns, chosen: Flags, *, crimes: int) -> str:
    count = int(chosen.sum())
    if not count:
        return "the file holds none"
    if kind == "sexual":
        offences = rows["offence"][chosen].value_counts()
        count -= int(offences[offences.index.astype(str).str.contains(_LESSER_SEX_OFFENCE)].sum())
        if not count:
            return "the file holds only lesser offences, such as exposure"
    if count < _LEAST_SHARE.get(kind, _LEAST_SHARE_OTHERWISE) * crimes:
        return "the file holds too few for a full list"
    return ""


def _spans(flags: Flags, first: int) -> list[Span]:
    return [(to_date(first + start), to_date(first + end)) for start, end in runs(flags)]
