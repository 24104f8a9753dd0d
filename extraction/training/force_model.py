"""Fit the ranker that chooses which of the forces that a story names has a scene's case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from extraction.labels import read_labelled_file, read_rows
from extraction.scenes import case
from extraction.scenes.document import Document
from extraction.scenes.forces import forces_in
from extraction.scenes.town import load_plain_words
from extraction.text import Span, tidy
from extraction.training.corpus import LABELLED_FILES, Story
from extraction.training.invented_towns import invented_scenes
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import SceneLabels

_INVENTED_WEIGHT = 0.3

LabelledForces = tuple[Document, Sequence[Span]]  # a story with one place, and a mention of each force that is right


class _ForceRow(Struct):
    id: str
    start: int
    end: int
    forces: list[Span]


def fit_forces(labelled: SceneLabels, stories: Sequence[Story]) -> dict[str, int]:
    """A user's labelled file names no forces, so the shipped model stays in use with it."""
    examples = list(labelled_forces(labelled, stories))
    cases = force_cases(examples, load_plain_words(labelled.folder))
    with_own = replace(labelled, documents=[*labelled.documents, *(document for document, _ in examples)])
    return with_own.fit(case.FILE, cases, ["score"], penalty=1.0, scales={"words": 0.6})


def labelled_forces(labelled: SceneLabels, stories: Sequence[Story]) -> Iterator[LabelledForces]:
    if not labelled.corpus or not labelled.labels:
        return
    marked = (passage for name in LABELLED_FILES for passage in read_labelled_file(labelled.corpus / name).passages)
    articles = {one.article.id: one.article for group in (stories, marked) for one in group}
    for _, row in read_rows(labelled.labels / "forces" / "scenes.jsonl", _ForceRow):
        article = articles[row.id]
        yield Document(article, tidy(article.text), [(row.start, row.end)]), row.forces
    for document, _, force in invented_scenes():
        if force and (start := document.text.find(force)) >= 0:
            yield document, [(start, start + len(force))]


def force_cases(examples: Sequence[LabelledForces], plain_words: frozenset[str]) -> Iterator[Case]:
    for document, spans in examples:
        rivals = case.rival_forces(forces_in(document.text, plain_words))
        right = [any(use.start < end and start < use.end for use in uses for start, end in spans) for uses in rivals]
        story, rows = document.article.id, case.force_choice(document, document.places[0], rivals)
        yield Case(story, rows, right, _INVENTED_WEIGHT if story.startswith("invented") else 1.0)
