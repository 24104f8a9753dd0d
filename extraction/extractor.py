"""From articles to their addresses, each with its role, and for a scene its type, day, time and town."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from extraction.article import Article, Extraction, Mention
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.relevance.topics import Topics
from extraction.scenes import day, role, scene_type, town
from extraction.scenes.circumstance import circumstance_of
from extraction.scenes.document import Document, Place
from extraction.scenes.setting import setting_of
from extraction.taggers import Tagger, load_tagger
from extraction.text import tidy

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Extractor:
    models: Path | None
    tagger_name: str
    tagger: Tagger
    roles: Linear
    types: Linear
    days: Linear
    towns: Linear
    topics: Topics

    @classmethod
    def load(cls, models: Path | None = None, *, tagger: str = "crf") -> "Extractor":
        """Any model that the folder `models` lacks is the shipped one."""
        linear = (Linear.load(model_path(models, part.FILE)) for part in (role, scene_type, day, town))
        return cls(models, tagger, load_tagger(tagger, models), *linear, Topics.load(models))

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the results could: with the tagger, the models or this package's code."""
        digest = hashlib.sha256(self.tagger_name.encode())
        for folder in filter(None, (Path(__file__).parent, self.models)):
            for path in sorted(folder.rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
        return digest.hexdigest()[:16]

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
        role.assign_roles(self.roles, documents)
        mentions = [[_mention(document, place) for place in document.places] for document in documents]
        scenes = []
        for document, its_mentions in zip(documents, mentions, strict=True):
            if document.scenes:
                dates, towns = day.Dates(document), town.Towns(document)
                for place in document.scenes:
                    scenes.append(
                        (its_mentions[place.index], document, place, setting_of(document, place), dates, towns)
                    )
        types = self.types.probabilities(scene_type.type_features(*scene[1:4]) for scene in scenes).tolist()
        day_shares = self.days.choose(dates.choice(place, setting) for _, _, place, setting, dates, _ in scenes)
        town_shares = self.towns.choose(towns.choice(place, setting) for _, _, place, setting, _, towns in scenes)
        order = {id(scene[2]): index for index, scene in enumerate(scenes)}
        for index, (mention, document, place, setting, dates, towns) in enumerate(scenes):
            twins = [types[order[id(twin)]] for twin in setting.twins]
            shares = scene_type.with_twins(types[index], twins)
            probability = max(shares)
            mention.type = self.types.classes[shares.index(probability)]
            mention.type_probability = round(probability, 3)
            mention.circumstance = circumstance_of(document, place, setting, mention.type)
            mention.town = towns.decide(place, town_shares[index])
            when = dates.decide(place, setting, day_shares[index])
            mention.time = when.time
            mention.date = when.day.isoformat() if when.day else None
            if when.days:
                mention.date_from, mention.date_to = when.days.first.isoformat(), when.days.last.isoformat()
        return mentions


def _mention(document: Document, place: Place) -> Mention:
    start, end = document.bounds_around(place)
    return Mention(
        start=place.start,
        end=place.end,
        text=document.article.text[place.start : place.end],
        sentence_start=start,
        sentence_end=start + len(document.text[start:end].rstrip()),
        role=place.role,
        scene_probability=round(place.scene_probability, 3),
    )


def _batches(articles: Sequence[Article]) -> Iterator[Sequence[Article]]:
    start = size = 0
    for stop, article in enumerate(articles, 1):
        size += len(article.text)
        if size >= _BATCH_CHARACTERS or stop == len(articles):
            yield articles[start:stop]
            start, size = stop, 0
