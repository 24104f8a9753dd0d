"""Read the training corpus and our labels on it."""

import re
import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import lxml.html
from msgspec import Struct

from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.labels import Label, Passage, read_labelled_file, read_rows

_STORY_FILES = ("shootings.jsonl", "shooting_scenes.jsonl", "madison.jsonl", "gothamist.jsonl")
LABELLED_FILES = ("cavalier.jsonl", "blotters.jsonl")
MORE_FILES = (
    "other_news.jsonl",
    *(f"../sets/{name}/news.jsonl" for name in ("berkeley", "uchicago", "washington", "new_york")),
)
BLOTTERS = "washington_post_blotters.html"
GEOSTRINGS = "chicago_geostrings.txt"

_PUBLISHED = re.compile(r"[A-Z][a-z]+ \d\d?, \d{4}")
_SPACE_BEFORE = re.compile(r" (?=[,.;:!?)]|'s\b|n't\b)|(?<=[($]) ")


class ArchivedIncident(Struct, frozen=True):
    """What a database says of the incident that a story reports."""

    id: str | None = None
    date: str | None = None
    city: str | None = None
    address: str | None = None
    killed: int | None = None
    type: str | None = None


class Story(NamedTuple):
    source: str  # the file's name
    article: Article
    incident: ArchivedIncident


class _StoryRow(Struct):
    id: str
    title: str
    published: str | None
    text: str
    incident: ArchivedIncident = ArchivedIncident()


class _PassageRow(Struct):
    source: str
    id: str
    start: int
    end: int
    mentions: tuple[Label, ...]


def read_stories(corpus: Path) -> list[Story]:
    """Every article that comes without marked addresses."""
    for name in (*_STORY_FILES, *LABELLED_FILES, BLOTTERS, GEOSTRINGS):
        if not (corpus / name).is_file():
            raise ExtractionError(f"{corpus} has no {name}. docs/model-card.md lists the files of the corpus.")
    stories = [
        Story(name, Article(row.id, row.title, row.published, row.text), row.incident)
        for name in _STORY_FILES
        for _, row in read_rows(corpus / name, _StoryRow)
    ]
    stories += [Story(BLOTTERS, article, ArchivedIncident()) for article in _blotters(corpus / BLOTTERS)]
    return stories + [Story(GEOSTRINGS, article, ArchivedIncident()) for article in _geostrings(corpus / GEOSTRINGS)]


def _read_passages(corpus: Path, labels: Path, articles: Mapping[str, Article]) -> list[Passage]:
    """The corpus's labelled articles, and our own labels, which hold only ids and offsets."""
    passages = [passage for name in LABELLED_FILES for passage in read_labelled_file(corpus / name).passages]
    for path in sorted(labels.glob("*.jsonl")):
        for number, row in read_rows(path, _PassageRow):
            if row.id not in articles:
                raise ExtractionError(f"{path.name}, line {number}: {corpus / row.source} has no article {row.id}.")
            mentions = tuple(sorted(row.mentions, key=lambda label: label.start))
            passages.append(Passage(articles[row.id], row.start, row.end, mentions))
    return passages


def held_out(labels: Path) -> set[str]:
    """Articles that share much of their text with one that the models are measured on. Nothing may learn from them."""
    path = labels / "held_out.txt"
    return set(path.read_text(encoding="utf8").split()) if path.exists() else set()


def read_corpus(corpus: Path, labels: Path) -> tuple[list[Story], list[Passage]]:
    """All that may be trained on."""
    stories, excluded = read_stories(corpus), held_out(labels)
    passages = _read_passages(corpus, labels, {story.article.id: story.article for story in stories})
    return [s for s in stories if s.article.id not in excluded], [p for p in passages if p.article.id not in excluded]


def read_more_articles(corpus: Path, labels: Path) -> dict[tuple[str, str], Article]:
    """Ordinary news, and the alerts and stories of the labelled sets, by their file and id."""
    excluded = held_out(labels)
    return {
        (name, row.id): Article(row.id, row.title, row.published and row.published[:10], row.text)
        for name in MORE_FILES
        for _, row in read_rows(corpus / name, _StoryRow)
        if row.id not in excluded
    }


def fold_of(story: Story, folds: int) -> int:
    """Stories of one incident share a fold."""
    return zlib.crc32((story.incident.id or story.article.id).encode()) % folds


def _blotters(path: Path) -> Iterator[Article]:
    for number, page in enumerate(path.read_text(encoding="utf8", errors="replace").split("<DOCFULL> -->")[1:]):
        lines = re.sub("<BR>|</P>", "\n", page.replace("\n", ""))
        text = lxml.html.fromstring(lines).text_content().replace("\xa0", " ")
        head, _, rest = text.partition(" words\n")
        if found := _PUBLISHED.search(head):
            published = datetime.strptime(found[0], "%B %d, %Y").date().isoformat()
            body = re.sub(r" *\n *| {5,}", "\n", rest.partition("LOAD-DATE:")[0]).strip()
            yield Article(f"blotter-{number}", "", published, body)


def _geostrings(path: Path) -> Iterator[Article]:
    """The text alone, rejoined: the marks take in neighbourhoods and miss a quarter of the blocks."""
    for number, block in enumerate(path.read_text(encoding="utf8").strip().split("\n\n")):
        text = " ".join(line.rpartition(" ")[0] for line in block.split("\n"))
        yield Article(f"geostrings-{number}", "", None, _SPACE_BEFORE.sub("", text.replace(" ’ ", "'")))
