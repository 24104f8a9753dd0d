"""One news file as the readers see it, the interface that each reader has, and what a reader yields."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from darkfigure.errors import InputError
from darkfigure.limits import MAX_DOCUMENT_BYTES
from darkfigure.privacy import hide_in_name
from extraction.article import Article

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\x7f]")


class NewsOptions(Struct, frozen=True, kw_only=True):
    """Answers to what a file may leave open."""

    date_order: Literal["mdy", "dmy"] | None = None  # for dates such as 01/02/2024
    city: str = ""  # whose local day a stamp in UTC is taken to


class Problem(Struct, frozen=True):
    """Something to tell the user. `skipped` is true where an article, a row or a file was left out."""

    file: str
    where: str
    message: str
    skipped: bool

    def __str__(self) -> str:
        return f"{self.file}{', ' if self.where else ''}{self.where}: {self.message}"

    def in_words(self) -> str:
        """For a page or a study. A clipping may be named after the house where it happened."""
        return str(self).replace(self.file, hide_in_name(self.file))


class TableIncident(Struct, frozen=True, kw_only=True):
    """A row of a news table that lists incidents and has no text."""

    id: str
    address: str
    date: str | None = None  # ISO day
    time: str | None = None  # HH:MM
    type: str = "other"
    subtype: str | None = None
    weapon: str | None = None
    town: str | None = None
    circumstance: str | None = None  # as in Mention, or "suspect_shot" where a table shows only a suspect hit
    latitude: float | None = None
    longitude: float | None = None
    source: str = ""
    url: str = ""
    extra: dict[str, str] = {}


class RowArticle(Article, frozen=True, kw_only=True):
    """A row with prose beside a place. Its cells stand as the incident if none is found in the prose."""

    row: TableIncident


Item = Article | TableIncident | Problem


def stable_id(parts: Iterable[str]) -> str:
    """An id made from content alone, so that it survives renaming, reordering and exporting again."""
    content = "\n".join(" ".join(part.split()) for part in parts)
    return blake2b(content.encode(errors="replace"), digest_size=6).hexdigest()


@dataclass(eq=False)
class NewsFile:
    path: Path
    name: str  # as the user knows it, with the folder or archive that it came in
    options: NewsOptions
    columns: dict[str, str] = field(default_factory=dict)  # a reader of rows notes here what it takes from where

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def head(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(8192)

    @cached_property
    def opening(self) -> str:
        """The first ASCII characters in lower case: enough to tell a format, in any encoding."""
        return self.head.replace(b"\0", b"").decode("ascii", errors="ignore").lstrip().lower()

    @cached_property
    def data(self) -> bytes:
        if self.path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(
                f"{self.name} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB for a file of its kind. "
                "Split it, or save the articles as JSON Lines."
            )
        return self.path.read_bytes()

    @cached_property
    def text(self) -> str:
        from darkfigure.readers.text import decode

        return decode(self.data).replace("\r\n", "\n").replace("\r", "\n")

    def skip(self, where: str, message: str) -> Problem:
        return Problem(self.name, where, message, skipped=True)

    def warn(self, where: str, message: str) -> Problem:
        return Problem(self.name, where, message, skipped=False)


class Reader(Protocol):
    """A kind of news file: a module with these two functions, named in `news_files.KINDS`."""

    def recognises(self, file: NewsFile) -> bool: ...

    def read(self, file: NewsFile) -> Iterator[Item]:
        """Yield a Problem for a broken article; raise InputError only where the rest of the file is lost.

        An article's `published` is still a stamp here: see published.py.
        """


def one_line(text: str) -> str:
    """For a headline, a name or a cell, without the control codes that terminals and databases leave."""
    return " ".join((text if text.isprintable() else _CONTROL.sub("", text)).split())


def check_count(file: NewsFile, *, announced: int | None, found: int) -> Iterator[Problem]:
    if announced is not None and announced != found:
        advice = "If you downloaded it in parts, add the others; if not, download it again."
        yield file.warn("", f"it announces {announced:,} articles and holds {found:,}. {advice}")
