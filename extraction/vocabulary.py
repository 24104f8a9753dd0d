"""Which words a model may keep. Rare ones are dropped, and people's names with them."""

import re
from collections import Counter
from collections.abc import Iterable

from extraction.addresses.word_kinds import kind_of
from extraction.article import Article
from extraction.scenes.concepts import CONCEPTS

_WORD = re.compile(r"[A-Za-z]+")
_WITH_APOSTROPHE = re.compile(r"[a-z]+'[a-z]{2,}")  # one token to the address tagger, as in O'Neill
_BETWEEN_SPACES = re.compile(r"(?<= )[a-z]+(?:'[a-z]{2,})?(?=[,.]? )")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]{2,}")


def plain_words(articles: Iterable[Article]) -> list[str]:
    """Words that many articles write in lower case, and fewer with a capital in mid-sentence."""
    texts = {article.text for article in articles}
    counts = Counter(word for text in texts for word in set(_MID_SENTENCE.findall(text)))
    return sorted(
        word for word, count in counts.items() if word.islower() and count >= max(8, counts[word.capitalize()])
    )


def unlisted_words(articles: Iterable[Article]) -> set[str]:
    """Words that a model which stores its words in the clear must drop: all but ordinary ones.

    A word is ordinary if several articles write it in lower case between spaces, which leaves out the names in
    links and e-mail addresses too.
    """
    texts = {article.text.replace("’", "'") for article in articles}
    seen = {word for text in texts for form in (_WORD, _WITH_APOSTROPHE) for word in form.findall(text.lower())}
    ordinary = Counter(word for text in texts for word in set(_BETWEEN_SPACES.findall(text)))
    listed = {*CONCEPTS, *CONCEPTS.values(), "facebook", "twitter", "instagram"}
    return {word for word in seen - listed if ordinary[word] < 3 and kind_of(word.capitalize()) == "C"}


def likely_names(articles: Iterable[Article]) -> set[str]:
    """In lower case, the words that are seldom written but with a capital, unless very many articles use them."""
    texts = {article.id: article.text for article in articles}
    counts = Counter(word for text in texts.values() for word in set(_WORD.findall(text)))
    often = max(5, len(texts) // 40)
    capitalised = {word.lower() for word, count in counts.items() if word[0].isupper() and count < often}
    names = {word for word in capitalised if counts[word] < 3 and counts[word.capitalize()] < often}
    return {word for word in names if word not in CONCEPTS and kind_of(word.capitalize()) == "C"}
