"""Rebuild the default models from the corpus. The same inputs give the same files."""

import random
from collections.abc import Sequence
from pathlib import Path

from extraction.labels import Passage
from extraction.model_files import pack_words, save_arrays
from extraction.scenes.town import PLAIN_WORDS_FILE
from extraction.taggers import fit_tagger, load_tagger
from extraction.training.corpus import BLOTTERS, Story, read_corpus
from extraction.training.distant import distant_passages
from extraction.training.fit import fit_scene_models
from extraction.training.grammar import plain_passages, street_words
from extraction.training.invented import invented_passages
from extraction.training.vocabulary import plain_words

# Windows labelled by rule, from each file. They are all easy, so more would drown the hard ones.
_PLAIN_WINDOWS = {"shootings.jsonl": 3000, "gothamist.jsonl": 1500, "madison.jsonl": 800, BLOTTERS: 2000}
_PLAIN_WINDOWS |= {"chicago_geostrings.txt": 800}


def rebuild_models(corpus: Path, labels: Path, folder: Path) -> dict[str, int]:
    """Write the address, role, type, day and town models. Returns the number of labels behind the last four."""
    return fit_on_corpus(*read_corpus(corpus, labels), folder)


def fit_on_corpus(stories: Sequence[Story], passages: Sequence[Passage], folder: Path) -> dict[str, int]:
    fit_addresses(stories, passages, folder)
    return fit_scenes(stories, passages, folder)


def fit_addresses(stories: Sequence[Story], passages: Sequence[Passage], folder: Path) -> None:
    unread = _unread(stories, passages)
    streets = street_words(story.article for story in stories)
    plain: list[Passage] = []
    for source, count in _PLAIN_WINDOWS.items():
        found = [
            passage for story in unread if story.source == source for passage in plain_passages(story.article, streets)
        ]
        plain += random.Random(0).sample(found, min(count, len(found)))
    fit_tagger("crf", [*passages, *invented_passages(), *plain], folder)


def fit_scenes(stories: Sequence[Story], passages: Sequence[Passage], folder: Path) -> dict[str, int]:
    save_arrays(folder / PLAIN_WORDS_FILE, {"words": pack_words(plain_words(story.article for story in stories))})
    tagger = load_tagger("crf", folder)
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
    return fit_scene_models([*passages, *invented_passages(), *distant], folder, tagger=tagger)


def _unread(stories: Sequence[Story], passages: Sequence[Passage]) -> list[Story]:
    labelled = {passage.article.id for passage in passages}
    return [story for story in stories if story.article.id not in labelled]
