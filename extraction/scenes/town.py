"""Which town a story puts a scene in. A neighbourhood or a county is not a town."""

import re
from bisect import bisect_left
from collections.abc import Sequence, Set
from itertools import pairwise
from pathlib import Path

from extraction.linear import Features
from extraction.model_files import model_path, open_arrays, unpack_words
from extraction.scenes.document import Document, Place
from extraction.scenes.setting import Setting
from extraction.scenes.town_names import Name, town_names

FILE = "towns.npz"
PLAIN_WORDS_FILE = "plain_words.npz"

_STATES_TOWN = re.compile(r"\.?(?:,? in\s(?:\w*\s?suburban\s|nearby |downtown )?|, )")
_DISTRICT_SIGNS = frozenset(["after section", "after area", "after district", "after subdivision"])


def load_plain_words(models: Path | None) -> frozenset[str]:
    with open_arrays(model_path(models, PLAIN_WORDS_FILE)) as arrays:
        return frozenset(unpack_words(arrays["words"]))


class Towns:
    """The names in a document that may be towns, each with all that the story says around it."""

    def __init__(self, document: Document, plain_words: Set[str]) -> None:
        self._document = document
        self.names = town_names(document, plain_words)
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
