"""A linear model over groups of words, which scores classes or the candidates of a choice."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from extraction.model_files import open_arrays, pack_words, save_arrays, unpack_words

Features = Mapping[str, Iterable[str]]  # the same word weighs differently in each group


@dataclass(frozen=True)
class Linear:
    classes: Sequence[str]
    rows: Mapping[str, Mapping[str, int]]
    weights: np.ndarray  # row 0 is the bias

    @classmethod
    def from_weights(cls, classes: Sequence[str], features: Iterable[Sequence[str]], weights: np.ndarray) -> "Linear":
        rows: dict[str, dict[str, int]] = {}
        for row, (group, word) in enumerate(features, 1):
            rows.setdefault(group, {})[word] = row
        # Half-precision weights add up exactly in doubles, so the order of a set cannot change a score.
        exact = weights.astype(np.float16).astype(np.float64)
        return cls(classes, rows, exact.reshape(1 + sum(map(len, rows.values())), len(classes)))

    @classmethod
    def load(cls, path: Path) -> "Linear":
        with open_arrays(path) as arrays:
            features = zip(unpack_words(arrays["groups"]), unpack_words(arrays["words"]), strict=True)
            return cls.from_weights(unpack_words(arrays["classes"]), features, arrays["weights"])

    def save(self, path: Path) -> None:
        features = sorted((row, group, word) for group, words in self.rows.items() for word, row in words.items())
        arrays = {
            "classes": pack_words(self.classes),
            "groups": pack_words(group for _, group, _ in features),
            "words": pack_words(word for _, _, word in features),
            "weights": self.weights.astype(np.float16),
        }
        save_arrays(path, arrays)

    def scores(self, examples: Iterable[Features]) -> np.ndarray:
        found: list[int] = []
        starts = []
        for features in examples:
            starts.append(len(found))
            found.append(0)
            for group, words in features.items():
                if rows := self.rows.get(group):
                    found += filter(None, map(rows.get, words))
        if not starts:
            return np.zeros((0, len(self.classes)))
        return np.add.reduceat(self.weights.take(np.array(found), axis=0), starts)

    def probabilities(self, examples: Iterable[Features]) -> np.ndarray:
        scores = self.scores(examples)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def choose(self, choices: Iterable[Sequence[Features]]) -> list[list[float]]:
        """The probability of each candidate within its choice."""
        sizes: list[int] = []

        def candidates() -> Iterator[Features]:
            for choice in choices:
                sizes.append(len(choice))
                yield from choice

        odds = np.exp(self.scores(candidates())[:, 0].clip(-200, 200))
        if not sizes:
            return []
        starts = np.cumsum(sizes) - sizes
        shares = (odds / np.repeat(np.add.reduceat(odds, starts), sizes)).tolist()
        return [shares[start : start + size] for start, size in zip(starts.tolist(), sizes, strict=True)]
