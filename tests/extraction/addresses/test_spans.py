import pytest

from extraction.addresses.spans import retrieve, to_tags
from extraction.text import tokenize


def retrieved(marked, **options):
    start, text = marked.index("["), marked.replace("[", "").replace("]", "")
    tokens = tokenize(text)
    tags = to_tags(tokens, [(start, marked.index("]") - 1)])
    return [text[slice(*span)] for span in retrieve(text, tokens, tags, **options)]


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("on [Alder Street ,] police said", ["Alder Street"]),
        ("in the [400 block of Alder Street near Birch Road]", ["400 block of Alder Street", "Birch Road"]),
        ("on [Alder Street near Birch Road]", ["Alder Street near Birch Road"]),
        ("on [Alder Street near Mill Park]", ["Alder Street"]),
        ("fled on [Alder Street towards Birch Road]", ["Alder Street", "Birch Road"]),
        ("the area between [Alder Street and Birch Road]", ["Alder Street", "Birch Road"]),
        ("at the [Alder Street] subway station", []),
        ("at the [Alder Street] gas station", ["Alder Street"]),
        ("see Alder v. Birch, [410 U.S. 113]", []),
        ("a tavern at [5425 U.S. 12]", ["5425 U.S. 12"]),
        ("down the [Street]", []),
    ],
)
def test_retrieval(marked, wanted):
    assert retrieved(marked) == wanted


def test_strict_retrieval_wants_a_suffix_or_direction_last_or_second_last():
    assert retrieved("on [Alder Street One] incident", strict=True) == ["Alder Street"]
    assert retrieved("at [63rd and Alder]", strict=True) == []
