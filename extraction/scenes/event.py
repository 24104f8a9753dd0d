"""Whether what happened at a scene is a crime, and whether it is one that crime files often leave out."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.encoder import Encoder, WordPieces
from extraction.incident_types import EVENT_LABELS
from extraction.lexicon import WEEKDAYS, any_of
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.concepts import join_phrases
from extraction.scenes.document import Document, Place, Setting, TaggedScene, concepts_of, pairs, plain

FILE, ENCODER_FILE = "events.npz", "event_encoder.npz"
# The readings that are crimes, each with its circumstance.
CRIMES = {
    "crime": None,
    "police_shooting": "police_shooting",
    "suspect_shot": "suspect_shot",
    "accidental_crime": "accident",
}
READINGS = (*CRIMES, *(event for event in EVENT_LABELS if event != "crime"))

# Setting a crime aside is the worse mistake: a doubtful scene that is kept carries its doubt into linking.
LEAST_FOR_A_CRIME = 0.4
STEM = 5  # letters

# The encoder takes a hundred times as long as the linear model, so it reads only what that is less sure of than this.
_SURE = 0.98
# A long account costs the encoder most, and its many words leave the linear model less easily misled.
_SURE_OF_LONG_CRIME, _LONG = 0.9, 300  # characters
_MOST_DOUBTS_AN_ARTICLE = 25
_MASK = "@"
_LONGEST_LEAD, _LONGEST_BEFORE, _LONGEST_AFTER = 300, 300, 700  # characters
LONGEST_EXCERPT, _OPENING_PIECES, _PIECES_BEFORE_PLACE = 128, 28, 48  # as the encoder reads it
_INCIDENTALS = (
    (re.compile(r"\b\d\d?(?::\d\d)? ?[ap]\.?m\b", re.IGNORECASE), "9 p.m"),
    (re.compile(rf"\b{any_of(WEEKDAYS)}\b", re.IGNORECASE), "Monday"),
    (re.compile(r"(?<=\b[2-9])\d(?=-year-old)"), "5"),
)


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
        "stems": {word[:STEM] for word in told},
        "pairs": pairs(near) | pairs(() if excerpt.is_aside else opening),
        "opening of aside" if excerpt.is_aside else "opening": {*opening, *concepts_of(opening)},
        "sentence concepts": {*concepts_of(sentence), *pairs(concepts_of(sentence))},
        "concepts": set(concepts_of(told)),
    }


def excerpt_pieces(excerpt: Excerpt, pieces: WordPieces) -> list[int]:
    """The story's opening, and then as much as fits from shortly before the place."""
    first, stop = pieces.numbers["[CLS]"], pieces.numbers["[SEP]"]
    opening = pieces(f"{excerpt.headline} | {excerpt.lead}")[:_OPENING_PIECES]
    opening += pieces("; elsewhere" if excerpt.is_aside else "")
    left, mask, right = excerpt.sentence.partition(_MASK)
    told = [*pieces(f"{excerpt.before} {left}")[-_PIECES_BEFORE_PLACE:], *pieces(f"{mask} {right} {excerpt.after}")]
    return [*[first, *opening, stop, *told][: LONGEST_EXCERPT - 1], stop]


def without_incidentals(excerpt: Excerpt) -> Excerpt:
    """The hour, the weekday and an adult's exact age do not make a crime, so reports of one form are read once."""
    text = "\n".join(excerpt[:5])
    for pattern, usual in _INCIDENTALS:
        text = pattern.sub(usual, text)
    headline, lead, before, sentence, after = text.split("\n")
    return Excerpt(headline, lead, before, sentence, after, excerpt.is_aside)


def is_doubtful(scores: np.ndarray, excerpts: Sequence[Excerpt]) -> np.ndarray:
    """For each row of the linear model's scores."""
    shares = shares_of(scores)
    sure = [_SURE_OF_LONG_CRIME if sum(map(len, excerpt[:5])) > _LONG else _SURE for excerpt in excerpts]
    return (shares[:, : len(CRIMES)].max(axis=1) < sure) & (shares[:, len(CRIMES) :].sum(axis=1) < _SURE)


def shares_of(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


class EventReader:
    def __init__(self, models: Path | None) -> None:
        self.model = Linear.load(model_path(models, FILE))
        self._encoder_path = model_path(models, ENCODER_FILE)
        # Wire copies repeat a passage, and an address is read again among its story's named places.
        self._second_opinion = lru_cache(maxsize=4096)(self._encode)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._encoder_path)

    def _encode(self, excerpt: Excerpt) -> np.ndarray:
        return self._encoder.scores(excerpt_pieces(excerpt, self._encoder.pieces))

    def probabilities(self, excerpts: Sequence[Excerpt], stories: Sequence[object]) -> np.ndarray:
        """A row for each excerpt, with a column for each of READINGS. `stories` tells which are of one article."""
        scores = self.model.scores(map(event_features, excerpts))
        asked: Counter[object] = Counter()
        for row in np.flatnonzero(is_doubtful(scores, excerpts)).tolist():
            asked[stories[row]] += 1
            if asked[stories[row]] <= _MOST_DOUBTS_AN_ARTICLE:
                scores[row] = (scores[row] + self._second_opinion(without_incidentals(excerpts[row]))) / 2
        return shares_of(scores)

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        excerpts = [excerpt_of(scene.document, scene.place, scene.setting) for scene in scenes]
        found = self.probabilities(excerpts, [scene.document for scene in scenes])
        for scene, shares in zip(scenes, found, strict=True):
            mention, crimes, others = scene.mention, shares[: len(CRIMES)], shares[len(CRIMES) :]
            mention.crime_probability = round(float(crimes.sum()), 3)
            if mention.crime_probability >= LEAST_FOR_A_CRIME:
                mention.event, mention.circumstance = "crime", CRIMES[READINGS[crimes.argmax()]]
            else:
                mention.event = READINGS[len(CRIMES) + others.argmax()]
