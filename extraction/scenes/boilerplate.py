"""Find a notice's standing text: safety tips, helplines and definitions, which name crimes that did not happen."""

from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.document import plain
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

    def find(self, text: str, sentences: Sequence[Span]) -> list[Span]:
        """Those of the text's sentences that are standing text."""
        scores = self.model.scores(sentence_features(text[start:end]) for start, end in sentences)
        odds = scores[:, 1] - scores[:, 0]
        if not (odds > 0).any():
            return []
        lent = _NEIGHBOUR_WEIGHT * np.pad(odds.clip(-_MOST_FROM_NEIGHBOUR, _MOST_FROM_NEIGHBOUR), 1)
        return list(compress(sentences, odds + lent[:-2] + lent[2:] > 0))


def blanked(text: str, spans: Iterable[Span]) -> str:
    """No character moves."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += (text[position:start], " " * (end - start))
        position = end
    return "".join([*parts, text[position:]])
