"""Which town a story puts a scene in. A neighbourhood or a county is not a town."""

import re
from bisect import bisect_left
from collections.abc import Sequence, Set
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from extraction import lexicon
from extraction.lexicon import any_of, capitalised, word_set
from extraction.linear import Features, Linear
from extraction.model_files import model_path, open_arrays, unpack_words
from extraction.scenes.document import Document, Place, Setting, TaggedScene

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

FILE = "towns.npz"
PLAIN_WORDS_FILE = "plain_words.npz"

_STATES_TOWN = re.compile(r"\.?(?:,? in\s(?:\w*\s?suburban\s|nearby |downtown )?|, )")
_DISTRICT_SIGNS = frozenset(["after section", "after area", "after district", "after subdivision"])


class Name(NamedTuple):
    start: int
    end: int
    town: str
    cue: str


def _town_names(document: Document, plain_words: Set[str]) -> list[Name]:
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


def load_plain_words(models: Path | None) -> frozenset[str]:
    with open_arrays(model_path(models, PLAIN_WORDS_FILE)) as arrays:
        return frozenset(unpack_words(arrays["words"]))


class TownModel:
    """The names in a document that may be towns, each with all that the story says around it."""

    def __init__(self, document: Document, plain_words: Set[str]) -> None:
        self._document = document
        self.names = _town_names(document, plain_words)
        self._starts = [name.start for name in self.names]
        self._uses: dict[str, set[str]] = {}
        for name in self.names:
            after = document.plain[name.end : name.end + 30].split()[:3]
            uses = self._uses.get(name.town) or self._uses.setdefault(name.town, _signs(document.plain, name.town))
            uses.update((f"cue {name.cue}", f"then {after[:1]}", f"then {after[:2]}"))
        self._dateline = next((name.town for name in self.names if name.cue == "dateline"), None)
        self._force = next((name.town for name in self.names if name.cue == "police"), None)
        self._has_neighbourhoods = " neighborhood" in document.plain or " Side" in document.text

    def candidates(self, place: Place) -> dict[str, Name]:
        """Each town, at the use of it nearest the address."""
        at = bisect_left(self._starts, place.start)
        names = self.names[:3] + self.names[max(3, at - 4) : at + 4]
        if place.is_entry:
            names = [name for name in names if self._may_place_entry(name, place)]
        return {name.town: name for name in sorted(names, key=lambda name: -abs(name.start - place.end))}

    def choice(self, place: Place, setting: Setting) -> list[Features]:
        """The features of "none of them", then of each candidate."""
        document = self._document
        choice: list[Features] = [{"none": [setting.standing]}]
        for town, name in self.candidates(place).items():
            gap = max(-3, min(3, document.sentence_at(name.start) - place.sentence))
            follows = 0 <= name.start - place.end <= len(name.cue) + 4
            has_force, is_suburb = "cue police" in self._uses[town], "suburb" in self._uses[town]
            dateline = "is" if town == self._dateline else "other" if self._dateline else "none"
            facts = [
                f"gap {gap} {name.cue}",
                f"gap {gap} {setting.standing}",
                f"follows {follows} {name.cue}",
                f"dateline {dateline} {follows}",
                f"neighbourhoods {self._has_neighbourhoods} {name.cue} {dateline}",
                f"follows {follows} {has_force} {is_suburb} {self._has_neighbourhoods}",
                f"force {has_force} {self._force not in (None, town)} {follows}",
                f"first {town == self.names[0].town}",
                f"left {document.words_before(name.start - len(name.cue), 1)}",
            ]
            choice.append({"pair": facts, "uses": self._uses[town]})
        return choice

    def decide(self, place: Place, probabilities: Sequence[float]) -> str | None:
        """A wrong town would put a scene outside the police file, so one other than the story's own must be likely."""
        candidates = self.candidates(place)
        shares = dict(zip(candidates, probabilities[1:], strict=True))
        shares = {town: share for town, share in shares.items() if not self._is_acronym(candidates[town])}
        if stated := next((town for town in shares if self._is_stated(candidates[town], place)), None):
            return stated
        best = max(shares, key=shares.__getitem__, default=None)
        home = self._dateline or self._force
        return best if best and shares[best] >= (0.3 if best == home else 0.65 if home else 0.55) else None

    def _is_acronym(self, name: Name) -> bool:
        return len(name.town) < 5 and name.cue != "dateline" and self._document.text[name.start : name.end].isupper()

    def _is_stated(self, name: Name, place: Place) -> bool:
        """ "Elm Street in Marlow" is taken at its word, unless the story speaks of neighbourhoods.

        To miss a suburb would list its crime as unrecorded, while a study can still tell a part of its own town.
        """
        between = self._document.text[place.end : name.start] if name.start - place.end < 30 else ""
        is_district = self._has_neighbourhoods or not _DISTRICT_SIGNS.isdisjoint(self._uses[name.town])
        return ("suburban" in between or not is_district) and bool(_STATES_TOWN.fullmatch(between))

    def _may_place_entry(self, name: Name, place: Place) -> bool:
        """A blotter's entry takes a town from its own line or from a force named above, never from another entry."""
        is_above = name.cue in ("police", "dateline") and name.start < place.start
        return is_above or self._document.text.find("\n", *sorted((name.start, place.start))) < 0


def _signs(plain: str, town: str) -> set[str]:
    """What the words around each use of a name show: "suburban Marlow", "Marlow neighborhood", "Marlow said"."""
    name = town.lower()
    signs = {f"last word {name.rpartition(' ')[2]}"}
    pieces = plain[:4000].split(f" {name} ", 5)
    for before, after in pairwise(pieces):
        left, right = before[-14:].rpartition(" ")[2], after[:16].lstrip().partition(" ")[0]
        signs.update((f"before {left}", f"after {right}", "suburb" if left == "suburban" else "used"))
    return signs | {f"used {len(pieces)}"}


class TownReader:
    def __init__(self, models: Path | None) -> None:
        self.model, self.plain_words = Linear.load(model_path(models, FILE)), load_plain_words(models)

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        towns_of = cache(partial(TownModel, plain_words=self.plain_words))
        choices = self.model.choose(towns_of(scene.document).choice(scene.place, scene.setting) for scene in scenes)
        for scene, shares in zip(scenes, choices, strict=True):
            scene.mention.town = towns_of(scene.document).decide(scene.place, shares)
