"""Scenes labelled with what happened there: our labels on real stories, and the stories in invented_events.txt."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from extraction.article import Article
from extraction.labels import read_rows
from extraction.scenes.document import Document, setting_of
from extraction.scenes.event import CRIMES, Excerpt, excerpt_of
from extraction.text import Span, tidy
from extraction.training.corpus import read_corpus, read_more_articles

INVENTED = "invented-event"  # how their ids begin

_PATTERNS = Path(__file__).with_name("invented_events.txt")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_MOST_COPIES = 30
_SHARE_IN_ROUND_UPS = 0.15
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


class EventLabel(NamedTuple):
    article: Article
    excerpt: Excerpt
    readings: Sequence[str]  # any of which is right

    @property
    def is_invented(self) -> bool:
        return self.article.id.startswith(INVENTED)


class _EventRow(Struct):
    id: str
    readings: tuple[str, ...]
    places: list[Span]


def event_labels(corpus: Path, labels: Path) -> list[EventLabel]:
    """No other model or labels have a part in these, so the encoder need not be fitted again when they change."""
    stories, passages = read_corpus(corpus, labels)
    known = (
        *read_more_articles(corpus, labels).values(),
        *(one.article for some in (stories, passages) for one in some),
    )
    articles = {article.id: article for article in known}
    found = [label for name, places in _marked(labels).items() for label in _scenes(articles[name], places)]
    return [*found, *_with_round_ups(list(_invented_events()))]


def stories_of_no_crime(labels: Path) -> list[str]:
    """Their ids."""
    return [name for name, places in _marked(labels).items() if all(map(set(CRIMES).isdisjoint, places.values()))]


def _marked(labels: Path) -> dict[str, dict[Span, Sequence[str]]]:
    marked: dict[str, dict[Span, Sequence[str]]] = defaultdict(dict)
    for _, row in read_rows(labels / "events" / "scenes.jsonl", _EventRow):
        marked[row.id] |= dict.fromkeys(row.places, row.readings)
    return marked


def _with_round_ups(labels: Sequence[EventLabel]) -> Iterator[EventLabel]:
    """Some stories are put after another's opening, as in a column of briefs, where it says nothing of them."""
    chance = random.Random(0)
    for label in labels:
        other = chance.choice(labels).excerpt
        if chance.random() < _SHARE_IN_ROUND_UPS and not label.excerpt.lead:
            aside = label.excerpt._replace(headline=other.headline, lead=other.sentence, is_aside=True)
            yield label._replace(excerpt=aside)
        else:
            yield label


def _invented_events() -> Iterator[EventLabel]:
    chance, reading = random.Random(0), ""
    for number, line in enumerate(_PATTERNS.read_text(encoding="utf8").splitlines()):
        if line.startswith("["):
            reading = line.strip("[]")
        elif line and not line.startswith("#"):
            for copy in range(min(_MOST_COPIES, 3 + line.count("/"))):
                article, place = _fill(f"{INVENTED}-{number}-{copy}", line, chance)
                yield from _scenes(article, {place: (reading,)})


def _fill(name: str, pattern: str, chance: random.Random) -> tuple[Article, Span]:
    story = _CHOICE.sub(lambda slot: chance.choice(_WHEN if slot[1] == "when" else slot[1].split("/")), pattern)
    title, _, text = story.rpartition(" :: ")
    preposition, place = chance.choice(_PLACES)
    text = f"{text} {chance.choice(_ENDINGS)}".replace("@", f"{preposition} ^").replace("|", "\n")
    start = text.index("^")
    return Article(name, chance.choice([title, title, ""]), None, text.replace("^", place)), (start, start + len(place))


def _scenes(article: Article, readings: Mapping[Span, Sequence[str]]) -> Iterator[EventLabel]:
    document = Document(article, tidy(article.text), sorted(readings))
    for place in document.places:
        place.role = "incident"
    for place in document.places:
        excerpt = excerpt_of(document, place, setting_of(document, place))
        yield EventLabel(article, excerpt, readings[place.start, place.end])
