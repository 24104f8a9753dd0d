"""What a column's name and a sample of its values say about it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import is_missing, parse_numbers

_SAMPLE_ROWS = 2000
_TESTED_VALUES = 150
# Columns about a person are never the incident's place, date or id.
_ABOUT_A_PERSON = (
    r"complainant|victim|\bvict?\b|suspect|\bsusp\b|arrestee|offender|defendant|officer|badge|witness|owner"
    r"|\bhome\b|homeadd|\bmail|birth|\bdob\b|residen(t|ce) ?(add|st|ci)"
)


class Profile:
    def __init__(self, name: str, cells: list[str]) -> None:
        self.name = name
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)", " ", name)
        self.words = " ".join(re.findall(r"[a-z]+|\d+", spaced.lower().replace("#", " no ")))
        self.cells = cells
        self.values = [cell for cell in cells if not is_missing(cell)]
        self.filled = len(self.values) / max(len(cells), 1)
        self.distinct = len(set(self.values))
        self.uniqueness = self.distinct / max(len(self.values), 1)
        self.tested = self.values[:: len(self.values) // _TESTED_VALUES + 1]

    def named(self, pattern: str) -> bool:
        """Search the name in lower-case words: "DateReported" and "DATE_REPORTED" are both "date reported"."""
        return re.search(pattern, self.words) is not None

    def name_score(self, scores: Mapping[str, float]) -> float:
        """The score of the first pattern that fits the name."""
        return next((score for pattern, score in scores.items() if self.named(pattern)), 0)

    def share(self, test: Callable[[str], object] | str) -> float:
        """The share of the values that pass a test or fit a pattern whole."""
        check = re.compile(test, re.IGNORECASE | re.DOTALL).fullmatch if isinstance(test, str) else test
        return sum(bool(check(value)) for value in self.tested) / max(len(self.tested), 1)

    @cached_property
    def numbers(self) -> np.ndarray:
        """The values as numbers; empty unless most of them are."""
        numbers = parse_numbers(pa.array(self.values, pa.string()))
        readable = numbers[~np.isnan(numbers)]
        return readable if len(readable) > 0.7 * len(numbers) else readable[:0]

    def counts_within(self, lowest: int, highest: int) -> bool:
        numbers = self.numbers
        return len(numbers) > 0 and np.mean((numbers >= lowest) & (numbers <= highest) & (numbers % 1 == 0)) > 0.95


def profile_columns(head: pa.Table) -> list[Profile]:
    rows = head.take(np.arange(0, head.num_rows, head.num_rows // _SAMPLE_ROWS + 1))
    profiles = (Profile(name, rows[name].to_pylist()) for name in rows.column_names if name != "geometry_wkb")
    return [profile for profile in profiles if not profile.named(_ABOUT_A_PERSON)]


def best(profiles: Iterable[Profile], score: Callable[[Profile], float]) -> Profile | None:
    """The first column with the highest score, if that is above zero."""
    scored = [(score(profile), profile) for profile in profiles]
    top = max(scored, key=lambda pair: pair[0], default=None)
    return top[1] if top and top[0] > 0 else None
