"""Scenes become incidents: repeated mentions, copies and follow-ups merge, and a round-up splits."""

from collections.abc import Hashable, Iterable
from itertools import groupby, product
from operator import attrgetter

from darkfigure.linking.likeness import (
    Closeness,
    closeness,
    days_apart,
    family_of,
    hours_differ,
    same_family,
    streets_of,
)
from darkfigure.linking.scene import Incident, Scene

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
    shelf: dict[Hashable, list[_Story]] = {}
    for story in map(_Story, accounts):
        keys, place_keys = _keys(story)
        sought = keys if story.account.dated.day is not None else keys + place_keys
        best_strength = 0
        for other in dict.fromkeys(other for key in sought if key in shelf for other in shelf[key][-_MOST_COMPARED:]):
            if other.group is not story.group:
                strength = _strength(story, other)
                if strength > best_strength and not _told_apart(story.account, other.group):
                    story.group, best_strength = other.group, strength
        if best_strength:
            story.group.append(story.account)
        else:
            groups.append(story.group)
        for key in keys + place_keys:
            shelf.setdefault(key, []).append(story)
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
