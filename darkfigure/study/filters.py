"""What pages, exports and reports narrow a study to: years, days, types, subtypes, areas and news sources."""

from __future__ import annotations

import datetime as dt
import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from darkfigure.errors import InputError
from extraction.incident_types import TYPE_LABELS

if TYPE_CHECKING:
    import pandas as pd

    from darkfigure.study.built import BuiltStudy

Years = int | str | Sequence[int] | None
Names = str | Iterable[str] | None
Day = dt.date | str | None
Days = Day | Sequence[Day]

SUBTYPE_NAMES = {
    "shooting": "Shooting",
    "stabbing": "Stabbing",
    "armed": "Other armed attack",
    "unarmed": "Unarmed attack",
    "carjacking": "Carjacking",
    "rape": "Rape",
    "fondling": "Fondling",
    "exposure": "Indecent exposure",
}


@dataclass(frozen=True)
class Filters:
    """A row must pass every filter that is set. Both ends of a range are included."""

    years: tuple[int, int] | None = None  # None keeps undated rows too
    types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    first_day: dt.date | None = None
    last_day: dt.date | None = None

    @classmethod
    def parse(
        cls,
        years: Years = None,
        types: Names = None,
        *,
        subtypes: Names = None,
        areas: Names = None,
        sources: Names = None,
        days: Days = None,
    ) -> Filters:
        """Check what a user gave: 2016, "2015-2017" or (2015, 2017); "robbery", "robbery,theft" or a list."""
        return cls(
            None if years is None else _parse_years(years),
            _parse_kinds(types, TYPE_LABELS, noun="type"),
            _parse_kinds(subtypes, SUBTYPE_NAMES, noun="subtype"),
            _listed(areas),
            _listed(sources),
            *_parse_days(days),
        )

    def checked(self, study: BuiltStudy) -> Filters:
        """With areas and sources spelt as the study spells them. A name that it lacks would silently match nothing."""
        return replace(
            self,
            areas=tuple(_known(name, study.area_names(), noun="area") for name in self.areas),
            sources=tuple(_known(name, study.source_names(), noun="news source") for name in self.sources),
        )

    def mask(self, frame: pd.DataFrame) -> np.ndarray:
        """A table with no column for a filter is left whole by it, as police records are by a news source."""
        keep = np.ones(len(frame), dtype=bool)
        if self.years:
            keep &= frame["year"].between(*self.years).to_numpy(dtype=bool, na_value=False)
        if self.first_day or self.last_day:
            keep &= self._within_days(*_possible_days(frame))
        chosen = {"type": self.types, "subtype": self.subtypes, "area": self.areas, "source": self.sources}
        for column, names in chosen.items():
            # An incident has the sources of all its stories, and an article the areas and subtypes of its incidents.
            if names and f"{column}s" in frame:
                keep &= ~frame[f"{column}s"].map(set(names).isdisjoint).to_numpy(dtype=bool)
            elif names and column in frame:
                keep &= frame[column].isin(names).to_numpy()
        return keep

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame if self == Filters() else frame[self.mask(frame)]

    def allows_days(self, days: np.ndarray) -> np.ndarray:
        """Which of these days pass the years and the range of days."""
        first, last = self.years or (0, 9999)
        years = days.astype("datetime64[Y]").astype(int) + 1970
        return (years >= first) & (years <= last) & self._within_days(days, days)

    def _within_days(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Every day that a row allows must be in the range, or a story dated only "2014" would fall in any month."""
        keep = np.ones(len(first), dtype=bool)
        if self.first_day:
            keep &= first >= np.datetime64(self.first_day)
        if self.last_day:
            keep &= last <= np.datetime64(self.last_day)
        return keep


def _possible_days(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    def days(column: str) -> np.ndarray:
        return frame[column].to_numpy().astype("datetime64[D]")

    if "date" not in frame:
        return days("date_from"), days("date_to")
    day = days("date")
    if "date_from" not in frame:
        return day, day
    return np.where(np.isnat(day), days("date_from"), day), np.where(np.isnat(day), days("date_to"), day)


def _parse_years(years: Years) -> tuple[int, int]:
    ends = [years[0], years[-1]] if isinstance(years, range) and years and years.step == 1 else years
    text = "-".join(map(str, ends)) if isinstance(ends, list | tuple) else str(ends)
    found = re.fullmatch(r"\s*(\d{4})\s*(?:[-–]\s*(\d{4})\s*)?", text)
    if not found or found[1] > (found[2] or found[1]):
        raise InputError(f"Give a year or a range such as 2015-2017, not {years!r}.")
    return int(found[1]), int(found[2] or found[1])


def _parse_days(days: Days) -> tuple[dt.date | None, dt.date | None]:
    ends = list(days) if isinstance(days, list | tuple) else [days, days]
    if len(ends) != 2:
        raise InputError(f"Give one day, or the first and last of a range, not {days!r}.")
    first, last = (None if end is None else _parse_day(end) for end in ends)
    if first and last and first > last:
        raise InputError(f"The first day, {first}, is after the last, {last}.")
    return first, last


def _parse_day(day: object) -> dt.date:
    try:
        return dt.datetime.fromisoformat(str(day).strip()).date()
    except ValueError:
        raise InputError(f"Give a day such as 2017-03-31, not {day!r}.") from None


def _listed(names: Names) -> tuple[str, ...]:
    given = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return () if names is None else tuple(map(str, given))


def _parse_kinds(given: Names, labels: dict[str, str], *, noun: str) -> tuple[str, ...]:
    """Each may be given by its own name or by its label."""

    def key(text: str) -> str:
        return re.sub(r"[ -]", "_", text.strip().lower())

    known = {key(text): kind for kind, label in labels.items() for text in (kind, label)}
    keys = [key(kind) for some in _listed(given) for kind in some.split(",")]
    if unknown := [kind for kind in keys if kind not in known]:
        raise InputError(f"{unknown[0]!r} is not a {noun}. The {noun}s are {', '.join(labels)}.")
    return tuple(dict.fromkeys(known[kind] for kind in keys))


_MOST_NAMES_LISTED = 12


def _known(name: str, names: Sequence[str], *, noun: str) -> str:
    by_key = {known.casefold(): known for known in names}
    if found := name if name in names else by_key.get(name.strip().casefold()):
        return found
    nearest = difflib.get_close_matches(name.casefold(), by_key, _MOST_NAMES_LISTED, cutoff=0)
    which = "It has" if len(names) <= _MOST_NAMES_LISTED else "The nearest names are"
    advice = f"{which}: {'; '.join(by_key[key] for key in nearest)}." if names else f"It has no {noun}s."
    raise InputError(f"This study has no {noun} named {name!r}. {advice}")
