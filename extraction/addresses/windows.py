"""The stretches of a text that could hold an address, and the default CRF's features for all of them at once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np

from extraction.addresses.word_kinds import EDGE, KINDS, NAME_KINDS, TOKEN, base_form, kind_of
from extraction.lexicon import (
    COMMON_SUFFIXES,
    MONTHS,
    PLURAL_SUFFIXES,
    ROUTE_WORDS,
    SUFFIXES,
    WEAK_SUFFIXES,
    WEEKDAYS,
    WHOLE_NAMES,
    any_of,
    capitalised,
)
from extraction.text import Span

_BEFORE, _AFTER = 48, 32

_STREET_WORDS = SUFFIXES | WEAK_SUFFIXES | PLURAL_SUFFIXES | WHOLE_NAMES | {"block", "blk"}
_PLURALS = [f"{suffix}s" for suffix in (*COMMON_SUFFIXES, "terrace")]
_NOT_A_DAY = rf"(?!{any_of(capitalised([*WEEKDAYS, *MONTHS]))}\b)"
_NAME = r"(?:[A-Z][\w.']*|\d+(?:st|nd|rd|th))"
_CUES = (
    any_of([*capitalised(_STREET_WORDS), "block", "blocks", "blk", *_PLURALS]) + r"\b",
    any_of([*COMMON_SUFFIXES, "st", "ave"]) + r"\b(?<!the street)",
    rf"o(?:n|ff|nto) {_NOT_A_DAY}{_NAME}",
    rf"a(?:long {_NAME}|t \d+ [A-Z])|of \d+ [A-Z]|(?:North|South|East|West) \d",
    rf"(?<=: )(?:{_NAME} ){{1,2}}(?:and|&|at) {_NAME}",
    r"and [A-Z]\w+ (?:courts|places|ways)\b",
    rf"(?:at|near|of|around) (?:{_NAME} ){{1,3}}(?:and|&|at|near) {_NAME}",
    r"\d+(?:(?:st|nd|rd|th) (?:and|&)|-?(?i:block|blk)| (?i:b/o)| [NSEW]\b| (?:North|South|East|West))",
    r"(?:[NSEW]/B|(?:north|south|east|west)bound) [A-Z]|(?:at|of|near) [A-Z]\w+/ ?[A-Z][a-z]",
)
_ROUTE = rf"(?:{any_of([*capitalised(ROUTE_WORDS), 'U.S'])}\.? |[A-Z][A-Z]?-)\d"
# A pattern that opens with one literal character lets `re` skip ahead to it.
_CUE = re.compile(f" (?:{'|'.join(_CUES)}|(?=[A-Z]){_ROUTE})")

# A template joins columns, each read at an offset from the token.
Template = tuple[tuple[str, int], ...]
TEMPLATES: tuple[Template, ...] = (
    *((("word", offset),) for offset in (-3, -2, -1, 0, 1, 2)),
    *((("kind", offset),) for offset in (-4, -3, -2, -1, 0, 1, 2, 3, 4)),
    *((("kind", offset), ("kind", offset + 1)) for offset in (-2, -1, 0, 1)),
    *((("kind", offset), ("kind", offset + 1), ("kind", offset + 2)) for offset in (-3, -2, -1, 0, 1)),
    (("word", -1), ("kind", 0)),
    (("word", 0), ("kind", 1)),
    (("before_name", 0), ("kind", 0), ("after_name", 0)),
    (("kind", 0), ("after_name", 1), ("second_after_name", 1)),
    (("before_street", -1), ("kind", 0), ("after_name", 1)),
    (("before_street", 0), ("kind", 0), ("after_street", 0)),
    (("before_street", -1), ("kind", 0), ("after_street", 1)),
    (("word_before_street", -1), ("joins", 0)),
    (("word_before_street", 0), ("in_name", 0)),
    (("word_after_street", 0), ("in_name", 0)),
    (("named_street", 0), ("kind", -1), ("kind", 1)),
    (("named_street", 0), ("in_name", 0)),
    (("dotted", 0), ("kind", 0), ("kind", 1)),
    (("dotted", -1), ("kind", -1), ("kind", 0)),
)
_KIND_CODES = {kind: code for code, kind in enumerate(KINDS)}
_FLAGS = ("joins", "in_name", "named_street", "dotted")
_REACH = 4
_EDGE_TOKEN = "\0"  # tidied text holds none


def candidate_windows(text: str) -> list[Span]:
    """Stretches of tidied text around each cue, cut between words; those that touch are joined."""
    windows: list[Span] = []
    # With a space put in front, a cue's start is the offset of its first letter in `text`.
    for cue in _CUE.finditer(" " + text.replace("\n", " ")):
        first, last = cue.span()
        start = max(0, first - _BEFORE)
        if start:
            start = text.find(" ", start, first) + 1 or start
        end = text.find(" ", last + _AFTER, last + 2 * _AFTER)
        if end < 0:
            end = min(len(text), last + 2 * _AFTER)
        if windows and start <= windows[-1][1]:
            start = windows.pop()[0]
        windows.append((start, end))
    return windows


class Window(NamedTuple):
    article: int  # windows of one article share what they show about its street names
    text: str


class TokenTable:
    """The tokens of many windows end to end, with an edge token before each window and after the last."""

    def __init__(self, windows: Sequence[Window], vocabulary: Mapping[str, int]) -> None:
        self.tokens = [TOKEN.findall(window.text) for window in windows]
        self.lengths = np.array([len(tokens) for tokens in self.tokens], dtype=np.intp)
        self.starts = np.cumsum(self.lengths + 1) - self.lengths
        flat = [*chain.from_iterable([_EDGE_TOKEN, *tokens] for tokens in self.tokens), _EDGE_TOKEN]
        distinct = {token: code for code, token in enumerate(dict.fromkeys(flat))}
        codes = np.fromiter(map(distinct.__getitem__, flat), dtype=np.intp, count=len(flat))
        self.size = len(flat)
        self._words = len(vocabulary) + 1

        kinds = [EDGE, *map(kind_of, list(distinct)[1:])]
        kind = np.array([_KIND_CODES[kind] for kind in kinds])[codes]
        word = np.array([vocabulary.get(base_form(token), 0) for token in distinct])[codes]
        in_name = _is_among(kind, NAME_KINDS)
        before_name, after_name = _ends_of_runs(in_name)
        before_street, after_street = _ends_of_runs(_is_among(kind, NAME_KINDS + "dDSTWRHPnNh"))
        articles = np.append(np.repeat([window.article for window in windows], self.lengths + 1), 0).astype(np.intp)
        in_article = articles * len(distinct) + codes
        before_suffix = _is_among(np.roll(kind, -1), "STP")
        columns = {
            "word": word,
            "kind": kind,
            "in_name": in_name,
            "joins": _is_among(kind, "apw"),
            "dotted": np.array([token.endswith(".") for token in distinct])[codes],
            "before_name": kind[before_name],
            "after_name": kind[after_name],
            "second_after_name": np.roll(kind, -1)[after_name],
            "before_street": kind[before_street],
            "after_street": kind[after_street],
            "word_before_street": word[before_street],
            "word_after_street": word[after_street],
            "named_street": in_name & ~before_suffix & np.isin(in_article, in_article[in_name & before_suffix]),
        }
        self._columns = {name: np.pad(column.astype(np.int32), _REACH) for name, column in columns.items()}

    def feature_codes(self) -> Iterator[np.ndarray]:
        """For each template, the code of its value at every token."""
        for template in TEMPLATES:
            codes = np.zeros(self.size, dtype=np.int32)
            for name, offset in template:
                codes *= _column_size(name, self._words)
                codes += self._columns[name][_REACH + offset : _REACH + offset + self.size]
            yield codes


def template_size(template: Template, vocabulary: Mapping[str, int]) -> int:
    return prod(_column_size(name, len(vocabulary) + 1) for name, _ in template)


def token_spans(text: str, tokens: Sequence[str], start: int) -> list[Span]:
    """Where tokens stand that were read from `start` onwards."""
    spans = []
    for token in tokens:
        found = text.find(token, start)
        start = found + len(token)
        spans.append((found, start))
    return spans


def _column_size(name: str, words: int) -> int:
    return words if name.startswith("word") else 2 if name in _FLAGS else len(KINDS)


def _is_among(kind: np.ndarray, wanted: str) -> np.ndarray:
    return np.array([name in wanted for name in KINDS])[kind]


def _ends_of_runs(inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each position, the nearest one outside a run at or before it, and at or after it."""
    positions = np.arange(len(inside))
    before = np.maximum.accumulate(np.where(inside, 0, positions))
    after = np.minimum.accumulate(np.where(inside, len(inside) - 1, positions)[::-1])[::-1]
    return before, after
