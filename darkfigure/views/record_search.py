"""Search the police records. Words are compared with each distinct text once, so a million rows are quick."""

import datetime as dt
import re

import numpy as np
import pandas as pd

from darkfigure.filters import Filters
from darkfigure.study import Study
from extraction.incident_types import TYPE_LABELS
from geo.address import BLOCK_NUMBERS
from geo.projection import metres_between
from geo.street_words import DIRECTIONS, ORDINALS, SUFFIXES, ordinal

_SPELLINGS = DIRECTIONS | SUFFIXES | {word: ordinal(number) for word, number in ORDINALS.items()}
_FILLERS = {"block", "blk", "of", "the", "and", "at", "&"}
_MOST_WORDS = 12


def search_records(
    study: Study,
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
