"""A scene is one mention of where an incident happened. An incident is all the scenes that tell of it."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from darkfigure.days import to_date
from extraction.article import CaseNumber, Victim
from extraction.incident_types import SUBTYPES
from geo.addresses.address import Address
from geo.geocoding.location import Location

LONGEST_LOOK_BACK_DAYS = 3650
_SHORT_STREET_RADIUS_M = 600
_FRESH_DAYS = 7

Value = TypeVar("Value", bound=Hashable)


class Scene(Struct, kw_only=True, gc=False):
    mention: int  # its row in the mentions table
    article: int  # its row in the articles table
    address: Address | None
    location: Location | None
    type: str
    scene_probability: float = 1.0
    type_probability: float = 1.0
    event: str = "crime"
    crime_probability: float = 1.0
    subtype: str | None = None
    weapon: str | None = None
    death_probability: float = 0.0
    hit: bool | None = None
    victims: Sequence[Victim] = ()
    force: str | None = None
    case_numbers: Sequence[CaseNumber] = ()
    place: str | None = None  # a named place: the study's own name for it, or else the story's
    place_kind: str | None = None  # such as "a residence hall", which stands for the name where that is withheld
    published_minute: int | None = None
    date_probability: float = 1.0
    day: int | None = None  # the likeliest
    first_day: int | None = None  # None where the text sets no earliest day
    last_day: int | None = None
    published: int | None = None
    minute: int | None = None
    town: str | None = None
    circumstance: str | None = None
    people: frozenset[int] = frozenset()
    passage: int = 0
    from_table: bool = False
    among_others: bool = False  # its story gives other scenes at other places
    glosses: bool = False  # it only says where the mention before it is: "at 12 Alder St, near 4th and Birch"

    # Worked out from the fields above, once, because merging asks for them millions of times.
    days: tuple[int, int] | None = None  # on which it can have happened; if undated, the years before the story
    is_specific: bool = False  # it names a block, a house or a crossing, rather than a whole street
    is_placed: bool = False
    is_bounded: bool = False  # it is known at least to a short street, so the ground around it can be searched

    def __post_init__(self) -> None:
        first, last = self.first_day, self.published if self.last_day is None else self.last_day
        self.days = None if last is None else ((last - LONGEST_LOOK_BACK_DAYS if first is None else first), last)
        address, location = self.address, self.location
        self.is_placed = location is not None and location.mappable
        self.is_bounded = location is not None and (self.is_placed or location.radius_m <= _SHORT_STREET_RADIUS_M)
        numbered = address is not None and (address.number is not None or bool(address.cross))
        self.is_specific = numbered or bool(self.place) or (self.is_placed and not address)


class Incident:
    """Scenes in, and what they agree on out."""

    __slots__ = ("dated", "lead", "repeat_probability", "scenes", "type", "vouched")

    def __init__(self, scenes: list[Scene]) -> None:
        self.scenes = scenes
        self.repeat_probability = 0.0  # that it is another incident over again
        self.vouched = False  # a reviewer has read it
        if len(scenes) == 1:
            self.lead = self.dated = scenes[0]
            self.type = scenes[0].type
            return
        places = Counter((scene.address, scene.place) for scene in scenes)
        self.lead = max(
            scenes,
            key=lambda s: (
                s.event == "crime",
                s.is_specific and (s.is_placed or not s.place),
                s.is_placed,
                places[s.address, s.place] * s.scene_probability,
            ),
        )
        self.dated = _best_dated(scenes)
        # A victim who dies later turns an assault into a homicide, so one sure voice is enough.
        fatal = any(s.type == "homicide" and s.type_probability >= 0.7 for s in scenes)
        self.type = "homicide" if fatal else _vote((s.type, s.type_probability) for s in scenes) or scenes[0].type

    @property
    def articles(self) -> set[int]:
        return {scene.article for scene in self.scenes}

    @property
    def people(self) -> frozenset[int]:
        return self.lead.people if len(self.scenes) == 1 else frozenset().union(*(s.people for s in self.scenes))

    @property
    def town(self) -> str | None:
        if len(self.scenes) == 1:
            return self.lead.town
        return _vote((scene.town, 1.0) for scene in self.scenes if scene.town)

    @property
    def circumstance(self) -> str | None:
        told = [scene for scene in self.scenes if scene.circumstance]
        if not told or 3 * len({scene.article for scene in told}) < len(self.articles):
            return None
        return _vote((scene.circumstance, 1.0) for scene in told)

    @property
    def subtype(self) -> str | None:
        return _vote((scene.subtype, 1.0) for scene in self.scenes if scene.subtype in SUBTYPES.get(self.type, ()))

    @property
    def weapon(self) -> str | None:
        return _vote((scene.weapon, 1.0) for scene in self.scenes if scene.weapon)

    @property
    def hit(self) -> bool | None:
        return _vote((scene.hit, 1.0) for scene in self.scenes if scene.hit is not None)

    @property
    def death_probability(self) -> float:
        """The latest stories know best, because a victim may die after the first."""
        latest = max(scene.published or 0 for scene in self.scenes)
        told = [scene.death_probability for scene in self.scenes if (scene.published or 0) == latest]
        return max(told) if self.type == "homicide" else sum(told) / len(told)

    @property
    def confidence(self) -> float:
        return max(scene.scene_probability for scene in self.scenes)

    @property
    def type_probability(self) -> float:
        """The stories' mean. Those written before a victim died have no say against a homicide."""
        if len(self.scenes) == 1:
            return self.lead.type_probability
        since = min(scene.published or 0 for scene in self.scenes if scene.type == self.type)
        by_story: dict[int, float] = {}
        for scene in self.scenes:
            if scene.type == self.type or self.type != "homicide" or (scene.published or 0) > since:
                support = scene.type_probability if scene.type == self.type else 1 - scene.type_probability
                by_story[scene.article] = max(support, by_story.get(scene.article, 0.0))
        return sum(by_story.values()) / len(by_story)

    @property
    def event(self) -> str:
        """One story of a crime is enough, unless another says that the report was unfounded."""
        events = {scene.event for scene in self.scenes}
        return next((event for event in ("unfounded", "crime") if event in events), self.lead.event)

    @property
    def crime_probability(self) -> float:
        return max(scene.crime_probability for scene in self.scenes)

    @property
    def date_probability(self) -> float:
        """Stories that give the same day bear each other out."""
        dated = self.dated
        by_story: dict[int, float] = {}
        for scene in self.scenes:
            if scene is dated or (scene.day is not None and scene.day == dated.day):
                by_story[scene.article] = max(scene.date_probability, by_story.get(scene.article, 0.0))
        return (1 - math.prod(1 - sure for sure in by_story.values())) * (1 if self.day_a_year_on is None else 0.4)

    @property
    def day_a_year_on(self) -> int | None:
        """A notice dated a year before its own publication, almost to the day, may have the wrong year."""
        day, published = self.dated.day, min((s.published for s in self.scenes if s.published), default=None)
        if day is None or published is None or not 365 <= published - day <= 365 + _FRESH_DAYS:
            return None
        told = to_date(day)
        return day + (told.replace(year=told.year + 1, day=1) - told.replace(day=1)).days


def minute_of(time: str | None) -> int | None:
    return int(time[:2]) * 60 + int(time[3:5]) if time else None


def _best_dated(scenes: list[Scene]) -> Scene:
    """The day that the stories most surely give; with no day, the narrowest period."""
    votes: dict[int | None, float] = defaultdict(float)
    for scene in scenes:
        votes[scene.day] += scene.date_probability if scene.day is not None else 0

    def doubt(scene: Scene) -> tuple[float, float, bool, float, int]:
        width = scene.days[1] - scene.days[0] if scene.days else math.inf
        return -votes[scene.day], width, scene.minute is None, -scene.date_probability, scene.published or 0

    return min(scenes, key=doubt)


def _vote(ballots: Iterable[tuple[Value, float]]) -> Value | None:
    totals: dict[Value, float] = {}
    for value, weight in ballots:
        totals[value] = totals.get(value, 0.0) + weight
    return max(totals, key=totals.__getitem__) if totals else None
