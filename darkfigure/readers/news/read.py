"""Read any news file, folder or ZIP as a stream of articles, table incidents and problems."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.readers.news.items import Item, NewsOptions, Problem, stable_id
from darkfigure.readers.news.source import NewsFile, Reader
from darkfigure.readers.news.unpack import files_in
from extraction.article import Article
from geo.errors import InputError

# Asked in this order, and imported only when asked, so that JSON Lines never loads a heavy library.
KINDS = ("json_file", "table", "feed", "nexis_uni", "factiva", "proquest", "lexisnexis", "web_page", "plain_text")


def read_news(path: Path, *, options: NewsOptions | None = None) -> Iterator[Item]:
    """Raises InputError if `path` itself cannot be read; a bad file inside a folder or ZIP is only a Problem."""
    empty = True
    for found in files_in(path):
        empty = False
        if isinstance(found, Problem):
            yield found
            continue
        file = NewsFile(*found, options or NewsOptions())
        try:
            yield from _read_file(file)
        except InputError as error:
            if file.path == path:
                raise
            yield file.skip("", str(error))
    if empty:
        raise InputError(f"{path.name} holds no files. Put the news files in it.")


def _read_file(file: NewsFile) -> Iterator[Item]:
    if not file.head:
        raise InputError(f"{file.name} is empty. Export it again.")
    readers = (cast(Reader, import_module(f"{__package__}.{kind}")) for kind in KINDS)
    reader = next(reader for reader in readers if reader.recognises(file))
    items = undated = textless = 0
    for item in reader.read(file):
        items += 1
        if not isinstance(item, Article):
            yield item
        elif len(item.text) + len(item.title) > MAX_ARTICLE_CHARACTERS:
            message = f"it is over the limit of {MAX_ARTICLE_CHARACTERS:,} characters an article. Split it."
            yield file.skip(f"article {item.id or repr(item.title[:60])}", message)
        else:
            undated += item.published is None
            textless += not item.text or item.text.isspace()
            yield item if item.id else replace(item, id=stable_id([item.title, item.published or "", item.text]))
    if not items:
        raise InputError(f"{file.name} holds no articles. Export it again, with the articles' full text.")
    if undated:
        yield file.warn("", f"articles with no publication date: {undated:,}. Words like “Tuesday” fix no day there.")
    if textless:
        yield file.warn("", f"articles with no text: {textless:,}. Export the full text, not a list of results.")
