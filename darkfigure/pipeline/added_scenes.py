"""Put the scenes that reviewers have marked among the news's own, so that a build merges and links them alike."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from msgspec import structs

from darkfigure.pipeline.news_stage import News, write_news_part
from darkfigure.pipeline.workspace import Workspace
from darkfigure.privacy import hide_house_numbers, safe_link
from darkfigure.reviews.attaching import articles_under
from darkfigure.reviews.verdicts import Verdict
from darkfigure.store.parquet import read_columns, read_row
from extraction.article import Article, Extraction, Mention
from extraction.incident_types import SUBTYPES
from extraction.text import Span, tidy
from geo.places.cells import read_location


def with_added_scenes(workspace: Workspace, news: News) -> News:
    """A marked span takes the place of any mention that it overlaps."""
    additions = [one for one in news.verdicts if one.action == "add"]
    by_article: dict[int, dict[Span, Verdict]] = defaultdict(dict)
    for verdict, rows in zip(
        additions, articles_under(news.articles, [one.anchors[0] for one in additions]), strict=True
    ):
        for row in rows[:1]:
            by_article[row].setdefault((verdict.anchors[0].start, verdict.anchors[0].end), verdict)
    if not by_article:
        return news
    articles, added = news.articles.copy(), []
    of_article, starts, ends = (news.mentions[name].to_numpy() for name in ("article", "start", "end"))
    kept = np.ones(len(news.mentions), dtype=bool)
    for row, marks in by_article.items():
        for start, end in marks:
            kept &= (of_article != row) | (ends <= start) | (starts >= end)
        others = news.mentions.filter(kept & (of_article == row)).select(["role", "named", "start", "end"]).to_pylist()
        scenes = {(one["start"], one["end"]): one["named"] for one in others if one["role"] == "incident"}
        part = _read_marks(workspace, _article(workspace, news, row), marks, scenes)
        mentions = read_columns(part / "mentions.parquet")
        added.append(mentions.set_column(0, "article", pa.array(np.full(len(mentions), row))))
        _hide_houses(articles, row, read_columns(part / "articles.parquet")["house_numbers"][0].as_py())
    mentions = pa.concat_tables([news.mentions.filter(kept), *added])
    order = [(name, "ascending") for name in ("article", "named", "start")]
    return replace(news, articles=articles, mentions=mentions.sort_by(order), added=pa.concat_tables(added))


def _article(workspace: Workspace, news: News, row: int) -> Article:
    known = news.articles.loc[row].astype(object).where(news.articles.loc[row].notna(), None)
    text = read_row(workspace.folder.part(news.parts[known["part"]]) / "texts.parquet", known["part_row"])["text"]
    minute = None if known["published_minute"] is None else int(known["published_minute"])
    return Article(known["id"], known["exact_headline"], known["published"], text, "", known["exact_url"], minute)


def _read_marks(workspace: Workspace, article: Article, marks: dict[Span, Verdict], scenes: dict[Span, bool]) -> Path:
    """A news part of this one story and its marked scenes. `scenes` are its others, and whether each is a name."""
    is_name = scenes | {span: _is_a_name(article.text[slice(*span)]) for span in marks}

    def write(part: Path) -> None:
        from extraction.marked import read_marked_scenes
        from extraction.scenes.describe import SceneModels

        own = workspace.settings.models
        names, addresses = ([span for span in is_name if is_name[span] == wanted] for wanted in (True, False))
        models = SceneModels(workspace.path("models", own) if own else None)
        read = read_marked_scenes(models, article, addresses=addresses, names=names)
        found = {span: _as_vouched(read[span], marks[span]) for span in sorted(marks)}
        extraction = Extraction(
            mentions=[one for span, one in found.items() if not is_name[span]],
            places=[one for span, one in found.items() if is_name[span]],
            central=[],
            scores={},
        )
        write_news_part(part, "", iter(()), lambda _: iter([(article, extraction)]), on_count=lambda _: None)

    said = [(span, one.type, one.date) for span, one in marks.items()]
    return workspace.part("added", (article, said, list(scenes.items()), workspace.digests("models")), write)


def _is_a_name(words: str) -> bool:
    return read_location(tidy(words)).address is None


def _as_vouched(mention: Mention, verdict: Verdict) -> Mention:
    """The reviewer vouches for a crime here, and for the type and the day if they gave them."""
    mention = structs.replace(mention, event="crime", crime_probability=1.0, circumstance=None)
    if verdict.type:
        mention.type, mention.type_probability = verdict.type, 1.0
        mention.death_probability = float(verdict.type == "homicide")
        mention.subtype = mention.subtype if mention.subtype in SUBTYPES.get(verdict.type, ()) else None
    if verdict.date:
        mention.date = mention.date_from = mention.date_to = dt.date.fromisoformat(verdict.date)
        mention.date_probability = 1.0
    return mention


def _hide_houses(articles: pd.DataFrame, row: int, marked: Sequence[int]) -> None:
    """The headline or the link may give the house that the extractor missed."""
    houses = sorted({*articles.at[row, "house_numbers"].tolist(), *marked})
    numbers = articles["house_numbers"].to_numpy(copy=True)
    numbers[row] = np.array(houses, dtype=np.int64)
    articles["house_numbers"] = numbers
    articles.at[row, "headline"] = hide_house_numbers(articles.at[row, "headline"], houses)
    articles.at[row, "url"] = safe_link(articles.at[row, "url"], houses)
