"""Which of a story's names are places, by their words, their context and the names that the study knows."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from extraction.lexicon import DIRECTIONS, SUFFIXES, WEAK_SUFFIXES, any_of, capitalised
from extraction.linear import Features, Linear
from extraction.places.candidates import find_candidates, is_beside
from extraction.places.study_names import StudyNames
from extraction.scenes.document import plain
from extraction.text import Span
from geo.places.names import ONE_OF_A_KIND, PlaceNames
from geo.places.words import is_vague, kind_ending, kind_in, name_words

FILE = "place_names.npz"
CLASSES = ("none", "place")

# Added to the log odds. A lone word, or a name that tells of no kind, is weaker: it may be a student or a town.
_KNOWN_NAME, _KNOWN_WORD = 5.0, 1.5
_BEFORE_A_STREET = re.compile(r"\b(?:[Oo]n|along|down) \Z")
_IN_FULL = re.compile(rf"\b([A-Z][a-z]+) {any_of(capitalised(SUFFIXES))}\b")
_NOT_ALONE = re.compile(r"'s|-| [A-Z]| \d")
_THE_ONE = re.compile(rf"\b(?:at|in|inside|outside|near|behind|from|of) the ({any_of(ONE_OF_A_KIND)})\b(?![ -][A-Z])")
# A name with an age or a title is a person's. That it speaks shows nothing, since firms do too.
_PERSON = re.compile(
    r"(?:-year-old|identified as|\bM[rs]s?\.|\bOfficer) ((?:[A-Z][\w.-]+ ?){1,3})"
    r"|\b((?:[A-Z][\w.-]+ ){0,2}[A-Z][\w-]+), \d\d?[,.]"
)
_KEPT_MARKS = frozenset(",.:;()\n'\"/-")


@lru_cache(maxsize=1)
def _place_names(names: StudyNames) -> PlaceNames:
    return PlaceNames(names.places)


def find_places(
    model: Linear, texts: Sequence[str], addresses: Sequence[Sequence[Span]], names: StudyNames
) -> Iterator[tuple[list[Span], list[Span]]]:
    """For each tidied text, its named places, and the streets that it names without a suffix."""
    known = _place_names(names)
    candidates = [
        [(start, end) for start, end in find_candidates(text, own) if not is_vague(name_words(text[start:end]))]
        for text, own in zip(texts, addresses, strict=True)
    ]
    stories = list(zip(texts, addresses, candidates, strict=True))
    scores = model.scores(name_features(text, span, own) for text, own, spans in stories for span in spans)
    odds = iter(np.diff(scores).ravel().tolist())
    for text, own, spans in stories:
        places, streets = [], []
        in_full = {found[1] for start, end in own if (found := _IN_FULL.search(text, start, end))}
        for span, own_odds in zip(spans, odds, strict=False):
            written = text[span[0] : span[1]]
            names_a_street = (written in in_full or written.upper() in names.streets) and not known.exactly(written)
            if names_a_street and _is_a_street(text, span):
                streets.append(span)
            elif names_a_street and not kind_in(name_words(written)):
                continue  # a street's bare name must not pass for the short form of a place's
            elif _is_a_place(written, own_odds, known):
                places.append(span)
        yield (sorted(places + _the_ones(text, places, known)) if names.places else places), streets


def _is_a_place(written: str, odds: float, known: PlaceNames) -> bool:
    if odds > 0 or odds + _KNOWN_NAME <= 0 or not (name := known.resolve(written)):
        return odds > 0
    return odds + _KNOWN_WORD > 0 or bool(kind_in(name_words(name)) and (" " in written or written.isupper()))


def _is_a_street(text: str, span: Span) -> bool:
    """ "On Quill" is a street, unless the story also tells of Ada Quill."""
    start, end = span
    if not _BEFORE_A_STREET.search(text, max(0, start - 7), start) or _NOT_ALONE.match(text, end):
        return False
    return _is_no_surname(text, text[start:end])


@lru_cache(maxsize=64)
def _is_no_surname(text: str, name: str) -> bool:
    fuller = re.findall(rf"\b([A-Z][a-z]*)\.? {re.escape(name)}\b ?(\w*)", text)
    return all(
        before.lower() in DIRECTIONS or before == "On" or after.lower() in SUFFIXES | WEAK_SUFFIXES
        for before, after in fuller
    )


def _the_ones(text: str, places: Sequence[Span], known: PlaceNames) -> list[Span]:
    """ "The library" is a place where the study has just one, and the story names no library itself."""
    named = {word for start, end in places for word in name_words(text[start:end])}
    return [
        one.span(1) for one in _THE_ONE.finditer(text) if known.resolve(one[1]) and name_words(one[1])[-1] not in named
    ]


@lru_cache(maxsize=1)
def _people_in(text: str) -> frozenset[str]:
    return frozenset(name_words(" ".join(map("".join, _PERSON.findall(text)))))


def name_features(text: str, span: Span, addresses: Sequence[Span]) -> Features:
    start, end = span
    written = text[start:end]
    words = name_words(written) or ("",)
    before, after = text[max(0, start - 44) : start], text[end : end + 24]
    left, right = ["^", "^", "^", *plain(before).split()], [*plain(after).split(), "$", "$"]
    article = left.pop() if left[-1] in ("the", "a", "an") else ""
    mark_before, mark_after = _mark(before.rstrip(" ")[-1:]), _mark(after.lstrip(" ")[:1])
    kind = kind_ending(words) or ("kind inside" if kind_in(words) else "no kind")
    case = "upper" if written.isupper() else "lower" if written.rpartition(" ")[2].islower() else "capital"
    shape = f"{min(len(words), 3)} {case} {kind == 'no kind'}"
    lead = mark_before or left[-1]
    following = mark_after or right[0]
    is_possessive = written.endswith("'s")
    is_owned = is_possessive or "'s " in written or "s' " in written
    capitals = name_words(" ".join(word for word in written.split() if word[0].isupper()))
    is_person = not _people_in(text).isdisjoint(capitals[-1:])
    at = bisect_left(addresses, (end,))
    before_address = at < len(addresses) and addresses[at][0] - end < 16
    facts = [
        f"kind {kind}",
        f"kind {kind} {case}",
        f"shape {shape}",
        f"shape {shape} {article}",
        f"shape {shape} {lead}",
        f"shape {shape} then {mark_after or 'word'}",
        f"lead {lead}",
        f"lead {lead} {article}",
        f"lead {left[-2]} {lead}",
        f"lead {left[-3]} {left[-2]} {lead}",
        f"between {lead} {following}",
        f"then {following}",
        f"then {following} {right[not mark_after]}",
        f"possessive {is_possessive} {lead}",
        f"person {is_person and (case, is_owned)}",
        f"owned {is_owned and (following if is_possessive else words[-1])}",
        f"digit {any(map(str.isdigit, written))}",
        f"before address {before_address} {lead}",
        f"before address {before_address}",
        f"beside address {is_beside(text, span, addresses)} {mark_before}",
        f"last {words[-1]}",
        f"last {words[-1]} {case}",
    ]
    return {"facts": facts, "words": set(words), "left": set(left[-5:]), "right": set(right[:3])}


def _mark(character: str) -> str:
    return character if character in _KEPT_MARKS else ""
