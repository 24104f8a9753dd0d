"""Labelled passages as tagged sentences, and the sampling of those that hold no address (section 4.1.2)."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from extraction.labels import Passage
from extraction.linear import Linear
from extraction.retrieval import to_tags
from extraction.text import tidy
from extraction.thesis.features import Sentence, sentence_features
from geo.errors import InputError

ADDRESS_FREE = 1 / 3  # the thesis's best rate: sentences with no address for each that has one


class TaggedArticle(NamedTuple):
    text: str
    labelled: list[Sentence]
    unlabelled: list[Sentence]  # outside every passage


def tagged_articles(passages: Sequence[Passage], entities: Linear | None) -> list[TaggedArticle]:
    by_text: dict[str, list[Passage]] = {}
    for passage in passages:
        by_text.setdefault(passage.article.text, []).append(passage)
    if not any(passage.labels for passage in passages):
        raise InputError("No article has a labelled address, so a tagger has nothing to learn. Add `mentions`.")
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
