"""Labelled scenes as the scene models learn from them, and the step that fits and writes one such model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import UNSET

from extraction.addresses.taggers import Tagger
from extraction.labels import Label, Passage
from extraction.scenes.document import Document, Place
from extraction.text import tidy
from extraction.training.linear_fit import Case, fit_linear
from extraction.vocabulary import unlisted_words

# With fewer labels than this a new model would be far worse than the shipped one, which then stays in use.
_MIN_CASES = 100

Labelled = tuple[Document, Place, Label, bool]  # the last says whether the label is distant


@dataclass
class SceneLabels:
    documents: list[Document]
    places: list[Labelled]
    folder: Path  # where the models go
    labels: Path | None = None  # the project's own labels, with `corpus`, when the shipped models are rebuilt
    corpus: Path | None = None

    @property
    def scenes(self) -> list[Labelled]:
        return [item for item in self.places if item[2].role in ("incident", UNSET)]

    def fit(
        self, file: str, found: Iterable[Case], classes: Sequence[str], *, penalty: float, scales: Mapping[str, float]
    ) -> dict[str, int]:
        """Write the model if there are labels enough. Return how many, under its file's name."""
        cases = [case for case in found if any(case.right)]
        if len(cases) < _MIN_CASES:
            return {}
        texts = {one.article.id: f"{one.article.title} {one.text}".lower() for one in self.documents}
        rare = self._unlisted - _own_words(cases, texts)
        fit_linear(cases, classes, rare=rare, penalty=penalty, scales=scales).save(self.folder / file)
        return {file: len(cases)}

    @cached_property
    def _unlisted(self) -> set[str]:
        return set(unlisted_words(document.article for document in self.documents))


def labelled_documents(passages: Sequence[Passage], tagger: Tagger) -> tuple[list[Document], list[Labelled]]:
    """`tagger` finds the addresses outside the labelled stretches, which are context for those inside."""
    by_article: dict[tuple[str, str], list[Passage]] = {}
    for passage in passages:
        by_article.setdefault((passage.article.id, passage.article.text), []).append(passage)
    texts = [tidy(text) for _, text in by_article]
    documents, labelled = [], []
    for parts, text, found in zip(by_article.values(), texts, tagger.find(texts), strict=True):
        labels = {(label.start, label.end): (label, part.distant) for part in parts for label in part.labels}
        outside = [span for span in found if all(span[1] <= part.start or span[0] >= part.end for part in parts)]
        document = Document(parts[0].article, text, sorted({*labels, *outside}))
        documents.append(document)
        labelled += [(document, p, *labels[p.start, p.end]) for p in document.places if (p.start, p.end) in labels]
    return documents, labelled


def _own_words(cases: Sequence[Case], texts: Mapping[str, str]) -> set[str]:
    """Words such as "weekday" that name a feature and were not read from the article, however rare they are in news."""
    seen_in = {word: case.article for case in cases for row in case.rows for words in row.values() for word in words}
    return {
        word
        for feature, article in seen_in.items()
        for word in re.findall("[a-z]+", feature)
        if word not in texts[article]
    }
