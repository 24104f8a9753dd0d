"""The news side of a build: each file is read and extracted once, into tables that later builds reuse."""

import datetime as dt
import hashlib
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from darkfigure.days import days_of
from darkfigure.incidents.clues import (
    neighbourhoods_in,
    passage_mark,
    people_near,
)
from darkfigure.incidents.scenes import minute_of
from darkfigure.pipeline.shards import extract_stream
from darkfigure.pipeline.workspace import Workspace
from darkfigure.privacy import hide_house_numbers, hide_units, safe_link
from darkfigure.readers.news.news_files import read_news
from darkfigure.readers.news.source import Item, NewsOptions, Problem, RowArticle, TableIncident
from darkfigure.reviews.verdicts import Verdict
from darkfigure.schema import READ_ARTICLES, READ_MENTIONS, TEXTS
from darkfigure.store.parquet import RowWriter, read_columns, writing_rows
from darkfigure.store.settings import NewsInput
from darkfigure.store.summary import NewsReading
from extraction.article import Article, Extraction, Mention
from extraction.places.candidates import address_beside
from extraction.places.study_names import StudyNames
from extraction.text import tidy
from geo.addresses.address import Address, stored_form
from geo.addresses.parser import parse_address

_NUMBERS_IN_FRONT = re.compile(r"\d{1,6}(?:\s?(?:[-–/&,]|and|or|to)\s?\d{1,6}\b)+")
_NUMBER_AND_WORD = re.compile(r"(?<!\d)(\d{2,6})(?=[a-d]?[\s_+-](\w+?)(?:\b|_))", re.IGNORECASE)


def house_numbers(addresses: Iterable[tuple[str, Address | None]], article: Article) -> list[int]:
    """`addresses` are the story's, as written and as parsed."""
    houses: set[int] = set()
    names: set[str] = set()
    for written, address in addresses:
        if not address:
            continue
        names.update(street.name.partition(" ")[0] for street in (address.street, *address.cross))
        if address.number is not None and not address.is_block:
            houses.add(address.number)
            if several := _NUMBERS_IN_FRONT.match(written):  # as in "535-537 Alder St"
                houses.update(map(int, re.findall(r"\d+", several[0])))
    # A headline may say "537 Alder" though its story gives only the block.
    labelled = _NUMBER_AND_WORD.findall(f"{article.title} {article.url} {article.id}")
    return sorted(houses | {int(number) for number, word in labelled if word.upper() in names})


Extract = Callable[[Iterator[Article]], Iterator[tuple[Article, Extraction]]]

_MOST_PROBLEMS_KEPT = 200


def write_news_part(
    part: Path, name: str, items: Iterator[Item], extract: Extract, *, on_count: Callable[[int], None]
) -> None:
    problems: list[Problem] = []
    rows: deque[TableIncident] = deque()

    def only_articles() -> Iterator[Article]:
        for item in items:
            if isinstance(item, Article):
                yield item
            elif isinstance(item, Problem):
                problems.append(item)
            else:
                rows.append(item)

    with ExitStack() as stack:
        schemas = {"articles": READ_ARTICLES, "mentions": READ_MENTIONS, "texts": TEXTS}
        tables = _Tables(*(stack.enter_context(writing_rows(part / f"{n}.parquet", s)) for n, s in schemas.items()))
        for article, extraction in extract(only_articles()):
            if isinstance(article, RowArticle) and _cells_say_more(article.row, extraction):
                rows.append(article.row)
                continue
            tables.add(article, extraction)
            if not tables.articles.count % 200:
                on_count(tables.articles.count)
        for row in rows:
            tables.add(*_as_article(row), row=row)
    messages = [problem.in_words() for problem in problems[:_MOST_PROBLEMS_KEPT]]
    if len(problems) > len(messages):
        messages.append(f"{name}: {len(problems) - len(messages):,} more problems.")
    skipped = sum(problem.skipped for problem in problems)
    reading = NewsReading(
        file=name, articles=tables.articles.count, skipped=skipped, not_english=tables.not_english, problems=messages
    )
    (part / "reading.json").write_bytes(msgspec.json.encode(reading))


def _cells_say_more(row: TableIncident, extraction: Extraction) -> bool:
    """A row that names a crime is not lost where its prose shows none."""
    scenes = (*extraction.mentions, *extraction.places)
    return row.type != "other" and not any(scene.event == "crime" for scene in scenes)


class _Tables:
    def __init__(self, articles: RowWriter, mentions: RowWriter, texts: RowWriter) -> None:
        self.articles, self.mentions, self.texts = articles, mentions, texts
        self.not_english = 0

    def add(self, article: Article, extraction: Extraction, *, row: TableIncident | None = None) -> None:
        people: dict[int, list[int]] = {}
        for group in extraction.mentions, extraction.places:
            scenes = [mention for mention in group if mention.role == "incident"]
            people |= zip(map(id, scenes), people_near(article.text, scenes), strict=True)
        addresses = [parse_address(tidy(mention.text)) for mention in extraction.mentions]
        spans = [(mention.start, mention.end) for mention in extraction.mentions]
        beside = [address_beside(article.text, (place.start, place.end), spans) for place in extraction.places]
        # Named places follow the addresses, each with the address that the story gives it.
        given = [*addresses, *(None if at is None else addresses[at] for at in beside)]
        for at, (mention, address) in enumerate(zip([*extraction.mentions, *extraction.places], given, strict=True)):
            is_scene = id(mention) in people
            self.mentions.add(
                msgspec.to_builtins(mention)
                | {
                    "named": at >= len(addresses),
                    "parsed": stored_form(address),
                    "address": address.label() if address else "",
                    "exact_address": address.label(exact=True) if address else "",
                    "article": self.articles.count,
                    "day": mention.date,
                    "first_day": mention.date_from or mention.date,
                    "last_day": mention.date_to or mention.date,
                    "minute": minute_of(mention.time),
                    "people": people.get(id(mention), []),
                    "passage": passage_mark(article.text, mention) if is_scene and not row else 0,
                    "own_latitude": row.latitude if row else None,
                    "own_longitude": row.longitude if row else None,
                }
            )
        published = days_of(article.published)
        houses = house_numbers(zip((mention.text for mention in extraction.mentions), addresses, strict=True), article)
        cells = article.row if isinstance(article, RowArticle) else row
        self.not_english += not extraction.english
        self.texts.add({"text": article.text})
        self.articles.add(
            {
                "id": article.id,
                "headline": hide_house_numbers(article.title, houses),
                "exact_headline": hide_units(article.title),
                "url": safe_link(article.url, houses),
                "house_numbers": houses,
                "neighbourhoods": neighbourhoods_in(article.text),
                "published": article.published,
                "published_day": published[1] if published else None,
                "published_minute": article.published_minute,
                "source": article.source,
                "exact_url": article.url,
                "text_hash": hashlib.sha256(article.text.encode()).hexdigest()[:24],
                "extra": msgspec.json.encode(cells.extra).decode() if cells and cells.extra else "",
                "central": extraction.central,
                "english": extraction.english,
                "from_table": row is not None,
            }
        )


def _as_article(row: TableIncident) -> tuple[Article, Extraction]:
    """A table's row stands as a one-line story, so that it is merged, linked and reviewed like any other."""
    place = row.address or "No address"
    text = ", ".join(filter(None, [place, row.town, row.date, row.time, f"row {row.id}"]))
    day = dt.date.fromisoformat(row.date) if row.date else None
    scene = Mention(
        start=0,
        end=len(place),
        text=row.address,
        sentence_start=0,
        sentence_end=len(text),
        role="incident",
        scene_probability=1.0,
        event="crime",
        crime_probability=1.0,
        type=row.type,
        death_probability=float(row.type == "homicide"),
        date_probability=1.0,
        type_probability=1.0,
        date=day,
        date_from=day,
        date_to=day,
        time=row.time,
        subtype=row.subtype,
        weapon=row.weapon,
        town=row.town,
        circumstance=row.circumstance,
    )
    return Article(row.id, "", row.date, text, row.source, row.url), Extraction(
        mentions=[scene], central=[row.type], scores={}
    )


SHARDS_PART = "shards"


@dataclass(frozen=True)
class News:
    articles: pd.DataFrame
    mentions: pa.Table  # `article` is a row of `articles`; a repeated article has none
    readings: list[NewsReading]
    parts: list[str]
    verdicts: Sequence[Verdict] = ()  # with their anchors on these articles
    added: pa.Table | None = None  # those of the mentions that reviewers have marked


def gather_news(workspace: Workspace, names: StudyNames, *, workers: int | None, scheduler: str | None) -> News:
    parts = list(_parts(workspace, names, workers=workers, scheduler=scheduler))
    readings = [msgspec.json.decode((part / "reading.json").read_bytes(), type=NewsReading) for part in parts]
    counts = np.array([reading.articles for reading in readings], dtype=np.int64)
    articles = _joined(parts, "articles", READ_ARTICLES).to_pandas()
    articles["part"] = np.repeat(np.arange(len(parts)), counts)
    articles["part_row"] = articles.groupby("part").cumcount()
    articles["file"] = pd.Series([reading.file for reading in readings], dtype="str").take(articles["part"]).array
    articles["repeat"] = articles.duplicated(["id", "text_hash", "published"])

    tables = [read_columns(part / "mentions.parquet") for part in parts]
    mentions = pa.concat_tables([READ_MENTIONS.empty_table(), *tables])
    offsets = np.repeat(np.cumsum(counts) - counts, [len(table) for table in tables])
    rows = mentions["article"].to_numpy() + offsets
    mentions = mentions.set_column(0, "article", pa.array(rows)).filter(~articles["repeat"].to_numpy()[rows])
    return News(articles, mentions, readings, [part.name for part in parts])


def _joined(parts: list[Path], name: str, schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *(read_columns(part / f"{name}.parquet") for part in parts)])


def _parts(workspace: Workspace, names: StudyNames, *, workers: int | None, scheduler: str | None) -> Iterator[Path]:
    settings = workspace.settings
    if not settings.news:
        return
    models = workspace.path("models", settings.models) if settings.models else None

    def extract(articles: Iterator[Article]) -> Iterator[tuple[Article, Extraction]]:
        shards = workspace.folder.part(SHARDS_PART)
        return extract_stream(
            articles,
            models=models,
            tagger=settings.tagger,
            names=names,
            workers=workers,
            scheduler=scheduler,
            cache=shards,
        )

    def write(entry: NewsInput, done: float, part: Path) -> None:
        from extraction.extractor import Extractor

        def on_count(count: int) -> None:
            share = count / (count + 2000) / len(settings.news)
            workspace.progress(0.4 + 0.45 * (done + share), f"Reading {entry.file}: {count:,} articles")

        on_count(0)
        Extractor.load(models, tagger=settings.tagger)  # refuses a wrong tagger or model, even for a table with no text
        items = read_news(
            workspace.path("news", entry.file), options=NewsOptions(date_order=entry.date_order, city=settings.city)
        )
        write_news_part(part, entry.file, items, extract, on_count=on_count)

    for number, entry in enumerate(settings.news):
        depends_on = (
            entry,
            workspace.digests("news", name=entry.file),
            workspace.digests("models"),
            settings.tagger,
            settings.city,
            names,
        )
        yield workspace.part("news", depends_on, partial(write, entry, number / len(settings.news)))
