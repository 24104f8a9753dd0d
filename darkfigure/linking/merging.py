"""Scenes become incidents: repeated mentions, copies and follow-ups merge, and a round-up splits."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from darkfigure.linking.likeness import Closeness, closeness, days_apart, hours_differ, same_family, streets_of
from darkfigure.linking.scene import Incident, Scene

_WEEK = 8
_CELL_DEGREES = 0.01
_CELL_MARGIN = 0.15
_MOST_COMPARED = 30  # the latest entries under one key; keeps a busy block from costing its square
_RARE_TYPES = ("homicide", "sexual", "arson")


def merge_scenes(scenes: Iterable[Scene]) -> list[Incident]:
    """`scenes` come grouped by article."""
    stories = [story for _, own in groupby(scenes, lambda scene: scene.article) for story in _within_article(list(own))]
    # Sure accounts found the incidents, and vaguer ones join them.
    stories.sort(key=lambda s: (s.dated.day is None, not s.lead.is_specific, s.dated.published or 0))
    groups: list[list[Incident]] = []
    shelf: dict[Hashable, list[tuple[int, Incident]]] = defaultdict(list)
    for story in stories:
        keys = list(_keys(story))
        best, best_strength = len(groups), 0
        for number, other in {id(e[1]): e for key in keys for e in shelf.get(key, ())[-_MOST_COMPARED:]}.values():
            strength = _strength(story, other)
            if strength > best_strength and not _told_apart(story, groups[number]):
                best, best_strength = number, strength
        if best == len(groups):
            groups.append([])
        groups[best].append(story)
        for key in keys:
            shelf[key].append((best, story))
    return [group[0] if len(group) == 1 else join(group) for group in groups]


def join(incidents: Iterable[Incident]) -> Incident:
    return Incident([scene for incident in incidents for scene in incident.scenes])


def _within_article(scenes: list[Scene]) -> list[Incident]:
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


def _keys(story: Incident) -> Iterator[Hashable]:
    """What a story shares with any other that may tell of the same incident."""
    day = story.dated.day
    weeks = {(day - 2) // _WEEK, (day + 2) // _WEEK} if day is not None else set()
    for scene in story.scenes:
        yield from scene.people
        if scene.passage:
            yield scene.passage
        streets = streets_of(scene.address)
        if scene.address and scene.is_specific:
            yield frozenset(street.name for street in streets), scene.address.block
        for street in streets:
            yield from ((street.name, week) for week in weeks)
        if scene.location and scene.is_placed:
            north, east = scene.location.latitude / _CELL_DEGREES, scene.location.longitude / _CELL_DEGREES
            for row in {int(north - _CELL_MARGIN), int(north + _CELL_MARGIN)}:
                for column in {int(east - _CELL_MARGIN), int(east + _CELL_MARGIN)}:
                    yield from ((row, column, week) for week in weeks)


def _strength(story: Incident, other: Incident) -> int:
    """How surely two stories tell of one incident; 0 if they do not."""
    a, b = story.dated, other.dated
    gap = days_apart(a, b)
    same_people = any(one.people & two.people for one in story.scenes for two in other.scenes)
    copied = any(one.passage and one.passage == two.passage for one in story.scenes for two in other.scenes)
    if gap > 2 and not (same_people or copied):
        return 0
    near = max(closeness(one, two) for one in story.scenes for two in other.scenes)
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
        return int(near == Closeness.SAME_BLOCK and story.type == other.type and (known or story.type in _RARE_TYPES))
    if near == Closeness.SAME_BLOCK:
        return 4 - gap if story.type == other.type == "homicide" or (gap <= 1 and not hours_differ(a, b)) else 0
    return 2 - gap if not hours_differ(a, b) and (not gap or story.type == other.type) else 0


def _told_apart(story: Incident, group: list[Incident]) -> bool:
    """A round-up that lists two incidents has said that they are two."""
    return any(member.lead.article == story.lead.article for member in group[-_MOST_COMPARED:]) and (
        story.dated.minute is not None
    )
