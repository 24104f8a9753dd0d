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


class Mention(Struct, kw_only=True):
    """A street-level place named in an article. Only a scene (role `incident`) has a type and a date."""

    start: int
    end: int
    text: str
    sentence_start: int
    sentence_end: int
    role: str  # incident, home, arrest, hospital, court or other
    scene_probability: float
    type: str | None = None
    type_probability: float = 0.0
    date: dt.date | None = None  # None where the text fixes no day
    date_from: dt.date | None = None  # the days that the text allows, both ends included
    date_to: dt.date | None = None
    time: str | None = None  # HH:MM, where the text gives a clock time
    town: str | None = None
    circumstance: str | None = None  # accident, suicide or police_shooting


class Extraction(Struct, kw_only=True):
    mentions: list[Mention]
    central: list[str]  # the topics of which the article reports a specific incident
    scores: dict[str, int]  # each topic's score, from 0 to 1000
    english: bool = True
    relevant: list[str] = []  # the topics that it is about, with or without a specific incident
