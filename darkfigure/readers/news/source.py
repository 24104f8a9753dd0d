"""One news file as the readers see it, and the interface that each reader module has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from darkfigure.readers.news.items import Item, NewsOptions, Problem


@dataclass
class NewsFile:
    path: Path
    name: str  # as the user knows it, with the folder or archive that it came in
    options: NewsOptions

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        from darkfigure.readers.text import decode

        return decode(self.path.read_bytes())

    def skip(self, where: str, message: str) -> Problem:
        return Problem(self.name, where, message, skipped=True)

    def warn(self, where: str, message: str) -> Problem:
        return Problem(self.name, where, message, skipped=False)


class Reader(Protocol):
    """A kind of news file: a module with these two functions, named in `read.KINDS`."""

    def recognises(self, file: NewsFile) -> bool: ...

    def read(self, file: NewsFile) -> Iterator[Item]:
        """Yield a Problem for a broken article; raise InputError only where the rest of the file is lost."""
