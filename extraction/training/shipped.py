"""Rebuild every shipped model from the corpus. The same inputs give the same files."""

import random
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from extraction.addresses.taggers import Tagger, fit_tagger, load_tagger
from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.labels import Passage
from extraction.model_files import pack_words, save_arrays
from extraction.relevance import topics
from extraction.scenes import event
from extraction.scenes.town import PLAIN_WORDS_FILE
from extraction.thesis import entities
from extraction.thesis.classifiers import import_xgboost
from extraction.training.address_model import fit_addresses
from extraction.training.corpus import BLOTTERS, Story, read_corpus
from extraction.training.distant_labels import distant_passages
from extraction.training.entity_model import fit_entities
from extraction.training.event_encoder import can_fit_encoder, fit_encoder
from extraction.training.event_labels import event_labels
from extraction.training.event_model import fit_events
from extraction.training.invented import invented_passages
from extraction.training.scene_models import fit_scene_models
from extraction.training.topic_models import fit_incident_types, judged_corpus
from extraction.vocabulary import plain_words

UNLABELLED_ARTICLES = 1000  # as in the thesis

# The thesis's features hold no word, so its taggers soon stop gaining from more labels, and they are slow to fit.
_ONE_STORY_IN = 5


def rebuild_everything(corpus: Path, labels: Path, folder: Path, *, progress: Callable[[str], object]) -> None:
    if not (labels / "topics").is_dir():
        raise ExtractionError(f"{labels} is not the project's folder of labels. Give its data/labels with --labels.")
    import_xgboost()  # to refuse now rather than after minutes of work
    stories, passages = read_corpus(corpus, labels)
    progress("addresses, roles, types, days and towns")
    fit_on_corpus(stories, passages, folder, corpus=corpus, labels=labels)
    events, with_encoder = event_labels(corpus, labels), can_fit_encoder()
    progress("events" if with_encoder else "events, but not their encoder, which needs the `encoder` extra")
    fit_events(events).save(folder / event.FILE)
    if with_encoder:
        fit_encoder(events, folder / event.ENCODER_FILE)
    progress("topics")
    judged = judged_corpus(corpus, labels, stories, passages)
    fit_incident_types(judged).model.save(folder / topics.FILE)
    _fit_thesis(stories, passages, labels, folder, progress=progress)


def fit_on_corpus(
    stories: Sequence[Story],
    passages: Sequence[Passage],
    folder: Path,
    *,
    corpus: Path | None = None,
    labels: Path | None = None,
) -> dict[str, int]:
    """Write the address, role, type, day and town models. Returns the number of labels behind the last four."""
    fit_addresses(stories, passages, folder, corpus=corpus, labels=labels)
    save_arrays(folder / PLAIN_WORDS_FILE, {"words": pack_words(plain_words(story.article for story in stories))})
    tagger = load_tagger("crf", folder)
    return fit_scene_models(
        scene_passages(stories, passages, tagger), folder, tagger=tagger, corpus=corpus, labels=labels
    )


def scene_passages(stories: Sequence[Story], passages: Sequence[Passage], tagger: Tagger) -> list[Passage]:
    """Labelled, invented and distantly labelled."""
    # A blotter is labelled only in part, and its other entries are other incidents.
    stretches: dict[str, list[range]] = {}
    for passage in passages:
        stretches.setdefault(passage.article.id, []).append(range(passage.start, passage.end))
    unread = [story for story in stories if story.source == BLOTTERS or story.article.id not in stretches]
    distant = [
        passage
        for passage in distant_passages(unread, tagger)
        if not any(passage.start in stretch for stretch in stretches.get(passage.article.id, ()))
    ]
    return [*passages, *invented_passages(), *distant]


def _fit_thesis(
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
