"""Fit the default CRF with sklearn-crfsuite, and store its weights as arrays."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn_crfsuite import CRF

from extraction.features import TokenTable, Window
from extraction.labels import Passage
from extraction.model_files import pack_words, save_arrays
from extraction.retrieval import TAGS, to_tags
from extraction.screening import candidate_windows
from extraction.text import TOKEN, tidy, tokenize
from extraction.training.augment import Example, Swapper
from extraction.training.vocabulary import unlisted_words
from extraction.word_kinds import base_form, kind_of
from geo.errors import InputError

_COPIES = 2  # altered copies of each window that was labelled by reading
_MIN_USES = 4


def fit_crf(passages: Sequence[Passage], path: Path) -> CRF:
    examples = _with_copies(passages)
    if not any(example.addresses for _, example in examples):
        raise InputError("The labelled articles hold no address to learn from. Add some with `mentions`.")
    uses = Counter(token for _, example in examples for token in set(TOKEN.findall(example.text)))
    names = unlisted_words(passage.article for passage in passages)
    words = {
        base_form(token)
        for token, count in uses.items()
        if count >= _MIN_USES and base_form(token) not in names and kind_of(token) not in "nhgx"
    }
    vocabulary = {word: code for code, word in enumerate(sorted(words), 1)}
    table = TokenTable([Window(article, example.text) for article, example in examples], vocabulary)
    crf = CRF(c1=0.15, c2=0.5, max_iterations=90, all_possible_transitions=True)
    crf.fit(crfsuite_items(table), [to_tags(tokenize(example.text), example.addresses) for _, example in examples])
    save_arrays(path, _arrays(crf, vocabulary))
    return crf


def crfsuite_items(table: TokenTable) -> Iterator[list[list[str]]]:
    codes = np.column_stack(list(table.feature_codes()))
    for start, length in zip(table.starts, table.lengths, strict=True):
        yield [
            [f"{template}:{code}" for template, code in enumerate(row)]
            for row in codes[start : start + length].tolist()
        ]


def _with_copies(passages: Sequence[Passage]) -> list[tuple[int, Example]]:
    originals = [(index, example) for index, passage in enumerate(passages) for example in _examples(passage)]
    swapper = Swapper([example for _, example in originals], random.Random(0))
    examples = []
    for index, example in originals:
        examples.append((index, example))
        copies = int(index % 4 == 0 and bool(example.addresses)) if passages[index].distant else _COPIES
        examples += [(index + len(passages) * (copy + 1), swapper.alter(example)) for copy in range(copies)]
    return examples


def _examples(passage: Passage) -> Iterator[Example]:
    """The passage's part of each candidate window, unless that cuts through an address."""
    text = tidy(passage.article.text)
    for start, end in candidate_windows(text):
        start, end = max(start, passage.start), min(end, passage.end)
        labels = [label for label in passage.labels if label.start < end and label.end > start]
        if text[start:end].strip() and all(start <= label.start and label.end <= end for label in labels):
            yield Example(text[start:end], [(label.start - start, label.end - start) for label in labels])


def _arrays(crf: CRF, vocabulary: Mapping[str, int]) -> dict[str, np.ndarray]:
    weights: dict[tuple[int, ...], list[float]] = {}
    for (attribute, tag), weight in crf.state_features_.items():
        weights.setdefault(tuple(map(int, attribute.split(":"))), [0.0] * len(TAGS))[TAGS.index(tag)] = weight
    transitions = [[crf.transition_features_.get((before, after), 0.0) for after in TAGS] for before in TAGS]
    keys = np.array(list(weights), dtype=np.int32).reshape(-1, 2)
    return {
        "words": pack_words(vocabulary),
        "templates": keys[:, 0],
        "codes": keys[:, 1],
        "weights": np.array(list(weights.values()), dtype=np.float32),
        "transitions": np.array(transitions, dtype=np.float32),
    }
