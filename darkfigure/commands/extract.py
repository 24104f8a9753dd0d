"""`darkfigure extract`: news files in, one JSON line for every article out."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from darkfigure.commands.options import WorkersOption
from darkfigure.errors import InputError
from darkfigure.readers.news.source import NewsOptions, Problem
from extraction.article import Article

_PROGRESS_EVERY = 10_000


def extract(
    files: Annotated[list[Path], typer.Argument(help="News files, folders or ZIPs.")],
    workers: WorkersOption = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep finished shards here, so that a run resumes.")] = None,
    models: Annotated[Path | None, typer.Option(help="A folder written by `darkfigure train`.")] = None,
    tagger: Annotated[str, typer.Option(help="The address tagger.")] = "crf",
    date_order: Annotated[
        Literal["mdy", "dmy"] | None, typer.Option(help="How to read dates such as 01/02/2024.")
    ] = None,
) -> None:
    """Find the addresses and named places in news, with their role, type and date. Writes JSON Lines."""
    from darkfigure.pipeline.shards import extract_stream

    counts: Counter[str] = Counter()
    articles = read_articles(files, date_order=date_order, counts=counts, notify=_say)
    results = extract_stream(articles, models=models, tagger=tagger, workers=workers, scheduler=scheduler, cache=cache)
    for done, (article, extraction) in enumerate(results, 1):
        line = {name: getattr(article, name) for name in ("id", "title", "published", "source", "url")}
        sys.stdout.buffer.write(msgspec.json.encode(line | msgspec.structs.asdict(extraction)) + b"\n")
        counts["addresses"] += len(extraction.mentions)
        if done % _PROGRESS_EVERY == 0:
            _say(f"{done:,} articles so far")
    sys.stdout.buffer.flush()
    _say(f"Articles: {counts['articles']:,}. Addresses: {counts['addresses']:,}. Skipped: {counts['skipped']:,}.")


def read_articles(
    files: list[Path], *, date_order: Literal["mdy", "dmy"] | None, counts: Counter[str], notify: Callable[[str], None]
) -> Iterator[Article]:
    """The articles in these files. Whatever else they hold is counted and told to `notify`."""
    from darkfigure.readers.news.news_files import read_news

    if missing := [str(path) for path in files if not path.exists()]:
        raise InputError(f"There is no file or folder at {', '.join(missing)}. Check the path.")
    for path in files:
        try:
            for item in read_news(path, options=NewsOptions(date_order=date_order)):
                if isinstance(item, Article):
                    counts["articles"] += 1
                    yield item
                elif isinstance(item, Problem):
                    counts["skipped"] += item.skipped
                    notify(f"{'Skipped' if item.skipped else 'Warning'}: {item}")
                else:
                    counts["rows"] += 1
        except InputError as error:
            if len(files) == 1:
                raise
            counts["skipped"] += 1
            notify(f"Skipped: {error}")
    if counts["rows"]:
        notify(
            f"{counts['rows']:,} table rows have no text to extract from. `darkfigure build` takes them as incidents."
        )
    if not counts["articles"]:
        raise InputError("No article was read. Give a news file that holds the articles' text.")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
