"""The police forces that a text names, and what kind of force a name stands for."""

import re
from functools import lru_cache
from typing import NamedTuple

from extraction import lexicon
from extraction.lexicon import word_set
from geo.gazetteer import IN_DETAIL, state_code, states_with_county, town_key, towns_named

_HEAD = re.compile(
    r"(?:[Pp]olice|POLICE|PD\b|P\.D\.)(?: (?:[Dd]epartment|DEPARTMENT|Dept\b|Bureau|Division|Service))?"
    r"|(?:[Ss]heriff|SHERIFF)(?:'?[sS]'?)?(?: (?:[Oo]ffice|OFFICE|[Dd]epartment|DEPARTMENT|Dept|[Dd]eput(?:y|ies))\b)?"
    r"|[Dd]eputies|[Tt]roopers?|[Cc]onstable(?:'?s)?(?: [Oo]ffice)?|(?:[Hh]ighway|[Ss]tate|Border) [Pp]atrol"
    r"|(?:Department|Office|Division) of Public Safety|Bureau of (?:Criminal )?Investigations?|Secret Service"
    r"|U\.S\. [Mm]arshals|[A-Z]{1,4}(?:PD|SO)|DPS|FBI|ATF|CHP|RCMP"
)
# A piece of each head, which is found many times faster.
_CUE = re.compile(
    r"olice|OLICE|P\.?D|heriff|HERIFF|eputies|rooper|onstable|atrol|Safety|Bureau|Secret|"
    r"arshals|SO|DPS|FBI|ATF|CHP|RCMP"
)
_KINDS = {
    "campus": word_set("campus university college uc school schools isd tech institute"),
    "special": word_set("transit airport housing authority port railroad amtrak tribal mta bart septa mbta marta"),
    "federal": word_set("fbi atf federal us secret border military capitol"),
    "state": word_set("state highway trooper troopers chp rcmp provincial investigation investigations"),
    "sheriff": word_set("sheriff sheriffs deputies constable constables"),
    "county": word_set("county parish co"),
}
_OF_THE_TOWN = word_set("metro metropolitan city local regional")
_RANKS = word_set("assistant deputy interim acting")
_OF_ANY_FORCE = word_set("police pd department dept bureau division service office patrol of public safety") | _RANKS
_QUALIFIERS = word_set("campus university college school transit airport tribal military state county city metro")
_BEFORE = re.compile(r"(?:(?:\b(?:St|Ft|Mt|Co|[A-Z]\.[A-Z])\.|\b[A-Z][\w'-]*|\b(?:of|du|de)) ){0,6}(?:\b([a-z]+) )?$")
_NO_PART = lexicon.FUNCTION_WORDS | lexicon.TITLES | {*lexicon.WEEKDAYS, *lexicon.MONTHS}
_NO_PART |= word_set("in on at and am pm update updated photo call contact former chief")
_PLAIN_CAPITALS = word_set("ALSO PASO")
_NO_FORCE = re.compile(r" (?:Review|Board|Academy|Plaza|[Ss]canner|[Uu]nion|Athletic)\b")


class Force(NamedTuple):
    kind: str  # one of _KINDS; "town", the police of the town or of no named place; or "initials"
    place: str  # the key of the town, county or state in its name, or else its initials
    words: str  # that place as written


class NamedForce(NamedTuple):
    start: int
    end: int
    name: str
    force: Force


def forces_in(text: str, plain_words: frozenset[str]) -> list[NamedForce]:
    """In order. Bare "police" is among them. `plain_words` are those that are mostly written in lower case."""
    found: list[NamedForce] = []
    done = 0
    for cue in _CUE.finditer(text):
        if cue.start() < done or not (head := _head_at(text, max(done, cue.start() - 22), cue.start())):
            continue
        is_initials = head[0].isupper() and read_force(head[0]).place == head[0].lower()
        start = head.start() if is_initials else _name_start(text, done, head.start(), plain_words)
        name, done = text[start : head.end()], head.end()
        found.append(NamedForce(start, done, name, read_force(name)))
    return found


def _head_at(text: str, earliest: int, cue: int) -> re.Match[str] | None:
    for head in _HEAD.finditer(text, earliest, cue + 40):
        if head.start() <= cue < head.end():
            is_word = (
                not text[head.start() - 1 : head.start()].isalpha() and not text[head.end() : head.end() + 1].isalpha()
            )
            return (
                head if is_word and head[0] not in _PLAIN_CAPITALS and not _NO_FORCE.match(text, head.end()) else None
            )
    return None


def _name_start(text: str, earliest: int, head: int, plain_words: frozenset[str]) -> int:
    last_word = text[max(0, head - 30) : head].rstrip(" ").rpartition(" ")[2]
    if last_word.isalpha() and last_word.islower() and last_word not in _QUALIFIERS:
        return head
    before = _BEFORE.search(text, max(earliest, head - 70), head)
    words = tuple(before[0].split()) if before else ()
    return head - sum(len(word) + 1 for word in _own_words(words, plain_words))


@lru_cache(maxsize=2**14)
def _own_words(words: tuple[str, ...], plain_words: frozenset[str]) -> tuple[str, ...]:
    """Of the capitalised words before "police", those of the force's name. A caption or a street may run into it."""
    words = words[max((at + 1 for at, word in enumerate(words) if word.lower() in _NO_PART), default=0) :]
    lower = [word.lower() for word in words]
    if _KINDS["campus"].isdisjoint(lower) and _KINDS["special"].isdisjoint(lower):
        stop = len(words)
        while stop and lower[stop - 1] in (*_OF_THE_TOWN, *_RANKS, "state", "highway"):
            stop -= 1
        for first in range(stop):
            if any(_is_place(" ".join(words[first:end])) for end in {stop, len(words)}):
                return words[first - (first > 0 and lower[first - 1] in lexicon.DIRECTIONS) :]
    # A sentence's first word has a capital too: "Responding deputies".
    while words and not _is_sign(word := words[0].lower()) and (word in plain_words or words[0].islower()):
        words = words[1:]
    return () if words and words[-1].lower().rstrip(".") in lexicon.SUFFIXES else words


def _is_sign(word: str) -> bool:
    return word in _OF_THE_TOWN or word == "park" or any(word in signs for signs in _KINDS.values())


def _is_place(name: str) -> bool:
    key = town_key(name.removesuffix("'s"))
    is_town = any(town.countrycode in IN_DETAIL for town in towns_named(key))
    return is_town or bool(states_with_county(key) or state_code(key))


@lru_cache(maxsize=2**14)
def read_force(name: str) -> Force:
    """What a name such as "Tarn County Sheriff's Office", "MPD" or "campus police" shows by itself."""
    written = re.sub(r"'s(?= [Pp]olice)", "", name).split()
    words = [re.sub(r"\W", "", word).lower() for word in written]
    if len(words) == 1 and name.isupper() and re.fullmatch(r"[a-z]{1,4}(?:pd|so)|dps", words[0]):
        kind = "sheriff" if words[0].endswith("so") else "campus" if "u" in words[0] else "initials"
        return Force(kind, words[0], "")
    # College Park and Federal Way are towns, and their police are towns' police.
    whole = " ".join(word for word, low in zip(written, words, strict=True) if low not in _OF_ANY_FORCE)
    if " " in whole and towns_named(town_key(whole)):
        return Force("town", town_key(whole), whole)
    kind = next((kind for kind, signs in _KINDS.items() if not signs.isdisjoint(words)), "town")
    if kind == "state" and words[-1] == "police" and words[-2:-1] == ["state"] and len(words) > 2:
        kind = "state" if state_code(" ".join(words[:-2])) else "campus"  # "Tarn State police"
    generic = _OF_ANY_FORCE | _OF_THE_TOWN | (_KINDS.get(kind, frozenset()) - _KINDS["county"])
    own = " ".join(word for word, low in zip(written, words, strict=True) if low not in generic)
    own = re.sub(r"(?i)\b(?:co\b\.?|county)", "County", own)
    if kind == "town" and own:
        own = whole if towns_named(town_key(whole)) else own
        if own.lower() == "park":
            return Force("special", "", "")
        if state_code(own) and "safety" in words:
            kind = "state"
    if own.lower() in _KINDS["county"]:
        own = ""
    return Force(kind, town_key(own), own)
