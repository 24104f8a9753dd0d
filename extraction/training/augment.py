"""Altered copies of labelled text, with other street names and forms, so that the tagger learns the context."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from extraction.text import TOKEN, Span
from extraction.word_kinds import kind_of

_SAME_MEANING = (
    ("Street", "St.", "St", "Avenue", "Ave.", "Ave", "Road", "Rd.", "Drive", "Dr.", "Boulevard", "Blvd.", "Lane"),
    ("North", "South", "East", "West", "N.", "S.", "E.", "W."),
    ("NW", "NE", "SE", "SW", "N.W.", "S.E."),
    ("streets", "avenues", "roads", "Streets", "drives", "lanes", "terraces"),
)
_RARE_SUFFIXES = ("Court", "Place", "Way", "Circle", "Terrace", "Trail", "Parkway", "Pike", "Ct.", "Pl.", "Ln.", "Tpk.")
_ALTERNATIVES = {word: group for group in _SAME_MEANING for word in group}
_SUFFIX = re.compile(r"(?<=\w) (?:Street|Avenue|Road|Drive|Boulevard|streets|avenues)(?=$| and )")
_PLAIN_STREET = re.compile(r"(?:[A-Z][a-z]+ ){1,2}(?:Street|Avenue|Road|Drive)")
_OTHER_FORMS = (
    *("Route {}", "U.S. {}", "Interstate {}", "I-{}", "Highway {}", "Hwy. {}", "County Road {}", "State Route {}"),
    *("Route {} North", "Rt. {}", "U.S. Route {}", "State Highway {}", "Broadway", "North Broadway", "{}th Street NW"),
)
_HUNDRED = re.compile(r"\d+00 block")
_OTHER_BLOCKS = ("unit block", "1-100 block", "1 to 100 block", "400 and 500 blocks", "700-block", "900 Block")
_DEFINITE_FORM = re.compile(r"block of | and ")


class Example(NamedTuple):
    text: str
    addresses: list[Span]


class Swapper:
    def __init__(self, examples: Sequence[Example], chance: random.Random) -> None:
        self._chance = chance
        tokens = (TOKEN.findall(text[start:end]) for text, addresses in examples for start, end in addresses)
        self._names = sorted({token for address in tokens for token in address if kind_of(token) == "C"})

    def alter(self, example: Example) -> Example:
        text, addresses, position = "", [], 0
        for start, end in example.addresses:
            text += example.text[position:start]
            address = TOKEN.sub(lambda token: self._swap(token[0]), example.text[start:end])
            if _PLAIN_STREET.fullmatch(address) and self._chance.random() < 0.12:
                address = self._chance.choice(_OTHER_FORMS).format(self._chance.randint(1, 699))
            if self._chance.random() < 0.06:
                address = _HUNDRED.sub(self._chance.choice(_OTHER_BLOCKS), address)
            if _DEFINITE_FORM.search(address) and self._chance.random() < 0.15:
                address = _SUFFIX.sub("", address)
            addresses.append((len(text), len(text) + len(address)))
            text += address
            position = end
        return Example(text + example.text[position:], addresses)

    def _swap(self, token: str) -> str:
        roll, choose = self._chance.random(), self._chance.choice
        if token in _SAME_MEANING[0] and roll < 0.12:
            return choose(_RARE_SUFFIXES)
        if token in _ALTERNATIVES:
            return choose(_ALTERNATIVES[token]) if roll < 0.5 else token
        if kind_of(token) == "C" and roll < 0.7:
            return choose(self._names) + (f" {choose(self._names)}" if roll < 0.1 else "")
        return token
