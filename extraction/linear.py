"""A linear model over groups of words, which scores classes or the candidates of a choice."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby, islice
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
        listed = list(features)
        return cls._of(classes, [group for group, _ in listed], [word for _, word in listed], weights)

    @classmethod
    def load(cls, path: Path) -> "Linear":
        with open_arrays(path) as arrays:
            classes, groups, words = (unpack_words(arrays[name]) for name in ("classes", "groups", "words"))
            return cls._of(classes, groups, words, arrays["weights"])

    @classmethod
    def _of(cls, classes: Sequence[str], groups: list[str], words: list[str], weights: np.ndarray) -> "Linear":
        rows: dict[str, dict[str, int]] = {}
        numbered = zip(words, count(1))
        for group, run in groupby(groups):
            rows.setdefault(group, {}).update(islice(numbered, len(list(run))))
        halves = weights.astype(np.float16).reshape(1 + len(words), len(classes))
        return cls(classes, rows, halves.astype(np.float32))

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
        # Half-precision weights add up exactly in doubles, so the order of a set cannot change a score.
        weights = self.weights.take(np.fromiter(found, np.intp, len(found)), axis=0)
        return np.add.reduceat(weights, starts, dtype=np.float64)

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
