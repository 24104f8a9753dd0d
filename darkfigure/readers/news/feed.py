"""RSS and Atom feeds that were saved to a file."""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.sax import SAXException

from darkfigure.errors import InputError
from darkfigure.readers.news.published import find_stamp
from darkfigure.readers.news.source import Item, NewsFile, check_count, one_line
from extraction.article import Article

_ROOT = re.compile(r"<(rss|(\w+:)?feed|rdf:rdf|html|!doctype html)[\s>]")


def recognises(file: NewsFile) -> bool:
    root = _ROOT.search(file.opening)
    return file.opening.startswith("<") and root is not None and "html" not in root[1]


def read(file: NewsFile) -> Iterator[Item]:
    import feedparser

    try:
        # Given a stream, and not a string, feedparser can take nothing for an address to fetch.
        feed = feedparser.parse(io.BytesIO(file.data.lstrip()), sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, OverflowError, AssertionError, AttributeError, TypeError) as error:
        raise InputError(f"{file.name} is a damaged feed ({error}). Save it again.") from error
    for number, entry in enumerate(feed.entries, 1):
        article = _article(entry, one_line(feed.feed.get("title", "")))
        yield article if article.title or article.text else file.skip(f"item {number}", "it has no title and no text.")
    if isinstance(feed.get("bozo_exception"), SAXException):
        yield file.warn("", "the feed is not well-formed XML, so it may be cut short. What could be read was kept.")
        yield from check_count(
            file, announced=len(re.findall(r"<(?:item|entry)[\s>]", file.text)), found=len(feed.entries)
        )


def _article(entry: Any, feed_title: str) -> Article:
    from darkfigure.readers.news.documents import html_to_text

    def text_of(part: Any) -> str:
        return part.get("value", "") if part.get("type") == "text/plain" else html_to_text(part.get("value", ""))

    fields = dict(entry)
    bodies = [*fields.get("content", []), fields.get("summary_detail") or {"value": fields.get("summary", "")}]
    title = one_line(text_of(fields.get("title_detail") or {}))
    # As written first: feedparser's own reading is in UTC, which moves an evening story to the next day.
    written = (find_stamp(fields.get(name) or "") for name in ("published", "created", "updated"))
    parsed = fields.get("published_parsed") or fields.get("updated_parsed")
    published = next(filter(None, written), find_stamp("{}-{}-{} {}:{:02}Z".format(*parsed)) if parsed else None)
    source = one_line(fields.get("source", {}).get("title", "")) or feed_title
    return Article("", title, published, max(map(text_of, bodies), key=len).strip(), source, fields.get("link", ""))
