"""The closed word lists behind tokens, screening and word kinds, and their fast regular expressions."""

import re
from collections.abc import Iterable
from itertools import groupby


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


SHORT_SUFFIXES = word_set("st ave av rd dr blvd ln ct pl pkwy pky hwy cir ter terr trl tpk tpke expy fwy sq pk")
SUFFIXES = SHORT_SUFFIXES | word_set(
    "street avenue road drive boulevard lane parkway highway terrace pike turnpike expressway freeway"
)
# These end other names as often as they end a street's.
WEAK_SUFFIXES = word_set(
    "court place way circle trail square loop alley bypass causeway concourse crescent cove row run walk "
    "path pass trace crossing plaza tollway thruway throughway skyway connector mews turn"
)
PLURAL_SUFFIXES = word_set(
    "streets avenues roads drives boulevards lanes places courts parkways highways terraces ways sts aves rds"
)
WHOLE_NAMES = word_set("broadway beltline beltway bowery")
ROUTE_WORDS = word_set("route routes rt rte interstate u.s us sr fm cr ih")
SHORT_DIRECTIONS = word_set("n s e w ne nw se sw n.e n.w s.e s.w")
DIRECTIONS = SHORT_DIRECTIONS | word_set("north south east west northeast northwest southeast southwest")
ORDINALS = word_set(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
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
