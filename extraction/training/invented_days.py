"""Stories from the patterns in invented_days.txt, each with its scene's day, hour and recency."""

import random
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from msgspec import UNSET, Struct, UnsetType

from extraction.article import Article

_PATTERNS = Path(__file__).with_name("invented_days.txt")
_COPIES = 16
_CHOICE = re.compile(r"<([^<>]*)>")
_PLACES = (
    *(("in the ", f"{number}00 block of Tanner Street") for number in (3, 12, 47)),
    ("at ", "218 Larch Avenue"),
    ("near ", "Garnet Road and Quarry Lane"),
    ("on ", "Copper Hill Drive"),
    ("in ", "Alder Hall"),
    ("at ", "Old Mill Park"),
)
_CRIMES = "a shooting/an armed robbery/a robbery/a stabbing/a burglary/a sexual assault/a rape/an assault/a carjacking"
_PARTS_OF_DAY = (*["morning"] * 4, "afternoon", "afternoon", "evening", "night")  # by three hours
_HARMS = "shot/robbed/stabbed/raped/sexually assaulted/groped/beaten/shot and killed/attacked"


class DayLabel(Struct, frozen=True, omit_defaults=True):
    """When the crime at one place in an article happened. A field left unset is not known."""

    source: str
    id: str
    start: int
    end: int
    date: str | UnsetType | None = UNSET  # None: no phrase gives the day
    times: tuple[str, ...] | UnsetType = UNSET  # each that would be right; empty where the text gives none
    recency: tuple[str, ...] = ()  # each class that would be right


def invented_days() -> Iterator[tuple[Article, DayLabel]]:
    chance, recency = random.Random(0), ""
    for number, line in enumerate(_PATTERNS.read_text(encoding="utf8").splitlines()):
        if line.startswith("="):
            recency = line[2:]
        elif not line.startswith("#"):
            yield from (_fill(f"invented-day-{number}-{copy}", line, recency, chance) for copy in range(_COPIES))


def _fill(name: str, pattern: str, recency: str, chance: random.Random) -> tuple[Article, DayLabel]:
    pattern = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("/")), pattern)
    published = datetime(2012, 1, 1) + timedelta(chance.randrange(4000))
    later = published + timedelta(-chance.choice([0, 0, 1]), minutes=chance.randrange(1440))
    moment = later - timedelta(_lag(pattern, later, chance), minutes=chance.randrange(20, 600))
    day, time = _in_prose(moment, published, chance), _clock(moment, chance)
    story = pattern.replace("|", chance.choice(["\n", "\n\n"])).format(
        when=chance.choice([f"at {time} {day}", f"{day} at about {time}", f"around {time} {day}"]),
        day=day,
        date=_on_a_line(moment, chance),
        time=time,
        old=f"{moment:%B} {moment.day}, {moment.year}",
        year=moment.year,
        yearless=f"{moment:%B} {moment.day}",
        weekday_last_week=f"{moment:%A}",
        ago=chance.choice(["last year", "last month", "three months ago", f"in {published.year - 2}", "last fall"]),
        later=_in_prose(later, published, chance),
        later_date=_on_a_line(later, chance),
        later_time=_clock(later, chance),
        crime=chance.choice(_CRIMES.split("/")),
        harmed=chance.choice(_HARMS.split("/")),
    )
    link, place = chance.choice(_PLACES)
    before, _, after = story.replace("m..", "m.").partition("@")
    before = before[:1].upper() + before[1:] + ("" if before.rstrip().endswith(":") else link)
    is_dated = bool(re.search(r"\{(when|day|date|old|yearless|weekday_last_week)\}", pattern))
    label = DayLabel(
        "",
        name,
        len(before),
        len(before + place),
        moment.date().isoformat() if is_dated else None,
        (f"{moment:%H:%M}",) if re.search(r"\{(when|time)\}", pattern) else (),
        () if is_dated else (recency,),
    )
    return Article(name, "", published.date().isoformat(), before + place + after), label


def _lag(pattern: str, later: datetime, chance: random.Random) -> int:
    """The days from the crime to the later step."""
    if "{weekday_last_week}" in pattern:
        return later.weekday() + chance.randrange(2, 7)
    if "{yearless}" in pattern:
        return chance.randrange(300, 2000)
    return chance.randrange(12, 900) if "{old}" in pattern else chance.choice([0, 0, 1, 1, 2, 3, 4, 12])


def _in_prose(moment: datetime, published: datetime, chance: random.Random) -> str:
    lag = (published.date() - moment.date()).days
    forms = [f"on {moment:%B} {moment.day}", f"on {_on_a_line(moment, chance)}"]
    if lag < 6:
        with_part = f"{moment:%A} {_PARTS_OF_DAY[moment.hour // 3]}"
        forms += [f"{moment:%A}", with_part, with_part, f"on {moment:%A}"]
        forms += ("today", "yesterday")[lag : lag + 1]
    return chance.choice(forms)


def _on_a_line(moment: datetime, chance: random.Random) -> str:
    spelt = f"{moment:%B} {moment.day}, {moment.year}"
    in_digits = [f"{moment:%m/%d/%Y}", f"{moment.month}/{moment.day}/{moment:%y}"]
    return chance.choice([spelt, f"{moment:%A}, {spelt}", f"{moment.day} {moment:%B %Y}", *in_digits])


def _clock(moment: datetime, chance: random.Random) -> str:
    twelve, half = f"{moment.hour % 12 or 12}:{moment:%M}", "ap"[moment.hour // 12]
    return chance.choice(
        [f"{twelve} {half}.m.", f"{twelve} {half.upper()}M", f"{twelve}{half}m", f"{moment:%H%M} hours"]
    )
