from collections.abc import Iterator

import msgspec

from darkfigure.readers.news.items import Item
from darkfigure.readers.news.source import NewsFile
from extraction.article import Article


def recognises(file: NewsFile) -> bool:
    return file.suffix in (".jsonl", ".ndjson")


def read(file: NewsFile) -> Iterator[Item]:
    with file.path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    r = msgspec.json.decode(line)
                    p = r.get("published")
                    yield Article(
                        str(r.get("id") or ""),
                        r.get("title") or "",
                        str(p) if p else None,
                        r["text"],
                        r.get("source") or "",
                        r.get("url") or "",
                    )
                except (msgspec.DecodeError, KeyError) as error:
                    yield file.skip(f"line {number}", str(error))
