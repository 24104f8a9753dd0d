"""Train on a user's own labels, and see on some held back whether that beats the shipped models."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from extraction.evaluation import WHOLE_ADDRESS, Counts, score_scenes, score_tagger
from extraction.extractor import Extractor
from extraction.labels import Passage
from extraction.training.scene_models import fit_models

_HELD_BACK_ONE_IN = 5
_ENOUGH_ADDRESSES = 10


def compare_with_shipped(
    passages: Sequence[Passage], unlabelled: Sequence[Passage], *, tagger: str
) -> dict[str, tuple[Counts, Counts]]:
    """For each measure, the counts of the new models and of the shipped ones. Empty if there are too few labels."""
    texts = sorted({passage.article.text for passage in passages})
    held_back = set(random.Random(0).sample(texts, len(texts) // _HELD_BACK_ONE_IN))
    tests = [passage for passage in passages if passage.article.text in held_back]
    rest = [passage for passage in passages if passage.article.text not in held_back]
    if min(sum(len(passage.labels) for passage in side) for side in (tests, rest)) < _ENOUGH_ADDRESSES:
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        fit_models([*rest, *unlabelled], Path(scratch), tagger=tagger)
        new = _measure(Extractor.load(Path(scratch), tagger=tagger), tests)
    shipped = _measure(Extractor.load(), tests)
    return {name: (new[name], shipped[name]) for name in new if name in shipped}


def _measure(extractor: Extractor, passages: Sequence[Passage]) -> dict[str, Counts]:
    scenes = score_scenes(extractor.extract([passage.article for passage in passages]), passages)
    return {WHOLE_ADDRESS: score_tagger(extractor.tagger, passages)[WHOLE_ADDRESS], **scenes}
