"""The thesis's CRF, on its word features and on every sentence."""

from collections.abc import Sequence
from pathlib import Path

from extraction.labels import Passage
from extraction.model_files import model_path
from extraction.thesis.classifiers import Chain, fit_chain
from extraction.thesis.tagger import ThesisTagger, load_entities
from extraction.thesis.tuning import Method, fit_and_save

FILE = "thesis_crf.npz"
METHOD = Method(fit_chain, {"l1": (0.1, 0.5), "l2": (0.1, 1.0)})


def load(models: Path | None) -> ThesisTagger:
    return ThesisTagger(Chain.load(model_path(models, FILE)), load_entities(models))


def fit(passages: Sequence[Passage], folder: Path) -> None:
    fit_and_save(METHOD, passages, folder / FILE)
