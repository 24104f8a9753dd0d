"""Keep other towns' stories and other forces' cases out. Every town has a Madison Street."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.police.coverage import CoverageCheck, FileCoverage
from darkfigure.privacy import hide_house_numbers
from extraction.scenes.forces import Force, read_force
from geo.gazetteer import Town, find_town, state_code, states_with_county, town_key, towns_around, towns_named
from geo.projection import metres_between

# The probability that a scene is outside the town, by what is known of the name that its story gives.
_SURE, _LIKELY, _DOUBTFUL, _UNLIKELY = 0.97, 0.85, 0.4, 0.15

_SIDES = frozenset("north south east west northeast northwest southeast southwest central uptown midtown".split())
_COUNTY = (" county", " parish")
_COUNTY_KNOWN = "county known"  # among the local names, once the map has shown which counties the town lies in
_OUTSIDE = ("another ", "unincorporated ", "an unincorporated ")
_LARGE_CITY = 250_000
_REGION_M = 100_000
_PEOPLE_A_SQUARE_KM = 2500  # gives a city's rough reach where no boundary does

_OTHER_FORCES = {
    "sheriff": (0.9, "the county sheriff"),
    "county": (0.9, "the county's police"),
    "town": (0.9, "another town's police"),
    "special": (0.4, "a transit, park or other special force"),
    "campus": (0.3, "a campus or school force"),
    "federal": (0.25, "a federal agency"),
    "state": (0.1, "the state's police"),
    "initials": (0.25, "a force that it names only by initials"),
}


class Towns:
    """Tells the study's own town, its parts and its police from others.

    `local` holds the keys of the town's parts, of the county around it, and of the kinds of force whose cases the files
    hold. With the city's name, it is all that a later linking needs.
    """

    def __init__(self, city: str, local_names: Iterable[str] = ()) -> None:
        self.city = town_key(city)
        self.local = {town_key(name) for name in local_names}
        self._written = city
        self._judged: dict[tuple[str, str | None], float] = {}

    def learn(self, incidents: Collection[Incident], matched: Collection[int]) -> None:
        """A name or a force whose stories keep finding their records is the town's own, whatever it looked like."""
        towns = [town_key(incident.town or "") for incident in incidents]
        if not self.city:
            told = (*Counter(towns[number] for number in matched).most_common(), *Counter(towns).most_common())
            self.city = self._written = next((town for town, _ in told if town and not _is_region(town)), "")
            self.__dict__.pop("_home", None)
        forces = [_force_key(read_force(name)) if (name := _force_of(incident)) else "" for incident in incidents]
        at_home = [number in matched for number, town in enumerate(towns) if town in ("", self.city)]
        enough = max(0.15, 0.5 * sum(at_home) / max(1, len(at_home)))
        for names in (towns, forces):
            counts, found = Counter(names), Counter(names[number] for number in matched)
            self.local |= {name for name, count in found.items() if name and count >= max(2, enough * counts[name])}
        self._judged.clear()

    def elsewhere(self, incident: Incident) -> tuple[float, str]:
        """The probability that it happened outside the town, and why. Each story that names a place has a vote."""
        votes = {(scene.article, scene.town): self._scene_outside(scene) for scene in incident.scenes if scene.town}
        if not any(votes.values()):
            return 0.0, ""
        _, name = max(votes, key=votes.__getitem__)
        return sum(votes.values()) / len(votes), f"The story puts it in {hide_house_numbers(name)}."

    def other_town(self, incident: Incident) -> str | None:
        """The place that the stories name, if it is more likely than not outside the town."""
        if self.elsewhere(incident)[0] <= 0.5:
            return None
        return max(
            (scene for scene in incident.scenes if scene.town), key=lambda s: self._outside(s.town or "", s.force)
        ).town

    def other_force(self, incident: Incident) -> tuple[float, str]:
        """The probability that a force other than the town's has the case, and why."""
        votes = {
            (scene.article, scene.force): self._has_the_case(scene.force, scene)
            for scene in incident.scenes
            if scene.force
        }
        if not any(votes.values()):
            return 0.0, ""
        _, name = max(votes, key=votes.__getitem__)
        whom = _OTHER_FORCES[read_force(name).kind][1]
        reason = f"The story gives the case to {whom}, whose records these files may not hold."
        return sum(votes.values()) / len(votes), reason

    def _has_the_case(self, force: str, scene: Scene) -> float:
        """A sheriff runs the jail and the courts, so is named in many cases that lie on a large city's own blocks."""
        chance, home = self._foreign(force), self._home
        if read_force(force).kind != "sheriff" or not (home and scene.location and scene.is_placed):
            return chance
        apart = metres_between(scene.location.longitude, scene.location.latitude, home.longitude, home.latitude)
        return min(chance, _UNLIKELY) if home.population >= _LARGE_CITY and apart < 0.8 * _reach(home) else chance

    def is_other_force(self, name: str | None) -> bool:
        """Whether a case number of this force is from another series than the files'."""
        if not name:
            return False
        force = read_force(name)
        is_campus_log = "force campus" in self.local and _force_key(force) not in self.local
        return self._foreign(name) > _UNLIKELY or (is_campus_log and bool(force.place))

    @cached_property
    def _home(self) -> Town | None:
        return find_town(self._written) if self.city and not self.city.endswith(_COUNTY) else None

    @property
    def _state(self) -> str | None:
        home = self._home
        return home.admin1code if home and home.countrycode == "US" else _state_in(self._written)

    def _scene_outside(self, scene: Scene) -> float:
        """A table's column of towns holds no neighbourhoods, so a name there that is in doubt is another town."""
        chance = self._outside(scene.town or "", scene.force)
        return _SURE if scene.from_table and chance >= _DOUBTFUL else chance

    def _outside(self, name: str, force: str | None) -> float:
        if (name, force) not in self._judged:
            self._judged[name, force] = self._judge(name, read_force(force) if force else None)
        return self._judged[name, force]

    def _judge(self, name: str, force: Force | None) -> float:
        key, state = town_key(name), _state_in(name)
        if key.startswith(_OUTSIDE):
            return 0.0 if key in self.local or (self.city.endswith(_COUNTY) and "unincorporated" in key) else _LIKELY
        if state and self._state and state != self._state and not self._near(key, state):
            return _SURE
        if key == self.city:
            return _SURE if state and self._state and state != self._state else 0.0
        if key.endswith(_COUNTY):
            return self._county_outside(key)
        if key in self.local or self._is_side(key):
            return 0.0
        if _is_region(key):
            return 0.0 if state_code(key) == self._state else _LIKELY if self._state else _DOUBTFUL
        if self.city.endswith(_COUNTY) and any(self._is_in_county(town) for town in towns_named(key)):
            return _DOUBTFUL if force and force.place == key else 0.0
        if force and force.kind == "town" and force.place == key:
            return _SURE  # a neighbourhood has no police of its own
        return self._town_outside(key, is_policed_from_here=bool(force and force.words and self._is_ours(force)))

    def _town_outside(self, key: str, *, is_policed_from_here: bool) -> float:
        home, named = self._home, towns_named(key)
        if not home:
            return _DOUBTFUL if is_policed_from_here else _SURE if named else _LIKELY
        if near := self._near(key):
            apart = _apart(near, home) / _reach(home)
            is_across = near.admin1code != home.admin1code or bool(home.county and near.county != home.county)
            odds = _UNLIKELY if apart < 0.6 else _DOUBTFUL if apart < 1.1 else _SURE
            odds = max(odds, _LIKELY) if is_across and (apart > 0.6 or near.admin1code != home.admin1code) else odds
        else:
            # A large city has more neighbourhoods than the gazetteer lists, and small towns far off share their names.
            if is_policed_from_here:
                return _UNLIKELY
            odds = _DOUBTFUL if not named else _SURE if named[0].population >= 30_000 else _LIKELY
        return min(odds, _DOUBTFUL) if is_policed_from_here else odds

    def _county_outside(self, key: str) -> float:
        home, states = self._home, states_with_county(key)
        if key in self.local or (home and home.county == key):
            return _UNLIKELY
        if not states:
            return _LIKELY if home else _DOUBTFUL
        if (
            home
            and not home.county
            and any(town.county == key and town.admin1code == home.admin1code for town in self._within_reach)
        ):
            return _DOUBTFUL  # a city of several counties
        knows_its_own = home or _COUNTY_KNOWN in self.local
        return _SURE if knows_its_own or (self._state and self._state not in states) else _LIKELY

    @cached_property
    def _within_reach(self) -> list[Town]:
        home = self._home
        return towns_around(home.longitude, home.latitude, 0.6 * _reach(home)) if home else []

    def _near(self, key: str, state: str | None = None) -> Town | None:
        """The nearest place of that name in the region."""
        if not (home := self._home):
            return None
        named = (town for town in towns_named(key) if state in (None, town.admin1code))
        nearest = min(named, key=lambda town: _apart(town, home), default=None)
        return nearest if nearest and _apart(nearest, home) < _REGION_M else None

    def _is_side(self, key: str) -> bool:
        """ "Southeast" and "South Marlow" are, but North Chicago and East Cleveland are towns."""
        side, _, rest = key.partition(" ")
        return side in _SIDES and rest in ("", "side", self.city) and not self._near(key)

    def _is_in_county(self, town: Town) -> bool:
        return town.county == self.city and self._state in (None, town.admin1code)

    def _foreign(self, name: str) -> float:
        force = read_force(name)
        if town_key(name) in self.local or self._is_ours(force):
            return 0.0
        odds = _OTHER_FORCES[force.kind][0]
        if force.kind == "town":
            return min(odds, self._judge(force.words, force) if towns_named(force.place) else _DOUBTFUL)
        return odds

    def _is_ours(self, force: Force) -> bool:
        home = self._home
        if _force_key(force) in self.local or (force.kind == "town" and force.place == self.city):
            return True
        if force.kind == "town":
            return not force.place or force.place in self.local or f" {self.city} " in f" {force.place} "
        if force.kind == "initials":
            return not self.city or force.place == "mpd" or self.city[0] in force.place[:-2]
        if force.kind not in ("sheriff", "county"):
            return False
        if self.city.endswith(_COUNTY):
            return not force.words or force.place in (self.city, self.city.rpartition(" ")[0])
        # Where a town and its county are one, so are their police: Arlington County's, or Jacksonville's sheriff.
        is_namesake = bool(home and home.county.rpartition(" ")[0] == self.city)
        if force.kind == "county":
            return is_namesake and force.place == f"{self.city} county"
        return (
            not is_namesake
            and force.place in (self.city, f"{self.city[:1]}so")
            and not states_with_county(f"{self.city} county")
        )


def _force_of(incident: Incident) -> str | None:
    return next((scene.force for scene in incident.scenes if scene.force), None)


def _force_key(force: Force) -> str:
    return f"force {force.kind} {force.place}".strip() if force.kind in ("town", "initials") else f"force {force.kind}"


def _is_region(key: str) -> bool:
    is_state = len(key) > 2 and bool(state_code(key)) and key not in ("washington", "new york")
    return is_state or key.endswith(_COUNTY) or key.startswith(_OUTSIDE)


def _state_in(name: str) -> str | None:
    return state_code(name.split(",")[1]) if "," in name else None


def _apart(one: Town, other: Town) -> float:
    return float(metres_between(one.longitude, one.latitude, other.longitude, other.latitude))


def _reach(town: Town) -> float:
    return 1000 * math.sqrt(max(town.population, 1000) / _PEOPLE_A_SQUARE_KM / math.pi)


def parts_of_town(
    city: str, scenes: Sequence[Scene], articles: pd.DataFrame, coverage: Sequence[FileCoverage]
) -> set[str]:
    """Of the places that stories give, those that are really parts of this town, and the counties that it lies in.

    The gazetteer decides for a name that it has in the region: it is a part if it lies inside the police files' area.
    Any other name is a part if stories of this area call it a neighbourhood, or if its addresses are nearly all here.
    """
    told = [scene for scene in scenes if scene.location and scene.is_placed]
    check = CoverageCheck(coverage)
    if not told or not check.has_areas:
        return set()
    is_inside = _inside(check)
    spots = [(scene.location.longitude, scene.location.latitude) for scene in told if scene.location]
    here = [(scene, spot) for scene, spot, inside in zip(told, spots, is_inside(spots), strict=True) if inside]
    names = {town_key(scene.town) for scene in scenes if scene.town} - {town_key(city)}
    if not here or not names:
        return set()
    longitude, latitude = np.median([spot for _, spot in here], axis=0)
    around = towns_around(longitude, latitude, _REGION_M)
    within = [
        town
        for town, inside in zip(around, is_inside([(t.longitude, t.latitude) for t in around]), strict=True)
        if inside
    ]
    policed = {force.place for scene in scenes if scene.force and (force := read_force(scene.force)).kind == "town"}
    counties = {town.county for town in within or around[:1]} - {""}
    parts = {town_key(town.name) for town in within} - policed | counties
    local_scenes = [scene for scene, _ in here]
    called = articles["neighbourhoods"].take(sorted({scene.article for scene in local_scenes}))
    unlisted = {town_key(name) for own in called for name in own} | _keep_to_the_area(scenes, local_scenes)
    own = names & (parts | (unlisted - policed - {town_key(town.name) for town in around}))
    return own | {_COUNTY_KNOWN} if counties else own


def _inside(check: CoverageCheck) -> Callable[[Sequence[tuple[float, float]]], list[bool]]:
    return lambda points: [bool(files) for files in check.files_at(*np.array(points).reshape(-1, 2).T)]


def _keep_to_the_area(scenes: Sequence[Scene], here: Sequence[Scene]) -> set[str]:
    """Another town shares a street or two with this one, but not nearly all of those that its stories give."""
    told, found = (
        Counter(
            key for key, _ in {(town_key(scene.town), scene.address) for scene in some if scene.town and scene.address}
        )
        for some in (scenes, here)
    )
    return {key for key, count in found.items() if count >= max(3, 0.8 * told[key]) and not _is_region(key)}
