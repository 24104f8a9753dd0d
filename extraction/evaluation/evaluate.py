"""Evaluate the shipped models, or a user's, on one labelled file."""

from collections.abc import Sequence
from pathlib import Path

from extraction.evaluation.mentions import score_scenes, score_tagger
from extraction.evaluation.results import Evaluation, TopicResult
from extraction.extractor import Extractor
from extraction.labelled_file import LabelledFile
from extraction.relevance.topics import Topics
from extraction.taggers import load_tagger
from geo.errors import InputError


def evaluate_file(
    labelled: LabelledFile, *, models: Path | None = None, taggers: Sequence[str] = ("crf",), topic: str = "sexual"
) -> Evaluation:
    """`topic` is the one that the file's `relevance` labels speak of."""
    evaluation = Evaluation(labelled.name, labelled.articles)
    if passages := labelled.passages:
        evaluation.taggers = {name: score_tagger(load_tagger(name, models), passages) for name in taggers}
        extractions = Extractor.load(models, tagger=taggers[0]).extract([passage.article for passage in passages])
        evaluation.scenes = score_scenes(extractions, passages)
    if labelled.grades:
        topics = Topics.load(models)
        if topic not in topics.cutoffs:
            raise InputError(f"There is no topic named {topic!r}. The topics are {', '.join(topics.cutoffs)}.")
        scores = [relevance.scores[topic] for relevance in topics.score([article for article, _ in labelled.grades])]
        central = [grade == "central" for _, grade in labelled.grades]
        evaluation.topics = {topic: TopicResult(topics.cutoffs[topic], scores, central)}
    return evaluation
