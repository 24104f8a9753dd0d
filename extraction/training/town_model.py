"""Fit the ranker that chooses which name is a scene's town."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from msgspec import UNSET

from extraction.scenes import town
from extraction.scenes.document import setting_of
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import Labelled, SceneLabels
from geo.gazetteer import town_key

_DISTANT_WEIGHT = 0.2


def fit_towns(labelled: SceneLabels) -> dict[str, int]:
    cases = _town_cases(labelled.scenes, town.load_plain_words(labelled.folder))
    return labelled.fit(town.FILE, cases, ["score"], penalty=2.0, scales={})


def _town_cases(scenes: Sequence[Labelled], plain_words: frozenset[str]) -> Iterator[Case]:
    towns_of = cache(partial(town.TownModel, plain_words=plain_words))
    for document, place, label, distant in scenes:
        if label.town is not UNSET:
            right = [town_key(name) == town_key(label.town or "") for name in towns_of(document).candidates(place)]
            rows = towns_of(document).choice(place, setting_of(document, place))
            yield Case(document.article.id, rows, [not any(right), *right], (_DISTANT_WEIGHT if distant else 1.0))
