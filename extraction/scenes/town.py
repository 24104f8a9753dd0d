"""Which town a story puts a scene in; failing a town, which county or state. Then whose case it is."""

import re
from bisect import bisect_left
from collections.abc import Sequence, Set
from functools import cache, partial
from pathlib import Path

from extraction.linear import Features, Linear
from extraction.model_files import model_path, open_arrays, unpack_words
from extraction.scenes.case import CaseReader
from extraction.scenes.document import Document, Place, Setting, TaggedScene, plain
from extraction.scenes.forces import forces_in
from extraction.scenes.town_names import Use, likely_towns, uses_in
from extraction.text import tidy
from geo.gazetteer import state_code, states_with_county

FILE = "scene_towns.npz"
PLAIN_WORDS_FILE = "plain_words.npz"

# Mention.town where a story says only that the crime was outside the town.
OUTSIDE = ("another county", "another city", "another town", "another state", "an unincorporated area")

_IN_ANOTHER = re.compile(
    r"\b(?:happened|occurred|took place|shot|stabbed|robbed|assaulted|attacked|raped|killed|beaten|wounded) "
    r"(?:\w+ ){0,2}?(?:in (?:another|a different|a neighboring) (county|city|town|state)|outside (?:of )?(?:the )?city)"
)
_ANOTHER = (" in another ", " a different ", " a neighboring ", " outside ")  # far quicker to look for
_LIKELY = 0.5
_USES_READ = 6
_REACH = 1000  # characters; a story may have no full stops


def load_plain_words(models: Path | None) -> frozenset[str]:
    with open_arrays(model_path(models, PLAIN_WORDS_FILE)) as arrays:
        return frozenset(unpack_words(arrays["words"]))


class TownModel:
    """The names in a document that may say where it is set, each with all that the story says around it."""

    def __init__(self, document: Document, plain_words: frozenset[str], hidden: Set[str] = frozenset()) -> None:
        """Training hides a story's own town, to learn how the others read where a local paper leaves it unsaid."""
        self._document = document
        text, self._title = document.text, tidy(document.article.title)
        self.forces = document.once(forces_in, plain_words)
        addresses = [(place.start, place.end) for place in document.places]
        self._uses = [use for use in uses_in(text, addresses, self.forces, plain_words) if use.key not in hidden]
        in_title = uses_in(self._title, (), forces_in(self._title, plain_words), plain_words)
        self._in_title = {use.key: use for use in in_title if use.key not in hidden}
        self._starts = [use.start for use in self._uses]
        self._headings = [use for use in self._uses if use.cue in ("heading", "force") or use.kind == "county"]
        self._headed = {use.key: use.start for use in reversed(self._uses) if use.cue in ("heading", "force")}
        self._first_entry = next((place.start for place in document.places if place.is_entry), 0)
        self._by_key: dict[str, list[Use]] = {}
        for use in self._uses:
            self._by_key.setdefault(use.key, []).append(use)
        self._firsts = self._in_title | {key: uses[0] for key, uses in self._by_key.items()}
        self._cues = {cue: {use.key for use in self._uses if use.cue == cue} for cue in ("dateline", "force")}
        self._leading = [*self._in_title, *list(self._by_key)[:4], *sorted(self._cues["dateline"])]
        self._leading += sorted(self._by_key, key=lambda key: -len(self._by_key[key]))[:2]
        self._leading += [use.key for use in self._uses if use.cue == "force"][:3]
        self._signs: dict[str, set[str]] = {}
        self._names: dict[str, str] = {}

    def candidates(self, place: Place) -> list[str]:
        """Their keys."""
        at = bisect_left(self._starts, place.start)
        nearby = self._uses[max(0, at - 4) : at + 4]
        stop = bisect_left(self._headings, (place.start,))
        above = self._headings[max(0, stop - 2) : stop]
        keys = dict.fromkeys([*self._leading, *(use.key for use in (*above, *nearby))])
        return [key for key in keys if not place.is_entry or self._may_place_entry(key, place)]

    def stated(self, place: Place) -> set[str]:
        """The town of "Elm Street in Marlow", if the gazetteer has it."""
        following = self._uses[bisect_left(self._starts, place.end) :][:1]
        return {use.key for use in following if use.kind == "town" and self._link(use, place) == "in"}

    def choice(self, place: Place, setting: Setting) -> list[Features]:
        """The features of "none of them", then of each candidate."""
        keys = self.candidates(place)
        nearest = {key: self._nearest(key, place) for key in keys}
        in_sentence = {key for key, use in nearest.items() if use and self._gap(use, place) == 0}
        choice: list[Features] = [{"none": [setting.standing]}]
        of_rivals = {rival.sentence for rival in setting.rivals} - {place.sentence}
        for key, use in nearest.items():
            kind = self._firsts[key].kind
            facts = [f"{setting.standing} {kind}"]
            around: list[str] = []
            if use:
                gap, link = self._gap(use, place), self._link(use, place)
                around = self._around(use, self._document.text)
                is_crossed = any(
                    abs(rival.start - use.start) < abs(place.start - use.start) for rival in setting.rivals
                )
                facts += [f"gap {gap} {use.cue}", f"gap {gap} {setting.standing}", f"gap {gap} {around[0]}"]
                facts += [f"link {link}", f"link {link} {kind}", f"link {link} {self._size(key)} {use.shape}"]
                facts += [f"link {link} force {self._has('force', key)}", f"link {link} {self._has('dateline', key)}"]
                facts += [f"rival {is_crossed} {gap == 0}", f"another here {bool(in_sentence - {key})} {gap == 0}"]
                around = around if gap == 0 else []
            # A name that stands only beside other scenes is theirs, however plainly it is a town's.
            sentences = {self._document.sentence_at(one.start) for one in self._by_key.get(key, [])[:_USES_READ]}
            is_theirs = bool(sentences) and sentences <= of_rivals and key not in self._cues["dateline"]
            choice.append({"pair": facts, "here": around, "theirs" if is_theirs else "story": self._signs_of(key)})
        return choice

    def decide(self, place: Place, setting: Setting, probabilities: Sequence[float]) -> str | None:
        document = self._document
        start = max(document.starts[setting.before.start], place.start - _REACH)
        end = min(document.bounds(max(place.sentence, setting.after.stop - 1))[1], place.end + _REACH)
        passage = document.text[start:end]
        if any(map(passage.__contains__, _ANOTHER)) and (away := _IN_ANOTHER.search(document.text, start, end)):
            return f"another {away[1] or 'town'}"
        shares = dict(zip(self.candidates(place), probabilities[1:], strict=True))
        best = max(shares, key=shares.__getitem__, default=None)
        # Where a town and its county share the odds, either is better than none.
        name = self._name(best) if best and 1 - probabilities[0] >= _LIKELY and shares[best] >= 0.3 else None
        if document.plain.find(" unincorporated ", 0 if setting.standing == "only" else start, end) >= 0:
            return f"unincorporated {name}" if name and name.partition(",")[0].endswith("County") else OUTSIDE[-1]
        return name

    def _name(self, key: str) -> str:
        return self._names.get(key) or self._names.setdefault(key, self._written(key))

    def _written(self, key: str) -> str:
        """With its state where the story gives it, since there is a Columbus in Ohio and one in Georgia."""
        uses = self._by_key.get(key)
        names = [(self._document.text if uses else self._title)[u.start : u.end] for u in uses or [self._in_title[key]]]
        name = next((name for name in names if not name.isupper()), None)
        if name is None:
            name = towns[0].name if (towns := likely_towns(key)) else names[0].title()
        name = f"{name[:-3]} County" if name.endswith(" Co") else name
        state = next((use.state for use in uses or () if use.state), None)
        return f"{name}, {state}" if state else name

    def _nearest(self, key: str, place: Place) -> Use | None:
        uses = self._by_key.get(key, [])
        at = bisect_left(uses, (place.start,))
        beside = uses[max(0, at - 1) : at + (not place.is_entry or at == 0 or self._shares_line(uses, place))]
        return min(beside, key=lambda use: (abs(self._gap(use, place)), abs(use.start - place.end)), default=None)

    def _gap(self, use: Use, place: Place) -> int:
        return max(-3, min(3, self._document.sentence_at(use.start) - place.sentence))

    def _link(self, use: Use, place: Place) -> str:
        """The words that join the place to the name after it."""
        if not 0 <= use.start - place.end < 30 or self._gap(use, place):
            return "none"
        between = self._document.plain[place.end : use.start].split()
        return " ".join(between) if len(between) < 3 else f"far {between[-1]}"

    def _has(self, cue: str, key: str) -> str:
        return "is" if key in self._cues[cue] else "other" if self._cues[cue] else "none"

    def _size(self, key: str) -> str:
        kind = self._firsts[key].kind
        return f"size {len(str(3 * likely_towns(key)[0].population))}" if kind == "town" else kind

    @staticmethod
    def _around(use: Use, text: str) -> list[str]:
        """What the words around a use show: "suburban Marlow", "Marlow neighborhood", "Marlow said"."""
        before, after = text[max(0, use.start - 30) : use.start], text[use.end : use.end + 30]
        left, right = ["", "", *plain(before).split()][-2:], [*plain(after).split(), "", ""][:2]
        left[1] = "age" if left[1] == "00" else left[1]
        if before.rstrip(" ")[-1:] in '.\n"':
            left = ["", "start"]
        if use.cue == "dateline":  # the story's first words are not about it
            right = ["dateline", ""]
        elif after[:1] in ".,\n":
            right = ["stop" if after[:1] != "," else "comma", right[0]]
        signs = [f"before {left[1]}", f"before {' '.join(left)}", f"after {right[0]}", f"after {' '.join(right)}"]
        return [*signs, f"shape {use.shape}", f"cue {use.cue} {use.kind}", f"state {bool(use.state)}"]

    def _signs_of(self, key: str) -> set[str]:
        if key not in self._signs:
            uses, size, kind = self._by_key.get(key, []), self._size(key), self._firsts[key].kind
            signs = {sign for use in uses[:_USES_READ] for sign in self._around(use, self._document.text)}
            if key in self._in_title:
                signs |= {f"title {sign}" for sign in self._around(self._in_title[key], self._title)}
                signs.add(f"title {size} {bool(uses)}")
            count = min(len(uses), _USES_READ)
            signs.add(f"located {any(use.cue for use in uses)} {'before in' in signs} {key in self._in_title} {size}")
            inside = sum(use.shape in ("closes", "inside") for use in uses)
            signs |= {size, f"used {count} {kind}", f"first {self._starts[:1] == [u.start for u in uses[:1]]} {kind}"}
            signs |= {f"{cue} {self._has(cue, key)} {size}" for cue in self._cues}
            signs |= {f"surname {round(2 * inside / max(1, len(uses)))}", *self._company(key)}
            self._signs[key] = signs
        return self._signs[key]

    def _company(self, key: str) -> set[str]:
        """How the name lies to the story's other names: a real setting comes with its county and its neighbours."""
        first = self._firsts[key]
        states, counties, people = _lie_of(key, first.kind)
        signs = set()
        for other in set(self._leading) - {key}:
            kind = self._firsts[other].kind
            its_states, its_counties, its_people = _lie_of(other, kind)
            if not counties.isdisjoint(its_counties):
                signs.add(f"{first.kind} by {kind} {its_people > people} {other in self._cues['force']}")
            elif kind == "state":
                signs.add(f"{first.kind} in state {not states.isdisjoint(its_states)}")
        return signs

    def _may_place_entry(self, key: str, place: Place) -> bool:
        """A blotter's entry takes a town from its own line or from above, never from another entry."""
        uses = self._by_key.get(key, [])
        is_above = bool(uses) and (
            uses[0].start < self._first_entry or self._headed.get(key, place.start) < place.start
        )
        return is_above or key in self._in_title or self._shares_line(uses, place)

    def _shares_line(self, uses: Sequence[Use], place: Place) -> bool:
        """Whether the next of the uses is on the place's line."""
        at = bisect_left(uses, (place.start,))
        return at < len(uses) and self._document.text.find("\n", place.start, uses[at].start) < 0


@cache
def _lie_of(key: str, kind: str) -> tuple[frozenset[str], frozenset[tuple[str, str]], int]:
    """The states and the counties in which a name is found, and its largest town's people."""
    if kind == "town":
        towns = likely_towns(key)
        counties = frozenset((town.admin1code, town.county) for town in towns if town.county)
        return frozenset(town.admin1code for town in towns), counties, towns[0].population
    states = [state_code(key) or ""] if kind == "state" else states_with_county(key)
    return frozenset(states), frozenset((state, key) for state in states), 0


def holds(region: str, town: str) -> bool:
    """Whether a county or a state has a town of that name. Both are keys."""
    return any(region == one.county or state_code(region) == one.admin1code for one in likely_towns(town))


class TownReader:
    def __init__(self, models: Path | None) -> None:
        self.model, self.plain_words = Linear.load(model_path(models, FILE)), load_plain_words(models)
        self.cases = CaseReader(models)

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        towns_of = cache(partial(TownModel, plain_words=self.plain_words))
        choices = self.model.choose(towns_of(scene.document).choice(scene.place, scene.setting) for scene in scenes)
        for scene, shares in zip(scenes, choices, strict=True):
            scene.mention.town = towns_of(scene.document).decide(scene.place, scene.setting, shares)
        self.cases.read(scenes, lambda document: towns_of(document).forces)
