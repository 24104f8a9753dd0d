"""The paper's preprocessing. Words are UTF-8 bytes, which split and hash fastest."""

import re
import string
import unicodedata
from functools import cache
from typing import NamedTuple

from extraction.article import Article

_LEAD_WORDS = 60
_LEAD_BYTES = 600
_LAST_LATIN_LETTER = "\u024f"
_FOREIGN = "\x01"
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_FOREIGN_WORD = re.compile(rf'(?<![^\s"])[^\s"{_FOREIGN}]*{_FOREIGN}[^\s"]*')
_PUNCTUATION = string.punctuation.replace('"', "").encode()
_ENTITY = re.compile(rb" ([A-Z][a-z]+(?: [A-Z][a-z]+)+)")


class Words(NamedTuple):
    whole: set[bytes]
    lead: set[bytes]  # the headline and the opening
    narration: set[bytes]  # outside quotation marks: the writer's own voice
    entities: set[bytes]  # runs of capitalised words


def words_of(article: Article) -> Words:
    """Lower case, punctuation removed within words ("can't" is "cant"), and no word of another script."""
    text = f"{article.title}\n{article.text}"
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda found: _plain_form(found[0]), text)
        if _FOREIGN in text:
            text = _FOREIGN_WORD.sub(" ", text)
    raw = text.encode()
    parts = raw.lower().translate(None, _PUNCTUATION).split(b'"')
    narration = set(b" ".join(parts[::2]).split())
    return Words(
        whole=narration.union(b" ".join(parts[1::2]).split()),
        lead=set(b" ".join(parts)[:_LEAD_BYTES].split()[:_LEAD_WORDS]),
        narration=narration,
        entities={name.lower().removeprefix(b"the ") for name in _ENTITY.findall(raw)},
    )


@cache
def _plain_form(character: str) -> str:
    category = unicodedata.category(character)
    if character in "“”«»":
        return '"'
    if category[0] == "L":
        return character.lower() if character <= _LAST_LATIN_LETTER else _FOREIGN
    return " " if category[0] == "Z" or character in "—–…•" else ""
