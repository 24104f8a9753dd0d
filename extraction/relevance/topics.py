"""Score articles from 0 to 1000 for each topic, and tell central from merely relevant."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.article import Article
from extraction.model_files import model_path, open_arrays, pack_words, save_arrays, unpack_words
from extraction.relevance.features import BUCKETS, Features, hashed_features
from extraction.relevance.words import words_of

FILE = "topics.npz"
NEUTRAL = 500  # the score of an article on the SVM's boundary, and the usual cutoff

_MIN_STOP_WORDS = 6
_MOST_FROM_REPORTING = 0.3
_BATCH = 64


class Relevance(NamedTuple):
    scores: dict[str, int]
    central: list[str]  # it reports a specific incident of these, the highest score first
    relevant: list[str]  # it is about these without being central: policy, opinion
    english: bool


@dataclass(frozen=True)
class TopicModel:
    """Linear SVMs as columns: each topic's `central`, each topic's `about`, then any one for `reporting`."""

    names: list[str]
    cutoffs: np.ndarray
    buckets: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    stop_words: frozenset[bytes]

    def save(self, path: Path) -> None:
        words = {"names": self.names, "stop_words": sorted(word.decode() for word in self.stop_words)}
        numbers = {"cutoffs": self.cutoffs, "buckets": self.buckets.astype(np.int32), "biases": self.biases}
        packed = {key: pack_words(value) for key, value in words.items()}
        save_arrays(path, packed | numbers | {"weights": self.weights.astype(np.float16)})


class Scorer:
    def __init__(self, model: TopicModel) -> None:
        self.model = model
        self._row_of = np.zeros(BUCKETS, dtype=np.int32)
        self._row_of[model.buckets] = np.arange(1, len(model.buckets) + 1)
        self._weights = np.vstack([np.zeros_like(model.biases), model.weights]).astype(np.float64)

    def margins(self, features: Features, articles: int) -> np.ndarray:
        # Products of half-precision numbers add up exactly in doubles, so the order of a set cannot change a score.
        rows, values = self._row_of.take(features.buckets), features.values.astype(np.float16).astype(np.float64)
        edges = np.searchsorted(features.articles, np.arange(articles + 1)).tolist()
        sums = [values[start:end] @ self._weights.take(rows[start:end], axis=0) for start, end in pairwise(edges)]
        return np.array(sums) + self.model.biases


@dataclass(frozen=True)
class Topics:
    scorers: Sequence[Scorer]

    @classmethod
    def load(cls, models: Path | None = None) -> "Topics":
        """The incident types, and each topic of the user's own, which replaces a type of the same name."""
        paths = [model_path(models, FILE), *(sorted(models.glob(topic_file("*"))) if models else ())]
        return cls([_read_scorer(path) for path in paths])

    @property
    def cutoffs(self) -> dict[str, int]:
        models = (scorer.model for scorer in self.scorers)
        return {name: int(cutoff) for model in models for name, cutoff in zip(model.names, model.cutoffs, strict=True)}

    def score(self, articles: Sequence[Article]) -> list[Relevance]:
        """An article that fails the English filter scores 0 for every topic."""
        batches = (articles[start : start + _BATCH] for start in range(0, len(articles), _BATCH))
        return [relevance for batch in batches for relevance in self._score_batch(batch)]

    def _score_batch(self, articles: Sequence[Article]) -> list[Relevance]:
        stop_words = self.scorers[0].model.stop_words
        batch = [words_of(article) for article in articles]
        english = np.array([is_english(words.whole, stop_words) for words in batch])
        features = hashed_features(batch, stop_words)
        columns: dict[str, np.ndarray] = {}
        for scorer in self.scorers:
            names, margins = scorer.model.names, scorer.margins(features, len(batch))
            both = np.stack([central_margins(margins, len(names)), margins[:, len(names) : 2 * len(names)]])
            columns |= zip(names, both.transpose(2, 0, 1), strict=True)
        scores, about = to_scores(np.stack(list(columns.values()), axis=2)) * english[:, None]
        central = scores >= np.array(list(self.cutoffs.values()))
        rows = (table.tolist() for table in (scores, central, (about >= NEUTRAL) & ~central, english))
        found = []
        for row, is_central, is_relevant, is_kept in zip(*rows, strict=True):
            by_topic = dict(zip(columns, row, strict=True))
            best_first = sorted(compress(columns, is_central), key=by_topic.__getitem__, reverse=True)
            found.append(Relevance(by_topic, best_first, [*compress(columns, is_relevant)], is_kept))
        return found


def topic_file(name: str) -> str:
    return f"topic-{name}.npz"


def is_english(words: set[bytes], stop_words: frozenset[bytes]) -> bool:
    """The paper's filter, which also turns away the very shortest English texts."""
    return len(words & stop_words) >= _MIN_STOP_WORDS


def central_margins(margins: np.ndarray, topics: int) -> np.ndarray:
    """A column about a rape has the topic's words too, so each margin is averaged with that for reporting.

    Reporting lifts it only a little, or every crime story would be central to every type.
    """
    own, reporting = margins[:, :topics], margins[:, 2 * topics :]
    return np.minimum((own + reporting) / 2, own + _MOST_FROM_REPORTING) if reporting.size else own


def to_scores(margins: np.ndarray) -> np.ndarray:
    return np.clip(np.floor(margins * NEUTRAL + NEUTRAL), 0, 2 * NEUTRAL).astype(int)


def _read_scorer(path: Path) -> Scorer:
    with open_arrays(path) as arrays:
        names, stop_words = (
            unpack_words(arrays["names"]),
            frozenset(map(str.encode, unpack_words(arrays["stop_words"]))),
        )
        if not 0 <= len(arrays["biases"]) - 2 * len(names) <= 1 or len(arrays["cutoffs"]) != len(names):
            raise ValueError("its columns do not match its topics")
        return Scorer(
            TopicModel(names, arrays["cutoffs"], arrays["buckets"], arrays["weights"], arrays["biases"], stop_words)
        )
