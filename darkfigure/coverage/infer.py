"""Infer each police file's coverage from its own records, then apply the user's changes."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from darkfigure.coverage.area import infer_area
from darkfigure.coverage.model import CoverageEdit, FileCoverage, Span, TypeCoverage
from darkfigure.coverage.period import Days, Flags, covered_days, runs
from darkfigure.days import day_number, to_date
from extraction.incident_types import INCIDENT_TYPES

COVERAGE_COLUMNS = ["files_mask", "date", "date_end", "date_is_report", "type", "offence", "first_of_case"]
COVERAGE_COLUMNS += ["latitude", "longitude", "stand_in"]

# About a tenth of each type's usual share of a city's crime. Under it, the file holds only strays of the type.
_LEAST_SHARE = {"sexual": 0.002, "homicide": 0.0002, "arson": 0.0002, "weapons": 0.002, "robbery": 0.002}
_LEAST_SHARE_OTHERWISE = 0.005
# Files that withhold rapes and sexual assaults often keep these.
_LESSER_SEX_OFFENCE = r"(?i)expos|peep|voyeur|lewd|obscen|porn|indecency|prowl"


def infer_coverage(
    records: pd.DataFrame, edits: Mapping[str, CoverageEdit], boundary: BaseGeometry | None
) -> list[FileCoverage]:
    """`edits` names the files in the order of the bits in the records' `files_mask`."""
    files = records["files_mask"].to_numpy()
    return [
        _file_coverage(name, records if len(edits) == 1 else records[(files >> bit) & 1 == 1], edit, boundary)
        for bit, (name, edit) in enumerate(edits.items())
    ]


def _file_coverage(name: str, rows: pd.DataFrame, edit: CoverageEdit, boundary: BaseGeometry | None) -> FileCoverage:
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
        report_dates=bool(len(rows) and rows["date_is_report"].mean() > 0.5),
        edited=edit != CoverageEdit(),
    )


def _periods(rows: pd.DataFrame, edit: CoverageEdit) -> tuple[list[Span], dict[str, TypeCoverage]]:
    """The days that the file covers, as a whole and for each type."""
    dated = rows["date"].notna().to_numpy()
    days = _spread_days(rows[["date", "date_end"]][dated])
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


def _spread_days(dates: pd.DataFrame) -> Days:
    """Each record's day. Records known only by their month are dealt out over it, or it would look like a gap."""
    start, end = (dates[name].to_numpy("datetime64[s]").astype("datetime64[D]") for name in ("date", "date_end"))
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


def _why_withheld(kind: str, rows: pd.DataFrame, chosen: Flags, *, crimes: int) -> str:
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
