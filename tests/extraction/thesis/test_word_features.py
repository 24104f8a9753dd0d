import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text import TOKEN, tidy, tokenize
from extraction.thesis.entities import ENTITY_TYPES, entity_types
from extraction.thesis.tagger import load_entities
from extraction.thesis.word_features import COLUMNS, FEATURES, VALUES, sentence_features

ENTITIES = load_entities(None)


def by_word(text):
    """For each token: the features of the word before it, its own, and those of the word after."""
    rows = np.vstack([sentence.features for sentence in sentence_features(text, None)])
    return [[dict(zip(FEATURES, part, strict=True)) for part in row.reshape(3, -1)] for row in rows]


@pytest.mark.parametrize(
    ("word", "feature"),
    [
        *(("Alder", "capitalised"), ("Ave.", "street word"), ("DC", "upper case"), ("we", "lower case")),
        *(("4th", "ordinal"), ("10am", "a.m. or p.m."), ("10:00", "time"), ("CST", "time zone"), ("NW", "direction")),
        *(("&", "punctuation"), ("1", "digits"), ("12th", "digits and letters"), ("@", "e-mail")),
        ("A", "opens with a letter"),
    ],
)
def test_each_feature_of_table_5_fires_on_its_example_and_not_on_another(word, feature):
    other = "9" if feature in ("lower case", "opens with a letter") else "kettle"
    assert [by_word(text)[0][1][feature] for text in (word, other)] == [1, 0]


def test_the_window_stops_at_the_sentence():
    *_, stop, first, second = by_word("It was over. Then calm")
    assert (second[0]["length"], second[1]["length"], first[2]["length"]) == (4, 4, 4)
    assert not any(first[0].values())
    assert not any(stop[2].values())


def test_distances_grow_away_from_keywords_and_entities():
    words = [own for _, own, _ in by_word("rape was told of on Monday")]
    assert [word["distance to a keyword"] for word in words] == [1, 2, 3, 4, 5, 5]
    assert [word["distance to an entity"] for word in words] == [5, 5, 4, 3, 2, 1]


def test_all_seven_entity_types_are_found():
    words = TOKEN.findall("said Sgt. Zorbek of the Tarn Police Department in Marlow, Monday at 9:30, $5 or 8 percent")
    types = dict(zip(words, (ENTITY_TYPES[code] for code in entity_types(words, ENTITIES)), strict=True))
    assert [types[word] for word in ("said", "Zorbek", "Marlow", "Department", "5", "8", "Monday", "9:30")] == [
        *ENTITY_TYPES
    ]


@given(st.text(st.sampled_from('Aa1 .\n"é$') | st.characters()))
def test_sentences_hold_every_token_once(text):
    text = tidy(text)
    sentences = list(sentence_features(text, ENTITIES))
    assert [token for sentence in sentences for token in sentence.tokens] == tokenize(text)
    assert all(s.features.shape == (len(s.tokens), COLUMNS) and s.features.max() < VALUES for s in sentences)
