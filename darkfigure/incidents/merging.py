"""Scenes become incidents: repeated mentions, copies and follow-ups merge, and a round-up splits.

Two accounts are compared by levels, whose fitted weights add up to the log-odds that they are one incident.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files
from itertools import groupby, product
from operator import attrgetter

import msgspec

from darkfigure.incidents.scenes import Incident, Scene
from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.similarity import MISSPELT, street_similarity
from geo.projection import METRES_A_DEGREE

_FAMILIES = {"homicide": "assault", "weapons": "assault", "minor_assault": "assault", "vehicle_theft": "theft"}
_RARE_TYPES = ("homicide", "sexual", "arson")
_NEAR_M, _DISTRICT_M = 300, 2000
_SURE_SCENE, _SURE_DAY = 0.9, 0.8
_ROUND_UP_PLACES = 4
_RUN_OF_STORIES_DAYS = 45
_PERIOD_DAYS = 6
_CELL_DEGREES, _CELL_MARGIN = 0.01, 0.2
_MOST_COMPARED = 30  # the latest accounts under one key; keeps a busy block from costing its square


class Closeness(IntEnum):
    FAR = 0
    DISTRICT = 1
    UNMEASURED = 2
    SAME_STREET = 3  # a few blocks apart, or at a distance that is not known
    NEAR = 4
    SAME = 5


@cache
def fitted_merge_weights() -> dict[str, float]:
    return msgspec.json.decode((files(__package__) / "merge_weights.json").read_bytes(), type=dict[str, float])


def merge_scenes(scenes: Iterable[Scene]) -> list[Incident]:
    """`scenes` come grouped by article."""
    accounts = [one for _, own in groupby(scenes, attrgetter("article")) for one in accounts_in(list(own))]
    # Sure accounts found the incidents, and vaguer ones join them.
    accounts.sort(key=lambda one: (one.dated.day is None, not one.lead.is_specific, one.dated.published or 0))
    groups: list[list[Incident]] = []
    by_key: dict[Hashable, list[tuple[Incident, int]]] = {}
    for account in accounts:
        keys, place_keys = _keys(account)
        sought = keys if account.date_probability >= _SURE_DAY and account.dated.day is not None else keys + place_keys
        others = dict(pair for key in sought if key in by_key for pair in by_key[key][-_MOST_COMPARED:])
        chances = [
            (same_incident_probability(account, other), number)
            for other, number in others.items()
            # What its own story tells apart from it stays apart.
            if all(member.lead.article != account.lead.article for member in groups[number][-_MOST_COMPARED:])
        ]
        chance, number = max(chances, default=(0.0, 0))
        if chance < 0.5:
            account.repeat_probability, number = max(chance, account.repeat_probability), len(groups)
            groups.append([])
        groups[number].append(account)
        for key in keys + place_keys:
            by_key.setdefault(key, []).append((account, number))
    return [group[0] if len(group) == 1 else join(group) for group in groups]


def join(incidents: list[Incident]) -> Incident:
    joined = Incident([scene for incident in incidents for scene in incident.scenes])
    joined.repeat_probability = min(incident.repeat_probability for incident in incidents)
    return joined


def accounts_in(scenes: list[Scene]) -> list[Incident]:
    """One story's incidents. The surest scenes found them."""
    if len(scenes) == 1:
        return [Incident(scenes)]
    accounts: list[Incident] = []
    round_up = is_round_up(scenes)
    for scene in sorted(scenes, key=lambda one: (not one.is_specific, one.scene_probability < _SURE_SCENE)):
        single = Incident([scene])
        latest = range(max(0, len(accounts) - _MOST_COMPARED), len(accounts))
        chances = ((_probability(levels(single, accounts[at], round_up=round_up)), at) for at in latest)
        chance, at = max(chances, default=(0.0, 0))
        if chance < 0.5:
            single.repeat_probability = chance
            accounts.append(single)
        else:
            single.repeat_probability = accounts[at].repeat_probability
            accounts[at] = join([accounts[at], single])
    return accounts


def is_round_up(scenes: list[Scene]) -> bool:
    return len({scene.address for scene in scenes if scene.address and scene.is_specific}) >= _ROUND_UP_PLACES


def same_incident_probability(one: Incident, two: Incident) -> float:
    """Judged on the news alone."""
    return _probability(levels(one, two))


def _probability(found: Iterable[str]) -> float:
    weights = fitted_merge_weights()
    return 1 / (1 + math.exp(-sum(weights[level] for level in found)))


def levels(one: Incident, two: Incident, *, round_up: bool = False) -> Iterator[str]:
    a, b = one.dated, two.dated
    told = "one story" if not one.articles.isdisjoint(two.articles) else "two stories"
    pairs = list(product(one.scenes[:_MOST_COMPARED], two.scenes[:_MOST_COMPARED]))
    near = max(closeness(*pair) for pair in pairs)
    days = _day_level(one, two)
    yield f"{told}, place {near.name.lower()}"
    yield f"{told}, day {days}"
    if a.minute is not None and b.minute is not None:
        apart = abs((a.minute - b.minute + 720) % 1440 - 720)
        yield f"{told}, hour {'same' if apart <= 20 else 'close' if apart <= 100 else 'differs'}"
    if one.type != two.type:
        yield f"{told}, type {'akin' if family_of(one.type) == family_of(two.type) else 'differs'}"
    elif one.type in _RARE_TYPES and told == "two stories" and (one.type == "homicide" or not one.lead.place):
        yield "rare type" if days != "undated" or not _in_one_run(a, b) else "rare type, stories close together"
    yield from _detail_levels(one, two, told)
    if told == "two stories":
        if a.from_table and b.from_table:
            yield "two rows of a table" if days == "same" else "rows of a table on other days"
        if any(first.passage and first.passage == second.passage for first, second in pairs):
            yield "copied passage"
    elif any(
        abs(first.mention - second.mention) == 1 and max(first, second, key=_order).glosses for first, second in pairs
    ):
        yield "one says where the other is"
    elif near <= Closeness.UNMEASURED:
        if round_up:
            yield "round-up"
        if min(one.confidence, two.confidence) >= _SURE_SCENE and one.lead.is_specific and two.lead.is_specific:
            yield "both surely scenes"


def _order(scene: Scene) -> int:
    return scene.mention


def _day_level(one: Incident, two: Incident) -> str:
    a, b = one.dated, two.dated
    if not (a.days and b.days) or a.first_day is None or b.first_day is None:
        told_before = a.days and b.days and (a.days[0] > b.days[1] + 1 or b.days[0] > a.days[1] + 1)
        return "differs" if told_before else "undated"
    if a.day is not None and b.day is not None and abs(a.day - b.day) <= 1:
        return "same" if a.day == b.day else "next"
    if a.days[0] <= b.days[1] and b.days[0] <= a.days[1]:
        return "overlaps"
    return "differs" if min(one.date_probability, two.date_probability) >= _SURE_DAY else "may differ"


def _in_one_run(a: Scene, b: Scene) -> bool:
    return abs((a.published or 0) - (b.published or 0)) <= _RUN_OF_STORIES_DAYS


def _detail_levels(one: Incident, two: Incident, told: str) -> Iterator[str]:
    for name, (own, other) in {
        f"{told}, people": (one.people, two.people),
        f"{told}, victims' ages": [{v.age for s in side.scenes for v in s.victims if v.age} for side in (one, two)],
        "victims' sex": [{v.sex for s in side.scenes for v in s.victims if v.sex} for side in (one, two)],
        "case numbers": [{case.number for s in side.scenes for case in s.case_numbers} for side in (one, two)],
        "subtypes": [{side.subtype} - {None} for side in (one, two)],
    }.items():
        if own and other:
            yield f"{name} {'differ' if own.isdisjoint(other) else 'agree'}"


def _keys(account: Incident) -> tuple[list[Hashable], list[Hashable]]:
    """What an account shares with any other of the same incident: with a day to go by, and with only its place."""
    day, family = account.dated.day, family_of(account.type)
    spots: set[Hashable] = set()
    keys: list[Hashable] = [*account.people]
    place_keys: list[Hashable] = []
    for scene in account.scenes:
        keys += filter(None, [scene.passage, *(case.number for case in scene.case_numbers)])
        if scene.address:
            names = [street.name for street in streets_of(scene.address)]
            spots.update(names)
            place_keys.append((frozenset(names), scene.address.block, family))
        if scene.place:
            spots.add(scene.place)
            place_keys.append((scene.place, family))
        if scene.location and scene.is_placed:
            north, east = scene.location.latitude / _CELL_DEGREES, scene.location.longitude / _CELL_DEGREES
            rows = int(north - _CELL_MARGIN), int(north + _CELL_MARGIN)
            spots.update(product(rows, (int(east - _CELL_MARGIN), int(east + _CELL_MARGIN))))
    periods = () if day is None else sorted({(day - 1) // _PERIOD_DAYS, (day + 1) // _PERIOD_DAYS})
    return [*keys, *product(sorted(spots, key=str), periods)], place_keys


def closeness(a: Scene, b: Scene) -> Closeness:
    if a.place and a.place == b.place:
        return Closeness.SAME
    first, second, metres = a.address, b.address, _metres_apart(a, b)
    if first and second and (shared := _shared_streets(streets_of(first), streets_of(second))):
        blocks = (
            None if first.block is None or second.block is None else abs(first.block - second.block) // BLOCK_NUMBERS
        )
        if blocks == 0 or (blocks is None and shared >= 2):
            return Closeness.NEAR if a.place and b.place else Closeness.SAME
        if blocks == 1 or metres <= _NEAR_M:
            return Closeness.NEAR
        if (blocks is None and (math.isnan(metres) or not (a.is_specific and b.is_specific))) or 0 < (blocks or 0) <= 5:
            return Closeness.SAME_STREET
    if math.isnan(metres):
        return Closeness.UNMEASURED
    return Closeness.NEAR if metres <= _NEAR_M else Closeness.DISTRICT if metres <= _DISTRICT_M else Closeness.FAR


def streets_of(address: Address | None) -> tuple[Street, ...]:
    return (address.street, *address.cross) if address else ()


def family_of(kind: str) -> str:
    """Types that stories and police often give for the same incident."""
    return _FAMILIES.get(kind, kind)


def _shared_streets(first: tuple[Street, ...], second: tuple[Street, ...]) -> int:
    return sum(
        any(one == two or (one.name[:1] == two.name[:1] and street_similarity(one, two) >= MISSPELT) for two in second)
        for one in first
    )


def _metres_apart(a: Scene, b: Scene) -> float:
    if not (a.location and b.location and a.is_placed and b.is_placed):
        return math.nan
    # One pair at a time, where the array version in geo.projection would be ten times slower.
    east = (a.location.longitude - b.location.longitude) * math.cos(math.radians(a.location.latitude))
    return math.hypot(east, a.location.latitude - b.location.latitude) * METRES_A_DEGREE
