"""Scenes become incidents: repeated mentions, copies and follow-ups merge, and a round-up splits."""

import math
from collections.abc import Hashable, Iterable
from enum import IntEnum
from itertools import groupby, product
from operator import attrgetter

from darkfigure.incidents.scenes import Incident, Scene
from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.similarity import MISSPELT, street_similarity
from geo.projection import METRES_A_DEGREE

NEAR_M = 300
_SAME_HOUR_MINUTES = 100
_FAMILIES = {"homicide": "violence", "assault": "violence", "weapons": "violence", "vehicle_theft": "theft"}


class Closeness(IntEnum):
    APART = 0
    SAME_STREET = 1  # a few blocks apart, or at a distance that is not known
    NEAR = 2
    SAME_BLOCK = 3


def streets_of(address: Address | None) -> tuple[Street, ...]:
    return (address.street, *address.cross) if address else ()


def closeness(a: Scene, b: Scene) -> Closeness:
    first, second = a.address, b.address
    shared = _shared_streets(streets_of(first), streets_of(second))
    if first and second and shared:
        if first.block is not None and second.block is not None:
            if first.block == second.block:
                return Closeness.SAME_BLOCK
            if abs(first.block - second.block) <= BLOCK_NUMBERS:
                return Closeness.NEAR
            if abs(first.block - second.block) <= 5 * BLOCK_NUMBERS and metres_apart(a, b) > NEAR_M:
                return Closeness.SAME_STREET
        elif shared >= 2:
            return Closeness.SAME_BLOCK
        elif not (a.is_specific and b.is_specific and a.is_placed and b.is_placed):
            return Closeness.SAME_STREET
    return Closeness.NEAR if metres_apart(a, b) <= NEAR_M else Closeness.APART


def _shared_streets(first: tuple[Street, ...], second: tuple[Street, ...]) -> int:
    shared = 0
    for one in first:
        for other in second:
            if one == other or (one.name[:1] == other.name[:1] and street_similarity(one, other) >= MISSPELT):
                shared += 1
                break
    return shared


def metres_apart(a: Scene, b: Scene) -> float:
    if not (a.location and b.location and a.is_placed and b.is_placed):
        return math.inf
    # One pair at a time, where the array version in geo.projection would be ten times slower.
    east = (a.location.longitude - b.location.longitude) * math.cos(math.radians(a.location.latitude))
    return math.hypot(east, a.location.latitude - b.location.latitude) * METRES_A_DEGREE


def days_apart(a: Scene, b: Scene) -> int:
    """0 where their dates overlap, or where either has none."""
    first, second = a.days, b.days
    return max(0, first[0] - second[1], second[0] - first[1]) if first and second else 0


def hours_differ(a: Scene, b: Scene) -> bool:
    if a.minute is None or b.minute is None:
        return False
    gap = abs(a.minute - b.minute)
    return min(gap, 1440 - gap) > _SAME_HOUR_MINUTES


def family_of(incident_type: str) -> str:
    return _FAMILIES.get(incident_type, incident_type)


def same_street(a: Scene, b: Scene) -> bool:
    return bool(_shared_streets(streets_of(a.address), streets_of(b.address)))


def same_family(a: str, b: str) -> bool:
    return family_of(a) == family_of(b)


_PERIOD_DAYS = 6
_CELL_DEGREES = 0.01
_CELL_MARGIN = 0.2
_MOST_COMPARED = 30  # the latest entries under one key; keeps a busy block from costing its square
_RUN_OF_STORIES_DAYS = 45
_RARE_TYPES = ("homicide", "sexual", "arson")


class _Story:
    """One article's account of one incident."""

    __slots__ = ("account", "group", "passages", "people")

    def __init__(self, account: Incident) -> None:
        self.account = account
        self.people = account.people
        self.passages = {scene.passage for scene in account.scenes if scene.passage}
        self.group: list[Incident] = [account]


def merge_scenes(scenes: Iterable[Scene]) -> list[Incident]:
    """`scenes` come grouped by article."""
    accounts = [one for _, own in groupby(scenes, attrgetter("article")) for one in _within_article(list(own))]
    # Sure accounts found the incidents, and vaguer ones join them.
    accounts.sort(key=lambda one: (one.dated.day is None, not one.lead.is_specific, one.dated.published or 0))
    groups: list[list[Incident]] = []
    by_key: dict[Hashable, list[_Story]] = {}
    for story in map(_Story, accounts):
        keys, place_keys = _keys(story)
        sought = keys if story.account.dated.day is not None else keys + place_keys
        best_strength = 0
        for other in dict.fromkeys(other for key in sought if key in by_key for other in by_key[key][-_MOST_COMPARED:]):
            if other.group is not story.group:
                strength = _strength(story, other)
                if strength > best_strength and not _told_apart(story.account, other.group):
                    story.group, best_strength = other.group, strength
        if best_strength:
            story.group.append(story.account)
        else:
            groups.append(story.group)
        for key in keys + place_keys:
            by_key.setdefault(key, []).append(story)
    return [group[0] if len(group) == 1 else join(group) for group in groups]


def join(incidents: Iterable[Incident]) -> Incident:
    return Incident([scene for incident in incidents for scene in incident.scenes])


def _within_article(scenes: list[Scene]) -> list[Incident]:
    if len(scenes) == 1:
        return [Incident(scenes)]
    groups: list[list[Scene]] = []
    for scene in sorted(scenes, key=lambda scene: not scene.is_specific):
        group = next((group for group in groups[-_MOST_COMPARED:] if _repeats(scene, group[0])), None)
        if group:
            group.append(scene)
        else:
            groups.append([scene])
    return [Incident(group) for group in groups]


def _repeats(scene: Scene, earlier: Scene) -> bool:
    if scene.glosses and scene.mention == earlier.mention + 1:
        return True
    gap = days_apart(scene, earlier)
    if gap > 1:
        return False
    near = closeness(scene, earlier)
    if not near:
        return False
    if near == Closeness.SAME_BLOCK and same_family(scene.type, earlier.type) and not gap:
        return True
    has_own_hour = scene.minute is not None and earlier.minute is not None
    return not hours_differ(scene, earlier) and (same_family(scene.type, earlier.type) or not has_own_hour) and not gap


def _keys(story: _Story) -> tuple[list[Hashable], list[Hashable]]:
    """What a story shares with any other of the same incident: with a day to go by, and with only its place."""
    account = story.account
    day, family = account.dated.day, family_of(account.type)
    spots: set[Hashable] = set()
    place_keys: list[Hashable] = []
    for scene in account.scenes:
        if scene.address:
            names = [street.name for street in streets_of(scene.address)]
            spots.update(names)
            place_keys.append((frozenset(names), scene.address.block, account.type))
        if scene.location and scene.is_placed:
            north, east = scene.location.latitude / _CELL_DEGREES, scene.location.longitude / _CELL_DEGREES
            rows = int(north - _CELL_MARGIN), int(north + _CELL_MARGIN)
            spots.update(product(rows, (int(east - _CELL_MARGIN), int(east + _CELL_MARGIN))))
    periods = () if day is None else sorted({(day - 1) // _PERIOD_DAYS, (day + 1) // _PERIOD_DAYS})
    timed = product(sorted(spots, key=str) if len(spots) > 1 else spots, periods, (family,))
    return [*story.people, *story.passages, *timed], place_keys


def _strength(one: _Story, two: _Story) -> int:
    """How surely two stories tell of one incident; 0 if they do not."""
    story, other = one.account, two.account
    a, b = story.dated, other.dated
    gap = days_apart(a, b)
    same_people, copied = not one.people.isdisjoint(two.people), not one.passages.isdisjoint(two.passages)
    if gap > 2 and not (same_people or copied):
        return 0
    near = max([closeness(first, second) for first in story.scenes for second in other.scenes])
    if a.from_table and b.from_table:
        return int(near == Closeness.SAME_BLOCK and a.day is not None and a.day == b.day and a.type == b.type)
    if copied and near:
        return 9
    related = same_family(story.type, other.type)
    if same_people and near:
        return 5 + near
    if not related or not near or gap > 2:
        return 0
    if a.day is None or b.day is None:
        known = a.first_day is not None and b.first_day is not None
        rare = story.type in _RARE_TYPES
        if near == Closeness.SAME_BLOCK:
            return int(story.type == other.type and (known or rare))
        # Stories that give only the street are of one case if they come close together, and nothing sets them apart.
        same_run = abs((a.published or 0) - (b.published or 0)) <= _RUN_OF_STORIES_DAYS
        return int(rare and story.type == other.type and same_run and story.lead.address == other.lead.address)
    if near == Closeness.SAME_BLOCK:
        return 4 - gap if story.type == other.type == "homicide" or (gap <= 1 and not hours_differ(a, b)) else 0
    return 2 - gap if not hours_differ(a, b) and (not gap or story.type == other.type) else 0


def _told_apart(story: Incident, group: list[Incident]) -> bool:
    """A round-up that lists two incidents has said that they are two."""
    return any(member.lead.article == story.lead.article for member in group[-_MOST_COMPARED:]) and (
        story.dated.minute is not None
    )
