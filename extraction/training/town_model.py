"""Fit the rankers that choose which name is a scene's town, and which force has its case."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from msgspec import UNSET

from extraction.labels import Label
from extraction.scenes import town
from extraction.scenes.document import Document, setting_of
from extraction.training.corpus import read_stories
from extraction.training.force_model import fit_forces
from extraction.training.invented_towns import invented_scenes
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import Labelled, SceneLabels
from geo.gazetteer import town_key

_DISTANT_WEIGHT = 0.4
_INVENTED_WEIGHT = 3.0
_HIDDEN_WEIGHT = 0.25
_BLOTTER_WEIGHT = 0.05
# Where these sources' stories are set when they name no town.
_HOMES = {"gothamist": "New York", "madison": "Madison", "geostrings": "Chicago"}


def fit_towns(labelled: SceneLabels) -> dict[str, int]:
    stories = read_stories(labelled.corpus) if labelled.corpus else []
    homes = {one.article.id: one.incident.city or _HOMES.get(one.article.id.partition("-")[0], "") for one in stories}
    # The invented stories fill gaps in a corpus. With a user's few labels they would be most of the model.
    scenes = [*labelled.scenes, *(_invented() if labelled.corpus else ())]
    cases = town_cases(scenes, homes, town.load_plain_words(labelled.folder))
    with_invented = replace(labelled, documents=list({id(scene[0]): scene[0] for scene in scenes}.values()))
    counts = with_invented.fit(town.FILE, cases, ["score"], penalty=2.0, scales={})
    return counts | fit_forces(with_invented, stories)


def _invented() -> Iterator[Labelled]:
    for document, name, _ in invented_scenes():
        place = document.places[0]
        yield document, place, Label(place.start, place.end, town=name), False


def town_cases(scenes: Sequence[Labelled], homes: Mapping[str, str], plain_words: frozenset[str]) -> Iterator[Case]:
    """`homes` gives, by article, the town in which a story is known to be set, whether or not it says so."""
    towns_of = cache(partial(town.TownModel, plain_words=plain_words))
    for document, place, label, distant in scenes:
        story, setting = document.article.id, setting_of(document, place)
        weight = _DISTANT_WEIGHT if distant else _INVENTED_WEIGHT if story.startswith("invented-town") else 1.0
        if label.town is not UNSET:
            own = town_key(label.town or re.sub(r" \(.*", "", homes.get(story, "")))
        elif place.is_entry and (own := _blotters_place(document, towns_of(document))):
            weight = _BLOTTER_WEIGHT
        else:
            continue
        keys = towns_of(document).candidates(place)
        around = {key for key in keys if town.holds(key, own)}
        # The town itself if the story names it; else its county; else its state.
        right = {own} & {*keys} or {key for key in around if key.endswith(("county", "parish"))} or around
        if label.town is UNSET:
            right |= {key for key in keys if town.holds(own, key)}
        may_be_none = not right or (label.town is None and own in right)
        if distant or (own and label.town is None):
            # The Archive gives the postal city, and a study can tell its own neighbourhoods.
            right |= towns_of(document).stated(place)
        rows = towns_of(document).choice(place, setting)
        yield Case(story, rows, [may_be_none, *(key in right for key in keys)], weight)
        if label.town and own in right:
            unsaid = towns_of(document, hidden=frozenset({own, *around}))
            if others := unsaid.candidates(place):
                yield Case(
                    story, unsaid.choice(place, setting), [True, *[False] * len(others)], weight * _HIDDEN_WEIGHT
                )


def _blotters_place(document: Document, towns: town.TownModel) -> str:
    """A blotter opens by naming the force whose reports it prints."""
    opening = (one.force for one in towns.forces if one.end < 300)
    return next((force.place for force in opening if force.words and force.kind in ("town", "county", "sheriff")), "")
