"""A light stand-in for the thesis's seven-class Stanford tagger.

A linear model, taught by BERT, classes each run of capitalised words. Patterns find the four numeric classes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from extraction.addresses.word_kinds import base_form, kind_of
from extraction.lexicon import MONTHS, WEEKDAYS
from extraction.linear import Features, Linear

FILE = "entities.npz"
LEARNED_TYPES = ("none", "person", "location", "organization")
ENTITY_TYPES = (*LEARNED_TYPES, "money", "percent", "date", "time")

_NOT_IN_NAMES = set("FmMcafpqwtib")
_CLOCK = re.compile(r"\d\d?:\d\d|\d*[ap]\.?m\.?|noon|midnight")


def entity_types(words: Sequence[str], model: Linear | None) -> np.ndarray:
    """Each word's place in ENTITY_TYPES. With no model, only the numeric classes are found."""
    lower = ["", *(word.lower() for word in words), ""]
    types = np.array([_numeric_type(*around) for around in zip(lower, lower[1:], lower[2:], strict=False)], np.uint8)
    if model:
        runs = list(name_runs(words))
        for run, best in zip(runs, model.scores(run_features(words, run) for run in runs).argmax(axis=1), strict=True):
            types[run] = best
    return types


def name_runs(words: Sequence[str]) -> Iterator[slice]:
    start = 0
    for is_name, group in groupby(words, key=lambda word: word[0].isupper() and kind_of(word) not in _NOT_IN_NAMES):
        stop = start + sum(1 for _ in group)
        if is_name:
            yield slice(start, stop)
        start = stop


def run_features(words: Sequence[str], run: slice) -> Features:
    inside = [base_form(word) for word in words[run]]
    before, after = words[max(0, run.start - 2) : run.start], words[run.stop : run.stop + 2]
    shape = "".join(map(kind_of, words[run]))[-4:]
    left, right = "".join(map(kind_of, before)), "".join(map(kind_of, after))
    return {
        "words": inside,
        "first": inside[:1],
        "last": inside[-1:],
        "ending": [inside[-1][-3:], inside[-1][-2:]],
        "shape": [shape, f"{left[-1:]}<{shape}", f"{shape}>{right[:1]}", f"{left}<", f">{right}"],
        "before": [base_form(word) for word in before[-1:]],
        "after": [base_form(word) for word in after[:1]],
        "near": [base_form(word) for word in (*before, *after)],
    }


def _numeric_type(before: str, word: str, after: str) -> int:
    is_number = word[0].isdigit()
    if word in ("$", "dollars") or (is_number and (before == "$" or after == "dollars")):
        return ENTITY_TYPES.index("money")
    if word in ("%", "percent") or (is_number and after in ("%", "percent")):
        return ENTITY_TYPES.index("percent")
    if word in WEEKDAYS or (before.rstrip(".") if is_number else word.rstrip(".") if word != "may" else "") in MONTHS:
        return ENTITY_TYPES.index("date")
    if _CLOCK.fullmatch(word) or (is_number and _CLOCK.fullmatch(after)):
        return ENTITY_TYPES.index("time")
    return 0
