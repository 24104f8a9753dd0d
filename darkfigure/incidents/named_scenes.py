"""Join a story's named places to its addresses, so that one crime makes one scene however often it is placed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from geo.addresses.address import Address
from geo.geocoding.location import Location
from geo.geocoding.named_places import KnownPlace, are_apart
from geo.places.words import UNIVERSITY

_SURE = 0.7
_SAME_HOUR_MINUTES = 45
# One attack is called by any of these.
_VIOLENCE = frozenset(["homicide", "assault", "weapons", "robbery", "sexual", "other"])


@dataclass(slots=True)
class Telling:
    """One mention, as far as it shows which crime it tells of and where."""

    row: int
    sentence: int
    is_named: bool
    is_scene: bool
    probability: float
    type: str | None
    type_probability: float
    day: object
    minute: int | None
    address: Address | None  # for a name, the one that stands beside it
    location: Location | None
    place: KnownPlace | None
    is_known: bool  # whether `place` is the study's, and not just the story's words

    @property
    def is_specific(self) -> bool:
        return self.address is not None and (self.address.number is not None or bool(self.address.cross))


def join_names(story: Sequence[Telling]) -> list[Telling]:
    """The story's scenes. A name becomes one only if no other tells of its crime; otherwise it names that scene."""
    scenes = [one for one in story if one.is_scene and not one.is_named]
    names = sorted((one for one in story if one.is_named), key=_worth, reverse=True)
    alone = []
    for name in names:
        beside = [one for one in scenes if _is_at_its_address(name, one)]
        if not beside and name.is_scene:
            alone.append(name)
        elif name.is_scene or (name.place and name.place.kind != UNIVERSITY):
            for scene in beside:
                _give_place(scene, name)
    for name in alone:
        same = [scene for scene in scenes if _tell_of_one_crime(scene, name)]
        if not same:
            scenes.append(name)
        elif len({scene.address for scene in same if scene.is_specific}) < 2:
            for scene in same:
                if not _lie_apart(scene.location, name):
                    _give_place(scene, name)
    for scene in scenes:
        _place_by_name(scene)
    return sorted(scenes, key=lambda scene: scene.row)


def addresses_in_the_news(stories: Iterable[Sequence[Telling]]) -> Mapping[str, Address]:
    """The address that stories agree to give a known place that has none: police may log that, and not the name."""
    given: dict[str, dict[str, Address]] = defaultdict(dict)
    for story in stories:
        for one in story:
            if one.is_named and one.is_known and one.place and one.address and one.address.number is not None:
                blocks = given[one.place.name]
                if not one.place.is_chain and (one.address.label() not in blocks or not one.address.is_block):
                    blocks[one.address.label()] = one.address
    return {name: next(iter(blocks.values())) for name, blocks in given.items() if len(blocks) == 1}


def _is_at_its_address(name: Telling, scene: Telling) -> bool:
    """A block or a street has many buildings, so there the name holds for its own sentence or crime alone."""
    if name.address is None or name.address != scene.address:
        return False
    return name.sentence == scene.sentence or (name.is_specific and _tell_of_one_crime(name, scene))


def _worth(name: Telling) -> tuple[bool, ...]:
    """Among equals the first stays first, as a story goes from the spot to its surroundings."""
    is_located = bool(name.location or (name.place and name.place.location))
    return name.is_scene, is_located, name.is_known, name.day is not None, name.probability >= _SURE


def _tell_of_one_crime(one: Telling, other: Telling) -> bool:
    """They do unless the story shows otherwise, since a needless second scene could be listed as unreported."""
    if one.day and other.day and one.day != other.day:
        return False
    if one.minute is not None and other.minute is not None and abs(one.minute - other.minute) > _SAME_HOUR_MINUTES:
        return False
    is_sure = min(one.type_probability, other.type_probability) >= _SURE and one.sentence != other.sentence
    return not is_sure or one.type == other.type or {one.type, other.type} <= _VIOLENCE


def _lie_apart(location: Location | None, name: Telling) -> bool:
    return bool(location and name.place and name.place.location and are_apart(location, name.place.location))


def _give_place(scene: Telling, name: Telling) -> None:
    if scene.place is None or (name.is_known and not scene.is_known):
        scene.place, scene.is_known = name.place, name.is_known
    if name.is_specific and not scene.is_specific:
        scene.address, scene.location = name.address, name.location


def _place_by_name(scene: Telling) -> None:
    """The story's own address stands. A shop on another street is another branch, and gives nothing."""
    place, location = scene.place, scene.location
    if place is None or _lie_apart(location, scene):
        return
    if (
        place.address
        and scene.address
        and not place.location
        and place.address.street.name != scene.address.street.name
    ):
        return
    if place.location and not (location and location.mappable and scene.is_specific):
        scene.location = place.location
    if place.address and not scene.is_specific:
        scene.address = place.address
