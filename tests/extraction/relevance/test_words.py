import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extraction.article import Article
from extraction.relevance.topics import BUCKETS, cue_features, hashed_features, words_of


def words(text, title=""):
    return words_of(Article("a", title, None, text))


def test_preprocessing_is_the_papers():
    assert words("Can't, can’t; HIGH-performing Café").whole == {b"cant", b"highperforming", "café".encode()}


def test_words_of_other_scripts_are_ignored():
    assert words("one полиция twoπ three—four").whole == {b"one", b"three", b"four"}


def test_quoted_words_are_not_the_writers_own():
    found = words('“We must act,” she said. "You should," he added.')
    assert found.narration == {b"she", b"said", b"he", b"added"}
    assert b"must" in found.whole


def test_the_lead_is_the_headline_and_the_opening():
    found = words("filler " * 80 + "late", title="Headline")
    assert found.lead == {b"headline", b"filler"}


def test_entities_are_runs_of_capitalised_words():
    assert words("It sued The Tarn Mill Company in Marlow.").entities == {b"tarn mill company"}


def test_cues_count_different_words_of_a_class():
    assert cue_features({b"jury", b"trial", b"judge", b"tea"}) == [b"court 1", b"court 2", b"court 3"]


def test_features_are_binary():
    once, often = (hashed_features([words(text)], set()) for text in ("kettle lid", "kettle kettle lid kettle"))
    assert sorted(zip(once.buckets, once.values, strict=True)) == sorted(zip(often.buckets, often.values, strict=True))


def test_stop_words_and_words_not_kept_are_never_hashed():
    kept = hashed_features([words("the kettle zorbly")], {b"the"}, kept={b"kettle", b"the"})
    assert set(kept.buckets) == set(hashed_features([words("kettle")], set()).buckets)


@given(st.text(st.characters()))
def test_any_text_gives_valid_features(text):
    features = hashed_features([words(text)], set())
    assert np.all((features.buckets >= 0) & (features.buckets < BUCKETS))
    assert np.isfinite(features.values).all()
