"""Fit the linear model of whether a scene is of a crime, or of an accident, a fire or something else."""

from collections.abc import Sequence

from msgspec.structs import replace

from extraction.linear import Linear
from extraction.scenes.event import READINGS, STEM, event_features
from extraction.training.event_labels import EventLabel
from extraction.training.linear_fit import Case, fit_linear
from extraction.vocabulary import unlisted_words

_PENALTY = 1.0
_SCALES = {"sentence": 0.4, "near": 0.4, "told": 0.4, "stems": 0.4, "pairs": 0.5, "opening": 0.6}
_SCALES |= {"opening of aside": 0.4, "sentence concepts": 0.5, "concepts": 0.7}


def fit_events(labels: Sequence[EventLabel]) -> Linear:
    cases = [
        Case(label.article.id, [event_features(label.excerpt)], [reading in label.readings for reading in READINGS])
        for label in labels
    ]
    articles = {label.article for label in labels}
    rare = unlisted_words(replace(article, text=f"{article.title}\n{article.text}") for article in articles)
    # The first letters of a name would give it away, unless an ordinary word begins with them too.
    stems = {stem for case in cases for stem in case.rows[0]["stems"]}
    ordinary = {word[:STEM] for case in cases for word in case.rows[0]["told"] if word not in rare}
    return fit_linear(cases, READINGS, rare=rare | (stems - ordinary), penalty=_PENALTY, scales=_SCALES)
