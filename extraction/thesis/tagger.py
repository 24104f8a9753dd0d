"""A tagger made of the thesis's features, any of its models, and its retrieval step."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from extraction.addresses.spans import TAGS, retrieve
from extraction.addresses.word_kinds import kind_of
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.text import Span
from extraction.thesis import entities
from extraction.thesis.word_features import Sentence, sentence_features

_GAP = re.compile("(?<=[^O])O(?=[^O])")
_STREET_KINDS = set("STWsPdDbRH")
_RUN = re.compile("[^O]+")


class Model(Protocol):
    def probabilities(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """A row for each token of the sentences in turn, and a column for each of TAGS."""


class StoredModel(Model, Protocol):
    def arrays(self) -> Mapping[str, np.ndarray]: ...


@dataclass(frozen=True)
class Ensemble:
    members: Sequence[Model]

    def probabilities(self, sentences: Sequence[Sentence]) -> np.ndarray:
        return np.mean([member.probabilities(sentences) for member in self.members], axis=0)


@dataclass(frozen=True)
class ThesisTagger:
    model: Model
    entities: Linear | None
    strict: bool = False  # Table 7 to the letter: an address ends in a suffix or a direction

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        owned = [(index, found) for index, text in enumerate(texts) for found in sentence_features(text, self.entities)]
        addresses: list[list[Span]] = [[] for _ in texts]
        tagged = tag_sentences(self.model, [sentence for _, sentence in owned])
        for (index, sentence), (tags, _) in zip(owned, tagged, strict=True):
            addresses[index] += retrieve_runs(texts[index], sentence.tokens, tags, strict=self.strict)
        return addresses


def retrieve_runs(text: str, tokens: Sequence[Span], tags: str, *, strict: bool = False) -> Iterator[Span]:
    """As in Table 7, address tags in any order make one candidate, which only punctuation or two O tags end.

    XGBoost needs this: it tags each word alone, and so often begins an address twice. The table wants a suffix or a
    direction at the end; unless `strict`, one anywhere will do, and so will "block" or a route.
    """
    bridged = _GAP.sub(lambda gap: "I" if text[tokens[gap.start()][0]].isalnum() else "O", tags)

    def checked(run: re.Match[str]) -> str:
        is_valid = any(kind_of(text[start:end]) in _STREET_KINDS for start, end in tokens[slice(*run.span())])
        return "B".ljust(len(run[0]), "I") if is_valid else "O" * len(run[0])

    return retrieve(text, tokens, _RUN.sub(checked, bridged), strict=strict)


def load_entities(models: Path | None) -> Linear:
    return Linear.load(model_path(models, entities.FILE))


def tag_sentences(model: Model, sentences: Sequence[Sentence]) -> Iterator[tuple[str, float]]:
    """Each sentence's likeliest tags, and the probability of the least sure of them."""
    if not sentences:
        return
    probabilities = model.probabilities(sentences)
    letters, sureness = "".join(np.array(list(TAGS))[probabilities.argmax(axis=1)]), probabilities.max(axis=1)
    start = 0
    for sentence in sentences:
        stop = start + len(sentence.tokens)
        yield letters[start:stop], float(sureness[start:stop].min())
        start = stop
