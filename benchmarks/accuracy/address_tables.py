"""Score addresses, named places and their roles by cross-validation, with real alerts left out of every fold.

python -m benchmarks.accuracy.address_tables CORPUS --campus MORE_LABELLED_ARTICLES
"""

import json
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import typer

from extraction.addresses.taggers import load_tagger
from extraction.article import Article
from extraction.evaluation import WHOLE_ADDRESS, Counts, score_scenes, score_tagger
from extraction.extractor import Extractor
from extraction.labels import Passage, read_labelled_file
from extraction.training.address_labels import address_passages
from extraction.training.address_model import fit_addresses
from extraction.training.corpus import BLOTTERS, fold_of, read_corpus, read_more_articles
from extraction.training.invented_places import NamedStory
from extraction.training.place_models import fit_places, read_named_stories
from extraction.training.role_model import fit_roles
from extraction.training.scene_labels import SceneLabels, labelled_documents
from extraction.training.shipped import scene_passages

_FOLDS = 3
_BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def main(corpus: Path, labels: Path = Path("data/labels"), campus: Path | None = None) -> None:
    """`campus` holds more labelled campus articles, which are learned from here and by no shipped model."""
    stories, passages = read_corpus(corpus, labels)
    more = read_labelled_file(campus).passages if campus else []
    passages += more
    genres = {
        id_: "ordinary" if name == "other_news.jsonl" else "alerts" for name, id_ in read_more_articles(corpus, labels)
    }
    genres = {id_: genre for id_, genre in genres.items() if not id_.startswith("gva-")}  # the sets' stories
    genres |= {story.article.id: "blotters" if story.source == BLOTTERS else "crime news" for story in stories}
    genres |= {one.article.id: "campus" for one in [*more, *read_labelled_file(corpus / "cavalier.jsonl").passages]}
    folds = {story.article.id: fold_of(story, _FOLDS) for story in stories}

    totals: dict[tuple[str, str], list[Counts]] = defaultdict(list)
    guesses: list[tuple[float, bool]] = []
    for fold in range(_FOLDS):

        def is_tested(id_: str, fold: int = fold) -> bool:
            return folds.get(id_, zlib.crc32(id_.encode()) % _FOLDS) == fold

        def is_learned(id_: str) -> bool:
            return not is_tested(id_) and genres.get(id_) != "alerts"

        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _copy_labels(labels, folder, is_learned)
            own = [one for one in stories if is_learned(one.article.id)]
            read = [one for one in passages if is_learned(one.article.id)]
            fit_addresses(own, read, folder, corpus=corpus, labels=folder)
            tagger = load_tagger("crf", folder)
            labelled = SceneLabels(
                *labelled_documents(scene_passages(own, read, tagger), tagger), folder, folder, corpus
            )
            fit_roles(labelled)
            fit_places(labelled)
            extractor = Extractor.load(folder)
        for genre in sorted(set(genres.values())):

            def is_wanted(article: Article, genre: str = genre) -> bool:
                return genres.get(article.id) == genre and is_tested(article.id)

            tests = [one for one in [*passages, *address_passages(corpus, labels)] if is_wanted(one.article)]
            named = [one for one in read_named_stories(corpus, labels) if is_wanted(one.article)]
            for measure, counts in [*_address_scores(extractor, tests, guesses), *_name_scores(extractor, named)]:
                totals[genre, measure].append(counts)
    for (genre, measure), parts in totals.items():
        whole = Counts(*(sum(getattr(one, side) for one in parts) for side in ("right", "found", "wanted")))
        print(
            f"{genre:11} {measure:14} P {whole.precision:.3f} R {whole.recall:.3f} F1 {whole.f1:.3f} of {whole.wanted}"
        )
    said, is_scene = np.array(guesses).T
    for band in range(len(_BANDS) + 1):
        inside = np.digitize(said, _BANDS) == band
        print(
            f"scene probability {said[inside].mean():.2f}: {is_scene[inside].mean():.2f} of {inside.sum():,} are scenes"
        )


def _copy_labels(labels: Path, folder: Path, is_learned: Callable[[str], bool]) -> None:
    for path in [*labels.glob("addresses/*.jsonl"), *labels.glob("places/*.jsonl")]:
        copy = folder / path.relative_to(labels)
        copy.parent.mkdir(exist_ok=True)
        lines = path.read_text(encoding="utf8").splitlines(keepends=True)
        copy.write_text("".join(line for line in lines if is_learned(json.loads(line)["id"])), encoding="utf8")


def _address_scores(
    extractor: Extractor, tests: Sequence[Passage], guesses: list[tuple[float, bool]]
) -> Iterator[tuple[str, Counts]]:
    extractions = extractor.extract([one.article for one in tests])
    for passage, extraction in zip(tests, extractions, strict=True):
        roles = {label.start: label.role for label in passage.labels if label.role}
        guesses += [
            (m.scene_probability, roles[m.start] == "incident") for m in extraction.mentions if m.start in roles
        ]
    yield "address", score_tagger(extractor.tagger, tests)[WHOLE_ADDRESS]
    if scenes := score_scenes(extractions, tests):
        yield "address scene", scenes["scene"]


def _name_scores(extractor: Extractor, tests: Sequence[NamedStory]) -> Iterator[tuple[str, Counts]]:
    """Only the names that were judged count, so a place that was never a candidate is not missed."""
    for story, extraction in zip(tests, extractor.extract([one.article for one in tests]), strict=True):
        for start, end, verdict in story.verdicts:
            roles = [one.role for one in extraction.places if one.start < end and start < one.end]
            for measure, found, wanted in (
                ("name", bool(roles), verdict != "none"),
                ("named scene", "incident" in roles, verdict == "scene"),
            ):
                yield measure, Counts(int(found and wanted), int(found), int(wanted))


if __name__ == "__main__":
    typer.run(main)
