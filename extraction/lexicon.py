"""The closed word lists behind tokens, screening and word kinds, and their fast regular expressions."""

import re
from collections.abc import Iterable
from itertools import groupby

from geo.addresses import street_words


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first. `re` tries branches one by one, so prefixes are shared."""
    ordered = sorted(set(words))
    branches = [
        re.escape(letter) + any_of(word[1:] for word in group)
        for letter, group in groupby(filter(None, ordered), key=lambda word: word[0])
    ]
    optional = "" in ordered
    if not branches or (len(branches) == 1 and not optional):
        return "".join(branches)
    return f"(?:{'|'.join(branches)}){'?' if optional else ''}"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def capitalised(words: Iterable[str]) -> list[str]:
    """Each word as a name and as a heading would write it."""
    return [form for word in words for form in (word.capitalize(), word.upper())]


def _lower(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(str.lower, words))


def _in_full(suffixes: Iterable[str]) -> frozenset[str]:
    return _lower(street_words.SUFFIX_WORDS[suffix] for suffix in suffixes)


# The shipped taggers learned from these sets. After a change to one, rebuild them (docs/training.md).
SHORT_SUFFIXES = _lower(street_words.PROSE_ABBREVIATIONS)
COMMON_SUFFIXES = _in_full(street_words.COMMON_SUFFIXES)
SUFFIXES = SHORT_SUFFIXES | _in_full(street_words.STRONG_SUFFIXES.values())
# These end other names as often as they end a street's.
WEAK_SUFFIXES = (_in_full(street_words.SUFFIX_WORDS) | _lower(street_words.NAME_ENDINGS)) - SUFFIXES
_SHARED_SUFFIXES = _in_full(street_words.CLOSING_SUFFIXES - {"CIR", "EXPY"}) | {"way", "st", "ave", "rd"}
PLURAL_SUFFIXES = frozenset(f"{suffix}s" for suffix in _SHARED_SUFFIXES)
WHOLE_NAMES = word_set("broadway beltline beltway bowery")
ROUTE_WORDS = word_set("route routes rt rte interstate u.s us sr fm cr ih")
SHORT_DIRECTIONS = _lower(form for short in street_words.DIRECTION_WORDS for form in (short, ".".join(short)))
DIRECTIONS = SHORT_DIRECTIONS | _lower(street_words.DIRECTION_WORDS.values())
ORDINALS = _lower(word for word, number in street_words.ORDINALS.items() if number <= 20)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = {form: number for number, name in enumerate(MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
TITLES = word_set("mr mrs ms sgt lt capt det cpl gov sen rep rev prof gen col maj ald supt cmdr ofc dep atty judge")
ABBREVIATIONS = (
    SHORT_SUFFIXES
    | (TITLES - {"judge"})
    | (MONTHS.keys() - set(MONTH_NAMES))
    | word_set("sts aves rds rt rte jr sr mt ft apt blk ext no co inc vs approx ne nw se sw")
)
FUNCTION_WORDS = word_set(
    "a an the this that these those he she it they we i you his her their its our my there here when while after "
    "before as but or if so then by for from in into to with about around over was were is are has had have no not "
    "police officers deputies authorities investigators detectives officials according anyone witnesses one two "
    "three both another who what where why how upon during just shortly"
)
# After a street's name these make it the name of something else.
INSTITUTIONS = word_set(
    "church baptist school elementary middle high academy college university hospital medical center centre station "
    "apartments apartment homes houses market mall cinema theater theatre journal bar grill cafe pub club inn hotel "
    "motel library bridge gang crew band precinct district county department office festival association shopping "
    "park lake creek river hall building store deli tavern lounge restaurant "
    "supreme circuit superior criminal municipal appeals juvenile"
)
