"""Fit the models of when a crime happened: its date phrase, its clock time, and its recency if no phrase dates it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from msgspec import UNSET

from extraction.addresses.taggers import load_tagger
from extraction.article import Article
from extraction.dates.phrases import Reading
from extraction.labels import Label, Passage, read_rows
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes import day, hour, recency, role
from extraction.scenes.document import Document, Place, setting_of
from extraction.training.corpus import read_more_articles
from extraction.training.invented_days import DayLabel, invented_days
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import SceneLabels, labelled_documents

_DISTANT_WEIGHT = 0.3
_INVENTED_WEIGHT = 0.5
_WORD_GROUPS = ("far left", "right", "none words", "opening", "sentence")
_SCALES = {"concepts": 0.5, "left": 0.5, "none concepts": 0.5, "story concepts": 0.5} | dict.fromkeys(_WORD_GROUPS, 0.5)
_SCALES |= {f"opening {age}": 0.2 for age in ("new", "days old", "old")}

DatesOf = Callable[[Document], day.Dates]


class Example(NamedTuple):
    document: Document
    place: Place
    label: DayLabel
    distant: bool = False  # the day is a database's, and the text need not give it

    @property
    def weight(self) -> float:
        return (
            _DISTANT_WEIGHT if self.distant else _INVENTED_WEIGHT if self.label.id.startswith("invented-day") else 1.0
        )


def fit_days(labelled: SceneLabels) -> dict[str, int]:
    """A user's file labels days alone, so the hour and recency models are fitted only with the project's labels."""
    examples = day_examples(labelled)
    documents = {example.document: None for example in examples}
    return fit_examples(replace(labelled, documents=list(documents)), examples, cache(day.Dates))


def day_examples(labelled: SceneLabels) -> list[Example]:
    examples = [
        Example(document, place, DayLabel("", document.article.id, label.start, label.end, label.date), distant)
        for document, place, label, distant in labelled.scenes
    ]
    if not (labelled.labels and labelled.corpus):
        return examples
    articles = {document.article.id: document.article for document in labelled.documents}
    more = read_more_articles(labelled.corpus, labelled.labels)
    rows = (row for path in sorted(labelled.labels.glob("days/*.jsonl")) for _, row in read_rows(path, DayLabel))
    own = [(article, row) for row in rows if (article := more.get((row.source, row.id)) or articles.get(row.id))]
    return examples + _own_examples([*own, *invented_days()], labelled)


def _own_examples(own: Sequence[tuple[Article, DayLabel]], labelled: SceneLabels) -> list[Example]:
    passages = [Passage(article, row.start, row.end, (Label(row.start, row.end),)) for article, row in own]
    documents, places = labelled_documents(passages, load_tagger("crf", labelled.folder))
    role.assign_roles(Linear.load(model_path(labelled.folder, role.FILE)), documents)
    found = {(document.article, place.start, place.end): (document, place) for document, place, *_ in places}
    return [Example(*found[article, row.start, row.end], row) for article, row in own]


def fit_examples(labelled: SceneLabels, examples: Sequence[Example], dates_of: DatesOf) -> dict[str, int]:
    written = labelled.fit(day.FILE, _day_cases(examples, dates_of), ["score"], penalty=3.0, scales=_SCALES)
    if labelled.labels:
        days = Linear.load(model_path(labelled.folder, day.FILE))
        written |= labelled.fit(
            hour.FILE, _hour_cases(examples, dates_of, days), ["score"], penalty=2.0, scales=_SCALES
        )
        hours = Linear.load(model_path(labelled.folder, hour.FILE))
        cases = _recency_cases(examples, dates_of, days, hours)
        written |= labelled.fit(recency.FILE, cases, recency.CLASSES, penalty=3.0, scales=_SCALES)
    return written


def _day_cases(examples: Sequence[Example], dates_of: DatesOf) -> Iterator[Case]:
    for example in examples:
        document, place, label, distant = example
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
        yield Case(label.id, [{**none, "source": ["distant"] * distant}, *rows], right, example.weight)


def _dated_by(readings: Sequence[Reading], wanted: date, *, distant: bool) -> list[bool]:
    """A database knows the day even where the text does not: then a period, or no phrase at all, is right."""
    misses = [abs((r.days.first - wanted).days) if r.is_day and r.days else 99 for r in readings]
    if not distant or min(misses, default=99) <= 1:
        return [False, *(miss == 0 for miss in misses)]
    periods = [bool(r.days and r.days.first <= wanted <= r.days.last) for r in readings]
    return [not any(periods), *periods]


def _stated(example: Example, dates: day.Dates, days: Linear) -> day.When | None:
    choice = dates.choice(example.place, setting_of(example.document, example.place))
    return dates.decide(example.place, days.choose([choice])[0])


def _hour_choice(example: Example, dates: day.Dates, when: day.When | None) -> list[Features]:
    setting = setting_of(example.document, example.place)
    return dates.hours.choice(example.place, setting, partial(dates.agreement, when))


def _hour_cases(examples: Sequence[Example], dates_of: DatesOf, days: Linear) -> Iterator[Case]:
    for example in examples:
        dates, times = dates_of(example.document), example.label.times
        if times is not UNSET and (clocks := dates.hours.candidates(example.place)):
            right = [not times, *(clock.time in times for clock in clocks)]
            yield Case(
                example.label.id, _hour_choice(example, dates, _stated(example, dates, days)), right, example.weight
            )


def _recency_cases(examples: Sequence[Example], dates_of: DatesOf, days: Linear, hours: Linear) -> Iterator[Case]:
    """Stories that do give a day teach the words of fresh news too. A feature of their own keeps their prior apart."""
    for example in examples:
        document, place, label, distant = example
        dates = dates_of(document)
        right = label.recency or _implied_recency(label, dates)
        if not right or place.entry is not None:
            continue
        when = _stated(example, dates, days)
        time = dates.hours.decide(place, hours.choose([_hour_choice(example, dates, when)])[0])
        features = recency.recency_features(document, place, setting_of(document, place), time, dates.summary)
        is_dated = bool(when) and not label.recency
        weight = 0.1 if is_dated else 1.0 if distant else example.weight
        yield Case(
            label.id,
            [{**features, "source": ["dated"] * is_dated}],
            [name in right for name in recency.CLASSES],
            weight,
        )


def _implied_recency(label: DayLabel, dates: day.Dates) -> tuple[str, ...]:
    if not (label.date and dates.published and dates.published.day):
        return ()
    lag = (dates.published.day - date.fromisoformat(label.date)).days
    return ("breaking", "fresh") if lag == 0 else ("fresh",) if 0 < lag <= 2 else ("unknown",) if lag > 0 else ()
