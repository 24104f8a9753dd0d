"""Vellum College: its buildings, what happens in them, its own force's log, and the alerts that it sends."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from shapely import Point

from data.sample_town.events import NIGHT, Event, Pattern, draw_events
from data.sample_town.plan import CAMPUS, CAMPUS_BUILDINGS
from data.sample_town.streets import Segment
from data.sample_town.surroundings import LAST_DAY, RECORDS_BEGIN, Day
from data.sample_town.wording import OFFENCES, PHRASES, Wording, clock, month_and_day
from extraction.article import Article

LOG_HEADER = "Case #,Date/Time Reported,Date/Time Occurred,Nature,General Location,Disposition"
_SENDER = "Vellum College Police"
_ALERTS = PHRASES["alerts"]
_NEARBY_M = 450  # the college also warns of crimes in the streets around it, which the town's police record
_HALLS = [name for name, (category, _) in CAMPUS_BUILDINGS.items() if category == "residence hall"]
_PETTY = {"bike_theft": 30, "package_theft": 24, "vandalism": 16, "trespass": 12, "drugs": 10, "disorder": 10}
_PATTERNS = (
    (list(CAMPUS_BUILDINGS), Pattern(_PETTY | {"fight": 5, "street_robbery": 1}, lambda _: 70, term=4)),
    (_HALLS, Pattern({"house_burglary": 1}, lambda _: 5, term=9)),
    (_HALLS, Pattern({"rape": 1, "groping": 1}, lambda _: 4, hours=NIGHT, weekend=3, term=9)),
    # The dark figure: told to a dean, who must warn the campus, and never to the police.
    (_HALLS, Pattern({"rape": 1, "groping": 1}, lambda _: 1, hours=NIGHT, weekend=3, term=9, recorded=False)),
)


def make_campus_events(segments: list[Segment], days: list[Day], random: Random) -> list[Event]:
    doors = {
        name: min(segments, key=lambda segment: segment.line.distance(Point(position)))
        for name, (_, position) in CAMPUS_BUILDINGS.items()
    }
    events = []
    for buildings, pattern in _PATTERNS:
        for year in range(RECORDS_BEGIN.year, LAST_DAY.year + 1):
            names = random.choices(buildings, k=int(pattern.a_year(year) * random.uniform(0.7, 1.3) + random.random()))
            drawn = draw_events(pattern, [doors[n] for n in names], [d for d in days if d.date.year == year], random)
            events += [replace(e, at_corner=False, building=name) for e, name in zip(drawn, names, strict=True)]
    return sorted(events, key=lambda event: event.when)


def log_rows(events: list[Event], random: Random) -> Iterator[tuple[Event, Sequence[object]]]:
    """A daily crime log as colleges publish it: a building's name in place of an address, and no coordinates."""
    cases: Counter[int] = Counter()
    for event in events:
        if not event.recorded:
            continue
        reported = _reported(event)
        cases[reported.year] += 1
        room = f", Room {random.randint(101, 420)}" if event.building in _HALLS and random.random() < 0.2 else ""
        times = (f"{when:%m/%d/%Y %H:%M}" for when in (reported, event.when))
        case, nature = f"VC{reported:%y}-{cases[reported.year]:03}", OFFENCES[event.kind]["police"]
        yield event, (case, *times, nature, f"{event.building}{room}", random.choice(["Open", "Closed", "Referred"]))


def send_alerts(events: list[Event], wording: Wording, random: Random) -> dict[Article, list[Event]]:
    """The alerts in the order sent, each with the incident that it tells of."""
    alerts = {}
    for event in events:
        if event.kind not in _ALERTS["kinds"] or not RECORDS_BEGIN <= event.when.date() < LAST_DAY - timedelta(3):
            continue
        kind = _ALERTS["kinds"][event.kind]
        if event.building:
            chance = kind["chance"] if event.recorded else 1
        else:
            chance = 0.15 * (event.kind == "street_robbery" and event.segment.line.distance(CAMPUS) < _NEARBY_M)
        if random.random() < chance:
            sent = _reported(event) + timedelta(minutes=random.randint(20, 150))
            alerts[_alert(event, sent, wording)] = [event]
    return dict(sorted(alerts.items(), key=lambda pair: (pair[0].published, pair[0].published_minute)))


def _reported(event: Event) -> datetime:
    """A sexual offence is often reported a day or two later."""
    longest = 3000 if event.kind in ("rape", "groping") else 90
    return event.when + timedelta(minutes=Random(str(event.when)).randint(5, longest))


def _alert(event: Event, sent: datetime, wording: Wording) -> Article:
    kind, slots = _ALERTS["kinds"][event.kind], wording.slots(event, sent.date(), _SENDER)
    place = event.building or re.sub(r"^(in|on|at|near) (the )?((corner|intersection) of )?", "", slots["where"])
    if event.building:
        slots["where"] = f"{'in' if event.building in _HALLS and kind['indoors'] else 'outside'} {event.building}"
    label = wording.say(kind["label"], slots)
    summary = wording.say(kind["summaries"], slots)
    source = wording.say(_ALERTS["recorded_source" if event.recorded else "other_source"], slots)
    if sent.year < 2019:
        paragraphs = [f"{summary[:-1]} {slots['where']} {wording.say(slots['when'], {}, capital=False)}. {source}"]
    else:  # the college took up a form
        day = f"{event.when:%A}, {month_and_day(event.when)}, {event.when.year}"
        form = f"Incident: {label}\nDate and time: {day}, about {clock(event.when)}\nLocation: {place}"
        paragraphs = [form, f"Summary: {summary} {source}"]
    text = "\n\n".join([*paragraphs, wording.say(kind["advice"], slots), _ALERTS["footer"]])
    url = f"https://police.vellum.example/alerts/{sent:%Y%m%d-%H%M}"
    minute = sent.hour * 60 + sent.minute
    return Article("", f"Timely warning: {label}", sent.date().isoformat(), text, _SENDER, url, minute)
