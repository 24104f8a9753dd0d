"""Word lists as fast regular expressions."""

import re
from collections.abc import Iterable
from itertools import groupby


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first. `re` tries branches one by one, so prefixes are shared."""
    ordered = sorted(set(words))
    branches = [
        re.escape(letter) + any_of(word[1:] for word in group)
        for letter, group in groupby(filter(None, ordered), key=lambda word: word[0])
    ]
    optional = "" in ordered
    if not branches or (len(branches) == 1 and not optional):
        return "".join(branches)
    return f"(?:{'|'.join(branches)}){'?' if optional else ''}"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def capitalised(words: Iterable[str]) -> list[str]:
    """Each word as a name and as a heading would write it."""
    return [form for word in words for form in (word.capitalize(), word.upper())]
