"""Find incidents by their address, day or reference, and stories by their headline, day or id."""

import datetime as dt
import re

import numpy as np
import pandas as pd

from darkfigure.study.built import BuiltStudy
from darkfigure.study.replies import incident_referred_to
from extraction.dates.spellings import parse_days
from geo.addresses.address import BLOCK_NUMBERS
from geo.addresses.street_words import DIRECTIONS, ORDINALS, SUFFIXES, ordinal

Days = tuple[dt.date, dt.date]

_SPELLINGS = DIRECTIONS | SUFFIXES | {word: ordinal(number) for word, number in ORDINALS.items()}
_FILLERS = {"BLOCK", "BLK", "OF", "THE", "AND", "AT"}
_MOST_WORDS, _LONGEST_DATE_WORDS = 12, 3


def find_incidents(study: BuiltStudy, typed: str) -> pd.Index:
    """The rows of those that have this reference, story or record; or else that fit every word and the day."""
    incidents = study.incidents()
    if (row := incident_referred_to(study, typed)) is not None:
        return incidents.index[incidents.index == row]
    ids = pd.concat(
        [incidents["id"], *(incidents[name].explode() for name in ("articles", "exact_articles", "records"))]
    ).astype("str")
    named = incidents.index.isin(ids.index[ids.str.casefold() == typed.strip().casefold()])
    days, words = _day_and_words(typed)
    fits = _hold(incidents["exact_address"] + " " + incidents["exact_town"].fillna(""), words)
    if days:
        first, last = np.datetime64(days[0]), np.datetime64(days[1])
        latest = incidents["date_to"].fillna(pd.to_datetime(incidents["published"], format="ISO8601"))
        fits &= ((incidents["date_from"].fillna(latest) <= last) & (latest >= first)).to_numpy()
    return incidents.index[named | (fits & bool(days or words))]


def find_stories(study: BuiltStudy, typed: str) -> pd.DataFrame:
    articles = study.articles()
    days, words = _day_and_words(typed)
    fits = _hold(articles["exact_headline"] + " " + articles["source"], words) & bool(days or words)
    if days:
        fits &= articles["published"].between(*map(str, days)).to_numpy()
    name = typed.strip().casefold()
    named = (articles["id"].str.casefold() == name) | (articles["exact_id"].str.casefold() == name)
    return articles[(named | fits) & ~articles["repeat"] & ~articles["from_table"]]


def _day_and_words(typed: str) -> tuple[Days | None, list[str]]:
    """A number alone is a house's, and not a year."""
    parts, days = typed.split()[:_MOST_WORDS], None
    runs = [(at, at + size) for size in range(_LONGEST_DATE_WORDS, 0, -1) for at in range(len(parts) - size + 1)]
    for start, stop in runs:
        text = " ".join(parts[start:stop])
        is_a_date = re.fullmatch(r"(\d{1,2}\w{0,2} )?[^\W\d]+\.?( \d{1,2}\w{0,2})?,? \d{4}|\d+([-/.]\d+){1,2}", text)
        if is_a_date and (days := parse_days(text, "mdy") or parse_days(text, "dmy")):
            del parts[start:stop]
            break
    return days, [word for word in re.findall(r"\w+", " ".join(parts).upper()) if word not in _FILLERS]


def _hold(texts: pd.Series, words: list[str]) -> np.ndarray:
    found = np.ones(len(texts), dtype=bool)
    for word in words:
        pattern = rf"\b{word}"
        if word in _SPELLINGS:
            pattern = rf"\b(?:{word}|{_SPELLINGS[word]})\b"
        elif word.isdecimal():
            hundreds, rest = divmod(int(word), BLOCK_NUMBERS)
            # A house finds its block, and a block its houses.
            pattern += rf"(?:st|nd|rd|th)?\b|\b{hundreds * BLOCK_NUMBERS} block" + rf"|\b{hundreds}\d\d\b" * (not rest)
        found &= texts.str.contains(pattern, case=False).to_numpy(dtype=bool, na_value=False)
    return found
