"""Labelled stories from the patterns in invented.txt, with streets and dates drawn at random."""

import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from extraction.article import Article
from extraction.labels import ROLES, Label, Passage
from extraction.lexicon import MONTH_NAMES, WEEKDAYS

_PATTERNS = Path(__file__).with_name("invented.txt")
_COPIES = 3  # a feature must turn up in this many articles to be kept
_ADDRESS = re.compile(r"\[(\w+) (\w+) ?(\w*)\]")
_NAMES = ("Alder", "Quarry", "Garnet", "Tanner", "Old Mill", "14th", "West Heron", "Copper Hill", "Larch", "S. Wren")
_SUFFIXES = ("Street", "Avenue", "Road", "Drive", "Lane", "Place", "Way", "Circle", "Court", "St.", "Ave.")
_ODD_ENDINGS = ("Turn", "Oak", "Landing", "Commons", "Green", "Park", "Ridge", "Center Dr.", "Forest Rd.", "River Tpk.")
_PLURALS = ("streets", "drives", "lanes", "terraces", "courts", "roads", "places")


def invented_passages() -> Iterator[Passage]:
    chance = random.Random(0)
    patterns = [line for line in _PATTERNS.read_text(encoding="utf8").splitlines() if not line.startswith("#")]
    for number, pattern in enumerate(patterns * _COPIES):
        yield _fill(f"invented-{number}", pattern, chance)


def _fill(name: str, pattern: str, chance: random.Random) -> Passage:
    published = date(2012, 1, 1) + timedelta(chance.randrange(3000))
    lags = {"day": (0, 2), "past": (2, 5), "recent": (10, 90), "old": (370, 1200)}
    days = {slot: published - timedelta(chance.randrange(*lag)) for slot, lag in lags.items()}
    story = pattern.replace("|", "\n\n").format(
        day=WEEKDAYS[days["day"].weekday()].capitalize(),
        past=WEEKDAYS[days["past"].weekday()].capitalize(),
        recent=_month_and_day(days["recent"]),
        old=f"{_month_and_day(days['old'])}, {days['old'].year}",
        ago=chance.choice(["last year", "last month", "two years ago", f"in {published.year - 2}", "last summer"]),
        name=chance.choice(_NAMES[:4]),
        stamp=f"{_month_and_day(published)}, {published.year} {chance.randint(1, 12)}:05PM",
    )
    text, address, labels, position = "", "", [], 0
    for slot in _ADDRESS.finditer(story):
        form, meaning, when = slot.groups()
        text += story[position : slot.start()]
        start = len(text)
        address = address.rpartition(" ")[0] if form == "bare" else _address(form, chance)
        text += address
        position = slot.end() + (text.endswith(".") and story.startswith(".", slot.end()))
        if meaning in ROLES:
            labels.append(Label(start, len(text), meaning, town=None))
        else:
            labels.append(Label(start, len(text), "incident", (meaning,), str(days[when]) if when else None))
    text += story[position:]
    return Passage(Article(name, "", str(published), text), 0, len(text), tuple(labels))


def _address(form: str, chance: random.Random) -> str:
    street, other = (f"{name} {chance.choice(_SUFFIXES)}" for name in chance.sample(_NAMES, 2))
    number = chance.randint(1, 60)
    forms = {
        "block": f"{number}00 block of {street}",
        "house": f"{number}7 {street}",
        "crossing": f"{street} and {other}",
        "entry": f"{street}, {number}00 block",
        "odd": f"{chance.choice(_NAMES)} {chance.choice(_ODD_ENDINGS)}, {number}00 block",
        "pair": f"{' and '.join(chance.sample(_NAMES, 2))} {chance.choice(_PLURALS)}",
    }
    return forms.get(form, street)


def _month_and_day(day: date) -> str:
    return f"{MONTH_NAMES[day.month - 1].capitalize()} {day.day}"
