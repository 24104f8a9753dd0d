"""Each token's kind, as one letter, so that a run of tokens reads as a short string."""

import re
from functools import lru_cache

from extraction import lexicon, text

# Police shorthand ("b/o", "N/B") and a word broken at a line's end are one token each.
TOKEN = re.compile(
    rf"[NSEWBnsewb]/[BObo]\b|[A-Z][a-z]+-\s(?!(?:and|or|at|in|on|the)\b)[a-z]{{2,}}|{text.TOKEN.pattern}"
)

EDGE = "$"
KINDS = {
    EDGE: "the edge of a window",
    "\n": "a line break",
    "n": "a number",
    "N": "a house number that opens with a direction, as in Wisconsin",
    "h": "a round hundred, or the unit of unit block",
    "o": "an ordinal",
    "c": "a clock time, a.m. or p.m.",
    "g": "digits of another form",
    "d": "a direction",
    "D": "an abbreviated direction",
    "e": "a direction in lower case",
    "S": "a street suffix",
    "T": "St. or Dr., which may also open a name",
    "W": "a weak suffix",
    "s": "a suffix in lower case",
    "P": "a plural suffix",
    "R": "a word that opens a route's name",
    "H": "a street or route in one token",
    "b": "block",
    "f": "of",
    "a": "and",
    "p": "at or near",
    "q": "on, off or along",
    "w": "between",
    "t": "the",
    "i": "in",
    "k": "another function word",
    "F": "a capitalised function word",
    "m": "a month or weekday",
    "G": "a word for an institution",
    "M": "a person's title",
    "I": "an initial",
    "C": "a capitalised word",
    "U": "a word in capitals",
    "l": "a word in lower case",
    "'": "a possessive",
    ",": "a comma",
    ".": "a stop",
    "-": "a hyphen",
    "x": "anything else",
}
NAME_KINDS = "CUIGMoF'"

_ANY_CASE = (
    dict.fromkeys(["block", "blocks", "blk", "b/o"], "b")
    | dict.fromkeys(["and", "&", "/"], "a")
    | dict.fromkeys(["at", "near"], "p")
    | dict.fromkeys(["on", "off", "along", "onto"], "q")
    | dict.fromkeys(["a.m", "p.m", "am", "pm", "noon", "midnight"], "c")
    | dict.fromkeys(lexicon.PLURAL_SUFFIXES, "P")
    | {"of": "f", "between": "w", "the": "t", "in": "i", "'s": "'", "1/2": "n", "unit": "h"}
)
_LOWER_CASE = (
    dict.fromkeys(lexicon.FUNCTION_WORDS, "k")
    | dict.fromkeys(lexicon.DIRECTIONS, "e")
    | dict.fromkeys(lexicon.SUFFIXES, "s")
)
_CAPITALISED = (
    dict.fromkeys(lexicon.FUNCTION_WORDS - {"a", "i"}, "F")
    | dict.fromkeys(lexicon.INSTITUTIONS, "G")
    | dict.fromkeys(lexicon.TITLES, "M")
    | dict.fromkeys([*lexicon.WEEKDAYS, *lexicon.MONTHS], "m")
    | dict.fromkeys(lexicon.ORDINALS, "o")
    | dict.fromkeys(lexicon.DIRECTIONS, "d")
    | dict.fromkeys(lexicon.SHORT_DIRECTIONS, "D")
    | dict.fromkeys(lexicon.WEAK_SUFFIXES, "W")
    | dict.fromkeys(lexicon.SUFFIXES, "S")
    | dict.fromkeys(lexicon.ROUTE_WORDS, "R")
    | dict.fromkeys(lexicon.WHOLE_NAMES, "H")
    | {"st": "T", "dr": "T"}
)
_SHAPES = re.compile(
    r"(?P<h>\d{1,3}00)|(?P<n>\d{1,5}[A-Z]?)|(?P<o>\d+(?i:st|nd|rd|th))|(?P<c>\d+:\d+)"
    r"|(?P<b>\d+(?i:blk|block))|(?P<g>\d.*)|(?P<l>[NSEWnsew]/[BObo])|(?P<N>[NSEW]\d+(?:[NSEW]\d+)?)"
    r"|(?P<H>(?:IH?|US|S[RH]|FM|CR|M|RT|[ACFGOPTVW][AHLXYI])-\d+[A-Z]?)|(?P<I>[A-Z]\.?)"
)
_PUNCTUATION = {",": ",", "-": "-"} | dict.fromkeys(".!?;:", ".")


def base_form(token: str) -> str:
    return "\n" if token[0] == "\n" else _whole(token).lower().rstrip(".") or token


def _whole(token: str) -> str:
    return token.replace("- ", "").replace("-\n", "")


@lru_cache(maxsize=2**16)
def kind_of(token: str) -> str:
    word = base_form(token)
    if word == "\n":
        return word
    listed = _ANY_CASE.get(word) or (_CAPITALISED if token[0].isupper() else _LOWER_CASE).get(word)
    if listed:
        return listed
    if shape := _SHAPES.fullmatch(token):
        return str(shape.lastgroup)
    if token[0].isalpha() and "-" not in _whole(token):
        return "U" if token.isupper() else "C" if token[0].isupper() else "l"
    return _PUNCTUATION.get(token, "x")
