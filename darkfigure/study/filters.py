"""The years and types that pages, exports and reports narrow a study to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from darkfigure.errors import InputError
from extraction.incident_types import INCIDENT_TYPES

if TYPE_CHECKING:
    import pandas as pd

Years = int | str | Sequence[int] | None
Types = str | Iterable[str] | None


@dataclass(frozen=True)
class Filters:
    years: tuple[int, int] | None = None  # both ends included; None keeps undated rows too
    types: tuple[str, ...] = ()  # empty keeps every type

    @classmethod
    def parse(cls, years: Years = None, types: Types = None) -> Filters:
        """Check what a user gave: 2016, "2015-2017" or (2015, 2017); "robbery", "robbery,theft" or a list."""
        return cls(None if years is None else _parse_years(years), () if types is None else _parse_types(types))

    def mask(self, frame: pd.DataFrame) -> np.ndarray:
        keep = np.ones(len(frame), dtype=bool)
        if self.years:
            keep &= frame["year"].between(*self.years).to_numpy(dtype=bool, na_value=False)
        if self.types:
            keep &= frame["type"].isin(self.types).to_numpy()
        return keep

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[self.mask(frame)] if self.years or self.types else frame


def _parse_years(years: Years) -> tuple[int, int]:
    ends = [years[0], years[-1]] if isinstance(years, range) and years and years.step == 1 else years
    text = "-".join(map(str, ends)) if isinstance(ends, list | tuple) else str(ends)
    found = re.fullmatch(r"\s*(\d{4})\s*(?:[-–]\s*(\d{4})\s*)?", text)
    if not found or found[1] > (found[2] or found[1]):
        raise InputError(f"Give a year or a range such as 2015-2017, not {years!r}.")
    return int(found[1]), int(found[2] or found[1])


def _parse_types(types: Types) -> tuple[str, ...]:
    given = types if isinstance(types, Iterable) and not isinstance(types, str) else [types]
    kinds = tuple(re.sub(r"[ -]", "_", kind.strip().lower()) for some in given for kind in str(some).split(","))
    if unknown := [kind for kind in kinds if kind not in INCIDENT_TYPES]:
        raise InputError(f"{unknown[0]!r} is not a type. The types are {', '.join(INCIDENT_TYPES)}.")
    return kinds
