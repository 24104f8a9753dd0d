"""`darkfigure extract`: news files in, one JSON line for every article out."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from darkfigure.errors import InputError
from darkfigure.readers.news.source import NewsOptions, Problem
from extraction.article import Article

_PROGRESS_EVERY = 10_000


def extract(
    files: Annotated[list[Path], typer.Argument(help="News files, folders or ZIPs.")],
    workers: Annotated[int, typer.Option(min=1, help="Local processes to share the work.")] = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep finished shards here, so that a run resumes.")] = None,
    models: Annotated[Path | None, typer.Option(help="A folder written by `darkfigure train`.")] = None,
    tagger: Annotated[str, typer.Option(help="The address tagger.")] = "crf",
    date_order: Annotated[
        Literal["mdy", "dmy"] | None, typer.Option(help="How to read dates such as 01/02/2024.")
    ] = None,
) -> None:
    """Find the addresses in news, each with its role, type and date. Writes JSON Lines to standard output."""
    from darkfigure.pipeline.shards import extract_stream

    if missing := [str(path) for path in files if not path.exists()]:
        raise InputError(f"There is no file or folder at {', '.join(missing)}. Check the path.")
    counts: Counter[str] = Counter()
    articles = _articles(files, NewsOptions(date_order=date_order), counts)
    results = extract_stream(articles, models=models, tagger=tagger, workers=workers, scheduler=scheduler, cache=cache)
    for article, extraction in results:
        line = {name: getattr(article, name) for name in ("id", "title", "published", "source", "url")}
        sys.stdout.buffer.write(msgspec.json.encode(line | msgspec.structs.asdict(extraction)) + b"\n")
        counts["articles"] += 1
        counts["addresses"] += len(extraction.mentions)
        if counts["articles"] % _PROGRESS_EVERY == 0:
            _say(f"{counts['articles']:,} articles so far")
    sys.stdout.buffer.flush()
    if counts["rows"]:
        _say(f"{counts['rows']:,} table rows have no text to extract from. `darkfigure build` takes them as incidents.")
    if not counts["articles"]:
        raise InputError("No article was read. Give a news file that holds the articles' text.")
    _say(f"Articles: {counts['articles']:,}. Addresses: {counts['addresses']:,}. Skipped: {counts['skipped']:,}.")


def _articles(files: list[Path], options: NewsOptions, counts: Counter[str]) -> Iterator[Article]:
    from darkfigure.readers.news.news_files import read_news

    for path in files:
        try:
            for item in read_news(path, options=options):
                if isinstance(item, Article):
                    yield item
                elif isinstance(item, Problem):
                    counts["skipped"] += item.skipped
                    _say(f"{'Skipped' if item.skipped else 'Warning'}: {item}")
                else:
                    counts["rows"] += 1
        except InputError as error:
            if len(files) == 1:
                raise
            counts["skipped"] += 1
            _say(f"Skipped: {error}")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
