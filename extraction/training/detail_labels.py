"""Our labels of how each crime was done, and to whom."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from extraction.article import Article
from extraction.labels import read_rows
from extraction.text import Span


class DetailLabel(Struct, frozen=True):
    """One scene. None is not known."""

    start: int
    end: int
    types: tuple[str, ...]
    means: str | None = None  # one of details.MEANS
    act: str | None = None  # one of details.ACTS
    victims: tuple[Span, ...] | None = None  # the words that give a victim's age or sex


class DetailPassage(NamedTuple):
    article: Article
    start: int  # the stretch that was read
    end: int
    labels: tuple[DetailLabel, ...]
    invented: bool = False


class _DetailRow(Struct):
    id: str
    start: int
    end: int
    mentions: tuple[DetailLabel, ...]


def read_detail_labels(labels: Path, articles: Mapping[str, Article]) -> Iterator[DetailPassage]:
    """Those on the given articles."""
    for _, row in read_rows(labels / "details" / "scenes.jsonl", _DetailRow):
        if row.id in articles:
            yield DetailPassage(articles[row.id], row.start, row.end, row.mentions)
