"""Any number of stories, made from real ones if a folder of them is given, and from the sample's if not."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import msgspec

from benchmarks.harness import Inputs
from darkfigure.app_files import app_root
from darkfigure.readers.news.news_files import read_news
from extraction.article import Article

SAMPLE = app_root() / "data" / "sample"
_NAME_WITH_AGE = re.compile(r"(?<=[a-z])(?=, \d\d?,)")


def stories(inputs: Inputs) -> Iterator[Article]:
    """Endless. Each round moves the dates and changes the names, so that it tells of new incidents."""
    source = inputs.articles or SAMPLE / "news.jsonl"
    originals = [item for item in read_news(source) if isinstance(item, Article) and item.text]
    yield from originals
    for turn in count(1):
        mark = "".join(chr(ord("a") + int(digit)) for digit in str(turn))
        for story in originals:
            text = _NAME_WITH_AGE.sub(mark, story.text).replace(" said", f" {mark} said")
            published = story.published
            if published and len(published) == 10:
                published = str(dt.date.fromisoformat(published) + dt.timedelta(weeks=turn * (-1) ** turn))
            yield Article(f"{story.id}-{turn}", story.title, published, text)


def write_stories(source: Iterator[Article], number: int, path: Path) -> Path:
    with path.open("wb") as file:
        for story in islice(source, number):
            file.write(msgspec.json.encode(story) + b"\n")
    return path


def sample_options() -> list[object]:
    """The sample's town and records, for any news to be built against."""
    files = {"police": "police.csv", "streets": "streets.geojson", "boundary": "boundary.geojson"}
    return ["--city", "Quillhaven", *(word for kind, name in files.items() for word in (f"--{kind}", SAMPLE / name))]
