"""Fit the models of an `Extractor` to labelled passages, and write them to a folder."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial
from pathlib import Path

from msgspec import UNSET

from extraction.addresses.taggers import Tagger, fit_tagger, load_tagger
from extraction.dates.phrases import Reading
from extraction.incident_types import INCIDENT_TYPES
from extraction.labels import Label, Passage
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.scenes import day, role, scene_type, town
from extraction.scenes.document import Document, Place, setting_of
from extraction.text import tidy
from extraction.training.linear_fit import Case, fit_linear
from extraction.vocabulary import unlisted_words
from geo.gazetteer import town_key

# With fewer labels than this a new model would be far worse than the shipped one, which then stays in use.
_MIN_CASES = 100
_DISTANT_WEIGHT = {"role": 0.1, "type": 0.15, "day": 0.3, "town": 0.2}
_ROLE_SCALES = {"sentence": 0.5, "close right": 0.7, "previous concepts": 0.5, "next concepts": 0.5}
_TYPE_SCALES = {"facts": 1.3, "heading": 2.0, "entry": 0.5, "concepts": 0.5, "any concepts": 0.6, "sentence": 0.3}
_TYPE_SCALES |= dict.fromkeys(["after", "own of one", "own of several", "twins", "lead", "article"], 0.4)
# Shootings are most of the corpus and would otherwise draw in every story that names a gun.
_SHOOTING_TYPES = ("homicide", "assault", "weapons")
_OTHER_TYPES_WEIGHT = 2.5

Labelled = tuple[Document, Place, Label, bool]


def fit_models(passages: Sequence[Passage], folder: Path, *, tagger: str = "crf") -> dict[str, int]:
    """Fit the tagger and the scene models. Returns the number of labels behind each scene model written."""
    fit_tagger(tagger, passages, folder)
    return fit_scene_models(passages, folder, tagger=load_tagger(tagger, folder))


def fit_scene_models(passages: Sequence[Passage], folder: Path, *, tagger: Tagger) -> dict[str, int]:
    """`tagger` finds the addresses outside the labelled stretches, which are context for those inside."""
    documents, labelled = _labelled_documents(passages, tagger)
    unlisted = unlisted_words(document.article for document in documents)
    texts = {document.article.id: f"{document.article.title} {document.text}".lower() for document in documents}
    written = {}

    def fit(
        file: str, found: Iterator[Case], classes: Sequence[str], penalty: float, scales: Mapping[str, float]
    ) -> None:
        cases = [case for case in found if any(case.right)]
        if len(cases) >= _MIN_CASES:
            fit_linear(cases, classes, rare=unlisted - _own_words(cases, texts), penalty=penalty, scales=scales).save(
                folder / file
            )
            written[file] = len(cases)

    folder.mkdir(parents=True, exist_ok=True)
    fit(role.FILE, _role_cases(labelled), role.LEARNED_ROLES, 4.0, _ROLE_SCALES)
    role.assign_roles(Linear.load(model_path(folder, role.FILE)), documents)
    scenes = [item for item in labelled if item[2].role in ("incident", UNSET)]
    fit(scene_type.FILE, _type_cases(scenes), INCIDENT_TYPES, 2.5, _TYPE_SCALES)
    fit(day.FILE, _day_cases(scenes), ["score"], 3.0, {"concepts": 0.5, "left": 0.5, "none concepts": 0.5})
    fit(town.FILE, _town_cases(scenes, town.load_plain_words(folder)), ["score"], 2.0, {})
    return written


def _labelled_documents(passages: Sequence[Passage], tagger: Tagger) -> tuple[list[Document], list[Labelled]]:
    by_article: dict[tuple[str, str], list[Passage]] = {}
    for passage in passages:
        by_article.setdefault((passage.article.id, passage.article.text), []).append(passage)
    texts = [tidy(text) for _, text in by_article]
    documents, labelled = [], []
    for parts, text, found in zip(by_article.values(), texts, tagger.find(texts), strict=True):
        labels = {(label.start, label.end): (label, part.distant) for part in parts for label in part.labels}
        outside = [span for span in found if all(span[1] <= part.start or span[0] >= part.end for part in parts)]
        document = Document(parts[0].article, text, sorted({*labels, *outside}))
        documents.append(document)
        labelled += [(document, p, *labels[p.start, p.end]) for p in document.places if (p.start, p.end) in labels]
    return documents, labelled


def _own_words(cases: Sequence[Case], texts: Mapping[str, str]) -> set[str]:
    """Words such as "weekday" that name a feature and were not read from the article, however rare they are in news."""
    seen_in = {word: case.article for case in cases for row in case.rows for words in row.values() for word in words}
    return {
        word
        for feature, article in seen_in.items()
        for word in re.findall("[a-z]+", feature)
        if word not in texts[article]
    }


def _weight(task: str, distant: bool) -> float:
    return _DISTANT_WEIGHT[task] if distant else 1.0


def _role_cases(labelled: Sequence[Labelled]) -> Iterator[Case]:
    for document, place, label, distant in labelled:
        if label.role is not UNSET:
            wanted = label.role if label.role in role.LEARNED_ROLES else "other"
            # Files that tell only scenes from the rest say `other` of homes and arrests too.
            is_coarse = wanted == "other" and label.town is UNSET
            right = [name != "incident" if is_coarse else name == wanted for name in role.LEARNED_ROLES]
            features = {**role.role_features(document, place), "source": ["distant"] * distant}
            yield Case(document.article.id, [features], right, _weight("role", distant))


def _type_cases(scenes: Sequence[Labelled]) -> Iterator[Case]:
    for document, place, label, distant in scenes:
        if label.types:
            setting = setting_of(document, place)
            rows = [scene_type.type_features(document, place, setting)]
            if place.is_entry and distant and place.index % 4 == 0:  # so that an entry with no heading can be read too
                rows = [scene_type.entry_features(document, place, setting, [])]
            # Half the weight goes to the best type and half to any that is acceptable; but a killing is always one.
            types = ("homicide",) if label.types[0] == "homicide" else label.types
            boost = 1.0 if place.is_entry or types[0] in _SHOOTING_TYPES else _OTHER_TYPES_WEIGHT
            for accepted in (types if distant else types[:1], types):
                right = [name in accepted for name in INCIDENT_TYPES]
                yield Case(document.article.id, rows, right, boost * _weight("type", distant) / 2)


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
            document.article.id, [{**none, "source": ["distant"] * distant}, *rows], right, _weight("day", distant)
        )


def _dated_by(readings: Sequence[Reading], wanted: date, *, distant: bool) -> list[bool]:
    """A database knows the day even where the text does not: then a period, or no phrase at all, is right."""
    misses = [abs((r.days.first - wanted).days) if r.is_day and r.days else 99 for r in readings]
    if not distant or min(misses, default=99) <= 1:
        return [False, *(miss == 0 for miss in misses)]
    periods = [bool(r.days and r.days.first <= wanted <= r.days.last) for r in readings]
    return [not any(periods), *periods]


def _town_cases(scenes: Sequence[Labelled], plain_words: frozenset[str]) -> Iterator[Case]:
    towns_of = cache(partial(town.TownModel, plain_words=plain_words))
    for document, place, label, distant in scenes:
        if label.town is not UNSET:
            right = [town_key(name) == town_key(label.town or "") for name in towns_of(document).candidates(place)]
            rows = towns_of(document).choice(place, setting_of(document, place))
            yield Case(document.article.id, rows, [not any(right), *right], _weight("town", distant))
