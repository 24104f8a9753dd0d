"""Run the scene models over a batch of documents whose addresses are found."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from extraction.article import Mention
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.scenes import role
from extraction.scenes.day import DayReader
from extraction.scenes.document import Document, Place, TaggedScene, mention_of, setting_of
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
        return self.mentions(documents, [document.places for document in documents])

    def mentions(self, documents: Sequence[Document], places: Sequence[Sequence[Place]]) -> list[list[Mention]]:
        """Of some places in each document, whose roles are set."""
        mentions, scenes = [], []
        for document, own in zip(documents, places, strict=True):
            mentions.append([mention_of(document, place) for place in own])
            scenes += [
                TaggedScene(mention, document, place, setting_of(document, place))
                for mention, place in zip(mentions[-1], own, strict=True)
                if place.role == "incident"
            ]
        for reader in self.readers:
            reader.read(scenes)
        return mentions
