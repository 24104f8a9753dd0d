"""Fit the model that tells a scene from a home, an arrest or any other address."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.scenes import role
from extraction.training.address_labels import with_address_labels
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import Labelled, SceneLabels

# Few stories have a line such as "Location:", but it all but settles the matter.
STORY_SCALES = {"story concepts": 0.35, "headline": 0.4, "location line": 3.0, "deed": 1.5}

_DISTANT_WEIGHT = 0.1
_ROLE_SCALES = {"sentence": 0.5, "close right": 0.7, "previous concepts": 0.5, "next concepts": 0.5}
_ROLE_SCALES |= STORY_SCALES


def fit_roles(labelled: SceneLabels) -> dict[str, int]:
    more = with_address_labels(labelled)
    written = more.fit(role.FILE, _role_cases(more.places), role.LEARNED_ROLES, penalty=4.0, scales=_ROLE_SCALES)
    role.assign_roles(Linear.load(model_path(labelled.folder, role.FILE)), labelled.documents)
    return written


def _role_cases(labelled: Sequence[Labelled]) -> Iterator[Case]:
    for document, place, label, distant in labelled:
        if label.role is not UNSET:
            wanted = label.role if label.role in role.LEARNED_ROLES else "other"
            # Files that tell only scenes from the rest say `other` of homes and arrests too.
            is_coarse = wanted == "other" and label.town is UNSET
            right = [name != "incident" if is_coarse else name == wanted for name in role.LEARNED_ROLES]
            features = {**role.role_features(document, place), "source": ["distant"] * distant}
            yield Case(document.article.id, [features], right, (_DISTANT_WEIGHT if distant else 1.0))
