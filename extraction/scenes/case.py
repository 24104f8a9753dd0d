"""Whose case a scene is, and the case numbers that the story quotes for it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from extraction.article import CaseNumber
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.document import Document, Place, TaggedScene
from extraction.scenes.forces import Force, NamedForce

FILE = "forces.npz"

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


def quoted_numbers(text: str) -> Iterator[Quoted]:
    """A number counts where the word before it calls it a case's, so never a statute's or a tip line's."""
    for found in _QUOTED.finditer(text):
        is_marked = bool(found["mark"].strip(" ."))
        needs_mark = found["word"].lower() in ("dr", "rd", "ir", "item", "file")
        if (needs_mark and not is_marked) or _OF_ANOTHER.search(text, max(0, found.start() - 40), found.start()):
            continue
        for number in re.findall(_NUMBER, found["numbers"]):
            digits = sum(map(str.isdigit, number))
            if digits >= (4 if is_marked else 6) and not _NO_CASE.fullmatch(number):
                yield Quoted(found.start(), number)


def rival_forces(named: Sequence[NamedForce]) -> list[list[NamedForce]]:
    """Each force's mentions, in order. "Deputies" and initials go with the first full name that they can stand for."""
    full = [one.force for one in named if one.force.words]
    rivals: dict[tuple[str, str], list[NamedForce]] = {}
    for one in named:
        force = next((longer for longer in full if _stands_for(one.force, longer)), one.force)
        rivals.setdefault(("", "") if _is_bare(one) else (force.kind, force.place), []).append(one)
    return list(rivals.values())


def _stands_for(short: Force, full: Force) -> bool:
    if short.words:
        return False
    if short.kind == "initials":
        return full.kind in ("town", "county", "campus") and short.place[0] == full.place[:1]
    return short.kind == full.kind


def force_choice(document: Document, place: Place, rivals: Sequence[Sequence[NamedForce]]) -> list[Features]:
    """The features of each force. Bare "police" wins where the others only help, or hold the suspect."""
    kinds = ["plain" if _is_bare(uses[0]) else uses[0].force.kind for uses in rivals]
    choice: list[Features] = []
    for number, (uses, kind) in enumerate(zip(rivals, kinds, strict=True)):
        at = bisect_left(uses, (place.start,))
        nearest = min(uses[max(0, at - 1) : at + 1], key=lambda use: abs(use.start - place.start))
        gap = document.sentence_at(nearest.start) - place.sentence
        is_first = all(earlier == "plain" for earlier in kinds[:number])
        facts = [kind, f"gap {max(-4, min(4, gap))}", f"far {abs(gap) > 8}", f"used {min(len(uses), 4)}"]
        facts += [f"first {is_first}", f"early {document.sentence_at(uses[0].start) < 4}"]
        facts += [f"{kind} against {other}" for other in set(kinds) - {kind}]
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
        numbers_in = cache(lambda document: list(quoted_numbers(document.text)))
        rivals_in = cache(lambda document: rival_forces(forces_of(document)))
        policed = [scene for scene in scenes if rivals_in(scene.document)]
        choices = self.model.choose(force_choice(one.document, one.place, rivals_in(one.document)) for one in policed)
        for scene, shares in zip(policed, choices, strict=True):
            scene.mention.force = _fullest_name(rivals_in(scene.document)[shares.index(max(shares))])
        for scene in scenes:
            document, mention = scene.document, scene.mention
            own = {one.number: one for one in numbers_in(document) if _is_of_scene(one, scene)}
            mention.case_numbers = [
                CaseNumber(one.number, _force_of(one, document, forces_of(document))) for one in own.values()
            ]


def _fullest_name(uses: Sequence[NamedForce]) -> str | None:
    named = (use for use in uses if not _is_bare(use))
    fullest = max(named, key=lambda use: (bool(use.force.words), not use.name.isupper()), default=None)
    return fullest and fullest.name


def _is_bare(use: NamedForce) -> bool:
    return use.name.lower() in ("police", "police department", "police dept", "pd")


def _is_of_scene(quoted: Quoted, scene: TaggedScene) -> bool:
    """Among several scenes a number is that of the one in its paragraph, or else of the one that it follows.

    Where the story's first number comes before any scene, numbers head their entries instead.
    """
    document, place = scene.document, scene.place
    text, scenes = document.text, document.scenes
    beside = [one for one in scenes if text.find("\n", *sorted((one.start, quoted.start))) < 0]
    before = [one for one in beside or scenes if one.start < quoted.start]
    after = [one for one in beside or scenes if one.start > quoted.start]
    heads = not beside and bool(_QUOTED.search(text, 0, scenes[0].start))
    owner = after[0] if after and (heads or not before) else before[-1]
    return owner is place or place.is_twin(owner)


def _force_of(quoted: Quoted, document: Document, forces: Sequence[NamedForce]) -> str | None:
    """The last force named before the number in its sentence, or just before that: "Call MPD. Case 21-4417"."""
    line = document.text.rfind("\n", 0, quoted.start) + 1
    earliest = max(line, min(document.bounds(document.sentence_at(quoted.start))[0], quoted.start - 40))
    named = (one for one in reversed(forces) if earliest <= one.start < quoted.start and not _is_bare(one))
    return next((one.name for one in named), None)
