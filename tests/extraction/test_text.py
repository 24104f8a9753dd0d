import re

from hypothesis import given
from hypothesis import strategies as st

from extraction.addresses.windows import candidate_windows
from extraction.lexicon import any_of
from extraction.text import sentences, tidy, tokenize

PIECES = ["Alder", "St.", " ", "\n", "\r\n", "block", "400", "’", "[1]", "]", "**", "http://a.b", ".", "on", "é", "\0"]
texts = st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def words(text):
    return [text[start:end] for start, end in tokenize(text)]


@given(texts)
def test_tidying_moves_no_character(text):
    tidied = tidy(text)
    assert len(tidied) == len(text)
    assert all(old == new for old, new in zip(text, tidied, strict=True) if new.isalnum())


@given(texts)
def test_sentences_and_tokens_cover_the_text(text):
    text = tidy(text)
    assert "".join(text[start:end] for start, end in sentences(text)) == text
    assert "".join("".join(words(text)).split()) == "".join(text.split())


@given(texts)
def test_windows_are_in_order_and_apart(text):
    edges = [edge for window in candidate_windows(tidy(text)) for edge in window]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)


@given(st.sets(st.text("abc.", min_size=1, max_size=4), min_size=1), st.text("abc.", max_size=4))
def test_a_word_list_pattern_matches_just_its_words(listed, word):
    assert bool(re.fullmatch(any_of(listed), word)) == (word in listed)


def test_abbreviations_keep_their_stop():
    assert words("at 4:15 p.m. on N. Alder St., by I-95") == "at|4:15|p.m.|on|N.|Alder|St.|,|by|I-95".split("|")


def test_an_abbreviation_ends_a_sentence_only_before_an_opener():
    text = "Sgt. Oak went to N. Alder St. at 5 p.m. Friday. He left Birch Ave. The street was shut."
    assert [text[start:end].split()[0] for start, end in sentences(text)] == ["Sgt.", "He", "The"]


def test_wrapped_lines_are_joined_and_blotter_lines_are_not():
    wrapped = "A man was robbed late on Friday night in the 400 block of South\nAlder Street, where he had been waiting for a bus, police\nsaid."  # noqa: E501
    blotter = (
        "THEFTS\nALDER ST., 400 block, May 4. A bicycle was stolen from a porch.\nBIRCH RD., May 5. Cash was taken."
    )
    assert "\n" not in tidy(wrapped)
    assert tidy(blotter) == blotter


def test_a_stray_break_does_not_run_a_blotter_together():
    entries = "Alder St., 400 block, May 4. A bicycle was stolen from a porch.\n" * 6
    assert tidy(f"For news of these cases, call or\nwrite to us.\n{entries}").endswith(f"or write to us.\n{entries}")


def test_text_with_no_cue_is_screened_out():
    assert candidate_windows("The council met on Tuesday and agreed the budget after a long debate.") == []
