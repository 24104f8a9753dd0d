"""The articles and mentions of all of a study's news files."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from darkfigure.build.news_part import ARTICLES, MENTIONS, write_news_part
from darkfigure.build.workspace import Workspace
from darkfigure.readers.news.items import NewsOptions
from darkfigure.readers.news.read import read_news
from darkfigure.settings import NewsFile
from darkfigure.shards import extract_stream
from darkfigure.store.tables import read_columns
from darkfigure.summary import NewsReading
from extraction.article import Article, Extraction

SHARDS_PART = "shards"


@dataclass(frozen=True)
class News:
    articles: pd.DataFrame
    mentions: pa.Table  # `article` is a row of `articles`; a repeated article has none
    readings: list[NewsReading]
    parts: list[str]


def gather_news(workspace: Workspace, *, workers: int, scheduler: str | None) -> News:
    parts = list(_parts(workspace, workers=workers, scheduler=scheduler))
    readings = [msgspec.json.decode((part / "reading.json").read_bytes(), type=NewsReading) for part in parts]
    counts = np.array([reading.articles for reading in readings], dtype=np.int64)
    articles = _joined(parts, "articles", ARTICLES).to_pandas()
    articles["part"] = np.repeat(np.arange(len(parts)), counts)
    articles["part_row"] = articles.groupby("part").cumcount()
    articles["file"] = pd.Series([reading.file for reading in readings], dtype="str").take(articles["part"]).array
    articles["repeat"] = articles.duplicated(["id", "text_hash", "published"])

    tables = [read_columns(part / "mentions.parquet") for part in parts]
    mentions = pa.concat_tables([MENTIONS.empty_table(), *tables])
    offsets = np.repeat(np.cumsum(counts) - counts, [len(table) for table in tables])
    rows = mentions["article"].to_numpy() + offsets
    mentions = mentions.set_column(0, "article", pa.array(rows)).filter(~articles["repeat"].to_numpy()[rows])
    return News(articles, mentions, readings, [part.name for part in parts])


def _joined(parts: list[Path], name: str, schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *(read_columns(part / f"{name}.parquet") for part in parts)])


def _parts(workspace: Workspace, *, workers: int, scheduler: str | None) -> Iterator[Path]:
    settings = workspace.settings
    if not settings.news:
        return
    from extraction.extractor import Extractor

    models = workspace.path("models", settings.models) if settings.models else None
    fingerprint = Extractor.load(models, tagger=settings.tagger).fingerprint

    def extract(articles: Iterator[Article]) -> Iterator[tuple[Article, Extraction]]:
        shards = workspace.folder.part(SHARDS_PART)
        return extract_stream(
            articles, models=models, tagger=settings.tagger, workers=workers, scheduler=scheduler, cache=shards
        )

    def write(entry: NewsFile, done: float, part: Path) -> None:
        def on_count(count: int) -> None:
            share = count / (count + 2000) / len(settings.news)
            workspace.progress(0.4 + 0.45 * (done + share), f"Reading {entry.file}: {count:,} articles")

        on_count(0)
        items = read_news(workspace.path("news", entry.file), options=NewsOptions(date_order=entry.date_order))
        write_news_part(part, entry.file, items, extract, on_count=on_count)

    for number, entry in enumerate(settings.news):
        depends_on = entry, workspace.digests("news", name=entry.file), fingerprint
        yield workspace.part("news", depends_on, partial(write, entry, number / len(settings.news)))
