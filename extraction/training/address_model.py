"""Fit the default address tagger to the corpus."""

import random
from collections.abc import Sequence
from pathlib import Path

from extraction.addresses.taggers import fit_tagger
from extraction.labels import Passage
from extraction.training.address_labels import address_passages
from extraction.training.corpus import BLOTTERS, GEOSTRINGS, Story
from extraction.training.distant_labels import plain_passages, street_names
from extraction.training.invented import invented_passages

# Windows labelled by rule, from each file. They are all easy, so more would drown the hard ones.
_PLAIN_WINDOWS = {"shootings.jsonl": 3000, "gothamist.jsonl": 1500, "madison.jsonl": 800, BLOTTERS: 2000}
_PLAIN_WINDOWS |= {GEOSTRINGS: 800}


def fit_addresses(
    stories: Sequence[Story], passages: Sequence[Passage], folder: Path, *, corpus: Path | None, labels: Path | None
) -> None:
    labelled = {passage.article.id for passage in passages}
    unread = [story for story in stories if story.article.id not in labelled]
    streets = street_names(story.article for story in stories)
    plain: list[Passage] = []
    for source, count in _PLAIN_WINDOWS.items():
        found = [
            passage for story in unread if story.source == source for passage in plain_passages(story.article, streets)
        ]
        plain += random.Random(0).sample(found, min(count, len(found)))
    fit_tagger("crf", [*passages, *address_passages(corpus, labels), *invented_passages(), *plain], folder)
