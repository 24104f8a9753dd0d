"""The names in a text that may be towns, counties or states: those of the gazetteer, and others plainly written so."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from extraction import lexicon
from extraction.lexicon import word_set
from extraction.scenes.forces import NamedForce
from extraction.text import Span
from geo.gazetteer import IN_DETAIL, Town, state_code, states_with_county, town_key, towns_named

_WORD = r"(?:(?:St|Mt|Ft|ST|MT|FT)\.|(?:[A-Z]\.){2}|[A-Z][^\W\d_]*(?:'[A-Za-z]+)?)"
_WORDS = re.compile(_WORD)
_RUN = re.compile(rf"(?=[A-Z])(?<![a-z]){_WORD}(?:(?:[ -]| d[eu] ){_WORD})*")
_STATE = re.compile(
    r",? (?P<state>[A-Z]\. ?[A-Z][a-z]?\.?|(?:(?:New|North|South|West|Rhode) )?[A-Z][A-Za-z]+)(?! [A-Z][a-z])"
)
_AFTER_DATELINE = re.compile(r"(?:, ?[A-Z][\w. ]{1,14}?)? *(?:(?P<agency>\([A-Z][\w /.-]+\)) *[—:-]*|—|--|- |: )")
_KINDS_OF_TOWN = "suburb city City town Town village Village township Township".split()
_CALLED_A_TOWN = ("suburban ", "unincorporated ", *(f"{word} of " for word in _KINDS_OF_TOWN))
_DIVISIONS = word_set("county parish township twp")
_NOT_A_NAME = lexicon.FUNCTION_WORDS | lexicon.TITLES | {*lexicon.WEEKDAYS, *lexicon.MONTHS} | word_set("in on at and")
_ENDS_OTHER_NAMES = lexicon.SUFFIXES | lexicon.WEAK_SUFFIXES | lexicon.INSTITUTIONS | lexicon.DIRECTIONS
_WELL_KNOWN = 50_000  # people; such a name counts even inside another, as in "Denver Health"
_WELL_KNOWN_ABROAD = 1_000_000
_LONGEST = 4  # words


class Use(NamedTuple):
    """One place in a text where a name stands."""

    start: int
    end: int
    key: str
    kind: str  # town, county, state, or unlisted: a town or a county that the gazetteer lacks
    cue: str  # dateline, force, called, state, address, heading, or "" for none of them
    shape: str  # whether capitals go on before it and after it
    state: str | None = None  # the postal code of the state that follows it


@lru_cache(maxsize=2**15)
def likely_towns(key: str) -> tuple[Town, ...]:
    """The towns that an American story could mean by a name, largest first."""
    return tuple(t for t in towns_named(key) if t.countrycode in IN_DETAIL or t.population >= _WELL_KNOWN_ABROAD)


def uses_in(
    text: str, addresses: Sequence[Span], forces: Sequence[NamedForce], plain_words: frozenset[str]
) -> list[Use]:
    """In order. A name inside an address is a street's."""
    in_address = {at for start, end in addresses for at in range(start, end)}
    address_ends = {end for _, end in addresses}
    of_force = {text.find(one.force.words, one.start): one.force for one in forces if one.force.kind == "town"}
    uses: list[Use] = []
    state_end = 0
    for run in _RUN.finditer(text):
        first = run.start()
        for start, end, key, kind, shape in _names_in(run[0], plain_words):
            start, end = first + start, first + end
            if start in in_address or start < state_end:
                continue
            state, cue = _state_after(text, end), ""
            if _is_dateline(text, start, end, shape):
                cue = "dateline"
            elif start in of_force and of_force[start].place == key:
                cue = "force"
            elif text.endswith(_CALLED_A_TOWN, 0, start):
                cue = "called"
            elif state and text.endswith((" in ", " of ", " from "), 0, start):
                cue = "state"
            elif text.endswith(" in ", 0, start) and not address_ends.isdisjoint((start - 4, start - 5)):
                cue = "address"
            elif text[start - 1 : start] in "\n" and text.startswith(("\n", " AREA", " Area"), end):
                cue = "heading"
            if kind == "plain" and cue in ("", "heading"):
                continue
            if state:
                state_end = state[1]
            uses.append(Use(start, end, key, "town" if kind == "plain" else kind, cue, shape, state and state[0]))
    vouched = {use.key for use in uses if _vouches(use, plain_words)}
    return [use for use in uses if use.key in vouched]


def _vouches(use: Use, plain_words: frozenset[str]) -> bool:
    """Whether this use alone makes the name worth weighing."""
    last = use.key.rpartition(" ")[2]
    if use.kind == "unlisted" and last in _DIVISIONS:
        first = use.key.partition(" ")[0]  # "County police" and "North County" name none
        return first != last and (last in ("township", "twp") or first not in plain_words)
    if use.kind == "unlisted":
        is_ordinary = last in plain_words or last in _ENDS_OTHER_NAMES
        # Outside a dateline, several capitalised words that the gazetteer lacks are some body's name.
        is_ordinary = is_ordinary or (last != use.key and use.cue != "dateline")
        is_stated = use.cue == "called" or bool(use.state and use.cue)
        return is_stated or (use.cue in ("dateline", "force") and not is_ordinary)
    return use.kind != "town" or bool(use.cue) or use.shape == "alone" or _is_well_known(use.key)


def _is_well_known(key: str) -> bool:
    return likely_towns(key)[0].population >= _WELL_KNOWN


def _state_after(text: str, end: int) -> tuple[str, int] | None:
    """ "Marlow, Va." has one. "Marlow, In" and "Marlow, Washington and Tarn" have none."""
    if not text.startswith(",", end) or not (found := _STATE.match(text, end)):
        return None
    name = found["state"].replace(". ", ".")
    is_word = len(name) < 5 and name.istitle() and name not in ("Ohio", "Iowa", "Utah") and "." not in name
    if is_word and not text.startswith(".", found.end()):
        return None
    code = state_code(name)
    return (code, found.end()) if code and not text.startswith(" and ", found.end()) else None


def _is_dateline(text: str, start: int, end: int, shape: str) -> bool:
    """ "Related Photos - " is none: one is in capitals, or names a state or an agency."""
    if start > 1200 or shape in ("opens", "inside") or not (after := _AFTER_DATELINE.match(text, end)):
        return False
    if text[start:end].isupper():
        return after[0] != ": " or bool(likely_towns(town_key(text[start:end])))
    opens_line = text[max(0, start - 3) : start].strip(" ")[-1:] in "\n"
    return opens_line and after[0] != ": " and bool(after["agency"] or _state_after(text, end))


@lru_cache(maxsize=2**16)
def _names_in(run: str, plain_words: frozenset[str]) -> list[tuple[int, int, str, str, str]]:
    """The names in a run of capitalised words: where each stands, its key, its kind and its shape."""
    words = [word.span() for word in _WORDS.finditer(run)]
    breaks = [at for at, word in enumerate(words) if run[slice(*word)].lower() in _NOT_A_NAME]
    names = []
    for before, stop in zip([-1, *breaks], [*breaks, len(words)], strict=True):
        own = words[before + 1 : stop]
        listed = list(_listed_names(run, own, plain_words))
        if own and len(own) <= _LONGEST and not any(shape == "alone" for *_, shape in listed):
            start, end = own[0][0], own[-1][1]
            name = run[start:end]
            is_initials = name.isupper() and len(name) < 5
            if not is_initials and not name.endswith("'s") and len(name) > 2:
                listed.append((start, end, town_key(name), "unlisted", "alone"))
        names += listed
    return sorted(names)


def _listed_names(run: str, words: list[Span], plain_words: frozenset[str]) -> Iterator[tuple[int, int, str, str, str]]:
    first = 0
    while first < len(words):
        for stop in range(min(len(words), first + _LONGEST), first, -1):
            start, end = words[first][0], words[stop - 1][1]
            if run.endswith("'s", start, end) and not _kind_of(run[start:end], plain_words):
                end -= 2
            if kind := _kind_of(run[start:end], plain_words):
                shape = ("inside", "closes", "opens", "alone")[2 * (first == 0) + (stop == len(words))]
                yield start, end, _key_of(run[start:end]), kind, shape
                first = stop - 1
                break
        first += 1


def _key_of(name: str) -> str:
    return town_key(f"{name[:-3]} County" if name.endswith((" Co", " CO")) else name)


@lru_cache(maxsize=2**15)
def _kind_of(name: str, plain_words: frozenset[str]) -> str | None:
    """Mobile and Normal are "plain": towns too, but only a cue shows it."""
    key, last = _key_of(name), name.rpartition(" ")[2].lower()
    if states_with_county(key):
        return "county"
    if last in _DIVISIONS and " " in name and not likely_towns(key):
        is_one_word = name.count(" ") == 1 and name.partition(" ")[0].lower() not in plain_words
        return "unlisted" if is_one_word or likely_towns(key.rpartition(" ")[0]) else None
    if len(name) > 3 and name.lower() == key and state_code(name) and key not in ("washington", "new york"):
        return "state" if len(name) > 4 or key in ("ohio", "iowa", "utah") else None
    if not likely_towns(key) or name == "La" or name.lower().startswith("downtown "):
        return None
    return "plain" if key in plain_words or key in _ENDS_OTHER_NAMES else "town"
