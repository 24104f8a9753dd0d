"""Run the scene models over a batch of documents whose addresses are found."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from extraction.article import Mention
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.scenes import role
from extraction.scenes.day import DayReader
from extraction.scenes.document import Document, Place, TaggedScene, setting_of
from extraction.scenes.event import EventReader
from extraction.scenes.scene_type import TypeReader
from extraction.scenes.town import TownReader


class SceneReader(Protocol):
    def read(self, scenes: Sequence[TaggedScene]) -> None:
        """Fill in some fields of each scene's mention. It may use what the readers before it found."""


class SceneModels:
    def __init__(self, models: Path | None = None) -> None:
        self.roles = Linear.load(model_path(models, role.FILE))
        self.readers: list[SceneReader] = [kind(models) for kind in (TypeReader, EventReader, DayReader, TownReader)]

    def describe(self, documents: Sequence[Document]) -> list[list[Mention]]:
        role.assign_roles(self.roles, documents)
        mentions = [[_mention(document, place) for place in document.places] for document in documents]
        scenes = [
            TaggedScene(own[place.index], document, place, setting_of(document, place))
            for document, own in zip(documents, mentions, strict=True)
            for place in document.scenes
        ]
        for reader in self.readers:
            reader.read(scenes)
        return mentions


def _mention(document: Document, place: Place) -> Mention:
    start, end = document.bounds_around(place)
    return Mention(
        start=place.start,
        end=place.end,
        text=document.article.text[place.start : place.end],
        sentence_start=start,
        sentence_end=max(place.end, start + len(document.text[start:end].rstrip())),
        role=place.role,
        scene_probability=round(place.scene_probability, 3),
    )
