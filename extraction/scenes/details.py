"""How a crime was done: its weapon, whether anyone was hit, and its subtype."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, compress
from pathlib import Path
from typing import TypeVar

from extraction.article import Mention
from extraction.incident_types import SUBTYPES
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.account import Account
from extraction.scenes.concepts import manners_of
from extraction.scenes.document import concepts_of, with_pairs

Value = TypeVar("Value")

MEANS_FILE, ACTS_FILE = "means.npz", "acts.npz"

# The weapon, the subtype of an assault and whether anyone was hit, for each means.
MEANS: dict[str, tuple[str | None, str | None, bool | None]] = {
    "shot": ("gun", "shooting", True),
    "missed": ("gun", "shooting", False),
    "shooting": ("gun", "shooting", None),
    "gun": ("gun", "armed", False),
    "stabbed": ("knife", "stabbing", True),
    "knife": ("knife", "armed", False),
    "other": ("other", "armed", False),
    "armed": (None, None, None),  # an "assault with a deadly weapon" may be a shooting
    "unarmed": ("none", "unarmed", False),
    "unsaid": (None, None, None),
}
_WITH_ACTS = ("sexual", "robbery")
ACTS = (*chain.from_iterable(SUBTYPES[kind] for kind in _WITH_ACTS), "unsaid")
VIOLENT_TYPES = (*SUBTYPES, "weapons")

_WHEN_FATAL = {"missed": "shot", "shooting": "shot", "gun": "shot", "knife": "stabbed"}
# A wrong detail can cost a link, and a missing one seldom does.
_SURE = 0.7
_GRAVEST_FIRST = (
    ("shot", "stabbed", "fired", "shooting", "gun", "knife", "object", "weapon", "hands"),
    ("rape", "fondling", "exposure", "carjacking", "car taken"),
)
_STORY_SENTENCES = 12


def detail_features(account: Account, kind: str) -> Features:
    report, place, setting = account
    own = [report.offence(place), *map(report.words, account.sentences)]
    story = [report.headline, *map(report.words, range(_STORY_SENTENCES))] if setting.standing != "entry" else []
    told = list(chain(*own, *(story if account.is_alone else ())))
    manners, nearest = manners_of(told), next(filter(None, map(manners_of, own)), [])
    # A list of places often leaves it to the opening to say what was done at them all.
    shared = [] if account.is_alone else manners_of(list(chain(*story[:4])))
    concepts = concepts_of(told)
    return {
        "type": [kind, f"{kind} {bool(manners)}"],
        "gravest": [
            f"{zone} {next(filter(found.__contains__, ranked), None)} {order}"
            for zone, found in (("all", manners), ("near", nearest), ("any", manners + shared))
            for order, ranked in enumerate(_GRAVEST_FIRST)
        ],
        "manners": {*manners, *(f"{kind} {manner}" for manner in set(manners))},
        "together": set(map(" ".join, combinations(sorted(set(manners)), 2))),
        "nearest": set(nearest),
        "shared": {f"{manner} {bool(manners)}" for manner in shared},
        "concepts": with_pairs(concepts),
        "words": with_pairs(told),
    }


def set_details(mention: Mention, means: Mapping[str, float], acts: Mapping[str, float]) -> None:
    """Each field takes the value, if any, on which the likely means agree."""
    is_fatal = mention.type == "homicide"
    weapons, subtypes, hits = zip(
        *(MEANS[_WHEN_FATAL.get(name, name) if is_fatal else name] for name in means), strict=True
    )
    mention.weapon, mention.hit = _sure(weapons, means.values()), _sure(hits, means.values())
    found = (_sure(subtypes, means.values()), _sure(acts, acts.values()))
    mention.subtype = next((subtype for subtype in found if subtype in SUBTYPES.get(mention.type or "", ())), None)


def _sure(values: Iterable[Value], shares: Iterable[float]) -> Value | None:
    totals: dict[Value, float] = defaultdict(float)
    for value, share in zip(values, shares, strict=True):
        totals[value] += share
    return next((value for value, total in totals.items() if total >= _SURE), None)


class DetailReader:
    def __init__(self, models: Path | None) -> None:
        self.means, self.acts = (Linear.load(model_path(models, file)) for file in (MEANS_FILE, ACTS_FILE))

    def read(self, mentions: Sequence[Mention], accounts: Sequence[Account]) -> None:
        violent = [pair for pair in zip(mentions, accounts, strict=True) if pair[0].type in VIOLENT_TYPES]
        features = [detail_features(account, mention.type or "") for mention, account in violent]
        has_acts = [mention.type in _WITH_ACTS for mention, _ in violent]
        acts = _shares(self.acts, compress(features, has_acts))
        for (mention, _), means, has_act in zip(violent, _shares(self.means, features), has_acts, strict=True):
            set_details(mention, means, next(acts) if has_act else {})


def _shares(model: Linear, features: Iterable[Features]) -> Iterator[dict[str, float]]:
    return (dict(zip(model.classes, row, strict=True)) for row in model.probabilities(features).tolist())
