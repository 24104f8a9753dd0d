"""Which town a story puts a scene in. A neighbourhood or a county is not a town."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from extraction import lexicon
from extraction.linear import Features
from extraction.patterns import any_of, capitalised, word_set
from extraction.scenes.document import Document, Place
from extraction.scenes.setting import Setting

FILE = "towns.npz"

_NOT_A_TOWN = lexicon.FUNCTION_WORDS | lexicon.TITLES | {*lexicon.WEEKDAYS, *lexicon.MONTHS}
_NOT_A_TOWN |= {"in", "on", "at", "and", "update", "updated", "fire", "department", "pd", "sheriff", "ap", "cbs"}
_NOT_A_TOWN |= word_set(
    "although though however because since once until now later earlier meanwhile yesterday today tonight also still "
    "initially responding several some many more other local city state federal campus transit former call contact "
    "related read photo video watch breaking young wounded injured dead homicide its all both additional further "
    "eventually currently instead yet whether despite per said says uniformed plainclothes armed"
)
_WORD = rf"(?!{any_of(capitalised(_NOT_A_TOWN))}\b)(?:(?:St|Mt|Ft|ST|MT|FT)\. )?[A-Z][A-Za-z]+(?:-[A-Z][A-Za-z]+)?"
_NAME = rf"{_WORD}(?: {_WORD}){{0,2}}"
_QUARTER = r"(?:(?:north|south)?(?:east|west)?(?:ern)? )?"
_INTRODUCED = re.compile(
    rf" (?P<cue>in (?:the )?{_QUARTER}(?:suburban |downtown |unincorporated )?|(?:suburb|city|town|village) of )"
    rf"(?P<name>{_NAME})"
)
_FORCE = re.compile(r" (?:[Pp]olice|man|woman|teen)\b")
_NAME_AT_END = re.compile(rf"\b{_NAME}$")
_AFTER_ADDRESS = re.compile(rf"\.?, (?P<name>{_NAME})(?=[,.;\n]|$)")
_DATELINE = re.compile(
    r"(?:^|\n) *(?P<name>[A-Z][A-Za-z.]+(?: [A-Z][A-Za-z.]+){0,2})(?:, [A-Z][\w. ]{1,14}?)? *(?:\([\w /.-]+\) *[—:-]*|—|--|- )"
)
_LEADING_QUARTER = re.compile(r"^(?:(?:North|South)(?:east|west)|Downtown) ")
_NEVER_LAST = lexicon.SUFFIXES | {"county", "parish", "side", "hospital", "court", "school", "center", "apartments"}


class Name(NamedTuple):
    start: int
    end: int
    town: str
    cue: str


class Towns:
    """The names in a document that may be towns, each with all that the story says around it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.names = sorted(name for name in _names(document) if name.town.split()[-1].lower() not in _NEVER_LAST)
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
        shares = dict(zip(self.candidates(place), probabilities[1:], strict=True))
        best = max(shares, key=shares.__getitem__, default=None)
        home = self._dateline or self._force
        return best if best and shares[best] >= (0.4 if best == home else 0.65 if home else 0.55) else None


def _signs(plain: str, town: str) -> set[str]:
    """What the words around each use of a name show: "suburban Marlow", "Marlow neighborhood", "Marlow said"."""
    name = town.lower()
    signs = {f"last word {name.rpartition(' ')[2]}"}
    pieces = plain[:4000].split(f" {name} ", 5)
    for before, after in pairwise(pieces):
        left, right = before[-14:].rpartition(" ")[2], after[:16].lstrip().partition(" ")[0]
        signs.update((f"before {left}", f"after {right}", "suburb" if left == "suburban" else "used"))
    return signs | {f"used {len(pieces)}"}


def _names(document: Document) -> list[Name]:
    text = document.text
    found = [(match, match["cue"].strip()) for match in _INTRODUCED.finditer(text)]
    found += [(match, "dateline") for match in _DATELINE.finditer(text, 0, 500)]
    found += [(match, ",") for place in document.places if (match := _AFTER_ADDRESS.match(text, place.end))]
    names = [Name(*match.span("name"), match["name"], cue) for match, cue in found]
    for force in _FORCE.finditer(text):
        end = force.start()
        last_word = text[text.rfind(" ", max(0, end - 30), end) + 1 : end]
        if not last_word.islower() and (match := _NAME_AT_END.search(text, max(0, end - 36), end)):
            names.append(Name(*match.span(), match[0], force[0].strip().lower()))
    return [name._replace(town=_usual_spelling(name.town)) for name in names]


def _usual_spelling(name: str) -> str:
    return _LEADING_QUARTER.sub("", name.title() if name.isupper() else name)
