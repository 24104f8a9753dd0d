"""Read any news file, folder or ZIP as a stream of articles, table incidents and problems."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from darkfigure import limits
from darkfigure.readers.news.items import Item, NewsOptions, stable_id
from darkfigure.readers.news.source import NewsFile, Reader
from extraction.article import Article
from geo.errors import InputError

# Asked in this order, and imported only when asked, so that plain files never load the heavy libraries.
KINDS = ("json_lines", "plain_text")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")


def read_news(path: Path, *, options: NewsOptions | None = None) -> Iterator[Item]:
    """Raises InputError if `path` itself cannot be read; a bad file inside a folder or ZIP is only a Problem."""
    walk = _Walk(options or NewsOptions())
    yield from walk.folder(path) if path.is_dir() else walk.file(path, path.name, depth=0)


class _Walk:
    def __init__(self, options: NewsOptions) -> None:
        self.options = options

    def folder(self, folder: Path) -> Iterator[Item]:
        yield from ()

    def file(self, path: Path, name: str, *, depth: int) -> Iterator[Item]:
        limits.check_file(path)
        file = NewsFile(path, name, self.options)
        for kind in KINDS:
            reader = cast(Reader, import_module(f"{__package__}.{kind}"))
            if reader.recognises(file):
                for item in reader.read(file):
                    if isinstance(item, Article) and not item.id:
                        item = replace(item, id=stable_id([item.title, item.text]))
                    yield item
                return
        raise InputError(f"{name} is not a kind of news file that Darkfigure reads.")
