"""Cheap screening: the stretches of a text that could hold an address. Only these reach the CRF."""

import re

from extraction.lexicon import MONTHS, PLURAL_SUFFIXES, ROUTE_WORDS, SUFFIXES, WEAK_SUFFIXES, WEEKDAYS, WHOLE_NAMES
from extraction.patterns import any_of, capitalised
from extraction.text import Span

_BEFORE, _AFTER = 48, 32

_STREET_WORDS = SUFFIXES | WEAK_SUFFIXES | PLURAL_SUFFIXES | WHOLE_NAMES | {"block", "blk"}
_PLURALS = ("streets", "avenues", "roads", "drives", "lanes", "terraces", "boulevards")
_NOT_A_DAY = rf"(?!{any_of(capitalised([*WEEKDAYS, *MONTHS]))}\b)"
_NAME = r"(?:[A-Z][\w.']*|\d+(?:st|nd|rd|th))"
_CUES = (
    any_of([*capitalised(_STREET_WORDS), "block", "blocks", "blk", *_PLURALS]) + r"\b",
    any_of(["street", "avenue", "road", "drive", "lane", "boulevard", "st", "ave"]) + r"\b(?<!the street)",
    rf"o(?:n|ff|nto) {_NOT_A_DAY}{_NAME}",
    rf"a(?:long {_NAME}|t \d+ [A-Z])|of \d+ [A-Z]|(?:North|South|East|West) \d",
    r"and [A-Z]\w+ (?:courts|places|ways)\b",
    rf"(?:at|near|of|around) (?:{_NAME} ){{1,3}}(?:and|&|at|near) {_NAME}",
    r"\d+(?:(?:st|nd|rd|th) (?:and|&)|-[Bb]lock| [NSEW]\b| (?:North|South|East|West))",
)
_ROUTE = rf"(?:{any_of([*capitalised(ROUTE_WORDS), 'U.S'])}\.? |[A-Z][A-Z]?-)\d"
# A pattern that opens with one literal character lets `re` skip ahead to it.
_CUE = re.compile(f" (?:{'|'.join(_CUES)}|(?=[A-Z]){_ROUTE})")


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
