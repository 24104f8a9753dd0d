"""The thesis's XGBoost."""

from collections.abc import Sequence
from pathlib import Path

from extraction.labels import Passage
from extraction.model_files import model_path
from extraction.thesis.classifiers import Boosted, fit_boosted
from extraction.thesis.tagger import ThesisTagger, load_entities
from extraction.thesis.tuning import Method, fit_and_save

FILE = "xgboost.npz"
METHOD = Method(fit_boosted, {"depth": (6, 4), "eta": (0.1, 0.3), "rounds": (250, 100)})


def load(models: Path | None) -> ThesisTagger:
    return ThesisTagger(Boosted.load(model_path(models, FILE)), load_entities(models))


def fit(passages: Sequence[Passage], folder: Path) -> None:
    fit_and_save(METHOD, passages, folder / FILE)
