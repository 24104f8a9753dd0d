"""What each police file covers, in words, and a search of their records."""

import datetime as dt
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from darkfigure.days import day_in_words, day_number
from darkfigure.police.coverage import SUBTYPE_LABELS, FileCoverage, Span
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding
from extraction.incident_types import TYPE_LABELS
from geo.addresses.address import BLOCK_NUMBERS
from geo.addresses.street_words import DIRECTIONS, ORDINALS, SUFFIXES, ordinal
from geo.projection import metres_between


def coverage_table(study: BuiltStudy) -> Finding:
    title = "What the police files cover"
    if not study.coverage():
        return Finding(title, "The study has no police file.", too_few=True)
    sentence = "A news incident outside these areas, periods and types is never listed as having no record."
    return Finding(title, sentence, table=pd.DataFrame(map(_row, study.coverage())))


def _row(file: FileCoverage) -> dict[str, object]:
    types = {TYPE_LABELS[kind]: covered.spans for kind, covered in file.types.items()}
    in_part = (f"{TYPE_LABELS[kind]}: {limits}" for kind in file.types if (limits := _limits(file, kind)))
    return {
        "File": file.file + (" (coverage edited)" if file.edited else ""),
        "Cases": file.cases,
        "Period": _periods(file.spans),
        "Area": area_in_words(file),
        "Types not covered": ", ".join(name for name, spans in types.items() if not spans) or "None",
        "Types covered in part": " ".join(in_part) or "None",
    }


def area_in_words(file: FileCoverage) -> str:
    in_part = f", but only a part of it from {_periods(part.span for part in file.parts)}" if file.parts else ""
    return file.area_note + in_part


def type_in_words(file: FileCoverage, kind: str) -> str:
    """Whether the file covers a type."""
    own = file.types[kind]
    return f"No: {own.note}." if not own.spans else f"In part. {limits}" if (limits := _limits(file, kind)) else "Yes"


def _limits(file: FileCoverage, kind: str) -> str:
    """What the file leaves out of a type that it covers, in sentences."""
    own = file.types[kind]
    if not own.spans:
        return ""
    subtypes = {SUBTYPE_LABELS[kind][name]: covered for name, covered in own.subtypes.items()}
    absent = [name for name, covered in subtypes.items() if covered.chance < 0.5]
    unsure = [name for name, covered in subtypes.items() if 0.5 <= covered.chance < 0.8]
    limits = [
        own.spans != file.spans and f"It is covered only from {_periods(own.spans)}.",
        own.guns_only and "The file holds only cases with a gun.",
        absent and f"The file does not cover {' or '.join(absent)}.",
        unsure and f"The file is too small to show whether it covers {' or '.join(unsure)}.",
        *(
            f"The file covers {name} only from {_periods(covered.spans)}."
            for name, covered in subtypes.items()
            if name not in absent and covered.spans != own.spans
        ),
    ]
    return " ".join(limit for limit in limits if isinstance(limit, str))


def _periods(spans: Iterable[Span]) -> str:
    return ", ".join(" to ".join(day_in_words(day_number(day)) for day in span) for span in spans) or "None"


_SPELLINGS = DIRECTIONS | SUFFIXES | {word: ordinal(number) for word, number in ORDINALS.items()}
_FILLERS = {"block", "blk", "of", "the", "and", "at", "&"}
_MOST_WORDS = 12


def search_records(
    study: BuiltStudy,
    filters: Filters,
    words: str = "",
    days: tuple[dt.date, dt.date] | None = None,
    *,
    nearest_to: tuple[float, float] | None = None,
) -> np.ndarray:
    """The rows that hold every word and touch those days: newest first, or else nearest to a longitude and latitude."""
    records = study.records()
    keep = filters.mask(records)
    if days:
        keep &= _on_days(records, np.datetime64(days[0]), np.datetime64(days[1]) + np.timedelta64(1, "D"))
    for word in [word for word in re.findall(r"[^\s,;|\"]+", words) if word.lower() not in _FILLERS][:_MOST_WORDS]:
        keep &= _holds(records, word.rstrip(".") or word, among=keep)
    rows = np.flatnonzero(keep)
    # NaT is the least of all numbers, so undated rows come last.
    rows = rows[np.argsort(records["date"].to_numpy()[rows].view(np.int64), kind="stable")[::-1]]
    return rows[np.argsort(distances(records.take(rows), nearest_to), kind="stable")] if nearest_to else rows


def distances(records: pd.DataFrame, point: tuple[float, float]) -> np.ndarray:
    """In metres between blocks; NaN for a record whose place is masked."""
    apart = metres_between(records["longitude"].to_numpy(), records["latitude"].to_numpy(), *point)
    return np.where(records["masked"], np.nan, apart)


def _on_days(records: pd.DataFrame, start: np.datetime64, end: np.datetime64) -> np.ndarray:
    began, ended, reported = (records[name].to_numpy() for name in ("date", "date_end", "reported"))
    return ((began < end) & ((began >= start) | (ended >= start))) | ((reported >= start) & (reported < end))


def _holds(records: pd.DataFrame, word: str, *, among: np.ndarray) -> np.ndarray:
    whole = _SPELLINGS.get(word.upper())
    # "N" and "St" must be whole words, or they would match half the city.
    pattern = rf"\b(?:{re.escape(word)}|{whole})\b" if whole else rf"(?:^|\W){re.escape(word)}"
    in_address = pattern
    if re.fullmatch(r"[0-9]{1,6}", word):
        in_address = rf"^{int(word) - int(word) % BLOCK_NUMBERS} block|\b{word}(?:st|nd|rd|th)?\b"
    found = _in_categories(records["address"], in_address) | _in_categories(records["offence"], pattern)
    found |= _in_categories(records["type"].cat.rename_categories(TYPE_LABELS), pattern)
    if re.search(r"\d", word):
        rows = np.flatnonzero(among & ~found)
        ids = records["id"].take(rows).astype("str").str.lower()
        # A short number is a house's, and would be found by chance inside most ids.
        found[rows] = ids.str.contains(word.lower(), regex=False) if len(word) > 5 else ids == word.lower()
    return found


def _in_categories(column: pd.Series, pattern: str) -> np.ndarray:
    matches = column.cat.categories.astype("str").str.contains(pattern, case=False)
    return np.append(matches, False)[column.cat.codes.to_numpy()]
