"""Turn an event into the words that a reporter might use."""

import re
import tomllib
from datetime import date, datetime
from pathlib import Path
from random import Random

from data.sample_town.events import Event
from data.sample_town.streets import Segment
from data.sample_town.surroundings import Place

OFFENCES = tomllib.loads(Path(__file__).with_name("offences.toml").read_text(encoding="utf8"))
PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf8"))
_MONTHS = ("Jan.", "Feb.", "March", "April", "May", "June", "July", "Aug.", "Sept.", "Oct.", "Nov.", "Dec.")
# fmt: off
_SUFFIXES = {
    "St": "Street", "Ave": "Avenue", "Blvd": "Boulevard", "Pkwy": "Parkway", "Rd": "Road", "Dr": "Drive",
    "Ln": "Lane", "Ter": "Terrace", "Ct": "Court", "Pl": "Place", "Cir": "Circle",
}
# fmt: on


def spelt_out(street: str) -> str:
    name, suffix = street.rsplit(" ", 1)
    return f"{name} {_SUFFIXES.get(suffix, suffix)}"


def month_and_day(day: date) -> str:
    return f"{_MONTHS[day.month - 1]} {day.day}"


def clock(when: datetime) -> str:
    minutes = when.minute // 15 * 15 or (10 if when.hour % 12 == 0 else 0)  # nobody writes 12 a.m.
    return f"{when.hour % 12 or 12}{f':{minutes}' if minutes else ''} {'a.m.' if when.hour < 12 else 'p.m.'}"


class Wording:
    def __init__(self, segments: list[Segment], places: list[Place], random: Random) -> None:
        self._segments = segments
        self._places = {place.name: place for place in places}
        self._random = random

    def say(self, choices: str | list[str], slots: dict[str, str], *, capital: bool = True) -> str:
        text = choices if isinstance(choices, str) else self._random.choice(choices)
        while "{" in text:
            text = re.sub(r"\{(\w+)\}", lambda slot: slots.get(slot[1]) or self._name("witness_names"), text)
        text = re.sub(r"\[(.*?)\]", lambda choice: self._random.choice(choice[1].split("|")), text)
        text = re.sub(r"\b([Aa]) (?=18-|8\d-|apartment)", r"\1n ", text).replace("..", ".")
        return text[0].upper() + text[1:] if capital else text

    def slots(self, event: Event, published: date, paper: str) -> dict[str, str]:
        """The words for one article. Slots may hold choices and other slots; {witness} is a new name each time."""
        random, segment, offence = self._random, event.segment, OFFENCES[event.kind]
        home, other = random.sample(self._segments, 2)
        where = self._where(event)
        return {
            "where": where,
            "where_to": "to " + re.sub(r"^(in|near|at|on) ", "", where),
            "when": self._when(event.when, published),
            "day": month_and_day(event.when),
            "dated": f"on {month_and_day(event.when)}",
            "full_date": f"{month_and_day(event.when)}, {event.when.year}",
            "weekday": f"{event.when:%A}",
            "month": f"{event.when:%B}",
            "year": f"{event.when:%Y}",
            "today": f"{date.fromordinal(published.toordinal() - 1):%A}",
            "street": spelt_out(segment.street),
            "area": segment.area.name,
            "paper": paper.split()[-1],
            "noun": offence.get("noun", ""),
            "charge": offence.get("charge", ""),
            "said": random.choice(PHRASES["recorded_source" if event.recorded else "other_source"]),
            "age": str(int(random.triangular(18, 62, 21))),
            "man": "[a {age}-year-old man|a {age}-year-old man|a man|a Quillhaven man]",
            "woman": "[a {age}-year-old woman|a woman]",
            "person": "[a {age}-year-old man|a {age}-year-old woman|a Vellum College student|a restaurant worker]",
            "suspect": self._name("first_names"),
            "small_sum": str(random.randrange(20, 300, 10)),
            "large_sum": f"{random.randrange(1200, 9000, 100):,}",
            "home_block": _block(home),
            "other_block": _block(other),
            "other_address": f"{other.first + 5} {spelt_out(other.street)}",
            "hospital": self._address("Tarn Valley Hospital"),
            "hospital_block": _block(self._places["Tarn Valley Hospital"].segment),
            "court": self._address("Tarn County Courthouse"),
            "city_hall": self._address("City Hall"),
            "station": self._address("Police headquarters"),
        }

    def _name(self, first_names: str) -> str:
        first, start, end = (self._random.choice(PHRASES[key]) for key in (first_names, "name_starts", "name_ends"))
        return f"{first} {start}{end}"

    def _address(self, name: str) -> str:
        place = self._places[name]
        return f"{place.number} {spelt_out(place.segment.street)}"

    def _where(self, event: Event) -> str:
        segment, chance = event.segment, self._random.random()
        street = spelt_out(segment.street)
        if segment.cross and (event.at_corner or chance < 0.08):
            lead_in = self._random.choice(["near", "at the corner of", "near the intersection of"])
            return f"{lead_in} {street} and {spelt_out(segment.cross)}"
        if chance > 0.9 and event.kind in ("shop_robbery", "shop_burglary", "arson", "vandalism", "fight"):
            return f"at {self._random.randint(segment.first + 1, segment.last + 1)} {street}"
        return f"{'on' if chance > 0.8 else 'in'} the {_block(segment)}"

    def _when(self, when: datetime, published: date) -> str:
        if (published - when.date()).days > 5:
            return f"[on|about {clock(when)} on] {month_and_day(when)}"
        day = f"{when:%A}"
        part = ("early {}", "{} morning", "{} afternoon", "{} evening", "{} night")[
            sum(when.hour >= hour for hour in (6, 12, 17, 20))
        ].format(day)
        return f"[{part}|{part}|about {clock(when)} {day}|around {clock(when)} {day}|shortly after {clock(when)} {day}]"


def _block(segment: Segment) -> str:
    return f"{segment.block} block of {spelt_out(segment.street)}"
