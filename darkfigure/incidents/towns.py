"""Keep stories from other towns out. Every town has a Madison Street."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter

import numpy as np
import pandas as pd

from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.police.coverage import CoverageCheck, FileCoverage
from geo.gazetteer import town_key, towns_around

_SIDES = ("north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest", "central")
_REGION_M = 150_000


class Towns:
    """Tells the study's own town, and its parts, from others."""

    def __init__(self, city: str, local_names: Iterable[str] = ()) -> None:
        self.city = town_key(city)
        self.local = {town_key(name) for name in local_names}

    def learn(self, incidents: Collection[Incident], matched: Collection[int]) -> None:
        """A name whose stories keep finding their records is a part of the town, whatever the extractor took it for."""
        towns = [town_key(incident.town or "") for incident in incidents]
        told, found = Counter(towns), Counter(towns[number] for number in matched)
        self.local |= {town for town, count in found.items() if count >= 2 and count >= 0.3 * told[town]}
        if not self.city:
            self.city = next((town for town, _ in (*found.most_common(), *told.most_common()) if town), "")

    def other_town(self, incident: Incident) -> str | None:
        """The town that the stories name, if none of them names this one."""
        named = [town_key(scene.town) for scene in incident.scenes if scene.town]
        return incident.town if named and not any(town == self.city or town in self.local for town in named) else None


def parts_of_town(
    city: str, scenes: Sequence[Scene], articles: pd.DataFrame, coverage: Sequence[FileCoverage]
) -> set[str]:
    """Of the "towns" that stories give, those that are really parts of this one.

    That is so where GeoNames has the name inside the police files' area, or where stories of this area call it a
    neighbourhood (or it is a side of the city, like "South Marlow") and GeoNames has no town of that name round about.
    """
    placed = [(scene, scene.location) for scene in scenes if scene.location and scene.is_placed]
    check = CoverageCheck(coverage)
    if not placed or not check.has_areas:
        return set()
    longitude, latitude = np.array([(spot.longitude, spot.latitude) for _, spot in placed]).T
    here = [scene for (scene, _), files in zip(placed, check.files_at(longitude, latitude), strict=True) if files]
    doubtful = {town_key(name) for name in {scene.town for scene in here if scene.town}}
    if not doubtful - {town_key(city)}:
        return set()
    told = articles["neighbourhoods"].take(sorted({scene.article for scene in here}))
    parts = {town_key(name) for name in {name for names in told for name in names}}
    around = [town for town in towns_around(longitude[0], latitude[0], _REGION_M) if town_key(town.name) in doubtful]
    inside = check.files_at(*np.array([(town.longitude, town.latitude) for town in around]).reshape(-1, 2).T)
    known = {
        town_key(town.name): bool(files) for town, files in sorted(zip(around, inside, strict=True), key=itemgetter(1))
    }
    parts |= {f"{side} {town_key(city)}" for side in _SIDES}
    return {name for name in doubtful if known.get(name, name in parts)}
