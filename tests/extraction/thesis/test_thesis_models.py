import sys

import numpy as np
import pytest

from extraction.addresses.spans import TAGS
from extraction.addresses.taggers import fit_tagger, load_tagger, tagger_names
from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.text import tokenize
from extraction.thesis.classifiers import crfsuite_items, fit_chain, fit_crfsuite
from extraction.thesis.tagger import retrieve_runs
from extraction.thesis.tuning import Method, self_train, tune
from extraction.thesis.word_features import has_address, sample_sentences, sentence_features, tagged_articles
from extraction.training.shipped import as_unlabelled

TEXT = "A clerk was robbed at 73 North Walnut Road on Friday, police said. Nobody was hurt."


def found_by(tagger):
    none, spans = tagger.find(["", TEXT])
    assert none == []
    return [TEXT[start:end] for start, end in spans]


@pytest.fixture
def sentences(invented_passages):
    return [sentence for article in tagged_articles(invented_passages, None) for sentence in article.labelled]


@pytest.mark.parametrize("name", tagger_names())
def test_every_shipped_tagger_finds_a_plain_address(name):
    assert found_by(load_tagger(name)) == ["73 North Walnut Road"]
    assert load_tagger(name).find([]) == []


@pytest.mark.parametrize("name", ["xgboost_pca", "ensemble", "self_trained"])
def test_a_tagger_is_fitted_to_a_folder_and_loaded_from_it(name, invented_passages, tmp_path):
    fit_tagger(name, [*invented_passages, *as_unlabelled([Article("u", "", None, TEXT)])], tmp_path)
    assert found_by(load_tagger(name, tmp_path)) == ["73 North Walnut Road"]
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ExtractionError, match="Train it again"):
        load_tagger(name, tmp_path)


def test_a_missing_xgboost_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(ExtractionError, match="`xgboost` extra"):
        load_tagger("ensemble")


def test_marginals_equal_crfsuites(sentences):
    marginals = fit_crfsuite(sentences).predict_marginals(map(crfsuite_items, sentences))
    wanted = [[token[tag] for tag in TAGS] for sentence in marginals for token in sentence]
    np.testing.assert_allclose(fit_chain(sentences).probabilities(sentences), wanted, atol=1e-4)


def test_sampling_keeps_every_address_and_a_third_as_many_others(sentences):
    kept = [has_address(sentence) for sentence in sample_sentences(sentences)]
    assert (kept.count(True), kept.count(False)) == (24, 8)


def test_tuning_leaves_a_setting_that_fails_on_held_out_articles(invented_passages):
    chosen = tune(Method(fit_chain, {"l1": (500.0, 0.1, 900.0)}), tagged_articles(invented_passages, None))
    assert chosen["l1"] == 0.1


@pytest.mark.parametrize(("threshold", "sizes"), [(0.6, [32, 33, 34, 35]), (1.0, [32])])
def test_self_training_adds_sure_sentences_a_partition_at_a_time(sentences, threshold, sizes):
    seen = []

    def fit(known):
        seen.append(len(known))
        return fit_chain(known)

    self_train(fit, sentences, [next(sentence_features(TEXT, None))] * 3, partitions=3, threshold=threshold)
    assert seen == sizes


def test_self_training_asks_for_unlabelled_news(invented_passages, tmp_path):
    with pytest.raises(ExtractionError, match="--unlabelled"):
        fit_tagger("self_trained", invented_passages, tmp_path)


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [("BIOBEOBE", ["400 block of Alder Street", "Birch Road"]), ("BOOBIOOO", ["Alder Street"])],
)
def test_retrieval_ends_an_address_at_punctuation_or_at_two_other_words(tags, wanted):
    text = "400 block of Alder Street, Birch Road"
    assert [text[start:end] for start, end in retrieve_runs(text, tokenize(text), tags)] == wanted
