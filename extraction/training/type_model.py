"""Fit the model of what kind of crime happened at a scene."""

from collections.abc import Iterator, Sequence

from extraction.incident_types import INCIDENT_TYPES
from extraction.scenes import scene_type
from extraction.scenes.document import setting_of
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import Labelled, SceneLabels

_DISTANT_WEIGHT = 0.15
_TYPE_SCALES = {"facts": 1.3, "heading": 2.0, "entry": 0.5, "concepts": 0.5, "any concepts": 0.6, "sentence": 0.3}
_TYPE_SCALES |= dict.fromkeys(["after", "own of one", "own of several", "twins", "lead", "article"], 0.4)
# Shootings are most of the corpus and would otherwise draw in every story that names a gun.
_SHOOTING_TYPES = ("homicide", "assault", "weapons")
_OTHER_TYPES_WEIGHT = 2.5


def fit_types(labelled: SceneLabels) -> dict[str, int]:
    return labelled.fit(scene_type.FILE, _type_cases(labelled.scenes), INCIDENT_TYPES, penalty=2.5, scales=_TYPE_SCALES)


def _type_cases(scenes: Sequence[Labelled]) -> Iterator[Case]:
    for document, place, label, distant in scenes:
        if label.types:
            setting = setting_of(document, place)
            rows = [scene_type.type_features(document, place, setting)]
            if place.is_entry and distant and place.index % 4 == 0:  # so that an entry with no heading can be read too
                rows = [scene_type.entry_features(document, place, setting, [])]
            # Half the weight goes to the best type and half to any that is acceptable; but a killing is always one.
            types = ("homicide",) if label.types[0] == "homicide" else label.types
            boost = 1.0 if place.is_entry or types[0] in _SHOOTING_TYPES else _OTHER_TYPES_WEIGHT
            for accepted in (types if distant else types[:1], types):
                right = [name in accepted for name in INCIDENT_TYPES]
                yield Case(document.article.id, rows, right, boost * (_DISTANT_WEIGHT if distant else 1.0) / 2)
