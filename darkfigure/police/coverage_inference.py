"""Infer each police file's area, period, types and subtypes from its own records, then apply the user's changes."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import shapely
from msgspec.structs import replace
from scipy.special import expit
from shapely.geometry.base import BaseGeometry

from darkfigure.days import day_number, to_date
from darkfigure.police.coverage import (
    COVERAGE_SUBTYPES,
    CoverageEdit,
    FileCoverage,
    PartOfArea,
    Span,
    SubtypeCoverage,
    TypeCoverage,
)
from darkfigure.police.footprint import infer_area, is_thin, zones_of
from darkfigure.police.publishing import Days, Flags, Stream, missing_days, runs
from darkfigure.readers.offence_names import possible_subtypes
from darkfigure.schema import Columns
from extraction.incident_types import INCIDENT_TYPES

# About a tenth of each type's usual share of a city's crime. Under it, the file holds only strays of the type.
_LEAST_SHARE = {"sexual": 0.002, "homicide": 0.0002, "arson": 0.0002, "weapons": 0.002, "robbery": 0.002}
_LEAST_SHARE_OTHERWISE = 0.005
# A low figure for each subtype's share of its type, in files that hold it. Strays come to a twentieth of that.
_SUBTYPE_SHARE = {("assault", "unarmed"): 0.3, ("sexual", "fondling"): 0.15, ("sexual", "exposure"): 0.1}
_SUBTYPE_SHARE_OTHERWISE, _STRAYS = 0.05, 0.05
_ODDS_OF_HOLDING_A_SUBTYPE = 12
_NEARLY_ALL, _FEWEST_ROWS = 0.95, 20
_MISSED_BY_CHANCE = 4  # records, beyond which a silence needs a reason
_SHORTEST_PART_DAYS, _LEAST_PART_MISSING, _MOST_CHANGES_OF_AREA = 60, 0.1, 5

_HELD_NONE = "the file holds none"


def infer_coverage(
    records: Columns,
    edits: Mapping[str, CoverageEdit],
    boundary: BaseGeometry | None,
    cuts: Mapping[str, Sequence[Span]] | None = None,
) -> list[FileCoverage]:
    """`edits` names the files in the order of the bits in the records' `files_mask`.

    `cuts` gives the days that a file which is cut short cannot speak for, unless the user has set its period.
    """
    masks = records["files_mask"].to_numpy()
    rows = [records if len(edits) == 1 else _SomeRows(records, (masks >> bit) & 1 == 1) for bit in range(len(edits))]
    files = [
        _file_coverage(name, own, edit, boundary, () if edit.first or edit.last else (cuts or {}).get(name, ()))
        for own, (name, edit) in zip(rows, edits.items(), strict=True)
    ]
    return [_beside_others(file, edit, files) for file, edit in zip(files, edits.values(), strict=True)]


class _SomeRows:
    def __init__(self, records: Columns, chosen: Flags) -> None:
        self._column = cache(lambda name: records[name][chosen])

    def __getitem__(self, name: str) -> pd.Series:
        return self._column(name)


def _file_coverage(
    name: str, rows: Columns, edit: CoverageEdit, boundary: BaseGeometry | None, cut_into: Sequence[Span]
) -> FileCoverage:
    placed = (rows["latitude"].notna() & ~rows["stand_in"]).to_numpy()
    longitude, latitude = (rows[column].to_numpy(dtype=float) for column in ("longitude", "latitude"))
    with ThreadPoolExecutor(1) as helper:
        outlining = helper.submit(
            infer_area, longitude[placed], latitude[placed], boundary, choice=edit.area, thin=is_thin(rows["type"])
        )
        of_type = {kind: (rows["type"] == kind).to_numpy() for kind in INCIDENT_TYPES}
        zones = np.full(len(placed), -1)
        zones[placed] = zones_of(longitude[placed], latitude[placed])
        period = _Period(rows, edit, of_type, zones, cut_into)
        types = _types(rows, edit, of_type, period)
    area, area_note = outlining.result()
    parts = []
    for first, last in [] if edit.area else period.with_zones_missing():
        then = placed & (period.day >= first) & (period.day <= last)
        part, _ = infer_area(longitude[then], latitude[then], boundary, choice="records")
        if part is not None:
            parts.append(PartOfArea(period.span(first, last), _as_text(part)))
    return FileCoverage(
        file=name,
        cases=int(rows["first_of_case"].sum()),
        spans=period.spans(period.held),
        types=types,
        area=None if area is None else _as_text(area),
        area_note=area_note,
        report_dates=bool(len(placed) and rows["date_is_report"].mean() > 0.5),
        edited=edit != CoverageEdit(),
        parts=parts,
        cut_into=list(cut_into),
    )


def _as_text(area: BaseGeometry) -> str:
    return str(shapely.to_wkt(area, rounding_precision=6))


class _Period:
    """The days that a file covers. Each array of flags has one for each day from `first` on."""

    def __init__(
        self, rows: Columns, edit: CoverageEdit, of_type: Mapping[str, Flags], zones: Days, cut_into: Sequence[Span]
    ) -> None:
        dated = rows["date"].notna().to_numpy()
        days = _spread_days(rows["date"][dated], rows["date_end"][dated])
        ends = [day_number(day) for day in (edit.first, edit.last) if day]
        ends = [int(days.min()), int(days.max()), *ends] if len(days) else [0, -1]
        self.first, self._length = (min(ends), max(ends) - min(ends) + 1) if len(days) else (0, 0)
        self.day = np.full(len(dated), -1)
        self.day[dated] = days - self.first
        self._zones = zones
        by_type = [self.counts(chosen) for chosen in of_type.values()]
        inferred = self._inferred([*by_type, *self._by_zone(dated)], self.counts(dated))
        self.held = self._edited(inferred, edit)
        for first, last in cut_into:
            self.held[max(0, day_number(first) - self.first) : max(0, day_number(last) - self.first + 1)] = False
        self.all_cut = bool(cut_into) and not self.held.any()
        self.active = self.held & inferred
        self._missing = {kind: missing_days(own, self.active) for kind, own in zip(of_type, by_type, strict=True)}
        self._of_type = of_type
        self._allow_for_a_narrower_scope(by_type)

    def counts(self, chosen: Flags) -> Days:
        days = self.day[chosen]
        return np.bincount(days[days >= 0], minlength=self._length)

    def _by_zone(self, chosen: Flags) -> Days:
        chosen = chosen & (self._zones >= 0) & (self.day >= 0)
        count = int(self._zones.max(initial=0)) + 1
        slots = self._zones[chosen] * self._length + self.day[chosen]
        return np.bincount(slots, minlength=count * self._length).reshape(count, self._length)

    def _inferred(self, parts: Sequence[Days], counts: Days) -> Flags:
        """A file that grows thin is still being published while any type or zone keeps its pace."""
        inferred = np.zeros(self._length, bool)
        if not counts.any():
            return inferred
        recorded = np.flatnonzero(counts)
        within = slice(recorded[0], recorded[-1] + 1)
        whole = Stream.of(counts[within])
        published = whole.published()
        if whole.is_an_extract(published) or not published.any():
            inferred[within] = (whole.counts > 0) & (published | ~published.any())
            return inferred
        published = whole.without_ramps(published)
        thin = ~published
        for part in parts if thin.any() else ():
            published |= Stream.of(part[within]).goes_on(thin)
        inferred[within] = published
        return inferred

    def _edited(self, inferred: Flags, edit: CoverageEdit) -> Flags:
        if not inferred.any():
            return inferred.copy()
        every = np.arange(self._length) + self.first
        first, last = every[inferred][[0, -1]]
        held = (every >= (day_number(edit.first) if edit.first else first)) & (
            every <= (day_number(edit.last) if edit.last else last)
        )
        if edit.gaps is None:
            return held & (inferred | (every < first) | (every > last))
        for gap in edit.gaps:
            held &= (every < day_number(gap[0])) | (every > day_number(gap[1]))
        return held

    def _allow_for_a_narrower_scope(self, by_type: Sequence[Days]) -> None:
        """A rare type's silence means nothing, except while most of the file is missing too."""
        pairs = list(zip(by_type, self._missing.values(), strict=True))
        rates = np.array([own[self.active & ~gone].mean() if (self.active & ~gone).any() else 0 for own, gone in pairs])
        for start, end in runs(rates @ np.array([gone for _, gone in pairs]) > rates.sum() / 2):
            days = slice(start, end + 1)
            for rate, (own, gone) in zip(rates, pairs, strict=True):
                gone[days] |= own[days].sum() < rate * self.active[days].sum() / _MISSED_BY_CHANCE

    def of_type(self, kind: str) -> Flags:
        return self.held & ~self._missing[kind]

    def with_zones_missing(self) -> list[tuple[int, int]]:
        """The periods in which the file leaves out a part of its area."""
        # A type that comes and goes would take its own neighbourhoods with it.
        missed = {kind: gone[self.active].sum() for kind, gone in self._missing.items()}
        steady = [self._of_type[kind] for kind, days in missed.items() if days < _SHORTEST_PART_DAYS]
        by_zone = self._by_zone(np.any(steady, axis=0)) if steady and self.active.any() else np.zeros((0, 0), int)
        if len(by_zone) < 2:
            return []
        # Where a period's records have no points, no zone is missing.
        pointless = missing_days(by_zone.sum(axis=0), self.active)
        gone = np.array([missing_days(counts, self.active & ~pointless) for counts in by_zone])
        # Zones that come or go together do so within days of each other.
        switches = np.sort(np.nonzero(np.diff(gone))[1]) + 1
        groups = np.split(switches, np.flatnonzero(np.diff(switches) > _SHORTEST_PART_DAYS / 2) + 1)
        changes = [
            int(np.median(days))
            for days in groups
            if len(days) and np.mean(gone[:, days[0] - 1] != gone[:, days[-1]]) >= _LEAST_PART_MISSING
        ]
        if len(changes) > _MOST_CHANGES_OF_AREA:
            return []  # zones that keep coming and going show how crime moves, and not what the file leaves out
        start, end = np.flatnonzero(self.held)[[0, -1]].tolist()
        return [
            (first, after - 1)
            for first, after in pairwise([start, *changes, end + 1])
            if after - first >= _SHORTEST_PART_DAYS and gone[:, first:after].mean() >= _LEAST_PART_MISSING
        ]

    def span(self, start: int, end: int) -> Span:
        return to_date(self.first + start), to_date(self.first + end)

    def spans(self, flags: Flags) -> list[Span]:
        return [self.span(*run) for run in runs(flags)]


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


def _types(rows: Columns, edit: CoverageEdit, of_type: Mapping[str, Flags], period: _Period) -> dict[str, TypeCoverage]:
    crimes, first_of_case = int((~of_type["other"]).sum()), rows["first_of_case"].to_numpy()
    types = {}
    for kind, chosen in of_type.items():
        own = _SomeRows(rows, chosen)
        may_be = _may_be(kind, own)
        note, flags = _why_withheld(kind, int(chosen.sum()), may_be, crimes=crimes), np.zeros_like(period.held)
        if edit.types is not None and kind not in edit.types:
            note = "left out in the settings"
        elif period.all_cut:
            note = "the file is cut short"
        elif edit.types is not None and note:
            flags, note, may_be = period.held, "added in the settings", {}
        elif not note:
            flags = period.of_type(kind)
            note = "" if np.array_equal(flags, period.held) else "missing for part of the period"
        subtypes = {}
        for subtype, among in may_be.items() if flags.any() else ():
            chance = _chance_of_holding(among, _SUBTYPE_SHARE.get((kind, subtype), _SUBTYPE_SHARE_OTHERWISE))
            within = chosen.copy()
            within[chosen] = among
            held = flags & ~missing_days(period.counts(within), period.active & flags)
            if chance < 1 or not np.array_equal(held, flags):
                subtypes[subtype] = SubtypeCoverage(chance, period.spans(held))
        guns_only = bool(may_be and chosen.sum() >= _FEWEST_ROWS and (own["weapon"] == "gun").mean() >= _NEARLY_ALL)
        types[kind] = TypeCoverage(int((chosen & first_of_case).sum()), period.spans(flags), note, subtypes, guns_only)
    return types


def _may_be(kind: str, rows: Columns) -> dict[str, Flags]:
    """For each subtype, the rows of the type whose offence would take it in."""
    if kind not in COVERAGE_SUBTYPES:
        return {}
    name_of_row, names = pd.factorize(rows["offence"], use_na_sentinel=False)
    named = [possible_subtypes(str(name), kind, None) for name in names]
    if kind == "robbery":
        named = [subtypes or COVERAGE_SUBTYPES[kind] for subtypes in named]
    return {
        subtype: np.array([subtype in subtypes for subtypes in named], bool)[name_of_row]
        for subtype in COVERAGE_SUBTYPES[kind]
    }


def _chance_of_holding(may_be: Flags, share: float) -> float:
    """Whether this many of a type's rows are the subtype's usual share, or only strays."""
    found, others = int(may_be.sum()), int((~may_be).sum())
    evidence = others * math.log((1 - share) / (1 - share * _STRAYS)) - found * math.log(_STRAYS)
    return round(float(expit(math.log(_ODDS_OF_HOLDING_A_SUBTYPE) + evidence)), 2)


def _why_withheld(kind: str, count: int, may_be: Mapping[str, Flags], *, crimes: int) -> str:
    if not count:
        return _HELD_NONE
    # Files that withhold rapes and sexual assaults often keep the lesser offences.
    if kind == "sexual" and not (count := int((may_be["rape"] | may_be["fondling"]).sum())):
        return "the file holds only lesser offences, such as exposure"
    if count < _LEAST_SHARE.get(kind, _LEAST_SHARE_OTHERWISE) * crimes:
        return "the file holds too few for a full list"
    return ""


def _beside_others(file: FileCoverage, edit: CoverageEdit, files: Sequence[FileCoverage]) -> FileCoverage:
    """A log that comes as a file for each year has no gap at New Year, nor in a rare type's quiet year."""
    alike = [other for other in files if other is not file and other.spans and _hold_the_same(file, other)]
    if not file.spans or not alike:
        return file
    types = dict(file.types)
    for kind, own in file.types.items():
        shares = [other.types[kind].cases / max(1, other.cases) for other in alike if other.types[kind].spans]
        if own.note == _HELD_NONE and shares and file.cases * np.mean(shares) < _MISSED_BY_CHANCE:
            types[kind] = TypeCoverage(0, file.spans, "it had none, but they are rare in the study's other files too")
    last, days = file.spans[-1][1], sum((end - start).days + 1 for start, end in file.spans)
    waits = [(other.spans[0][0] - last).days - 1 for other in alike]
    wait = min((wait for wait in waits if wait >= 0), default=0)
    if edit.last or file.cut_into or wait * file.cases / days > 2 * _MISSED_BY_CHANCE:
        wait = 0

    def longer(spans: list[Span]) -> list[Span]:
        return [(start, to_date(day_number(end) + wait * (end == last))) for start, end in spans]

    for kind, own in types.items():
        subtypes = {name: replace(one, spans=longer(one.spans)) for name, one in own.subtypes.items()}
        types[kind] = replace(own, spans=longer(own.spans), subtypes=subtypes)
    return replace(file, spans=longer(file.spans), types=types)


def _hold_the_same(one: FileCoverage, other: FileCoverage) -> bool:
    """Whether their mixes of types are alike, as in two exports of one log."""
    shares = ([own.cases / max(1, file.cases) for own in file.types.values()] for file in (one, other))
    return sum(map(min, *shares)) > 0.7
