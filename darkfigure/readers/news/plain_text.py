from collections.abc import Iterator

from darkfigure.readers.news.items import Item
from darkfigure.readers.news.source import NewsFile
from extraction.article import Article


def recognises(file: NewsFile) -> bool:
    return file.suffix == ".txt"


def read(file: NewsFile) -> Iterator[Item]:
    yield Article("", file.text.strip().partition("\n")[0], None, file.text)
