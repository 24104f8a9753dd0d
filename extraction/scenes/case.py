"""Whose case a scene is, and the case numbers that the story quotes for it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from extraction.article import CaseNumber
from extraction.scenes.document import Document, TaggedScene
from extraction.scenes.forces import Force, NamedForce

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
_PLAIN_POLICE = Force("town", "", "")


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


class CaseReader:
    def __init__(self, models: Path | None) -> None:
        pass

    def read(self, scenes: Sequence[TaggedScene], forces: Sequence[Sequence[NamedForce]]) -> None:
        """`forces` are those that each scene's story names."""
        numbers_in = cache(lambda document: list(quoted_numbers(document.text)))
        for scene, named in zip(scenes, forces, strict=True):
            counts = Counter(one.force.kind for one in named if one.force != _PLAIN_POLICE)
            scene.mention.force = next(
                (
                    one.name
                    for one in named
                    if one.force != _PLAIN_POLICE and counts[one.force.kind] == max(counts.values())
                ),
                None,
            )
            own = {q.number: q for q in numbers_in(scene.document) if _is_of_scene(q, scene)}
            scene.mention.case_numbers = [
                CaseNumber(q.number, _force_of(q, scene.document, named)) for q in own.values()
            ]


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
    named = (one for one in reversed(forces) if earliest <= one.start < quoted.start and one.force != _PLAIN_POLICE)
    return next((one.name for one in named), None)
