"""Scenes labelled with what happened there: our labels on real stories, and the stories in invented_events.txt."""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET, Struct

from extraction.article import Article
from extraction.labels import Label, read_rows
from extraction.scenes.document import Document, setting_of
from extraction.scenes.event import CRIMES, Excerpt, excerpt_of
from extraction.text import Span, tidy
from extraction.training.corpus import read_more_articles, read_stories
from extraction.training.scene_labels import SceneLabels

_PATTERNS = Path(__file__).with_name("invented_events.txt")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_MOST_COPIES = 16
_WHEN = (
    *("Monday", "on Tuesday", "early Wednesday", "Thursday night", "about 9:30 p.m. Friday", "Saturday afternoon"),
    *("at 2 a.m. on March 8", "yesterday", "today", "Sunday morning", "this weekend", "on Oct. 12"),
)
_PLACES = (
    *(("in the", "300 block of Alder Street"),) * 3,
    *(("at", "417 Quarry Road"), ("on", "Garnet Avenue"), ("near", "Larch and Wren streets")),
    *(("in", "Tanner Hall"), ("at", "Heron Library"), ("outside", "Copper Market"), ("at the", "Mill Garage")),
)
# Any kind of story may end so, and no model should take it for a sign of crime.
_ENDINGS = (
    *("",) * 8,
    "Police have not released a name.",
    "No other details were available.",
    "Anyone with information is asked to call the police.",
    "A police spokeswoman declined to say more.",
    "Check back for updates.",
    "For emergencies, dial 911.",
)
# The labels of roles and types tell fewer circumstances apart.
_READINGS_OF = {
    None: ("crime",),
    UNSET: tuple(CRIMES),
    "accident": ("accident", "accidental_crime"),
    "police_shooting": ("police_shooting",),
    "suicide": ("death",),
}
_ONE_CRIME_IN = 2


class EventLabel(NamedTuple):
    article: Article
    excerpt: Excerpt
    readings: Sequence[str]  # any of which is right
    invented: bool = False


class _Row(Struct):
    id: str
    readings: tuple[str, ...]
    places: list[Span]


def event_labels(labelled: SceneLabels, corpus: Path, labels: Path) -> list[EventLabel]:
    articles = {
        article.id: article
        for article in (
            *read_more_articles(corpus, labels).values(),
            *(story.article for story in read_stories(corpus)),
            *(document.article for document in labelled.documents),
        )
    }
    rows = [row for _, row in read_rows(labels / "events" / "scenes.jsonl", _Row)]
    found = [label for row in rows for label in _scenes(articles[row.id], row.places, row.readings)]
    done = {row.id for row in rows}
    for document, place, label, distant in labelled.scenes:
        if not distant and document.article.id not in done and _is_kept(document.article, label):
            excerpt = excerpt_of(document, place, setting_of(document, place))
            found.append(EventLabel(document.article, excerpt, _READINGS_OF[label.circumstance]))
    return [*found, *invented_events()]


def _is_kept(article: Article, label: Label) -> bool:
    """All that have a circumstance, and a share of the plain crimes, which are many and alike."""
    if label.circumstance:
        return True
    is_plain = bool(label.types) and label.types != ("other",)
    return is_plain and zlib.crc32(f"{article.id} {label.start}".encode()) % _ONE_CRIME_IN == 0


def invented_events() -> Iterator[EventLabel]:
    chance, reading = random.Random(0), ""
    for number, line in enumerate(_PATTERNS.read_text(encoding="utf8").splitlines()):
        if line.startswith("["):
            reading = line.strip("[]")
        elif line and not line.startswith("#"):
            for copy in range(min(_MOST_COPIES, 3 + line.count("/"))):
                article, place = _fill(f"event-{number}-{copy}", line, chance)
                yield from _scenes(article, [place], [reading], invented=True)


def _fill(name: str, pattern: str, chance: random.Random) -> tuple[Article, Span]:
    story = _CHOICE.sub(lambda slot: chance.choice(_WHEN if slot[1] == "when" else slot[1].split("/")), pattern)
    title, _, text = story.rpartition(" :: ")
    preposition, place = chance.choice(_PLACES)
    text = f"{text} {chance.choice(_ENDINGS)}".replace("@", f"{preposition} ^").replace("|", "\n")
    start = text.index("^")
    return Article(name, chance.choice([title, title, ""]), None, text.replace("^", place)), (start, start + len(place))


def _scenes(
    article: Article, places: Sequence[Span], readings: Sequence[str], *, invented: bool = False
) -> Iterator[EventLabel]:
    document = Document(article, tidy(article.text), places)
    for place in document.places:
        place.role = "incident"
    for place in document.places:
        yield EventLabel(article, excerpt_of(document, place, setting_of(document, place)), readings, invented)
