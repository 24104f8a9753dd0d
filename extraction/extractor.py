"""From articles to their addresses and named places: the role of each, and the type, day, time and town of a scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction.addresses.taggers import Tagger, load_tagger
from extraction.article import Article, Extraction, Mention
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.places import finder, roles
from extraction.places.study_names import NO_NAMES, StudyNames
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
    place_names: Linear
    place_roles: Linear

    @classmethod
    def load(cls, models: Path | None = None, *, tagger: str = "crf") -> "Extractor":
        """Any model that the folder `models` lacks is the shipped one."""
        places = (Linear.load(model_path(models, file)) for file in (finder.FILE, roles.FILE))
        return cls(models, tagger, load_tagger(tagger, models), SceneModels(models), Topics.load(models), *places)

    def extract(self, articles: Sequence[Article], names: StudyNames = NO_NAMES) -> list[Extraction]:
        """One result for each article. Hundreds at a call go many times faster than one at a call."""
        return [extraction for batch in _batches(articles) for extraction in self._extract_batch(batch, names)]

    def _extract_batch(self, articles: Sequence[Article], names: StudyNames) -> Iterator[Extraction]:
        texts = [tidy(article.text) for article in articles]
        addresses = list(self.tagger.find(texts))
        found = list(finder.find_places(self.place_names, texts, addresses, names))
        documents = {
            index: Document(articles[index], texts[index], sorted([*addresses[index], *streets]))
            for index, (places, streets) in enumerate(found)
            if addresses[index] or places or streets
        }
        described = dict(zip(documents, self.describe(list(documents.values())), strict=True))
        named = {index: documents[index].with_names(places) for index, (places, _) in enumerate(found) if places}
        places = dict(zip(named, self._describe_places(list(named.values())), strict=True))
        for index, topics in enumerate(self.topics.score(articles)):
            yield Extraction(
                mentions=described.get(index, []),
                places=places.get(index, []),
                central=topics.central,
                relevant=topics.relevant,
                scores=topics.scores,
                english=topics.english,
            )

    def describe(self, documents: Sequence[Document]) -> list[list[Mention]]:
        """The mentions of documents whose addresses are already found."""
        return self.scenes.describe(documents)

    def _describe_places(self, documents: Sequence[Document]) -> list[list[Mention]]:
        """A named scene is read among the story's addresses, which were read without it and stay as they are."""
        roles.assign_place_roles(self.place_roles, documents)
        named = [[place for place in document.places if place.form == "name"] for document in documents]
        return self.scenes.mentions(documents, named)


def _batches(articles: Sequence[Article]) -> Iterator[Sequence[Article]]:
    start = size = 0
    for stop, article in enumerate(articles, 1):
        size += len(article.text)
        if size >= _BATCH_CHARACTERS or stop == len(articles):
            yield articles[start:stop]
            start, size = stop, 0
