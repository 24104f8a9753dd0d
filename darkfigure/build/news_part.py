"""Read one news file and extract from it, into tables that later builds reuse."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec
import pyarrow as pa

from darkfigure.build.house_numbers import house_numbers
from darkfigure.days import day_number, days_of
from darkfigure.linking.clues import (
    may_be_no_crime,
    neighbourhoods_in,
    passage_mark,
    people_near,
    tells_of_grave_wounds,
)
from darkfigure.linking.scene import minute_of
from darkfigure.privacy import hide_house_numbers, hide_in_name, hide_units, safe_link
from darkfigure.readers.news.items import Item, Problem, TableIncident
from darkfigure.store.tables import RowWriter, writing_rows
from darkfigure.summary import NewsReading
from extraction.article import Article, Extraction, Mention
from extraction.text import tidy
from geo.parse_address import parse_address
from geo.stored_addresses import stored_form

Extract = Callable[[Iterator[Article]], Iterator[tuple[Article, Extraction]]]

_TEXT, _NUMBER, _WHOLE = pa.string(), pa.float64(), pa.int64()
ARTICLES = pa.schema(
    [(name, _TEXT) for name in ("id", "exact_headline", "published", "source", "exact_url", "text_hash", "extra")]
    + [("headline", _TEXT), ("url", _TEXT), ("house_numbers", pa.list_(_WHOLE)), ("neighbourhoods", pa.list_(_TEXT))]
    + [
        ("central", pa.list_(_TEXT)),
        ("english", pa.bool_()),
        ("from_table", pa.bool_()),
        ("grave_wounds", pa.bool_()),
        ("published_day", _WHOLE),
    ]
)
MENTIONS = pa.schema(
    [(name, _WHOLE) for name in ("article", "start", "end", "sentence_start", "sentence_end")]
    + [(name, _TEXT) for name in ("text", "role", "type", "date", "date_from", "date_to", "time", "town")]
    + [(name, _TEXT) for name in ("parsed", "address", "exact_address")]
    + [("circumstance", _TEXT), ("scene_probability", _NUMBER), ("type_probability", _NUMBER)]
    + [("first_day", _WHOLE), ("last_day", _WHOLE), ("minute", _WHOLE), ("people", pa.list_(_WHOLE))]
    + [("passage", _WHOLE), ("may_be_no_crime", pa.bool_()), ("own_latitude", _NUMBER), ("own_longitude", _NUMBER)]
)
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
        schemas = {"articles": ARTICLES, "mentions": MENTIONS, "texts": pa.schema([("text", _TEXT)])}
        tables = _Tables(*(stack.enter_context(writing_rows(part / f"{n}.parquet", s)) for n, s in schemas.items()))
        for article, extraction in extract(only_articles()):
            tables.add(article, extraction)
            if not tables.articles.count % 200:
                on_count(tables.articles.count)
        for row in rows:
            tables.add(*_as_article(row), row=row)
    messages = [_in_words(problem) for problem in problems[:_MOST_PROBLEMS_KEPT]]
    if len(problems) > len(messages):
        messages.append(f"{name}: {len(problems) - len(messages):,} more problems.")
    skipped = sum(problem.skipped for problem in problems)
    reading = NewsReading(
        file=name, articles=tables.articles.count, skipped=skipped, not_english=tables.not_english, problems=messages
    )
    (part / "reading.json").write_bytes(msgspec.json.encode(reading))


def _in_words(problem: Problem) -> str:
    """A clipping may be named after the house where it happened."""
    return str(problem).replace(problem.file, hide_in_name(problem.file))


class _Tables:
    def __init__(self, articles: RowWriter, mentions: RowWriter, texts: RowWriter) -> None:
        self.articles, self.mentions, self.texts = articles, mentions, texts
        self.not_english = 0

    def add(self, article: Article, extraction: Extraction, *, row: TableIncident | None = None) -> None:
        scenes = [mention for mention in extraction.mentions if mention.role == "incident"]
        people = dict(zip(map(id, scenes), people_near(article.text, scenes), strict=True))
        addresses = [parse_address(tidy(mention.text)) for mention in extraction.mentions]
        for mention, address in zip(extraction.mentions, addresses, strict=True):
            is_scene = id(mention) in people
            first, last = mention.date or mention.date_from, mention.date or mention.date_to
            self.mentions.add(
                msgspec.structs.asdict(mention)
                | {
                    "parsed": stored_form(address),
                    "address": address.label() if address else "",
                    "exact_address": address.label(exact=True) if address else "",
                    "article": self.articles.count,
                    "first_day": day_number(first) if first else None,
                    "last_day": day_number(last) if last else None,
                    "minute": minute_of(mention.time),
                    "people": people.get(id(mention), []),
                    "passage": passage_mark(article.text, mention) if is_scene and not row else 0,
                    "may_be_no_crime": is_scene and may_be_no_crime(article.text, mention, scenes=len(scenes)),
                    "own_latitude": row.latitude if row else None,
                    "own_longitude": row.longitude if row else None,
                }
            )
        published = days_of(article.published)
        houses = house_numbers(zip((mention.text for mention in extraction.mentions), addresses, strict=True), article)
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
                "source": article.source,
                "exact_url": article.url,
                "text_hash": hashlib.sha256(article.text.encode()).hexdigest()[:24],
                "extra": msgspec.json.encode(row.extra).decode() if row and row.extra else "",
                "central": extraction.central,
                "english": extraction.english,
                "grave_wounds": tells_of_grave_wounds(article.text),
                "from_table": row is not None,
            }
        )


def _as_article(row: TableIncident) -> tuple[Article, Extraction]:
    """A table's row stands as a one-line story, so that it is merged, linked and reviewed like any other."""
    place = row.address or "No address"
    text = ", ".join(filter(None, [place, row.town, row.date, row.time, f"row {row.id}"]))
    scene = Mention(
        start=0,
        end=len(place),
        text=row.address,
        sentence_start=0,
        sentence_end=len(text),
        role="incident",
        scene_probability=1.0,
        type=row.type,
        type_probability=1.0,
        date=row.date,
        date_from=row.date,
        date_to=row.date,
        time=row.time,
        town=row.town,
        circumstance=row.circumstance,
    )
    return Article(row.id, "", row.date, text, url=row.url), Extraction(mentions=[scene], central=[row.type], scores={})
