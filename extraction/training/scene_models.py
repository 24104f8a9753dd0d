"""Fit the models of an `Extractor` to labelled passages, and write them to a folder."""

from collections.abc import Sequence
from pathlib import Path

from extraction.addresses.taggers import Tagger, fit_tagger, load_tagger
from extraction.labels import Passage
from extraction.training.day_model import fit_days
from extraction.training.place_models import fit_places
from extraction.training.role_model import fit_roles
from extraction.training.scene_labels import SceneLabels, labelled_documents
from extraction.training.town_model import fit_towns
from extraction.training.type_model import fit_types


def fit_models(passages: Sequence[Passage], folder: Path, *, tagger: str = "crf") -> dict[str, int]:
    """Fit the tagger and the scene models. Returns the number of labels behind each scene model written."""
    fit_tagger(tagger, passages, folder)
    return fit_scene_models(passages, folder, tagger=load_tagger(tagger, folder))


def fit_scene_models(
    passages: Sequence[Passage], folder: Path, *, tagger: Tagger, corpus: Path | None = None, labels: Path | None = None
) -> dict[str, int]:
    folder.mkdir(parents=True, exist_ok=True)
    labelled = SceneLabels(*labelled_documents(passages, tagger), folder, labels, corpus)
    fits = (fit_roles, fit_places, fit_types, fit_days, fit_towns)
    return {file: count for fit in fits for file, count in fit(labelled).items()}
