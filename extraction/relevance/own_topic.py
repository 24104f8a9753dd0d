"""A user's own topic or entity, learned from a few articles labelled central, relevant or junk."""

import random
import re
from collections.abc import Sequence

import numpy as np

from extraction.article import Article
from extraction.relevance.fit import STOP_WORDS, Fitted, Judged, fit_topics, frequent_terms
from extraction.relevance.topics import is_english
from extraction.relevance.words import words_of
from geo.errors import InputError

PRESUMED_NEGATIVES = 11_007  # as many as the paper used

_MIN_CENTRAL = 3
_MIN_NEGATIVES = 10
_WEEDINGS = 2
_WEAK_CENTRAL = 0.25  # a quantile: whatever outscores this share of the central articles looks like one
_MOST_WEEDED = 0.1
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")


def judgements(grades: Sequence[tuple[Article, str]], topic: str) -> list[Judged]:
    return [
        Judged(article, {topic} if grade == "central" else set(), {topic} if grade == "relevant" else set())
        for article, grade in grades
    ]


def fit_own_topic(topic: str, judged: Sequence[Judged], unlabelled: Sequence[Article]) -> Fitted:
    """Unlabelled articles are presumed not to be about the topic. Names are kept, since it may be an entity."""
    if not _NAME.fullmatch(topic):
        raise InputError(f"{topic!r} cannot name a topic. Use lower-case letters, digits, - and _, as in hate_crime.")
    seen = {item.article.text for item in judged}
    others = [article for article in unlabelled if article.text not in seen]
    drawn = random.Random(0).sample(others, min(len(others), PRESUMED_NEGATIVES))
    presumed = [Judged(article) for article in drawn if is_english(words_of(article).whole, STOP_WORDS)]
    central = sum(bool(item.central) for item in judged)
    if central < _MIN_CENTRAL:
        raise InputError(
            f'A topic needs at least {_MIN_CENTRAL} articles with "relevance": "central", and there are {central}.'
        )
    if len(judged) + len(presumed) - central < _MIN_NEGATIVES:
        raise InputError(
            f"A topic needs at least {_MIN_NEGATIVES} articles that are not central to it. "
            "Label some as junk, or give ordinary news with --unlabelled."
        )
    kept = frequent_terms([item.article for item in (*judged, *presumed)], 2)
    fitted = fit_topics([*judged, *presumed], [topic], kept, sharpen=True)
    for _ in range(_WEEDINGS if presumed else 0):
        presumed = _without_look_alikes(presumed, judged, fitted.held_out_scores[:, 0])
        fitted = fit_topics([*judged, *presumed], [topic], kept, sharpen=True)
    return fitted


def _without_look_alikes(presumed: Sequence[Judged], judged: Sequence[Judged], scores: np.ndarray) -> list[Judged]:
    """The paper's entities were rare, but a user's topic is often common in their news, and spoils the presumption."""
    of_central, of_presumed = scores[: len(judged)][[bool(item.central) for item in judged]], scores[len(judged) :]
    limit = max(np.quantile(of_central, _WEAK_CENTRAL), np.quantile(of_presumed, 1 - _MOST_WEEDED))
    return [item for item, score in zip(presumed, of_presumed, strict=True) if score <= limit]
