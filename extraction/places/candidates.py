"""The stretches of a story that may name a place: capitalised words, with any plain words for their kind."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from extraction.lexicon import FUNCTION_WORDS, MONTHS, TITLES, WEEKDAYS, any_of, word_set
from extraction.text import Span, lowered
from geo.places.words import kind_ending, kind_in, name_words

_CAPITAL = r"(?:(?:St|Mt|Ft|Dr|Jr|Bldg|Univ|[A-Z])\.|[A-ZÀ-Þ][\w'&]*(?:-\w+)*)"
_RUN = re.compile(
    rf"(?:7-(?:Eleven|11)|\b\d{{1,3}}(?:st|nd|rd|th)(?= [A-Z])|{_CAPITAL})"
    rf"(?: ?{_CAPITAL}| (?:of the|of|de|la|&|and) {_CAPITAL}"
    r"| #?\d{1,3}[A-Z]?\b(?![:/.,-]\d| ?[ap]\.?m))*"
)
_TOKEN = re.compile(r"\S+")
_NUMBER = re.compile(r" #?\d{1,2}\b(?![:/.,-]\d| ?[ap]\.?m)")
_NUMBERED = word_set("building lot garage unit")
_NO_PART = (FUNCTION_WORDS | TITLES | {*WEEKDAYS, *MONTHS}) - word_set("one two three police")
_NO_PART |= word_set("at on near inside outside behind between location occurred reported last whose which")
_LEADS_IN = word_set("area clear side intersection corner front rear vicinity north south east west")  # before "of"
_FORCE = re.compile(r"police|sheriff")
_GAP = re.compile(r"\.? ?[,(/;:-] ?")
_LINKS = word_set("of the de la & and")
_PLAIN_TAIL = re.compile(rf"(?: (?!{any_of(_NO_PART | _LINKS)}\b)[a-z]+\b){{1,3}}")
_BEFORE_A_PLACE = word_set(
    "at in inside outside near behind into within on from to by around through across along beside entered entering "
    "leaving left robbed robbing called burglarized"
)
_PARTS = word_set(
    "side front rear area lot floor north south east west out back lobby room entrance corner end vicinity grounds "
    "basement garage stairwell courtyard"
)
# It reads lower-case text.
_LOCATIVE = re.compile(
    rf"(?:\b{any_of([*_BEFORE_A_PLACE, *(f'{part} of' for part in _PARTS)])} +(?:(?:the|an?) +)?(?:[a-z]+ )?"
    r"|(?:location|where|place|building|address)\w*(?: of \w+)? ?[:-]\s*(?:the )?|@ ?)\Z"
)
_NO_LOCATIVE = (". ", ", ", '"', ".\n", ".\n\n")  # the commonest of the endings that it cannot have
_ONE_SPOT = re.compile(
    r"(?:[ ,;:()/–—-]|\A\.(?= ?[,(])|\A\. (?-i:(?=[a-z]))"
    r"|\b(?:at|in|on|of|off|the|a|an|located|which|is|inside|outside|front|near"
    r"|behind|next|to(?<=next to)|north|south|east|west|side|area|corner|intersection|parking|lot)\b){1,16}",
    re.IGNORECASE,
)
_LOOK_BACK = 36


def find_candidates(text: str, addresses: Sequence[Span]) -> Iterator[Span]:
    """`text` is tidied. A name needs a word for its kind, a word such as "at" before it, or an address beside it."""
    pieces, position = [], 0
    for start, end in addresses:
        pieces += [text[position:start], "\0" * (end - start)]
        position = end
    rest = "".join([*pieces, text[position:]])
    lower, reached = lowered(rest), 0
    for run in _RUN.finditer(rest):
        for start, end in _names_in(run[0]):
            start, end = run.start() + start, run.start() + end
            if start < reached:
                continue
            end = _with_plain_tail(rest, start, end)
            if _FORCE.search(lower, start, end):
                continue
            if (
                kind_in(name_words(rest[start:end]))
                or _follows_locative(lower, start)
                or is_beside(text, (start, end), addresses)
            ):
                reached = end
                yield start, end


def _follows_locative(lower: str, start: int) -> bool:
    return not lower.endswith(_NO_LOCATIVE, 0, start) and bool(
        _LOCATIVE.search(lower, max(0, start - _LOOK_BACK), start)
    )


def is_beside(text: str, name: Span, addresses: Sequence[Span]) -> bool:
    """As in "12 Alder St. (Quill Hall)"."""
    at = bisect_right(addresses, name)
    follows = at > 0 and _GAP.fullmatch(text, addresses[at - 1][1], name[0])
    return bool(follows or (at < len(addresses) and _GAP.fullmatch(text, name[1], addresses[at][0])))


def address_beside(text: str, name: Span, addresses: Sequence[Span]) -> int | None:
    """Which address describes the same spot, as in "the Quickmart at 12 Alder St". One that follows comes first."""
    at = bisect_right(addresses, name)
    if at < len(addresses) and _ONE_SPOT.fullmatch(text[name[1] : addresses[at][0]]):
        return at
    return at - 1 if at and _ONE_SPOT.fullmatch(text[addresses[at - 1][1] : name[0]]) else None


@lru_cache(maxsize=2**15)
def _names_in(run: str) -> list[Span]:
    """A run is cut at words that no name holds, and after a whole name: "Quill Hall and Tarn Library" is two."""
    if " " not in run:
        return [(0, len(run))] if len(run.rstrip(".")) > 2 and run.lower().rstrip(".") not in _NO_PART else []
    names = []
    name: list[re.Match[str]] = []
    for token in *_TOKEN.finditer(run), None:
        word = token[0].lower().rstrip(".") if token else ""
        last = name[-1][0].lower() if name else ""
        is_whole = word in ("and", "a") and kind_ending(name_words(last)) is not None
        if word == "of" and last in _LEADS_IN:
            name = []
        is_cut = word in _NO_PART and not (name and word in _LINKS) and not (word == "a" and is_whole)
        if token and not is_cut and not (is_whole and word == "and" and last != "bar"):
            if name or (word not in _LINKS and not word.lstrip("#").isdigit()):
                name.append(token)
            continue
        while name and name[-1][0].lower() in _LINKS:
            name.pop()
        if name and name[-1].end() - name[0].start() > 2:
            names.append((name[0].start(), name[-1].end()))
        name = []
    return names


def _with_plain_tail(text: str, start: int, end: int) -> int:
    """Where "Quill parking structure" or "Quill building 4" ends."""
    tail = _PLAIN_TAIL.match(text, end)
    if not tail:
        return end
    words = tail[0].split()
    for count in range(len(words), 0, -1):
        said = name_words(" ".join(words[:count]))
        if kind_ending(said) and not any(word.endswith("ed") for word in words[:count]):
            end += count + sum(map(len, words[:count]))
            number = _NUMBER.match(text, end) if said[-1] in _NUMBERED else None
            return number.end() if number else end
    return end
