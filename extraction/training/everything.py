"""Rebuild every shipped model from the corpus. The same inputs give the same files."""

import random
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from extraction.article import Article
from extraction.labels import Passage
from extraction.relevance import topics
from extraction.relevance.shipped import fit_incident_types, judged_corpus
from extraction.taggers import fit_tagger
from extraction.thesis import entities
from extraction.thesis.boosting import import_xgboost
from extraction.thesis.fit_entities import fit_entities
from extraction.training.corpus import BLOTTERS, Story, read_corpus
from extraction.training.shipped import rebuild_models
from geo.errors import InputError

UNLABELLED_ARTICLES = 1000  # as in the thesis

# The thesis's features hold no word, so its taggers soon stop gaining from more labels, and they are slow to fit.
_ONE_STORY_IN = 5


def rebuild_everything(corpus: Path, labels: Path, folder: Path, *, progress: Callable[[str], object]) -> None:
    if not (labels / "topics").is_dir():
        raise InputError(f"{labels} is not the project's folder of labels. Give its data/labels with --labels.")
    import_xgboost()  # to refuse now rather than after minutes of work
    stories, passages = read_corpus(corpus, labels)
    progress("addresses, roles, types, days and towns")
    rebuild_models(corpus, labels, folder)
    progress("topics")
    judged = judged_corpus(corpus, labels, stories, passages)
    fit_incident_types(judged).model.save(folder / topics.FILE)
    rebuild_thesis(stories, passages, labels, folder, progress=progress)


def rebuild_thesis(
    stories: Sequence[Story],
    passages: Sequence[Passage],
    labels: Path,
    folder: Path,
    *,
    progress: Callable[[str], object],
) -> None:
    progress("entities")
    articles = {item.article.id: item.article for items in (stories, passages) for item in items}
    fit_entities(labels, articles).save(folder / entities.FILE)
    labelled = thesis_passages(stories, passages)
    for name in ("thesis_crf", "xgboost", "xgboost_pca"):
        progress(name)
        fit_tagger(name, labelled, folder)
    progress("self_trained")
    fit_tagger("self_trained", [*labelled, *as_unlabelled(unlabelled_articles(stories))], folder)


def thesis_passages(stories: Sequence[Story], passages: Sequence[Passage]) -> list[Passage]:
    """All of the thesis's own two papers, and a share of the other stories."""
    left_out = {story.article.id for story in stories if zlib.crc32(story.article.id.encode()) % _ONE_STORY_IN}
    return [passage for passage in passages if passage.article.id not in left_out]


def unlabelled_articles(stories: Sequence[Story]) -> list[Article]:
    articles = [story.article for story in stories if story.source != BLOTTERS]
    return random.Random(0).sample(articles, min(len(articles), UNLABELLED_ARTICLES))


def as_unlabelled(articles: Sequence[Article]) -> list[Passage]:
    """Passages of no length: the whole of each article lies outside them."""
    return [Passage(article, 0, 0, ()) for article in articles]
