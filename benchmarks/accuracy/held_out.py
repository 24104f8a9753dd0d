"""Fit the default models to two thirds of the corpus, split by incident, and score them on the rest.

python -m benchmarks.accuracy.held_out CORPUS
"""

import tempfile
import zlib
from pathlib import Path

import typer

from extraction.article import Article
from extraction.evaluation import WHOLE_ADDRESS, score_scenes, score_tagger
from extraction.extractor import Extractor
from extraction.training.corpus import fold_of, read_corpus
from extraction.training.shipped import fit_on_corpus

_FOLDS = 3


def main(corpus: Path, labels: Path = Path("data/labels")) -> None:
    stories, passages = read_corpus(corpus, labels)
    folds = {story.article.id: fold_of(story, _FOLDS) for story in stories}

    def is_held_out(article: Article) -> bool:
        return folds.get(article.id, zlib.crc32(article.id.encode()) % _FOLDS) == 0

    with tempfile.TemporaryDirectory() as folder:
        training = [passage for passage in passages if not is_held_out(passage.article)]
        fit_on_corpus([story for story in stories if not is_held_out(story.article)], training, Path(folder))
        extractor = Extractor.load(Path(folder))
    tests = [passage for passage in passages if is_held_out(passage.article)]
    dated = [passage for passage in tests if passage.article.published]
    figures = {WHOLE_ADDRESS: score_tagger(extractor.tagger, tests)[WHOLE_ADDRESS]}
    for part, names in (tests, ("scene", "type right")), (dated, ("day right", "no day invented")):
        scores = score_scenes(extractor.extract([passage.article for passage in part]), part)
        figures |= {name: scores[name] for name in names}
    for name, counts in figures.items():
        print(f"{name:16} {counts.f1:.3f} of {counts.wanted:,}")


if __name__ == "__main__":
    typer.run(main)
