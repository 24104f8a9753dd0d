"""The form, hundred and street that a document reads from each address."""

import pytest

from extraction.article import Article
from extraction.scenes.document import Document


def place_of(address):
    text = f"It happened at {address} on Monday."
    (place,) = Document(Article("a", "", None, text), text, [(15, 15 + len(address))]).places
    return place.form, place.number, place.names


@pytest.mark.parametrize("block", ["600 block of", "600blk of", "600block", "600 Blk.", "600-blk", "600 B/O"])
def test_every_spelling_of_a_block_is_that_block(block):
    assert place_of(f"{block} Fenner Street") == ("block", "6", {"fenner"})


def test_a_name_that_holds_the_word_is_no_block():
    assert place_of("612 Woodblock Lane") == ("house", "6", {"woodblock"})
