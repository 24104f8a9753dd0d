"""Find a notice's standing text: safety tips, helplines and definitions, which name crimes that did not happen."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice, pairwise
from pathlib import Path

import numpy as np

from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.document import Document, plain
from extraction.text import Span

FILE = "boilerplate.npz"
CLASSES = ("story", "boilerplate")

# Standing text comes in runs, so each sentence leans towards those beside it.
_NEIGHBOUR_WEIGHT = 0.4
_MOST_FROM_NEIGHBOUR = 3.0


def sentence_features(sentence: str) -> Features:
    words = plain(sentence).split()
    return {"words": set(words), "opening": words[:1]}


class Boilerplate:
    def __init__(self, models: Path | None = None) -> None:
        self.model = Linear.load(model_path(models, FILE))

    def find(self, documents: Sequence[Document]) -> Iterator[list[Span]]:
        """For each document, those of its sentences that are standing text."""
        spans = [list(pairwise([*document.starts, len(document.text)])) for document in documents]
        texts = (one.text[start:end] for one, own in zip(documents, spans, strict=True) for start, end in own)
        all_odds = iter(np.diff(self.model.scores(map(sentence_features, texts))).ravel().tolist())
        for sentences in spans:
            odds = list(islice(all_odds, len(sentences)))
            yield list(compress(sentences, _is_standing(odds))) if max(odds) > 0 else []


def _is_standing(odds: Sequence[float]) -> np.ndarray:
    lent = _NEIGHBOUR_WEIGHT * np.clip([0, *odds, 0], -_MOST_FROM_NEIGHBOUR, _MOST_FROM_NEIGHBOUR)
    return np.array(odds) + lent[:-2] + lent[2:] > 0


def blanked(text: str, spans: Iterable[Span]) -> str:
    """No character moves."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += (text[position:start], " " * (end - start))
        position = end
    return "".join([*parts, text[position:]])
