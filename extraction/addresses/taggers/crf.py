"""The default tagger: a linear-chain CRF on candidate windows, decoded for a whole batch at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from extraction.addresses.spans import TAGS, retrieve
from extraction.addresses.windows import TEMPLATES, TokenTable, Window, candidate_windows, template_size, token_spans
from extraction.labels import Passage
from extraction.model_files import model_path, open_arrays, unpack_words
from extraction.text import Span

FILE = "addresses.npz"


@dataclass(frozen=True)
class CrfTagger:
    vocabulary: Mapping[str, int]
    rows: Sequence[np.ndarray]  # for each template, the row of `weights` for each of its values
    weights: np.ndarray
    transitions: np.ndarray

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        places = [(index, *span) for index, text in enumerate(texts) for span in candidate_windows(text)]
        table = TokenTable([Window(index, texts[index][start:end]) for index, start, end in places], self.vocabulary)
        found: list[list[Span]] = [[] for _ in texts]
        for (index, start, _), tokens, tags in zip(places, table.tokens, self.tag(table), strict=True):
            if tags := tags.rstrip("O"):
                found[index] += retrieve(texts[index], token_spans(texts[index], tokens[: len(tags)], start), tags)
        return found

    def tag(self, table: TokenTable) -> list[str]:
        scores = np.zeros((table.size, len(TAGS)), dtype=np.float32)
        for rows, codes in zip(self.rows, table.feature_codes(), strict=True):
            scores += self.weights.take(rows.take(codes), axis=0)
        best = _viterbi(scores, self.transitions, table.starts, table.lengths)
        letters = np.frombuffer(TAGS.encode(), dtype=np.uint8)[best].tobytes().decode()
        return [letters[start : start + length] for start, length in zip(table.starts, table.lengths, strict=True)]


def load(models: Path | None) -> CrfTagger:
    with open_arrays(model_path(models, FILE)) as arrays:
        vocabulary = {word: code for code, word in enumerate(unpack_words(arrays["words"]), 1)}
        templates, codes = arrays["templates"], arrays["codes"]
        rows = [np.zeros(template_size(template, vocabulary), dtype=np.int32) for template in TEMPLATES]
        for index, template_rows in enumerate(rows):
            template_rows[codes[templates == index]] = np.flatnonzero(templates == index) + 1
        weights = np.vstack([np.zeros(len(TAGS)), arrays["weights"].reshape(len(codes), len(TAGS))])
        transitions = arrays["transitions"].reshape(len(TAGS), len(TAGS))
        return CrfTagger(vocabulary, rows, weights.astype(np.float32), transitions)


def fit(passages: Sequence[Passage], folder: Path) -> None:
    from extraction.addresses.crf_fit import fit_crf

    fit_crf(passages, folder / FILE)


def _viterbi(scores: np.ndarray, transitions: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The best tag of each token. Windows advance together, the longest first; `scores` is overwritten."""
    longest_first = np.argsort(-lengths, kind="stable")
    starts, lengths = starts[longest_first], lengths[longest_first]
    running = np.searchsorted(-lengths, -np.arange(1, lengths.max(initial=0)))
    for step, count in enumerate(running, 1):
        here = starts[:count] + step
        previous = scores[here - 1]
        scores[here] += np.maximum.reduce([previous[:, [tag]] + row for tag, row in enumerate(transitions)])
    best = scores.argmax(axis=1)
    for step in range(len(running), 0, -1):
        here = starts[: running[step - 1]] + step
        best[here - 1] = (scores[here - 1] + transitions.T[best[here]]).argmax(axis=1)
    return best
