"""The ensemble that the thesis proposes: the mean of its CRF's and its XGBoost's probabilities."""

from collections.abc import Sequence
from pathlib import Path

from extraction.addresses.taggers import thesis_crf, xgboost
from extraction.labels import Passage
from extraction.thesis.tagger import Ensemble, ThesisTagger


def load(models: Path | None) -> ThesisTagger:
    chain, boosted = thesis_crf.load(models), xgboost.load(models)
    return ThesisTagger(Ensemble([chain.model, boosted.model]), chain.entities)


def fit(passages: Sequence[Passage], folder: Path) -> None:
    xgboost.fit(passages, folder)
    thesis_crf.fit(passages, folder)
