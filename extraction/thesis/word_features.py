"""The word features of the thesis's Table 5, and labelled passages as the tagged sentences that it trains on."""

import random
import re
import string
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from extraction.addresses.spans import to_tags
from extraction.addresses.word_kinds import base_form
from extraction.errors import ExtractionError
from extraction.labels import Passage
from extraction.lexicon import DIRECTIONS, PLURAL_SUFFIXES, SUFFIXES, WEAK_SUFFIXES
from extraction.linear import Linear
from extraction.text import Span, sentence_starts, tidy, tokenize
from extraction.thesis.entities import entity_types

_STREET_WORDS = SUFFIXES | WEAK_SUFFIXES | PLURAL_SUFFIXES
_PUNCTUATION = frozenset(string.punctuation)
_LONGEST = 14
WORD_FEATURES: dict[str, Callable[[str], object]] = {
    "capitalised": lambda word: word[0].isupper(),
    "street word": lambda word: base_form(word) in _STREET_WORDS,
    "upper case": str.isupper,
    "lower case": str.islower,
    "ordinal": re.compile(r"(?i)\d*(?:st|nd|rd|th)").fullmatch,
    "a.m. or p.m.": re.compile(r"(?i)\d*[ap]\.?m\.?").fullmatch,
    "time": re.compile(r"\d:\d\d").search,
    "time zone": re.compile(r"[ECMP][SD]?T|GMT|UTC").fullmatch,
    "direction": lambda word: base_form(word) in DIRECTIONS,
    "punctuation": _PUNCTUATION.intersection,
    "digits": str.isdigit,
    "digits and letters": re.compile(r"\d.*[A-Za-z]|[A-Za-z]-?\d").match,
    "e-mail": lambda word: "@" in word,
    "opens with a letter": lambda word: word[0].isalpha(),
}
FEATURES = (*WORD_FEATURES, "length", "entity", "distance to an entity", "distance to a keyword")
WINDOW = 1  # words on each side
COLUMNS = len(FEATURES) * (2 * WINDOW + 1)
VALUES = _LONGEST + 1  # every feature is a whole number under this

_KEYWORD = re.compile(r"(?i)sexual(?:ly)?|rap(?:e[ds]?|ing|ists?)|(?:assault|fondl|grop|molest|sodom)\w*")
_DISTANCE_STEPS = (1, 2, 3, 4, 6, 10, 20, 50, 100)

ADDRESS_FREE = 1 / 3  # the thesis's best rate: sentences with no address for each that has one


class Sentence(NamedTuple):
    tokens: Sequence[Span]
    features: np.ndarray  # a row of COLUMNS for each token
    tags: str = ""


def sentence_features(text: str, entities: Linear | None) -> Iterator[Sentence]:
    """Every sentence of a tidied text. Distances are counted through the whole text, in steps that widen."""
    tokens = tokenize(text)
    if not tokens:
        return
    words = [text[start:end] for start, end in tokens]
    own = np.frombuffer(b"".join(map(_word_features, words)), dtype=np.uint8).reshape(len(words), -1)
    types = entity_types(words, entities)
    table = np.column_stack([own[:, :-1], types, _distances(types > 0), _distances(own[:, -1] > 0)])
    firsts = np.unique(np.searchsorted([start for start, _ in tokens], sentence_starts(text)))
    sentence = np.pad(np.searchsorted(firsts, np.arange(len(tokens)), side="right"), WINDOW)
    padded, centre = np.pad(table, ((WINDOW, WINDOW), (0, 0))), sentence[WINDOW:-WINDOW]
    shifts = (slice(shift, shift + len(tokens)) for shift in range(2 * WINDOW + 1))
    window = np.hstack([padded[shift] * (sentence[shift] == centre)[:, None] for shift in shifts])
    for first, stop in zip(firsts, [*firsts[1:], len(tokens)], strict=True):
        if stop > first:
            yield Sentence(tokens[first:stop], window[first:stop])


@lru_cache(maxsize=2**16)
def _word_features(word: str) -> bytes:
    """The features of the word alone, then whether it is a keyword."""
    flags = (bool(test(word)) for test in WORD_FEATURES.values())
    return bytes([*flags, min(len(word), _LONGEST), bool(_KEYWORD.fullmatch(word))])


def _distances(marked: np.ndarray) -> np.ndarray:
    """From 1 at a marked word, so that 0 is left for beyond the sentence's edge."""
    positions, far = np.arange(len(marked)), _DISTANCE_STEPS[-1]
    marks = np.concatenate([[-far], np.flatnonzero(marked), [len(marked) + far]])
    following = np.searchsorted(marks, positions)
    nearest = np.minimum(marks[following] - positions, positions - marks[following - 1])
    return (np.digitize(nearest, _DISTANCE_STEPS) + 1).astype(np.uint8)


class TaggedArticle(NamedTuple):
    text: str
    labelled: list[Sentence]
    unlabelled: list[Sentence]  # outside every passage


def tagged_articles(passages: Sequence[Passage], entities: Linear | None) -> list[TaggedArticle]:
    by_text: dict[str, list[Passage]] = {}
    for passage in passages:
        by_text.setdefault(passage.article.text, []).append(passage)
    if not any(passage.labels for passage in passages):
        raise ExtractionError("No article has a labelled address, so a tagger has nothing to learn. Add `mentions`.")
    return [_tagged(tidy(text), parts, entities) for text, parts in by_text.items()]


def has_address(sentence: Sentence) -> bool:
    return bool(sentence.tags.strip("O"))


def sample_sentences(sentences: Sequence[Sentence], address_free: float = ADDRESS_FREE) -> list[Sentence]:
    """Every sentence with an address, and that many of the others for each."""
    chosen = [sentence for sentence in sentences if has_address(sentence)]
    others = [sentence for sentence in sentences if not has_address(sentence)]
    return chosen + random.Random(0).sample(others, min(len(others), round(len(chosen) * address_free)))


def _tagged(text: str, passages: Sequence[Passage], entities: Linear | None) -> TaggedArticle:
    article = TaggedArticle(text, [], [])
    addresses = [(label.start, label.end) for passage in passages for label in passage.labels]
    for sentence in sentence_features(text, entities):
        start, last = sentence.tokens[0][0], sentence.tokens[-1][0]
        if any(passage.start <= start < passage.end and last <= passage.end for passage in passages):
            near = [span for span in addresses if span[1] > start and span[0] <= last]
            article.labelled.append(sentence._replace(tags=to_tags(sentence.tokens, near)))
        else:
            article.unlabelled.append(sentence)
    return article
