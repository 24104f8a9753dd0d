"""A study's names for its places, looked up by the longer, shorter and misspelt forms that people write."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

from geo.places import words as kinds
from geo.places.words import KIND_WORDS, Words, is_designator, is_vague, kind_in, name_words

_ASIDE = re.compile(r"\(([^()]*)\)")
_INITIALS = re.compile(r"[A-Z]{3,5}")
_CLOSE_SPELLING = 91
_SHORTEST_MISSPELT = 9
# People mix up "Quill Hall", "Quill House" and "Quill Residence Hall", but not the hall and the park.
_BUILDINGS = frozenset([kinds.BUILDING, kinds.RESIDENCE_HALL, kinds.HOUSING])
# "Quill Hall parking lot" is at Quill Hall; "Quill Park School" is not in Quill Park.
_PARTS = frozenset([None, kinds.BUILDING, kinds.RESIDENCE_HALL, kinds.PARKING, kinds.GROUNDS])
# Where a study has one of these, a story may leave out its name. A town has parks and halls that no list holds.
ONE_OF_A_KIND = ("library", "stadium", "arena", "gym", "student union", "chapel", "bookstore")
_DIRECTIONS = frozenset(["north", "south", "east", "west", "upper", "lower", "new", "old"])


class PlaceNames:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._by_words: dict[Words, str] = {}
        self._by_initials: dict[str, set[str]] = defaultdict(set)
        self._with_word: dict[str, list[Words]] = defaultdict(list)
        self._spellings: dict[Words, dict[str, str]] = defaultdict(dict)
        for name in names:
            self.add(name)

    def add(self, name: str, alias: str = "") -> None:
        """Of two names with the same words, the first stays. What stands in brackets is another name for it."""
        for form in _ASIDE.sub(" ", alias or name), *_ASIDE.findall(alias or name):
            words = name_words(form)
            if is_vague(words) or words in self._by_words:
                continue
            self._by_words[words] = name
            self._spellings[_spelling_group(words)]["".join(words)] = name
            self._by_initials["".join(word[0] for word in words)].add(name)
            for word in set(words):
                self._with_word[word].append(words)

    def exactly(self, written: str) -> str | None:
        return self._by_words.get(name_words(written))

    def resolve(self, written: str) -> str | None:
        """The study's name for it; None if there is none, or if it could be either of two."""
        words = name_words(written)
        if not self._by_words or is_vague(words):
            return None
        if found := self._by_words.get(words):
            return found
        if written in ONE_OF_A_KIND:
            return _only({self._by_words[one] for one in self._with_word.get(words[-1], ()) if one[-1] == words[-1]})
        if _INITIALS.fullmatch(written) and (found := _only(self._by_initials.get(written.lower(), ()))):
            return found
        return self._misspelt(words) or self._variant(words) or self._opening(words)

    def _misspelt(self, words: Words) -> str | None:
        spelling, known = "".join(words), self._spellings.get(_spelling_group(words), {})
        if spelling in known or len(spelling) < _SHORTEST_MISSPELT:
            return known.get(spelling)
        close = process.extract(spelling, list(known), scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
        return _only({known[other] for other, _, _ in close})

    def _variant(self, words: Words) -> str | None:
        """The name that differs least, among those that only add or leave out words."""
        telling = _telling(words)
        if not telling:
            return None
        shared = sorted(telling & self._with_word.keys())  # so that a tie falls the same way in every build
        rarest = min((self._with_word[word] for word in shared), key=len, default=[])
        apart = {known: len({*known} ^ {*words}) for known in rarest if _is_variant(words, known)}
        least = min(apart.values(), default=0)
        return _only({self._by_words[known] for known, count in apart.items() if count == least})

    def _opening(self, words: Words) -> str | None:
        """The longest name with which it opens, if the rest is only a part of that place or a remark."""
        for stop in range(len(words) - 1, 0, -1):
            name, rest = words[:stop], words[stop:]
            if name in self._by_words and (stop > 1 or not is_designator(rest[0])):
                is_whole = stop > 1 and kind_in(name) is not None
                if kind_in(rest) is None or (is_whole and kind_in(rest) in _PARTS):
                    return self._by_words[name] if is_whole or stop > 1 or is_vague(rest) else None
        return None


@lru_cache(maxsize=2**16)
def names_nest(one: str, other: str) -> bool:
    """Whether the longer name holds all of the shorter, word for word."""
    short, long = sorted((name_words(one), name_words(other)), key=len)
    return bool(_telling(short)) and f" {' '.join(short)} " in f" {' '.join(long)} "


def _only(names: Iterable[str]) -> str | None:
    found = list(names)
    return found[0] if len(found) == 1 else None


def _spelling_group(words: Words) -> Words:
    """A slip of the pen seldom changes the first letter, and a number or a direction is no slip."""
    return (words[0][0], *(word for word in words if is_designator(word) or word in _DIRECTIONS))


def _telling(words: Words) -> set[str]:
    """Without the words for its kind, and without a person's initials."""
    kept = (word for at, word in enumerate(words) if len(word) > 1 or word.isdigit() or _is_lettered(words, at))
    return set(kept) - KIND_WORDS


def _is_lettered(words: Words, at: int) -> bool:
    return at == len(words) - 1 or (at > 0 and words[at - 1] in KIND_WORDS)


def _is_variant(written: Words, known: Words) -> bool:
    ours, theirs = _telling(written), _telling(known)
    kind, known_kind = kind_in(written), kind_in(known)
    same_kind = kind == known_kind or {kind, known_kind} <= _BUILDINGS
    if all(map(is_designator, ours)) or ours <= _DIRECTIONS:  # "Lot 4" is not "Garage 4", nor "Quill Lot 4"
        return ours == theirs and same_kind and ({*written} <= {*known} or {*known} <= {*written})
    if ours == theirs:
        return same_kind or kind is None or known_kind is None or {*written} <= {*known}
    extra = ours ^ theirs
    if any(map(is_designator, extra)) or not extra.isdisjoint(_DIRECTIONS):
        return False
    if ours < theirs:  # "Quill Library" for "Ada Quill Memorial Library"
        return same_kind or (kind is None and len(ours) > 1)
    return bool(theirs) and theirs < ours and same_kind and kind is not None
