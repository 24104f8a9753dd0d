"""Everything that happens in Quillhaven, as a sum of patterns, each with its own places, hours and years."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import accumulate
from random import Random

from data.sample_town.plan import Position
from data.sample_town.streets import Segment
from data.sample_town.surroundings import RECORDS_BEGIN, Day, Place

# fmt: off
_ALL_DAY = (5, 4, 3, 2, 1, 1, 2, 3, 5, 5, 5, 6, 7, 6, 6, 7, 8, 8, 8, 8, 7, 7, 7, 6)
_SHOP_HOURS = (0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 5, 6, 8, 8, 9, 9, 10, 9, 8, 6, 4, 2, 1, 0)
NIGHT = (16, 15, 10, 4, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 6, 10, 14)
_EVENING = (8, 7, 5, 3, 2, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 9, 10, 10, 9)
_EVERYDAY = {
    "car_break_in": 17, "package_theft": 9, "bike_theft": 6, "house_burglary": 9, "vandalism": 14, "fight": 11,
    "car_theft": 4, "fraud": 9, "drugs": 6, "trespass": 4, "street_robbery": 1.3, "stabbing": 1.2, "rape": 0.8,
    "groping": 0.6, "arson": 0.6, "gunfire": 0.9, "shooting": 0.3, "fatal_stabbing": 0.08,
}
_SHOPS = {"shoplifting": 60, "fraud": 10, "trespass": 10, "shop_burglary": 9, "shop_robbery": 5, "car_break_in": 8}
_BARS = {"fight": 42, "disorder": 26, "vandalism": 12, "stabbing": 4, "street_robbery": 6, "groping": 4, "drugs": 6}
_PARTIES = {
    "disorder": 24, "fight": 20, "vandalism": 18, "bike_theft": 16, "house_burglary": 8, "rape": 6, "groping": 6,
}
_VIOLENCE = {
    "fight": 22, "drugs": 24, "gunfire": 15, "street_robbery": 12, "shooting": 8, "stabbing": 6, "vandalism": 10,
    "fatal_shooting": 1.6, "arson": 1.5,
}
_CARS = {"car_break_in": 60, "car_theft": 30, "vandalism": 10}
# fmt: on
_WARM_WEATHER = {"fight", "stabbing", "shooting", "gunfire", "disorder", "street_robbery", "bike_theft", "groping"}


@dataclass(frozen=True)
class Event:
    kind: str  # a key of offences.toml
    when: datetime
    segment: Segment
    at_corner: bool
    recorded: bool
    building: str | None = None  # on the campus


@dataclass(frozen=True)
class Pattern:
    kinds: Mapping[str, float]
    a_year: Callable[[int], float]
    centres: Callable[[int], Sequence[Position]] | None = None  # by year; None is all over town
    radius: float = 0
    hours: Sequence[int] = _ALL_DAY
    weekend: float = 1.15  # Friday and Saturday, with their nights, against other days
    term: float = 1
    recorded: bool = True


def _patterns(places: list[Place]) -> list[Pattern]:
    def near(category: str) -> Callable[[int], list[Position]]:
        return lambda _: [place.segment.middle.coords[0] for place in places if place.category == category]

    def ramp(start: float, end: float, years: tuple[int, int]) -> Callable[[int], float]:
        return lambda year: start + (end - start) * min(1, max(0, (year - years[0]) / (years[1] - years[0])))

    def lockdown(usual: float) -> Callable[[int], float]:
        return lambda year: usual * {2020: 0.45, 2021: 0.8}.get(year, 1)

    return [
        Pattern(_EVERYDAY, ramp(680, 560, (2015, 2024))),
        Pattern(_SHOPS, lockdown(190), near("shop"), 60, _SHOP_HOURS),
        Pattern(_BARS, lockdown(230), near("bar"), 80, NIGHT, weekend=3.2, term=1.3),
        Pattern(_PARTIES, lockdown(100), near("greek house"), 90, NIGHT, weekend=3.5, term=5),
        # One hot spot fades, one appears, and one moves east along the parkway.
        Pattern(_VIOLENCE, ramp(150, 8, (2017, 2021)), lambda _: [(430, -800)], 150, _EVENING, weekend=1.5),
        Pattern(_VIOLENCE, ramp(0, 150, (2019, 2023)), lambda _: [(1650, 230)], 140, _EVENING, weekend=1.5),
        Pattern(_CARS, lambda _: 95, lambda year: [(-700 + 185 * max(0, year - 2015), 850)], 140, _EVENING),
        # The dark figure: what reaches a reporter and never the records.
        Pattern({"rape": 3, "groping": 4, "fight": 2}, lambda _: 2.2, near("greek house"), 80, NIGHT, 3, 9, False),
        Pattern(
            {"street_robbery": 3, "gunfire": 3, "stabbing": 1},
            ramp(0, 3.4, (2018, 2021)),
            lambda _: [(560, -230)],
            110,
            _EVENING,
            recorded=False,
        ),
        Pattern(
            dict.fromkeys(["house_burglary", "vandalism", "street_robbery", "arson", "car_theft", "fight"], 1),
            lambda _: 1.8,
            recorded=False,
        ),
    ]


def make_events(segments: list[Segment], places: list[Place], days: list[Day], random: Random) -> list[Event]:
    middles = [segment.middle.coords[0] for segment in segments]
    # Blocks differ for reasons that no map shows.
    homes = [s.area.busy * min(s.line.length, 200) * random.lognormvariate(0, 0.5) for s in segments]
    events = []
    for pattern in _patterns(places):
        for year in sorted({day.date.year for day in days}):
            weights = homes
            if pattern.centres:
                centres = pattern.centres(year)
                weights = [
                    sum(math.exp(-((math.dist(m, c) / pattern.radius) ** 2) / 2) for c in centres) for m in middles
                ]
            count = int(pattern.a_year(year) * random.uniform(0.93, 1.07) + random.random())
            year_days = [day for day in days if day.date.year == year]
            events += draw_events(pattern, random.choices(segments, weights, k=count), year_days, random)
    return sorted(events, key=lambda event: event.when)


def draw_events(pattern: Pattern, scenes: list[Segment], days: list[Day], random: Random) -> list[Event]:
    def weight(day: Day, warm: bool, small_hours: bool) -> float:
        weekend = day.date.weekday() in ((5, 6) if small_hours else (4, 5))
        weather = math.exp((0.016 if warm else 0.004) * day.high - (0.5 if warm else 0.1) * min(day.rain, 1))
        return weather * (pattern.weekend if weekend else 1) * (pattern.term if day.in_term else 1)

    odds = {(w, s): list(accumulate(weight(day, w, s) for day in days)) for w in (True, False) for s in (True, False)}
    events = []
    for segment in scenes:
        [kind] = random.choices(list(pattern.kinds), list(pattern.kinds.values()))
        [hour] = random.choices(range(24), pattern.hours)
        [day] = random.choices(days, cum_weights=odds[kind in _WARM_WEATHER, hour < 5])
        when = datetime.combine(day.date, time(hour, random.randrange(60)))
        outdoors = kind in ("street_robbery", "gunfire", "fight", "shooting", "drugs", "disorder")
        at_corner = outdoors and segment.cross is not None and random.random() < 0.2
        if pattern.recorded or day.date >= RECORDS_BEGIN:
            events.append(Event(kind, when, segment, at_corner, pattern.recorded))
    return events
