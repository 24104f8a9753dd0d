"""Repeat the thesis's experiments with its own settings: Tables 8 to 15, the sampling rate and the entity types.

The taggers are fitted here, so the tables compare methods and do not describe the shipped ones. Unlike the thesis, we
count blocks and crossings as addresses, use the Post's blotters for its reports, take entity types from a linear model
taught by BERT, cross-validate in 3 folds and not 10, and test on all sentences as well as sampled ones. PCA did not
help. Self-training helped on sampled sentences, but at the thesis's sampling rate false addresses elsewhere cancel it.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import typer

from extraction.addresses.taggers import Tagger, thesis_crf, xgboost, xgboost_pca
from extraction.evaluation import score_tagger
from extraction.labels import Passage, read_labelled_file
from extraction.text import sentences, tidy
from extraction.thesis.classifiers import fit_chain
from extraction.thesis.tagger import Ensemble, ThesisTagger, load_entities
from extraction.thesis.tuning import fit_with, self_train, thesis_settings
from extraction.thesis.word_features import ADDRESS_FREE, sentence_features, tagged_articles
from extraction.training.corpus import read_corpus
from extraction.training.shipped import UNLABELLED_ARTICLES, thesis_passages, unlabelled_articles

POST, CAMPUS = "blotters.jsonl", "cavalier.jsonl"
ENTITIES = load_entities(None)


def main(corpus: Path, held_out: Path, labels: Path = Path("data/labels")) -> None:
    """HELD_OUT is a folder with other labelled articles of the same kinds."""
    stories, passages = read_corpus(corpus, labels)
    train = {name: read_labelled_file(corpus / name).passages for name in (POST, CAMPUS)}
    tests = {name: read_labelled_file(held_out / name).passages for name in (POST, CAMPUS, "stories.jsonl")}
    for name in train:
        _within_one_paper(name, train[name], tests[name])
    _entity_gain(thesis_passages(stories, passages), tests)
    texts = [passage.article.text for passage in train[CAMPUS]]
    texts += [article.text for article in unlabelled_articles(stories)]
    _from_paper_to_paper(train[POST], texts[:UNLABELLED_ARTICLES], tests[CAMPUS])


def _within_one_paper(paper: str, train: Sequence[Passage], tests: Sequence[Passage]) -> None:
    articles = tagged_articles(train, ENTITIES)
    methods = {"CRF": thesis_crf.METHOD, "XGBoost": xgboost.METHOD, "XGBoost + PCA": xgboost_pca.METHOD}
    models = {name: fit_with(method, articles, thesis_settings(method)) for name, method in methods.items()}
    for name, model in (*models.items(), ("ensemble", Ensemble([models["CRF"], models["XGBoost"]]))):
        _show(f"{paper}, {name}", ThesisTagger(model, ENTITIES), tests)
    _show(f"{paper}, CRF, strict retrieval", ThesisTagger(models["CRF"], ENTITIES, strict=True), tests)
    for rate in (3, 10):
        model = fit_with(thesis_crf.METHOD, articles, {"address_free": rate})
        _show(f"{paper}, CRF, {rate} address-free", ThesisTagger(model, ENTITIES), tests)


def _entity_gain(train: Sequence[Passage], tests: dict[str, list[Passage]]) -> None:
    for label, entities in (("with", ENTITIES), ("without", None)):
        model = fit_with(thesis_crf.METHOD, tagged_articles(train, entities), {"address_free": 3})
        for name, passages in tests.items():
            _show(f"{name}, CRF {label} entities", ThesisTagger(model, entities), passages)


def _from_paper_to_paper(train: Sequence[Passage], texts: Sequence[str], tests: Sequence[Passage]) -> None:
    labelled = [sentence for article in tagged_articles(train, ENTITIES) for sentence in article.labelled]
    unlabelled = [sentence for text in texts for sentence in sentence_features(tidy(text), ENTITIES)]
    for rate in (ADDRESS_FREE, 3):
        for table, added in ((14, []), (15, unlabelled)):
            model = self_train(fit_chain, labelled, added, address_free=rate)
            _show(f"Table {table}, {rate:.2g} address-free", ThesisTagger(model, ENTITIES), tests)


def _show(name: str, tagger: Tagger, tests: Sequence[Passage]) -> None:
    for scope, passages in (("sampled", _sampled(tests)), ("all", tests)):
        counts = score_tagger(tagger, passages)
        mean = sum(counts[tag].f1 * counts[tag].wanted for tag in "BIE") / sum(counts[tag].wanted for tag in "BIE")
        cells = (f"{key} {c.precision:.2f}/{c.recall:.2f}/{c.f1:.2f}" for key, c in counts.items() if key != "O")
        print(f"{name:40}{scope:8}", *cells, f"weighted {mean:.2f}", sep="  ", flush=True)


def _sampled(tests: Sequence[Passage]) -> list[Passage]:
    """The thesis tests on sampled sentences, which spares a tagger most of its chances to err."""
    parts = []
    for passage in tests:
        for start, end in sentences(tidy(passage.article.text)):
            labels = tuple(label for label in passage.labels if start <= label.start < end)
            parts.append(Passage(passage.article, start, end, labels))
    chosen, others = ([part for part in parts if bool(part.labels) == wanted] for wanted in (True, False))
    return chosen + random.Random(0).sample(others, min(len(others), round(len(chosen) * ADDRESS_FREE)))


if __name__ == "__main__":
    typer.run(main)
