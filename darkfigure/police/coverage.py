"""What each police file could hold (its area, period and types), and why it could not hold an incident."""

import datetime as dt
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import shapely
from msgspec import Struct

from darkfigure.days import day_in_words, day_number
from extraction.incident_types import SUBTYPES, TYPE_LABELS

Span = tuple[dt.date, dt.date]  # both ends included
_DAY = dt.timedelta(days=1)

# A file may hold carjackings alone, so the other robberies need a name too.
COVERAGE_SUBTYPES = SUBTYPES | {"robbery": ("carjacking", "plain")}
SUBTYPE_LABELS = {
    "sexual": {"rape": "rape", "fondling": "fondling", "exposure": "indecent exposure"},
    "homicide": {
        "shooting": "killings by gun",
        "stabbing": "killings by knife",
        "armed": "killings with other weapons",
        "unarmed": "killings with no weapon",
    },
    "assault": {
        "shooting": "shootings",
        "stabbing": "stabbings",
        "armed": "other armed assaults (such as shots that missed)",
        "unarmed": "assaults with no weapon",
    },
    "robbery": {"carjacking": "carjackings", "plain": "robberies other than carjackings"},
}


class CoverageEdit(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the user knows better than the inference. Whatever is left unset is inferred."""

    first: dt.date | None = None
    last: dt.date | None = None
    gaps: tuple[Span, ...] | None = None
    types: tuple[str, ...] | None = None
    area: Literal["boundary", "records"] | None = None


class SubtypeCoverage(Struct, frozen=True):
    chance: float  # that the file holds the subtype at all
    spans: list[Span]


class TypeCoverage(Struct, frozen=True):
    cases: int
    spans: list[Span]  # empty where the file does not cover the type
    note: str = ""
    subtypes: dict[str, SubtypeCoverage] = {}  # those that are covered less surely, or for less long, than the type
    guns_only: bool = False


class PartOfArea(Struct, frozen=True):
    """For these days the file covers only this much of its area."""

    span: Span
    area: str


class FileCoverage(Struct, frozen=True, kw_only=True):
    file: str
    cases: int
    spans: list[Span]
    types: dict[str, TypeCoverage]
    area: str | None  # WKT in WGS84; None where neither a boundary nor the records give one
    area_note: str
    report_dates: bool  # its dates say when the police heard, not when it happened
    edited: bool = False
    parts: list[PartOfArea] = []
    cut_into: list[Span] = []  # days that are left out because the file is cut short

    @property
    def gaps(self) -> list[Span]:
        return [(one[1] + _DAY, two[0] - _DAY) for one, two in zip(self.spans, self.spans[1:], strict=False)]


def union(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for first, last in sorted(spans):
        if joined and first - joined[-1][1] <= _DAY:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined


def years_of(spans: Iterable[Span]) -> set[int]:
    return {year for first, last in spans for year in range(first.year, last.year + 1)}


def covered_spans(files: Iterable[FileCoverage], incident_type: str) -> list[Span]:
    return union(span for file in files for span in file.types[incident_type].spans)


# A record can be dated after the incident, so a file must run on for a while to have had its chance.
_DAYS_TO_APPEAR = 1
_DAYS_TO_REPORT_A_SEXUAL_ASSAULT = 30


class CoverageCheck:
    def __init__(self, files: Sequence[FileCoverage]) -> None:
        self.files = files
        self.every_file = tuple(range(len(files)))
        self._spans = lru_cache(maxsize=None)(self._find_spans)

    @cached_property
    def areas(self) -> list[shapely.Geometry | None]:
        areas = [shapely.from_wkt(file.area) for file in self.files]
        shapely.prepare(areas)
        return areas

    @property
    def has_areas(self) -> bool:
        return any(file.area for file in self.files)

    def files_at(self, longitude: np.ndarray, latitude: np.ndarray) -> list[tuple[int, ...]]:
        """For each point, the files whose area holds it."""
        inside = np.zeros((len(longitude), len(self.files)), dtype=bool)
        for number, area in enumerate(self.areas):
            inside[:, number] = shapely.contains_xy(area, longitude, latitude) if area else not self.has_areas
        kinds, kind_of_point = np.unique(inside, axis=0, return_inverse=True)
        files = [tuple(np.flatnonzero(kind).tolist()) for kind in kinds]
        return [files[kind] for kind in kind_of_point.ravel().tolist()]

    def _find_spans(self, files: tuple[int, ...], incident_type: str) -> list[tuple[int, int]]:
        spans = covered_spans((self.files[number] for number in files), incident_type)
        return [(day_number(first), day_number(last)) for first, last in spans]

    def why_not(self, files: tuple[int, ...], incident_type: str, days: tuple[int, int] | None) -> str | None:
        """Why these files could not hold such an incident on any of these days; None if they could."""
        kind = TYPE_LABELS[incident_type].lower()
        spans = self._spans(files, incident_type)
        first_day, last_day = days or (0, 0)
        if days and any(first <= last_day and first_day <= last for first, last in spans):
            return None
        for file in (self.files[number] for number in files):
            if any(day_number(first) <= last_day and first_day <= day_number(last) for first, last in file.cut_into):
                return f"The police file {file.file} is cut short, so its record may be in the part that is missing."
        if not spans:
            return f"The police files do not cover {kind}{'' if files == self.every_file else ' here'}."
        if days is None:
            return None
        if days[1] < spans[0][0]:
            return f"The police files cover {kind} only from {day_in_words(spans[0][0])}."
        if days[0] > spans[-1][1]:
            return f"The police files cover {kind} only until {day_in_words(spans[-1][1])}."
        return f"It falls in a gap in the police files' records of {kind}."

    def why_only_partly(self, files: tuple[int, ...], incident_type: str, days: tuple[int, int]) -> str | None:
        """Why its record might lie just outside what these files hold; None if it could not."""
        late = incident_type == "sexual" and any(self.files[number].report_dates for number in files)
        margin = _DAYS_TO_REPORT_A_SEXUAL_ASSAULT if late else _DAYS_TO_APPEAR
        holding = [last for first, last in self._spans(files, incident_type) if first <= days[0] and days[1] <= last]
        if not holding:
            return "The police files cover only some of the days on which it may have happened."
        if days[1] + margin > holding[0]:
            return f"The police files stop on {day_in_words(holding[0])}, too soon after it to be sure of its record."
        return None
