"""Run the scene models over a batch of documents whose addresses are found."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from extraction.article import Mention
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.scenes import day, role, scene_type, town
from extraction.scenes.circumstance import circumstance_of
from extraction.scenes.document import Document, Place, Setting, setting_of


class _Scene(NamedTuple):
    mention: Mention
    document: Document
    place: Place
    setting: Setting
    dates: day.Dates
    towns: town.TownModel


@dataclass(frozen=True)
class SceneModels:
    roles: Linear
    types: Linear
    days: Linear
    towns: Linear
    plain_words: frozenset[str]

    @classmethod
    def load(cls, models: Path | None = None) -> "SceneModels":
        files = (role.FILE, scene_type.FILE, day.FILE, town.FILE)
        roles, types, days, towns = (Linear.load(model_path(models, file)) for file in files)
        return cls(roles, types, days, towns, town.load_plain_words(models))

    def describe(self, documents: Sequence[Document]) -> list[list[Mention]]:
        role.assign_roles(self.roles, documents)
        mentions = [[_mention(document, place) for place in document.places] for document in documents]
        scenes = []
        for document, own in zip(documents, mentions, strict=True):
            if document.scenes:
                dates, towns = day.Dates(document), town.TownModel(document, self.plain_words)
                for place in document.scenes:
                    scenes.append(_Scene(own[place.index], document, place, setting_of(document, place), dates, towns))
        self._set_types(scenes)
        self._set_days(scenes)
        self._set_towns(scenes)
        return mentions

    def _set_types(self, scenes: Sequence[_Scene]) -> None:
        features = (scene_type.type_features(scene.document, scene.place, scene.setting) for scene in scenes)
        shares = self.types.probabilities(features).tolist()
        shares_at = {id(scene.place): row for scene, row in zip(scenes, shares, strict=True)}
        for (mention, document, place, setting, *_), own in zip(scenes, shares, strict=True):
            pooled = scene_type.with_twins(own, [shares_at[id(twin)] for twin in setting.twins])
            mention.type = self.types.classes[pooled.index(max(pooled))]
            mention.type_probability = round(max(pooled), 3)
            mention.circumstance = circumstance_of(document, place, setting, mention.type)

    def _set_days(self, scenes: Sequence[_Scene]) -> None:
        choices = self.days.choose(scene.dates.choice(scene.place, scene.setting) for scene in scenes)
        for (mention, _, place, setting, dates, _), shares in zip(scenes, choices, strict=True):
            when = dates.decide(place, setting, shares)
            mention.time = when.time
            mention.date = when.day
            if when.days:
                mention.date_from, mention.date_to = when.days.first, when.days.last

    def _set_towns(self, scenes: Sequence[_Scene]) -> None:
        choices = self.towns.choose(scene.towns.choice(scene.place, scene.setting) for scene in scenes)
        for scene, shares in zip(scenes, choices, strict=True):
            scene.mention.town = scene.towns.decide(scene.place, shares)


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
