"""Fit the ranker that chooses which date phrase dates a scene."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from msgspec import UNSET

from extraction.dates.phrases import Reading
from extraction.scenes import day
from extraction.scenes.document import setting_of
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import Labelled, SceneLabels

_DISTANT_WEIGHT = 0.3
_SCALES = {"concepts": 0.5, "left": 0.5, "none concepts": 0.5}


def fit_days(labelled: SceneLabels) -> dict[str, int]:
    return labelled.fit(day.FILE, _day_cases(labelled.scenes), ["score"], penalty=3.0, scales=_SCALES)


def _day_cases(scenes: Sequence[Labelled]) -> Iterator[Case]:
    dates_of = cache(day.Dates)
    for document, place, label, distant in scenes:
        dates = dates_of(document)
        if label.date is UNSET or not (dates.published and dates.published.day):
            continue
        readings = [dates.readings[index] for index in dates.candidates(place)]
        if label.date:
            right = _dated_by(readings, date.fromisoformat(label.date), distant=distant)
        else:
            close = [not r.is_day and document.sentence_at(r.start) == place.sentence for r in readings]
            right = [False, *close] if any(close) else [True, *(not reading.is_day for reading in readings)]
        none, *rows = dates.choice(place, setting_of(document, place))
        yield Case(
            document.article.id,
            [{**none, "source": ["distant"] * distant}, *rows],
            right,
            (_DISTANT_WEIGHT if distant else 1.0),
        )


def _dated_by(readings: Sequence[Reading], wanted: date, *, distant: bool) -> list[bool]:
    """A database knows the day even where the text does not: then a period, or no phrase at all, is right."""
    misses = [abs((r.days.first - wanted).days) if r.is_day and r.days else 99 for r in readings]
    if not distant or min(misses, default=99) <= 1:
        return [False, *(miss == 0 for miss in misses)]
    periods = [bool(r.days and r.days.first <= wanted <= r.days.last) for r in readings]
    return [not any(periods), *periods]
