"""Whether what happened at a scene is a crime, and whether it is one that crime files often leave out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.incident_types import EVENT_LABELS
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.concepts import join_phrases
from extraction.scenes.document import Document, Place, Setting, TaggedScene, concepts_of, pairs, plain

FILE = "events.npz"
# The readings that are crimes, each with its circumstance.
CRIMES = {
    "crime": None,
    "police_shooting": "police_shooting",
    "suspect_shot": "suspect_shot",
    "accidental_crime": "accident",
}
READINGS = (*CRIMES, *(event for event in EVENT_LABELS if event != "crime"))

_MASK = "@"
_LONGEST_LEAD, _LONGEST_BEFORE, _LONGEST_AFTER = 300, 300, 700  # characters


class Excerpt(NamedTuple):
    """The parts of a story that tell of one scene. The place is masked, lest Murder Burger be a killing."""

    headline: str
    lead: str
    before: str
    sentence: str
    after: str
    is_aside: bool  # one of a story's later scenes, or an entry in a list, of which the headline may say nothing


def excerpt_of(document: Document, place: Place, setting: Setting) -> Excerpt:
    text, name = document.text, document.text[place.start : place.end]
    start, end = document.bounds_around(place)
    first = min(start, document.starts[setting.before.start])
    last = document.bounds(max(place.sentence, setting.after.stop - 1))[1]
    first = max(first, start - _LONGEST_BEFORE)
    lead = document.heading(place) if place.is_entry else text[: min(first, _LONGEST_LEAD)].split()
    parts = (
        "" if place.is_entry else document.article.title[:_LONGEST_LEAD],
        " ".join(lead),
        text[first:start],
        text[start:end],
        text[end : min(last, end + _LONGEST_AFTER)],
    )
    headline, opening, before, sentence, after = (" ".join(part.replace(name, _MASK).split()) for part in parts)
    return Excerpt(headline, opening, before, sentence, after, setting.standing in ("later", "entry"))


def event_features(excerpt: Excerpt) -> Features:
    headline, lead, before, sentence, after = (join_phrases(f" {plain(part)}").split() for part in excerpt[:5])
    near = [*before, *sentence, *after[:40]]
    opening = [*headline, *(lead or near)[:40]]
    told = [*near, *after[40:], *(() if excerpt.is_aside else opening)]
    return {
        "sentence": set(sentence),
        "near": set(near),
        "told": set(told),
        "stems": {word[:5] for word in told},
        "pairs": pairs(near) | pairs(() if excerpt.is_aside else opening),
        "opening of aside" if excerpt.is_aside else "opening": {*opening, *concepts_of(opening)},
        "sentence concepts": {*concepts_of(sentence), *pairs(concepts_of(sentence))},
        "concepts": set(concepts_of(told)),
    }


class EventReader:
    def __init__(self, models: Path | None) -> None:
        self.model = Linear.load(model_path(models, FILE))

    def probabilities(self, excerpts: Sequence[Excerpt]) -> np.ndarray:
        """A row for each excerpt, with a column for each of READINGS."""
        return self.model.probabilities(map(event_features, excerpts))

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        excerpts = [excerpt_of(scene.document, scene.place, scene.setting) for scene in scenes]
        for scene, shares in zip(scenes, self.probabilities(excerpts), strict=True):
            mention, crimes, others = scene.mention, shares[: len(CRIMES)], shares[len(CRIMES) :]
            mention.crime_probability = round(float(crimes.sum()), 3)
            if mention.crime_probability >= 0.5:
                mention.event, mention.circumstance = "crime", CRIMES[READINGS[crimes.argmax()]]
            else:
                mention.event = READINGS[len(CRIMES) + others.argmax()]
