"""A police file's coverage as it is stored and shown, and the user's changes to it."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Span = tuple[dt.date, dt.date]  # both ends included
_DAY = dt.timedelta(days=1)


class CoverageEdit(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the user knows better than the inference. Whatever is left unset is inferred."""

    first: dt.date | None = None
    last: dt.date | None = None
    gaps: tuple[Span, ...] | None = None
    types: tuple[str, ...] | None = None
    area: Literal["boundary", "records"] | None = None


class TypeCoverage(Struct, frozen=True):
    cases: int
    spans: list[Span]  # empty where the file does not cover the type
    note: str = ""


class FileCoverage(Struct, frozen=True, kw_only=True):
    file: str
    cases: int
    spans: list[Span]
    types: dict[str, TypeCoverage]
    area: str | None  # WKT in WGS84; None where neither a boundary nor the records give one
    area_note: str
    report_dates: bool  # its dates say when the police heard, not when it happened
    edited: bool = False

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
