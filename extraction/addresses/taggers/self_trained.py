"""The thesis's CRF after self-training. Whatever text lies outside the passages is its unlabelled data."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from extraction.addresses.taggers.thesis_crf import METHOD
from extraction.errors import ExtractionError
from extraction.labels import Passage
from extraction.model_files import model_path
from extraction.thesis.classifiers import Chain
from extraction.thesis.tagger import ThesisTagger, load_entities
from extraction.thesis.tuning import save_model, self_train, tune
from extraction.thesis.word_features import tagged_articles

FILE = "self_trained.npz"


def load(models: Path | None) -> ThesisTagger:
    return ThesisTagger(Chain.load(model_path(models, FILE)), load_entities(models))


def fit(passages: Sequence[Passage], folder: Path) -> None:
    articles = tagged_articles(passages, load_entities(folder if folder.is_dir() else None))
    unlabelled = [sentence for article in articles for sentence in article.unlabelled]
    if not unlabelled:
        raise ExtractionError("Self-training needs news with no labels as well. Give some with --unlabelled.")
    settings = tune(METHOD, [article for article in articles if article.labelled])
    labelled = [sentence for article in articles for sentence in article.labelled]
    refit = partial(METHOD.fit, **{name: settings[name] for name in METHOD.grid})
    save_model(self_train(refit, labelled, unlabelled, address_free=settings["address_free"]), settings, folder / FILE)
