"""What a news file yields, besides articles."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal

from msgspec import Struct

from extraction.article import Article


class NewsOptions(Struct, frozen=True, kw_only=True):
    """Answers to what a file may leave open."""

    date_order: Literal["mdy", "dmy"] | None = None  # for dates such as 01/02/2024


class Problem(Struct, frozen=True):
    """Something to tell the user. `skipped` is true where an article, a row or a file was left out."""

    file: str
    where: str
    message: str
    skipped: bool

    def __str__(self) -> str:
        return f"{self.file}{', ' if self.where else ''}{self.where}: {self.message}"


class TableIncident(Struct, frozen=True, kw_only=True):
    """A row of a news table that lists incidents and has no text."""

    id: str
    address: str
    date: str | None = None  # ISO day
    time: str | None = None  # HH:MM
    type: str = "other"
    town: str | None = None
    circumstance: str | None = None  # as in Mention, or "suspect_shot" where a table shows only a suspect hit
    latitude: float | None = None
    longitude: float | None = None
    url: str = ""
    extra: dict[str, str] = {}


Item = Article | TableIncident | Problem


def stable_id(parts: Iterable[str]) -> str:
    """An id made from content alone, so that it survives renaming, reordering and exporting again."""
    content = "\n".join(" ".join(part.split()) for part in parts)
    return blake2b(content.encode(errors="replace"), digest_size=6).hexdigest()
