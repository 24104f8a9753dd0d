"""What a news file holds, in brief, so that a person can check it before a build."""

from itertools import islice
from pathlib import Path

from msgspec import Struct

from darkfigure.privacy import hide_house_numbers
from darkfigure.readers.news.news_files import read_news
from darkfigure.readers.news.source import NewsOptions, Problem, TableIncident
from extraction.article import Article
from extraction.incident_types import TYPE_LABELS

_EXAMPLES = 5
_PROBLEMS = 10
_OPENING_WORDS = 20


class NewsExample(Struct, frozen=True):
    day: str | None
    headline: str  # of a table's incident, its address
    opening: str  # of a table's incident, its type


class NewsPreview(Struct, kw_only=True):
    articles: int = 0
    incidents: int = 0  # rows of a table that has no text
    undated: int = 0
    skipped: int = 0
    first_day: str | None = None  # an ISO day, or a year
    last_day: str | None = None
    examples: list[NewsExample] = []
    columns: dict[str, str] = {}  # of a table or JSON: each field, and the column that it is read from
    problems: list[str] = []  # the first few
    whole: bool = True  # false where only the start of a long file was read


def preview_news(path: Path, *, options: NewsOptions | None = None, most: int = 5000) -> NewsPreview:
    """Reads up to `most` items as a build does, and raises the InputError that a build would raise for them."""
    preview = NewsPreview()
    items = read_news(path, options=options, columns=preview.columns)
    days = set()
    for item in islice(items, most):
        if isinstance(item, Problem):
            preview.skipped += item.skipped
            if len(preview.problems) < _PROBLEMS:
                preview.problems.append(item.in_words())
            continue
        day = item.published if isinstance(item, Article) else item.date
        preview.articles += isinstance(item, Article)
        preview.incidents += isinstance(item, TableIncident)
        preview.undated += day is None
        if day:
            days.add(day)
        if len(preview.examples) < _EXAMPLES:
            preview.examples.append(NewsExample(day, *map(hide_house_numbers, _shown(item))))
    preview.first_day, preview.last_day = min(days, default=None), max(days, default=None)
    preview.whole = next(items, None) is None
    return preview


def _shown(item: Article | TableIncident) -> tuple[str, str]:
    if isinstance(item, TableIncident):
        return item.address, TYPE_LABELS[item.type]
    words = item.text.split(maxsplit=_OPENING_WORDS)
    return item.title, " ".join(words[:_OPENING_WORDS]) + " …" * (len(words) > _OPENING_WORDS)
