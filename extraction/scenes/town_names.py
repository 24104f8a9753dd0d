"""The names in a story that may be towns, each with the cue that suggests it."""

import re
from collections.abc import Set
from typing import NamedTuple

from extraction import lexicon
from extraction.patterns import any_of, capitalised, word_set
from extraction.scenes.document import Document

_NOT_A_TOWN = lexicon.FUNCTION_WORDS | lexicon.TITLES | {*lexicon.WEEKDAYS, *lexicon.MONTHS}
_NOT_A_TOWN |= {"in", "on", "at", "and", "update", "updated", "fire", "department", "pd", "sheriff", "ap", "cbs"}
_NOT_A_TOWN |= {"am", "pm"}
_WORD = rf"(?!{any_of(capitalised(_NOT_A_TOWN))}\b)(?:(?:St|Mt|Ft|ST|MT|FT)\. )?[A-Z][A-Za-z]+(?:-[A-Z][A-Za-z]+)?"
_NAME = rf"{_WORD}(?: {_WORD}){{0,2}}"
_QUARTER = r"(?:(?:north|south)?(?:east|west)?(?:ern)? )?"
_INTRODUCED = re.compile(
    rf" (?P<cue>in (?:the )?{_QUARTER}(?:suburban |downtown |unincorporated |nearby )?"
    rf"|(?:suburb|city|town|village) of )(?P<name>{_NAME})"
)
_FORCE = re.compile(r" (?:[Pp]olice|man|woman|teen)\b")
_LISTED = re.compile(r"[A-Z][a-z]+, [A-Z][a-z]+(?: [A-Z][a-z]+)?,? and $")
_NAME_AT_END = re.compile(rf"\b{_NAME}$")
_AFTER_ADDRESS = re.compile(rf"\.?, (?P<name>{_NAME})(?=[,.;\n]|$)")
_DATELINE = re.compile(
    r"(?:^|\n) *(?P<name>[A-Z][A-Za-z.]+(?: [A-Z][A-Za-z.]+){0,2})"
    r"(?:, [A-Z][\w. ]{1,14}?)? *(?:\([\w /.-]+\) *[—:-]*|—|--|- )"
)
_MIXED_DATELINE = re.compile(r"[,(].*[—-] ?$")
_WEAK_CUES = (",", "man", "woman", "teen")
_STATE_FOLLOWS = re.compile(r", [A-Z](?:[A-Z]\b|[a-z.A-Z]{1,4}\.)|\.|, (?:police|according)")
_QUALIFIER = re.compile(r"^(?:(?:North|South)(?:east|west)|Downtown) | Metro(?:politan)?$")
_RUN_ON_DATELINE = re.compile(r"(?: [A-Z]{4,})+$")
_ENDS_TOWNS_TOO = word_set("park lake creek river center station hall bridge church college")
_NEVER_LAST = (lexicon.SUFFIXES | lexicon.INSTITUTIONS) - _ENDS_TOWNS_TOO
_NEVER_LAST |= word_set("county parish side court apt unit suite room floor ste campus grounds america states way")
# Those that are not also a large city's name.
_STATES = frozenset(
    name.replace("_", " ")
    for name in word_set(
        "alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii idaho "
        "illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi "
        "missouri montana nebraska nevada new_hampshire new_jersey new_mexico north_carolina north_dakota ohio "
        "oklahoma oregon pennsylvania rhode_island south_carolina south_dakota tennessee texas utah vermont virginia "
        "west_virginia wisconsin wyoming"
    )
)


class Name(NamedTuple):
    start: int
    end: int
    town: str
    cue: str


def town_names(document: Document, plain_words: Set[str]) -> list[Name]:
    """In order. `plain_words` are those that are mostly written in lower case."""
    text = document.text
    found = [(match, match["cue"].strip()) for match in _INTRODUCED.finditer(text)]
    # "Related Photos - " is no dateline: one is in capitals, or names a state or an agency.
    datelines = _DATELINE.finditer(text, 0, 500)
    found += [(match, "dateline") for match in datelines if match["name"].isupper() or _MIXED_DATELINE.search(match[0])]
    found += [(match, ",") for place in document.places if (match := _AFTER_ADDRESS.match(text, place.end))]
    names = [Name(*match.span("name"), match["name"], cue) for match, cue in found]
    for force in _FORCE.finditer(text):
        end = force.start()
        last_word = text[text.rfind(" ", max(0, end - 30), end) + 1 : end]
        if not last_word.islower() and (match := _NAME_AT_END.search(text, max(0, end - 36), end)):
            if _is_one_of_several(text, match.start()) or (match[0].isupper() and len(match[0]) < 5):
                continue
            names.append(Name(*match.span(), match[0], force[0].strip().lower()))
    spelt = (name._replace(town=_usual_spelling(name.town)) for name in names)
    kept = sorted(name for name in spelt if _may_be_town(name, plain_words))
    # "A Marlow man" and ", Marlow" back a town, but people's and shops' names stand there too.
    vouched = {name.town for name in kept if _is_firm(name, text) or _STATE_FOLLOWS.match(text, name.end)}
    return [
        name for name in kept if name.town in vouched and (name.cue != "police" or f"{name.town} County" not in text)
    ]


def _is_one_of_several(text: str, start: int) -> bool:
    """ "Marlow, Tarn and Alder police" says of no scene whose it is."""
    return bool(_LISTED.search(text, max(0, start - 50), start))


def _is_firm(name: Name, text: str) -> bool:
    """Not so "in Alder's trial"."""
    return name.cue not in _WEAK_CUES and not text.startswith("'s", name.end)


def _may_be_town(name: Name, plain_words: Set[str]) -> bool:
    town = name.town.lower()
    first, _, last = town.rpartition(" ")
    if town in _STATES or last in _NEVER_LAST or town.startswith("university"):
        return False
    # Mobile, Normal and College Station are towns too, but only a firm cue shows it.
    is_doubtful = last in ("center", "station", "hall", "bridge", "church", "college") if first else last in plain_words
    return (
        not is_doubtful
        or name.cue == "dateline"
        or name.cue.endswith((" of", "suburban"))
        or (bool(first) and name.cue == "police")
    )


def _usual_spelling(name: str) -> str:
    return _QUALIFIER.sub("", name.title() if name.isupper() else _RUN_ON_DATELINE.sub("", name))
