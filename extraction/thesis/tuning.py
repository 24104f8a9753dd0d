"""Choose a model's settings by cross-validation, and self-train it as Liao and Veeramachaneni do."""

import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.addresses.spans import retrieve
from extraction.labels import Passage
from extraction.model_files import pack_words, save_arrays
from extraction.thesis.tagger import Model, StoredModel, load_entities, retrieve_runs, tag_sentences
from extraction.thesis.word_features import (
    ADDRESS_FREE,
    Sentence,
    TaggedArticle,
    has_address,
    sample_sentences,
    tagged_articles,
)

FOLDS = 3

_RATES = (ADDRESS_FREE, 3)
_ENOUGH_SENTENCES = 400  # with addresses; tuning on more takes long and picks the same

Settings = dict[str, float]

# Self-training takes the unlabelled sentences in so many parts, and keeps those whose every tag is this sure.
_PARTITIONS = 40
_THRESHOLD = 0.6


class Method(NamedTuple):
    fit: Callable[..., StoredModel]
    grid: Mapping[str, Sequence[float]]  # the values to try for each setting, the thesis's first


def fit_and_save(method: Method, passages: Sequence[Passage], path: Path) -> None:
    articles = tagged_articles(passages, load_entities(path.parent if path.parent.is_dir() else None))
    settings = tune(method, articles)
    save_model(fit_with(method, articles, settings), settings, path)


def save_model(model: StoredModel, settings: Settings, path: Path) -> None:
    record = {"settings": pack_words(settings), "chosen": np.array(list(settings.values()), dtype=float)}
    save_arrays(path, {**model.arrays(), **record})


def thesis_settings(method: Method) -> Settings:
    return {"address_free": ADDRESS_FREE} | {name: values[0] for name, values in method.grid.items()}


def fit_with(method: Method, articles: Sequence[TaggedArticle], settings: Settings) -> StoredModel:
    own = dict(settings)
    sentences = [sentence for article in articles for sentence in article.labelled]
    return method.fit(sample_sentences(sentences, own.pop("address_free")), **own)


def tune(method: Method, articles: Sequence[TaggedArticle]) -> Settings:
    """Change one setting at a time, and keep a change that raises whole-address F1 on held-out articles."""
    best, folds = thesis_settings(method), _folds(articles)
    if not all(_address_sentences(fold) for fold in folds):
        return best

    def cross_validated(settings: Settings) -> float:
        rests = ([article for other in folds if other is not fold for article in other] for fold in folds)
        return sum(_f1(fit_with(method, rest, settings), fold) for rest, fold in zip(rests, folds, strict=True))

    best_score = cross_validated(best)
    for name, values in {"address_free": _RATES, **method.grid}.items():
        for value in values[1:]:
            if (score := cross_validated(best | {name: value})) > best_score:
                best, best_score = best | {name: value}, score
    return best


def _folds(articles: Sequence[TaggedArticle]) -> list[list[TaggedArticle]]:
    share = min(1.0, _ENOUGH_SENTENCES / max(1, _address_sentences(articles)))
    drawn = random.Random(0).sample(articles, max(round(len(articles) * share), min(len(articles), 3 * FOLDS)))
    drawn.sort(key=lambda article: _address_sentences([article]))
    return [drawn[fold::FOLDS] for fold in range(FOLDS)]


def _address_sentences(articles: Sequence[TaggedArticle]) -> int:
    return sum(has_address(sentence) for article in articles for sentence in article.labelled)


def _f1(model: Model, articles: Sequence[TaggedArticle]) -> float:
    """On every sentence, since an article is mostly those that sampling leaves out."""
    owned = [(article.text, sentence) for article in articles for sentence in article.labelled]
    right = total = 0
    for (text, sentence), (tags, _) in zip(owned, tag_sentences(model, [item[1] for item in owned]), strict=True):
        found = set(retrieve_runs(text, sentence.tokens, tags))
        wanted = set(retrieve(text, sentence.tokens, sentence.tags))
        right, total = right + len(found & wanted), total + len(found) + len(wanted)
    return 2 * right / max(total, 1)


def self_train(
    fit: Callable[[Sequence[Sentence]], StoredModel],
    labelled: Sequence[Sentence],
    unlabelled: Sequence[Sentence],
    *,
    address_free: float = ADDRESS_FREE,
    partitions: int = _PARTITIONS,
    threshold: float = _THRESHOLD,
) -> StoredModel:
    """Tag each partition in turn, add the sentences whose every tag is surer than `threshold`, and fit again."""
    known = sample_sentences(labelled, address_free)
    model = fit(known)
    for number in range(partitions):
        part = unlabelled[number::partitions]
        tagged = zip(part, tag_sentences(model, part), strict=True)
        sure = [sentence._replace(tags=tags) for sentence, (tags, sureness) in tagged if sureness > threshold]
        if added := sample_sentences(sure, address_free):
            known += added
            model = fit(known)
    return model
