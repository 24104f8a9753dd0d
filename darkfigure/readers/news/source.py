"""One news file as the readers see it, and the interface that each reader module has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from darkfigure.limits import MAX_DOCUMENT_BYTES
from darkfigure.readers.news.items import Item, NewsOptions, Problem
from geo.errors import InputError

if TYPE_CHECKING:
    from darkfigure.readers.news.documents import Document


@dataclass
class NewsFile:
    path: Path
    name: str  # as the user knows it, with the folder or archive that it came in
    options: NewsOptions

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

    @cached_property
    def document(self) -> "Document":
        from darkfigure.readers.news.documents import open_document

        return open_document(self)

    def skip(self, where: str, message: str) -> Problem:
        return Problem(self.name, where, message, skipped=True)

    def warn(self, where: str, message: str) -> Problem:
        return Problem(self.name, where, message, skipped=False)


class Reader(Protocol):
    """A kind of news file: a module with these two functions, named in `read.KINDS`."""

    def recognises(self, file: NewsFile) -> bool: ...

    def read(self, file: NewsFile) -> Iterator[Item]:
        """Yield a Problem for a broken article; raise InputError only where the rest of the file is lost."""
