"""Whether a scene that no phrase dates is breaking news, fresh news, or of any age."""

from datetime import date, timedelta

from extraction.dates.phrases import Days
from extraction.linear import Features
from extraction.scenes.document import Document, Place, Setting, with_pairs
from extraction.scenes.phrase_features import opening_words

FILE = "recency.npz"
CLASSES = ("breaking", "fresh", "unknown")

_SMALL_HOURS = 3 * 60  # an alert posted before this minute may tell of the evening before
_EARLY_CLOCK = 15  # minutes by which a rounded time may be later than the post that tells of it


def recency_features(document: Document, place: Place, setting: Setting, time: str | None, phrases: str) -> Features:
    """`phrases` says what kind of date phrases the story has, although none dates this scene."""
    opening, words = opening_words(document), document.words(place.sentence)
    facts = [
        f"phrases {phrases}",
        f"timed {bool(time)}",
        f"length {min(len(document.text).bit_length(), 13)}",
        f"standing {setting.standing}",
        f"sentence {min(place.sentence, 12) // 2}",
    ]
    return {
        "facts": facts,
        "opening": with_pairs(opening),
        "sentence": set(words),
        "lead concepts": document.lead_concepts,
        "concepts": set(document.concepts(place.sentence)),
        "story concepts": document.concept_counts.keys(),
    }


def recent_days(published: date, minute: int | None, time: str | None, *, breaking: bool) -> tuple[date | None, Days]:
    """The day, if it is fixed, and the days allowed. A clock time is the last such before the hour of publication."""
    eve = published - timedelta(1)
    if minute is not None and time:
        day = eve if int(time[:2]) * 60 + int(time[3:]) > minute + _EARLY_CLOCK else published
        return day, Days(day, day)
    if not breaking:
        return None, Days(eve, published)
    return published, Days(eve if minute is None or minute < _SMALL_HOURS else published, published)
