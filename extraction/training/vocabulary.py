"""Which words a model may keep. Rare ones are dropped, and people's names with them."""

import re
from collections import Counter
from collections.abc import Iterable

from extraction.article import Article

_WORD = re.compile(r"[A-Za-z]+")


def common_words(articles: Iterable[Article]) -> set[str]:
    """Words that several articles write in lower case, or that very many write at all."""
    texts = {article.id: article.text for article in articles}
    counts = Counter(word for text in texts.values() for word in set(_WORD.findall(text)))
    often = max(5, len(texts) // 200)
    return {word.lower() for word, count in counts.items() if count >= (3 if word.islower() else often)}
