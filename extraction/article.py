"""What goes into extraction, and what comes out."""

import datetime as dt

from msgspec import Struct


class Article(Struct, frozen=True):
    id: str
    title: str
    published: str | None  # an ISO day, or a year
    text: str
    source: str = ""
    url: str = ""
    published_minute: int | None = None  # of the local day


class Victim(Struct, frozen=True):
    age: int | None = None
    sex: str | None = None  # f or m


class CaseNumber(Struct, frozen=True):
    number: str  # as written
    force: str | None = None  # whose number it is, where the story says


class Mention(Struct, kw_only=True):
    """A street-level place named in an article. Only a scene (role `incident`) has a type and a date."""

    start: int
    end: int
    text: str
    sentence_start: int
    sentence_end: int
    role: str  # incident, home, arrest, hospital, court or other
    scene_probability: float
    event: str | None = None  # one of EVENT_LABELS; only a crime becomes an incident
    crime_probability: float = 0.0
    type: str | None = None
    type_probability: float = 0.0
    subtype: str | None = None  # one of the type's SUBTYPES
    weapon: str | None = None  # one of WEAPONS
    death_probability: float = 0.0  # that someone had died when the story was written
    hit: bool | None = None  # whether anyone was shot or stabbed
    victims: list[Victim] = []
    date: dt.date | None = None  # None where the text fixes no day
    date_probability: float = 0.0  # that `date`, or else the interval, is the crime's and not some other step's
    date_from: dt.date | None = None  # the days that the text allows, both ends included
    date_to: dt.date | None = None
    time: str | None = None  # HH:MM, where the text gives a clock time
    town: str | None = None
    force: str | None = None  # the police force that has the case, as the story names it
    case_numbers: list[CaseNumber] = []
    circumstance: str | None = None  # of a crime: accident, police_shooting or suspect_shot


class Extraction(Struct, kw_only=True):
    mentions: list[Mention]
    places: list[Mention] = []  # buildings, parks and other places that are named rather than addressed
    central: list[str]  # the topics of which the article reports a specific incident
    scores: dict[str, int]  # each topic's score, from 0 to 1000
    english: bool = True
    relevant: list[str] = []  # the topics that it is about, with or without a specific incident
