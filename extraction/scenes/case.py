"""Whose case a scene is, and the case numbers that the story quotes for it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from heapq import nsmallest
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from extraction.article import CaseNumber
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.document import Document, Place, TaggedScene
from extraction.scenes.forces import Force, NamedForce

FILE = "forces.npz"

_MOST_RIVALS = 20

_NUMBER = r"(?:[A-Z]{1,4}-?)?\d[\dA-Z]*(?:-[A-Z]{0,4}\d[\dA-Z]*)*\b"
_QUOTED = re.compile(
    r"(?i:\b(?P<word>case|report|incident|event|complaint|file|item|occurrence|reference|ref|ccn|cad|dr|rd|ir)s?\b"
    r"(?P<mark>(?:\.? {0,2}(?:(?:numbers?|nos?|num|id|is)\b\.?|[#:]))*)) {0,2}\n?"
    rf"(?P<numbers>{_NUMBER}(?:(?:,| and|, and| &) #?{_NUMBER})*)"
)
_NO_CASE = re.compile(
    r"(?:1-)?(?:\d{3}-)?\d{3}-(?:\d{4}|[A-Z]{4})"  # a telephone
    r"|\d\d?-\d\d?-(?:\d\d|\d{4})|(?:19|20)\d\d-\d\d-\d\d|(?:19|20)\d\d-(?:19|20)\d\d"  # a date, or years
    r"|(?:\d+-?)?(?:C[RFMV]|FE|MI)-?\d.*"  # a court's docket
)
_OF_ANOTHER = re.compile(r"(?i)\b(?:court|docket|previous|prior|earlier|unrelated|stolen in|see)\b[^.\n]{0,30}$")


class Quoted(NamedTuple):
    start: int
    number: str


def quoted_numbers(text: str) -> list[Quoted]:
    """A number counts where the word before it calls it a case's, so never a statute's or a tip line's."""
    quoted = []
    for found in _QUOTED.finditer(text):
        is_marked = bool(found["mark"].strip(" ."))
        needs_mark = found["word"].lower() in ("dr", "rd", "ir", "item", "file")
        if (needs_mark and not is_marked) or _OF_ANOTHER.search(text, max(0, found.start() - 40), found.start()):
            continue
        for number in re.findall(_NUMBER, found["numbers"]):
            digits = sum(map(str.isdigit, number))
            if digits >= (4 if is_marked else 6) and not _NO_CASE.fullmatch(number):
                quoted.append(Quoted(found.start(), number))
    return quoted


def rival_forces(named: Sequence[NamedForce]) -> list[list[NamedForce]]:
    """Each force's mentions, in order. "Deputies" and initials go with the first full name that they can stand for."""
    full = list(dict.fromkeys(one.force for one in named if one.force.words))
    longer = {short: _in_full(short, full) for short in {one.force for one in named}}
    rivals: dict[tuple[str, str], list[NamedForce]] = {}
    for one in named:
        force = longer[one.force]
        rivals.setdefault(("", "") if _is_bare(one) else (force.kind, force.place), []).append(one)
    return list(rivals.values())


def _in_full(short: Force, full: Iterable[Force]) -> Force:
    return short if short.words else next((force for force in full if _stands_for(short, force)), short)


def _stands_for(short: Force, full: Force) -> bool:
    if short.kind == "initials":
        return full.kind in ("town", "county", "campus") and short.place[0] == full.place[:1]
    return short.kind == full.kind


def force_choice(document: Document, place: Place, rivals: Sequence[Sequence[NamedForce]]) -> list[Features]:
    """The features of each force. Bare "police" wins where the others only help, or hold the suspect."""
    kinds = ["plain" if _is_bare(uses[0]) else uses[0].force.kind for uses in rivals]
    choice: list[Features] = []
    first_named = next((number for number, kind in enumerate(kinds) if kind != "plain"), len(kinds))
    all_kinds = set(kinds)
    for number, (uses, kind) in enumerate(zip(rivals, kinds, strict=True)):
        nearest = _nearest(uses, place)
        gap = document.sentence_at(nearest.start) - place.sentence
        is_first = number <= first_named
        facts = [kind, f"gap {max(-4, min(4, gap))}", f"far {abs(gap) > 8}", f"used {min(len(uses), 4)}"]
        facts += [f"first {is_first}", f"early {document.sentence_at(uses[0].start) < 4}"]
        facts += [f"{kind} against {other}" for other in all_kinds - {kind}]
        if kind == "plain":
            choice.append({"plain": facts})
            continue
        words: set[str] = set()
        for use in {nearest, *uses[:3]}:
            start, end = document.bounds(document.sentence_at(use.start))
            left = document.plain[max(start, use.start - 60) : use.start].split()[-6:]
            right = document.plain[use.end : min(end, use.end + 60)].split()[:6]
            words.update((f"before {left[-1:]}", f"after {right[:1]}"), (word[:6] for word in left + right))
        choice.append({"named": facts, "words": words})
    return choice


class CaseReader:
    def __init__(self, models: Path | None) -> None:
        self.model = Linear.load(model_path(models, FILE))

    def read(self, scenes: Sequence[TaggedScene], forces_of: Callable[[Document], Sequence[NamedForce]]) -> None:
        numbers_in = cache(lambda document: _CaseNumbers(document, forces_of(document)))
        rivals_in = cache(lambda document: rival_forces(forces_of(document)))
        rivals = [_nearest_rivals(rivals_in(scene.document), scene.place) for scene in scenes]
        disputes = ((scene, own) for scene, own in zip(scenes, rivals, strict=True) if len(own) > 1)
        choices = iter(self.model.choose(force_choice(scene.document, scene.place, own) for scene, own in disputes))
        for (mention, document, place, _), own in zip(scenes, rivals, strict=True):
            if own:
                shares = next(choices) if len(own) > 1 else [1.0]
                mention.force = _fullest_name(own[shares.index(max(shares))])
            mention.case_numbers = numbers_in(document).of(place)


def _nearest_rivals(rivals: list[list[NamedForce]], place: Place) -> list[list[NamedForce]]:
    """In order. A bound on them keeps the work in step with the length of a roundup."""
    if len(rivals) <= _MOST_RIVALS:
        return rivals
    return sorted(nsmallest(_MOST_RIVALS, rivals, key=lambda uses: abs(_nearest(uses, place).start - place.start)))


def _nearest(uses: Sequence[NamedForce], place: Place) -> NamedForce:
    at = bisect_left(uses, (place.start,))
    return min(uses[max(0, at - 1) : at + 1], key=lambda use: abs(use.start - place.start))


def _fullest_name(uses: Sequence[NamedForce]) -> str | None:
    if _is_bare(uses[0]):
        return None
    fullest = next((use for use in uses if use.force.words and not use.name.isupper()), None)
    return (fullest or max(uses, key=lambda use: (bool(use.force.words), not use.name.isupper()))).name


def _is_bare(use: NamedForce) -> bool:
    return use.name.lower() in ("police", "police department", "police dept", "pd")


class _CaseNumbers:
    """Among several scenes a number is that of the one in its paragraph, or else of the one that it follows.

    Where the story's first number comes before any scene, numbers head their entries instead.
    """

    def __init__(self, document: Document, forces: Sequence[NamedForce]) -> None:
        text, scenes, numbers = document.text, document.scenes, document.once(quoted_numbers)
        heads = bool(numbers and _QUOTED.search(text, 0, scenes[0].start))
        self._owned: list[tuple[Place, CaseNumber]] = []
        self._by_sign: dict[int | str, list[int]] = {}
        for quoted in numbers:
            at = bisect_left(scenes, quoted.start, key=attrgetter("start"))
            around = scenes[max(0, at - 1) : at + 1]
            beside = [one for one in around if text.find("\n", *sorted((one.start, quoted.start))) < 0]
            owner = beside[0] if beside else around[-1 if heads else 0]
            for sign in owner.twin_signs:
                self._by_sign.setdefault(sign, []).append(len(self._owned))
            self._owned.append((owner, CaseNumber(quoted.number, _force_of(quoted, document, forces))))

    def of(self, place: Place) -> list[CaseNumber]:
        likely = (
            self._owned[at] for at in sorted({at for sign in place.twin_signs for at in self._by_sign.get(sign, ())})
        )
        return list({case.number: case for owner, case in likely if place.is_twin(owner)}.values())


def _force_of(quoted: Quoted, document: Document, forces: Sequence[NamedForce]) -> str | None:
    """The last force named before the number in its sentence, or just before that: "Call MPD. Case 21-4417"."""
    line = document.text.rfind("\n", 0, quoted.start) + 1
    earliest = max(line, min(document.bounds(document.sentence_at(quoted.start))[0], quoted.start - 40))
    near = forces[bisect_left(forces, (earliest,)) : bisect_left(forces, (quoted.start,))]
    return next((one.name for one in reversed(near) if not _is_bare(one)), None)
