"""What a story says of one scene, less its boilerplate: the lead, its own sentences and its labelled offence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from extraction.scenes.boilerplate import Boilerplate, blanked
from extraction.scenes.concepts import join_phrases
from extraction.scenes.document import Document, Place, Setting, plain
from extraction.text import Span

_OFFENCE_LINE = re.compile(
    r"^\W*(?:[a-z]+ ){0,2}(?:incident|offen[cs]e|crime|nature|classification|type|what)"
    r"(?:\(?s\)?| type)? *:\s*(\S.{0,150})",
    re.IGNORECASE | re.MULTILINE,
)
_AFTER_SEXUAL = re.compile(r"(sex(?:ual(?:ly)?)?) +(?:assault|attack)[a-z]*")
_LEAD_SENTENCES = 2


class Report(Document):
    """A document whose boilerplate has no words."""

    def __init__(self, document: Document, standing: Sequence[Span]) -> None:
        self.article, self.text, self.starts = document.article, document.text, document.starts
        self.places, self._found = document.places, document._found
        self.plain = _one_offence(blanked(document.plain, standing))
        self._words, self._concepts = {}, {}
        if self.plain == document.plain:
            self._words, self._concepts = document._words, document._concepts
            self.concept_counts = document.concept_counts

    @cached_property
    def headline(self) -> list[str]:
        return _words(self.article.title)

    @cached_property
    def lead(self) -> list[int]:
        """The first sentences that say something."""
        return list(islice(filter(self.words, range(len(self.starts))), _LEAD_SENTENCES))

    def offence(self, place: Place) -> list[str]:
        """The words of a line such as "Reported offense: Robbery". A log puts each on the same side of its place."""
        offsets, lines = self.once(_offence_lines)
        if not lines:
            return []
        before = bisect_left(offsets, place.start) - (offsets[0] < self.places[0].start)
        return lines[min(max(before, 0), len(lines) - 1)]


class Account(NamedTuple):
    report: Report
    place: Place
    setting: Setting

    @property
    def is_alone(self) -> bool:
        """Whether the whole story is of this scene."""
        return self.setting.standing == "only"

    @property
    def sentences(self) -> list[int]:
        """The scene's own, the nearest first."""
        return [self.place.sentence, *self.setting.after, *reversed(self.setting.before)]


def accounts_of(scenes: Sequence[tuple[Document, Place, Setting]], boilerplate: Boilerplate) -> Iterator[Account]:
    documents = list(dict.fromkeys(document for document, _, _ in scenes))
    reports = dict(zip(documents, map(Report, documents, boilerplate.find(documents)), strict=True))
    return (Account(reports[document], place, setting) for document, place, setting in scenes)


def _offence_lines(text: str) -> tuple[list[int], list[list[str]]]:
    found = list(_OFFENCE_LINE.finditer(text)) if ":" in text else []
    return [line.start() for line in found], [_words(line[1]) for line in found]


def _words(text: str) -> list[str]:
    return _one_offence(join_phrases(f" {plain(text)}")).split()


def _one_offence(words: str) -> str:
    """A "sexual assault" is no assault. No character moves."""
    return _AFTER_SEXUAL.sub(lambda found: found[1].ljust(len(found[0])), words)
