"""What shapes the town's incidents: its places and its weather."""

import math
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from shapely import Point

from data.sample_town.plan import Position
from data.sample_town.streets import Segment

FIRST_DAY, LAST_DAY = date(2013, 1, 1), date(2024, 12, 31)
RECORDS_BEGIN = date(2015, 1, 1)

# A category, the point and radius around which its places lie, and their names.
_PLACES: list[tuple[str, Position, float, str]] = [
    ("bar", (-480, 200), 170, "The Spilt Ink,The Last Word,The Rough Draft,The Tipsy Typo,The Red Pen,The Plot Twist"),
    ("bar", (250, 120), 300, "The Dangling Participle,The Cliffhanger,The Small Print"),
    ("bar", (-100, 0), 2000, "The Stet,The Purple Passage,The Happy Ending"),
    ("greek house", (-1300, 150), 190, "Digamma House,Koppa House,Sampi House,Stigma House,Heta House,Sho House"),
    ("greek house", (-1850, 560), 200, "San House,Yot House"),
    ("shop", (330, 380), 330, "Nib & Needle,Paperweight Market,Second Edition,Inkling Drugs,Blank Page Books"),
    ("shop", (1250, -780), 260, "Postscript Plaza,Bargain Binder,Penny Dreadful Discount,Full Stop Fuel"),
    ("shop", (0, 0), 2000, "Corner Comma,Jot Mart,Scribble & Save,Doodle Deli,Tittle Grocery,Squiggle Hardware"),
    ("school", (0, 0), 1900, "Copybook Elementary,Longhand Elementary,Cursive Middle School,Quillhaven High School"),
    ("library", (0, 0), 1700, "Quillhaven Library,Overdue Branch Library,Hush Branch Library,Bookworm Reading Room"),
    ("civic", (120, 330), 170, "Police headquarters,Tarn County Courthouse,City Hall"),
    ("civic", (-350, 850), 200, "Tarn Valley Hospital"),
]


@dataclass(frozen=True)
class Place:
    name: str
    category: str
    segment: Segment
    number: int


@dataclass(frozen=True)
class Day:
    date: date
    high: float  # degrees Fahrenheit
    low: float
    rain: float  # inches

    @property
    def in_term(self) -> bool:
        return any(start <= (self.date.month, self.date.day) <= end for start, end in _TERMS)


_TERMS = (((1, 15), (5, 10)), ((8, 24), (12, 12)))


def open_places(segments: list[Segment], random: Random) -> list[Place]:
    places = []
    for category, centre, radius, names in _PLACES:
        near = [segment for segment in segments if segment.middle.distance(Point(centre)) < radius]
        chosen = random.sample(near, names.count(",") + 1)
        for name, segment in zip(names.split(","), chosen, strict=True):
            places.append(Place(name, category, segment, random.randint(segment.first + 1, segment.last)))
    return places


def make_weather(random: Random) -> list[Day]:
    days = []
    spell = 0.0  # warm and cold spells last for days, so temperature is more than the season
    for offset in range((LAST_DAY - FIRST_DAY).days + 1):
        day = FIRST_DAY + timedelta(offset)
        spell = 0.7 * spell + random.gauss(0, 6)
        high = 60 - 23 * math.cos((day.timetuple().tm_yday - 20) / 365.25 * math.tau) + spell
        rain = random.expovariate(3.2) if random.random() < 0.3 else 0
        days.append(Day(day, round(high), round(high - random.uniform(11, 23)), round(rain, 2)))
    return days
