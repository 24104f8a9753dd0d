"""The regular-expression baseline: a number or block, a capitalised name and a suffix, or two such streets."""

import re
from collections.abc import Sequence
from pathlib import Path

from extraction.labels import Passage
from extraction.lexicon import DIRECTIONS, SHORT_SUFFIXES, SUFFIXES, WEAK_SUFFIXES, any_of, capitalised
from extraction.text import Span

_LONG_SUFFIX = any_of(capitalised((SUFFIXES | WEAK_SUFFIXES) - SHORT_SUFFIXES))
_SUFFIX = rf"(?:{any_of(capitalised(SHORT_SUFFIXES))}\b\.?|{_LONG_SUFFIX}\b)"
_QUADRANT = rf"(?: {any_of(word.upper() for word in DIRECTIONS if len(word) == 2)}\b)?"
_STREET = rf"(?:[NSEW]\.? )?(?:(?:[A-Z][A-Za-z']{{0,30}}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,3}}{_SUFFIX}{_QUADRANT}"
_ADDRESS = re.compile(
    rf"\b(?:\d{{1,5}} (?:block of )?)?{_STREET}(?:, \d{{1,5}} block| (?:and|at|near|&) {_STREET})?"
    r"|\b(?:Route|Interstate|Highway) \d{1,3}\b"
)


class RegexTagger:
    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        return [[found.span() for found in _ADDRESS.finditer(text)] for text in texts]


def load(models: Path | None) -> RegexTagger:
    return RegexTagger()


def fit(passages: Sequence[Passage], folder: Path) -> None:
    """A pattern has nothing to learn."""
