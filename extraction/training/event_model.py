"""Fit the model of whether a scene is of a crime, or of an accident, a fire or something else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.scenes import event
from extraction.scenes.document import Document
from extraction.training.event_labels import EventLabel, event_labels
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import SceneLabels

PENALTY = 1.0
SCALES = {"sentence": 0.4, "near": 0.4, "told": 0.4, "stems": 0.4, "pairs": 0.5, "opening": 0.6}
SCALES |= {"opening of aside": 0.4, "sentence concepts": 0.5, "concepts": 0.7}


def fit_events(labelled: SceneLabels) -> dict[str, int]:
    """Only the project's own corpus has these labels, so a user's models share the shipped one."""
    if not (labelled.corpus and labelled.labels):
        return {}
    labels = event_labels(labelled, labelled.corpus, labelled.labels)
    documents = [Document(article, article.text, []) for article in dict.fromkeys(label.article for label in labels)]
    return replace(labelled, documents=documents).fit(
        event.FILE, event_cases(labels), event.READINGS, penalty=PENALTY, scales=SCALES
    )


def event_cases(labels: Sequence[EventLabel]) -> Iterator[Case]:
    for label in labels:
        right = [reading in label.readings for reading in event.READINGS]
        yield Case(label.article.id, [event.event_features(label.excerpt)], right)
