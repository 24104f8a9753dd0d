"""Fit a linear SVM for each topic: the shipped ones from the corpus, or a user's own from a few labelled articles."""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.svm import LinearSVC

from extraction.addresses.taggers import load_tagger
from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.incident_types import INCIDENT_TYPES
from extraction.labels import Passage, read_labelled_file, read_rows
from extraction.relevance.topics import (
    NEUTRAL,
    TopicModel,
    central_margins,
    hashed_features,
    is_english,
    to_scores,
    words_of,
)
from extraction.training.corpus import BLOTTERS, GEOSTRINGS, Story, fold_of, read_more_articles
from extraction.training.detail_labels import read_detail_labels
from extraction.training.distant_labels import distant_passages, implied_types
from extraction.training.event_labels import stories_of_no_crime
from extraction.vocabulary import likely_names

# The Glasgow list of 318 words, less one that is a crime here.
_STOP_WORDS = frozenset(word.encode() for word in ENGLISH_STOP_WORDS - {"fire"})
FOLDS = 5

_COST = 0.1
_CUTOFFS = np.arange(50, 951, 10)
_NEAR_BEST = 0.02

# A user's own topic.
_PRESUMED_NEGATIVES = 11_007  # as many as the paper used
_MIN_CENTRAL = 3
_MIN_NEGATIVES = 10
_WEEDINGS = 2
_WEAK_CENTRAL = 0.25  # a quantile: whatever outscores this share of the central articles looks like one
_MOST_WEEDED = 0.1
_TOPIC_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")

# The shipped topics.
CAMPUS_PAPER = "cavalier.jsonl"
# The only source with policy pieces and columns on a crime, which are the hard negatives. It is small.
_CAMPUS_WEIGHT = 10.0
_ONE_SHOOTING_IN = 5
_ENTRIES_A_TYPE = 200
_MIN_ARTICLES = 5
_MIN_ENTITY_ARTICLES = 40
_RARE_IN_CITY_NEWS = {"sexual", "burglary", "vehicle_theft", "vandalism", "arson"}
# A database gives one type, but a story of that type often reports these too.
_COMPANIONS = {
    "homicide": {"assault"},
    "assault": {"weapons"},
    "burglary": {"theft", "vehicle_theft"},
    "vandalism": {"arson"},
}


class Judged(NamedTuple):
    """An article is a negative example for every topic that is not named here."""

    article: Article
    central: Set[str] = frozenset()
    relevant: Set[str] = frozenset()
    unknown: Set[str] = frozenset()
    reports: bool | None = None  # whether it is a news report of some incident
    weight: float = 1.0
    group: str = ""  # articles of one group stay on one side of a split


class Fitted(NamedTuple):
    model: TopicModel
    held_out_scores: np.ndarray  # for each article and topic, from SVMs that did not see the article


def _fit_topics(judged: Sequence[Judged], names: Sequence[str], kept: Set[bytes], *, sharpen: bool = False) -> Fitted:
    """Only the words and entities in `kept` are learned.

    `sharpen` scales each feature by how far it leans to the topic, without which a few examples teach little.
    """
    features = hashed_features([words_of(item.article) for item in judged], _STOP_WORDS, kept=kept)
    buckets, columns = np.unique(features.buckets, return_inverse=True)
    places = (features.articles.astype(np.int32), columns.astype(np.int32))
    matrix = sparse.csr_array((features.values, places), shape=(len(judged), len(buckets)))
    targets, weights = _targets(judged, names), np.array([item.weight for item in judged])

    def fit(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([_svm(matrix[rows], target[rows], weights[rows], sharpen) for target in targets])

    folds = _folds(judged)
    margins = np.zeros((len(judged), len(targets)))
    for fold in np.unique(folds):
        svms = fit(folds != fold)
        margins[folds == fold] = matrix[folds == fold] @ svms[:-1] + svms[-1]
    scores = to_scores(central_margins(margins, len(names)))
    cutoffs = np.array([_best_cutoff(scores[:, topic], targets[topic], weights) for topic in range(len(names))])
    svms = fit(folds >= 0)
    return Fitted(TopicModel(list(names), cutoffs, buckets, svms[:-1], svms[-1], _STOP_WORDS), scores)


def _frequent_terms(articles: Sequence[Article], at_least: int) -> set[bytes]:
    """The words and entities found in that many articles."""
    counts = Counter(term for words in map(words_of, articles) for term in words.whole | words.entities)
    return {term for term, count in counts.items() if count >= at_least}


def _targets(judged: Sequence[Judged], names: Sequence[str]) -> np.ndarray:
    """A row for each SVM: 1 for a positive example, -1 for a negative one, 0 where it is not known."""
    central = [[1 if name in item.central else -(name not in item.unknown) for item in judged] for name in names]
    relevant = [[name in item.relevant for item in judged] for name in names]
    reports = [0 if item.reports is None else 1 if item.reports else -1 for item in judged]
    return np.array([*central, *np.where(relevant, 1, central), *([reports] if any(reports) else [])])


def _folds(judged: Sequence[Judged]) -> np.ndarray:
    """Groups are dealt out in turn, like with like, so that even a few positives spread over the folds."""
    keys = [item.group or item.article.id for item in judged]
    kinds = {key: (item.weight, sorted(item.central)) for key, item in zip(keys, judged, strict=True)}
    ordered = sorted(kinds, key=lambda key: (kinds[key], zlib.crc32(key.encode())))
    fold_of = {key: position % FOLDS for position, key in enumerate(ordered)}
    return np.array([fold_of[key] for key in keys])


def _svm(matrix: sparse.csr_array, target: np.ndarray, weights: np.ndarray, sharpen: bool) -> np.ndarray:
    """The weights, with the bias last."""
    if not (target > 0).any() or not (target < 0).any():
        return np.append(np.zeros(matrix.shape[1]), 1.0 if (target > 0).any() else -1.0)
    scale = _leaning(matrix, target) if sharpen else np.ones(matrix.shape[1])
    known = target != 0
    svm = LinearSVC(C=_COST, class_weight="balanced", dual=False, tol=1e-3)
    svm.fit(matrix[known] @ sparse.diags_array(scale), target[known], sample_weight=weights[known])
    return np.append(svm.coef_[0] * scale, svm.intercept_)


def _leaning(matrix: sparse.csr_array, target: np.ndarray) -> np.ndarray:
    """The share of positives that have a feature, times the log of how much rarer it is among the negatives."""
    present = (matrix != 0).astype(float)
    positive = present[target > 0].mean(axis=0)
    negative = (present[target < 0].sum(axis=0) + 1) / ((target < 0).sum() + 2)
    return 1 + 4 * positive * np.log(np.maximum(positive / negative, 1))


def _best_cutoff(scores: np.ndarray, target: np.ndarray, weights: np.ndarray) -> int:
    """The middle one of the cutoffs that come close to the best F-score: the very best is partly luck."""
    found = (scores >= _CUTOFFS[:, None]) * weights
    f_scores = 2 * found @ (target > 0) / np.maximum(found @ (target != 0) + weights @ (target > 0), 1)
    return int(np.median(_CUTOFFS[f_scores >= f_scores.max() - _NEAR_BEST])) if f_scores.any() else NEUTRAL


def judgements(grades: Sequence[tuple[Article, str]], topic: str) -> list[Judged]:
    return [
        Judged(article, {topic} if grade == "central" else set(), {topic} if grade == "relevant" else set())
        for article, grade in grades
    ]


def fit_own_topic(topic: str, judged: Sequence[Judged], unlabelled: Sequence[Article]) -> Fitted:
    """Unlabelled articles are presumed not to be about the topic. Names are kept, since it may be an entity."""
    if not _TOPIC_NAME.fullmatch(topic):
        raise ExtractionError(
            f"{topic!r} cannot name a topic. Use lower-case letters, digits, - and _, as in hate_crime."
        )
    seen = {item.article.text for item in judged}
    others = [article for article in unlabelled if article.text not in seen]
    drawn = random.Random(0).sample(others, min(len(others), _PRESUMED_NEGATIVES))
    presumed = [Judged(article) for article in drawn if is_english(words_of(article).whole, _STOP_WORDS)]
    central = sum(bool(item.central) for item in judged)
    if central < _MIN_CENTRAL:
        raise ExtractionError(
            f'A topic needs at least {_MIN_CENTRAL} articles with "relevance": "central", and there are {central}.'
        )
    if len(judged) + len(presumed) - central < _MIN_NEGATIVES:
        raise ExtractionError(
            f"A topic needs at least {_MIN_NEGATIVES} articles that are not central to it. "
            "Label some as junk, or give ordinary news with --unlabelled."
        )
    kept = _frequent_terms([item.article for item in (*judged, *presumed)], 2)
    fitted = _fit_topics([*judged, *presumed], [topic], kept, sharpen=True)
    for _ in range(_WEEDINGS if presumed else 0):
        presumed = _without_look_alikes(presumed, judged, fitted.held_out_scores[:, 0])
        fitted = _fit_topics([*judged, *presumed], [topic], kept, sharpen=True)
    return fitted


def _without_look_alikes(presumed: Sequence[Judged], judged: Sequence[Judged], scores: np.ndarray) -> list[Judged]:
    """The paper's entities were rare, but a user's topic is often common in their news, and spoils the presumption."""
    of_central, of_presumed = scores[: len(judged)][[bool(item.central) for item in judged]], scores[len(judged) :]
    limit = max(np.quantile(of_central, _WEAK_CENTRAL), np.quantile(of_presumed, 1 - _MOST_WEEDED))
    return [item for item, score in zip(presumed, of_presumed, strict=True) if score <= limit]


class _TopicRow(Struct):
    id: str
    central: set[str]
    relevant: set[str]
    partial: bool = False  # it adds to what the corpus says of the article, and rules nothing out


def fit_incident_types(judged: Sequence[Judged]) -> Fitted:
    """Rare words and names are dropped. An entity is kept only if it is common and holds no name."""
    articles = [item.article for item in judged]
    names = {name.encode() for name in likely_names(articles)}
    words = {term for term in _frequent_terms(articles, _MIN_ARTICLES) if b" " not in term}
    terms = words | _frequent_terms(articles, _MIN_ENTITY_ARTICLES)
    return _fit_topics(judged, INCIDENT_TYPES, {term for term in terms if names.isdisjoint(term.split())})


def judged_corpus(corpus: Path, labels: Path, stories: Sequence[Story], passages: Sequence[Passage]) -> list[Judged]:
    rows = {row.id: row for path in sorted(labels.glob("topics/*.jsonl")) for _, row in read_rows(path, _TopicRow)}
    scenes: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for passage in passages:
        scenes[passage.article.id] += [label.types for label in passage.labels if label.types]
    judged = list(_campus_articles(corpus, scenes))
    for story in stories:
        if item := _judge(story, rows.get(story.article.id), scenes[story.article.id]):
            judged.append(item)
    judged += _alerts_and_ordinary_news(corpus, labels, {item.article.id for item in judged})
    return judged + _blotter_entries([story for story in stories if story.source == BLOTTERS])


def _alerts_and_ordinary_news(corpus: Path, labels: Path, done: Set[str]) -> Iterator[Judged]:
    """Without these a crash is central to homicide, and a police post of three lines to nothing."""
    more = {article.id: article for article in read_more_articles(corpus, labels).values() if article.id not in done}
    for passage in read_detail_labels(labels, more):
        types = [label.types for label in passage.labels if label.types]
        if types and passage.article.id in more:
            del more[passage.article.id]
            unknown = {name for own in types for name in own}
            yield Judged(passage.article, {own[0] for own in types}, unknown=unknown, reports=True)
    for name in stories_of_no_crime(labels):
        if name in more:
            yield Judged(more[name], reports=False)


def _blotter_entries(blotters: Sequence[Story]) -> list[Judged]:
    """Each entry alone, typed by its heading. These are the only short reports, and most of those on property.

    Sexual offences are left out: hundreds of easy ones would raise the cutoff, which the hard stories should set.
    """
    by_type: dict[str, list[Judged]] = defaultdict(list)
    for passage in distant_passages(blotters, load_tagger("regex")):
        if len(types := passage.labels[0].types or ()) == 1 and types != ("sexual",):
            entry = passage.article.text[passage.start :].partition("\n")[0]
            article = Article(f"{passage.article.id}:{passage.start}", "", None, entry)
            by_type[types[0]].append(Judged(article, set(types), unknown=_COMPANIONS.get(types[0], set())))
    return [item for found in by_type.values() for item in found[:: 1 + len(found) // _ENTRIES_A_TYPE]]


def _campus_articles(corpus: Path, scenes: dict[str, list[tuple[str, ...]]]) -> Iterator[Judged]:
    for item in judgements(read_labelled_file(corpus / CAMPUS_PAPER).grades, "sexual"):
        has_scene = bool(scenes[item.article.id])
        unknown = set(INCIDENT_TYPES) - {"sexual"} if item.central or has_scene else set()
        reports = None if has_scene and not (item.central or item.relevant) else bool(item.central)
        yield item._replace(unknown=unknown, reports=reports, weight=_CAMPUS_WEIGHT)


def _judge(story: Story, row: _TopicRow | None, scenes: list[tuple[str, ...]]) -> Judged | None:
    if row and not row.partial:
        return Judged(story.article, row.central, row.relevant, reports=bool(row.central))
    if story.source == GEOSTRINGS:  # unlabelled, so presumed negative for the types that it seldom holds
        return Judged(story.article, unknown=set(INCIDENT_TYPES) - _RARE_IN_CITY_NEWS)
    implied = implied_types(story.incident) or ()
    if not (row or scenes) and (not implied or (not story.incident.type and fold_of(story, _ONE_SHOOTING_IN))):
        return None
    central = {types[0] for types in scenes} | (row.central if row else set())
    if implied and (len(implied) == 1 or not (central or "weapons" in implied[0])):
        central.add(implied[0])
    if scenes:
        unknown = {name for types in scenes for name in types}
    else:
        unknown = {*implied, *(name for found in central for name in _COMPANIONS.get(found, ()))}
    if not scenes and not story.incident.type:
        unknown |= {"robbery", "burglary"}  # the shootings database does not say
    return Judged(story.article, central, unknown=unknown, reports=True, group=story.incident.id or "")
