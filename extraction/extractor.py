"""From articles to their addresses, each with its role, and for a scene its type, day, time and town."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction.addresses.taggers import Tagger, load_tagger
from extraction.article import Article, Extraction, Mention
from extraction.relevance.topics import Topics
from extraction.scenes.describe import SceneModels
from extraction.scenes.document import Document
from extraction.text import tidy

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Extractor:
    models: Path | None
    tagger_name: str
    tagger: Tagger
    scenes: SceneModels
    topics: Topics

    @classmethod
    def load(cls, models: Path | None = None, *, tagger: str = "crf") -> "Extractor":
        """Any model that the folder `models` lacks is the shipped one."""
        return cls(models, tagger, load_tagger(tagger, models), SceneModels(models), Topics.load(models))

    def extract(self, articles: Sequence[Article]) -> list[Extraction]:
        """One result for each article. Hundreds at a call go many times faster than one at a call."""
        return [extraction for batch in _batches(articles) for extraction in self._extract_batch(batch)]

    def _extract_batch(self, articles: Sequence[Article]) -> Iterator[Extraction]:
        texts = [tidy(article.text) for article in articles]
        found = zip(articles, texts, self.tagger.find(texts), strict=True)
        documents = {index: Document(*parts) for index, parts in enumerate(found) if parts[2]}
        described = dict(zip(documents, self.describe(list(documents.values())), strict=True))
        for index, topics in enumerate(self.topics.score(articles)):
            yield Extraction(
                mentions=described.get(index, []),
                central=topics.central,
                relevant=topics.relevant,
                scores=topics.scores,
                english=topics.english,
            )

    def describe(self, documents: Sequence[Document]) -> list[list[Mention]]:
        """The mentions of documents whose addresses are already found."""
        return self.scenes.describe(documents)


def _batches(articles: Sequence[Article]) -> Iterator[Sequence[Article]]:
    start = size = 0
    for stop, article in enumerate(articles, 1):
        size += len(article.text)
        if size >= _BATCH_CHARACTERS or stop == len(articles):
            yield articles[start:stop]
            start, size = stop, 0
