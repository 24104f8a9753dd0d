"""Cross-validate what is read of a scene: its day and hour, its type and details, and its town.

python -m benchmarks.accuracy.scene_tables CORPUS [days] [types] [towns]

Stories are split three ways by incident. A fourth fit leaves out all the labelled sets, and is scored on them.
"""

import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path
from statistics import fmean

import typer
from msgspec import UNSET

from extraction.addresses.taggers import load_tagger
from extraction.article import Mention
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.scenes import role
from extraction.scenes.day import Dates, DayReader
from extraction.scenes.describe import SceneReader
from extraction.scenes.details import MEANS
from extraction.scenes.document import Document, Place, TaggedScene, mention_of, setting_of
from extraction.scenes.scene_type import TypeReader
from extraction.scenes.town import TownReader
from extraction.training import day_model, town_model, type_model
from extraction.training.corpus import fold_of, read_corpus, read_more_articles
from extraction.training.scene_labels import SceneLabels, labelled_documents
from extraction.training.shipped import scene_passages
from geo.gazetteer import town_key

_FOLDS = 3
_BANDS = (0.0, 0.6, 0.8, 0.95)

Split = Callable[[Document], bool]  # whether a story is held out
Result = tuple[str, float]  # a figure's name, and what one scene adds to its mean


def main(corpus: Path, parts: list[str], labels: Path = Path("data/labels")) -> None:
    stories, passages = read_corpus(corpus, labels)
    tagger = load_tagger("crf", None)
    documents, places = labelled_documents(scene_passages(stories, passages, tagger), tagger)
    role.assign_roles(Linear.load(model_path(None, role.FILE)), documents)
    folds = {story.article.id: fold_of(story, _FOLDS) for story in stories}
    in_sets = {name for source, name in read_more_articles(corpus, labels) if "/sets/" in source}

    def fold(document: Document) -> int | None:
        name = document.article.id
        return None if name.startswith(("invented", "alert-")) else folds.get(name, zlib.crc32(name.encode()) % _FOLDS)

    splits: list[tuple[str, Split]] = [
        *(("folds", lambda document, number=number: fold(document) == number) for number in range(_FOLDS)),
        ("unseen sets", lambda document: document.article.id in in_sets),
    ]
    for part in parts:
        figures: dict[tuple[str, str], list[float]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            score = _PARTS[part](SceneLabels(documents, places, Path(folder), labels, corpus))
            for group, is_held_out in splits:
                for name, value in score(is_held_out):
                    figures[group, name].append(value)
        for (group, name), values in sorted(figures.items()):
            print(f"{part:6}{group:13}{name:44}{fmean(values):.3f} of {len(values):,}")


def _read(reader: SceneReader, scenes: Iterable[tuple[Document, Place]]) -> list[Mention]:
    """Each story's other scenes are read too, since a scene leans on its twins."""
    wanted = list(scenes)
    others = [(document, place) for document in dict(wanted) for place in document.scenes]
    tagged = {
        id(place): TaggedScene(mention_of(document, place), document, place, setting_of(document, place))
        for document, place in (*others, *wanted)
    }
    reader.read(list(tagged.values()))
    return [tagged[id(place)].mention for _, place in wanted]


def _calibration(probability: float, *, is_right: bool) -> Iterator[Result]:
    band = max(low for low in _BANDS if low <= probability)
    yield f"probability from {band:.2f}: stated", probability
    yield f"probability from {band:.2f}: right", is_right
    yield "probability: Brier score", (probability - is_right) ** 2


def _days(labelled: SceneLabels) -> Callable[[Split], Iterator[Result]]:
    examples, dates_of = day_model.day_examples(labelled), cache(Dates)
    labelled = replace(labelled, documents=list({example.document: None for example in examples}))

    def score(is_held_out: Split) -> Iterator[Result]:
        day_model.fit_examples(labelled, [one for one in examples if not is_held_out(one.document)], dates_of)
        tests = [one for one in examples if is_held_out(one.document) and len(one.document.article.published or "") > 4]
        for test, found in zip(tests, _read(DayReader(labelled.folder), (one[:2] for one in tests)), strict=True):
            if test.place.entry is None:
                yield from day_results(test, found)

    return score


def day_results(test: day_model.Example, found: Mention) -> Iterator[Result]:
    label, source = test.label, "Archive's" if test.distant else "labelled"
    if label.times is not UNSET:
        yield "hour right", found.time in (label.times or (None,))
    if label.date is None and not test.distant and label.recency in ((), ("unknown",)):
        yield "no day invented", found.date is None
        if found.date:
            yield from _calibration(found.date_probability, is_right=False)
    if label.date:
        wanted = date.fromisoformat(label.date)
        yield f"{source} day right", found.date == wanted
        yield f"{source} day has an interval", bool(found.date_from)
        if found.date_from and found.date_to:
            is_near = (found.date_from - wanted).days <= 1 and (wanted - found.date_to).days <= 1
            yield f"{source} day within a night of it", is_near
            yield from _calibration(found.date_probability, is_right=is_near)


def _types(labelled: SceneLabels) -> Callable[[Split], Iterator[Result]]:
    detailed = type_model.project_details(labelled)
    labelled = replace(labelled, documents=[*labelled.documents, *(account.report for account, *_ in detailed)])

    def score(is_held_out: Split) -> Iterator[Result]:
        known = replace(labelled, places=[scene for scene in labelled.places if not is_held_out(scene[0])])
        type_model.fit_typed(known, [scene for scene in detailed if not is_held_out(scene[0].report)])
        reader = TypeReader(labelled.folder)
        typed = {
            id(place): (document, place, label.types)
            for document, place, label, distant in labelled.scenes
            if label.types and not distant and place.entry is None and is_held_out(document)
        }
        details = [(account.report, account.place, label) for account, label, _ in detailed if is_held_out(account[0])]
        typed = {id(place): (document, place, label.types) for document, place, label in details} | typed
        found = dict(zip(typed, _read(reader, (scene[:2] for scene in typed.values())), strict=True))
        for key, (document, _, types) in typed.items():
            yield from type_results(document, types, found[key])
        for _, place, label in details:
            mention = found[id(place)]
            if label.types[0] == "sexual" and label.act:
                yield "sexual subtype right, or rightly none", (mention.subtype or "unsaid") == label.act
            if label.means and mention.weapon:
                yield "weapon given is right", mention.weapon == MEANS[label.means][0]
            if label.means and MEANS[label.means][0]:
                yield "weapon told is given", bool(mention.weapon)

    return score


def type_results(document: Document, types: Sequence[str], found: Mention) -> Iterator[Result]:
    yield "type right", found.type in types
    yield from _calibration(found.type_probability, is_right=found.type in types)
    if types[0] in ("homicide", "assault"):
        yield "killed against wounded", (found.type == "homicide") == (types[0] == "homicide")
    if types[0] == "sexual":
        yield "sexual offence recognised", found.type == "sexual"
    if found.type == "sexual":
        yield "called sexual, and is", "sexual" in types


def _towns(labelled: SceneLabels) -> Callable[[Split], Iterator[Result]]:
    def score(is_held_out: Split) -> Iterator[Result]:
        town_model.fit_towns(replace(labelled, places=[one for one in labelled.places if not is_held_out(one[0])]))
        tests = [one for one in labelled.scenes if is_held_out(one[0]) and one[2].town is not UNSET and not one[3]]
        for test, found in zip(tests, _read(TownReader(labelled.folder), (one[:2] for one in tests)), strict=True):
            if wanted := test[2].town:
                yield "named town found", town_key(found.town or "") == town_key(wanted)
                if found.town:
                    yield "town given is the labelled one", town_key(found.town) == town_key(wanted)

    return score


_PARTS = {"days": _days, "types": _types, "towns": _towns}

if __name__ == "__main__":
    typer.run(main)
