"""`extract` on 50,000 stories with two workers against one, and what stays flat as the stream grows."""

from itertools import cycle, islice
from pathlib import Path

import msgspec

from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from darkfigure.app_files import app_root
from darkfigure.readers.news.news_files import read_news
from extraction.article import Article

STORIES = 50_000


def run(inputs: Inputs) -> list[Row]:
    count = max(1000, int(STORIES * inputs.scale))
    source = inputs.articles or app_root() / "data" / "sample" / "news.jsonl"
    stories = list(islice((item for item in read_news(source) if isinstance(item, Article) and item.text), count))
    whole = _write_repeated(stories, count, inputs.scratch / "stream.jsonl")
    tenth = _write_repeated(stories, count // 10, inputs.scratch / "stream-tenth.jsonl")
    keep = ("--cache", inputs.scratch / "shards")

    one = run_command(*DARKFIGURE, "extract", whole, "--workers", 1)
    two = run_command(*DARKFIGURE, "extract", whole, "--workers", 2)
    short = run_command(*DARKFIGURE, "extract", tenth, "--workers", 1)
    run_command(*DARKFIGURE, "extract", whole, "--workers", 2, *keep)
    resumed = run_command(*DARKFIGURE, "extract", whole, *keep)

    words = sum(len(story.text.split()) for story in islice(cycle(stories), count)) / count
    note = f"{len(stories):,} different stories of {words:.0f} words on average; {one.cpu_seconds:.1f} CPU s on one"
    return [
        Row(f"extract {count:,} stories: 2 workers against 1", two.seconds, one.seconds, "1.7x", note=note),
        Row("the same with every shard kept, against none", resumed.seconds, one.seconds),
        Row("its peak memory, against a tenth of the stories", one.peak_megabytes, short.peak_megabytes, unit="MB"),
    ]


def _write_repeated(stories: list[Article], count: int, path: Path) -> Path:
    with path.open("wb") as file:
        for number, story in enumerate(islice(cycle(stories), count)):
            file.write(msgspec.json.encode(msgspec.structs.replace(story, id=str(number))) + b"\n")
    return path
