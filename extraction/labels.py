"""Labelled text, as the models learn from it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

from extraction.article import Article
from extraction.dates.days import publication_days
from extraction.incident_types import INCIDENT_TYPES
from geo.errors import InputError

ROLES = ("incident", "home", "arrest", "hospital", "court", "other")

Row = TypeVar("Row")


class Label(Struct, frozen=True):
    """One address. A field left unset is not known; None says that the text gives none."""

    start: int
    end: int
    role: str | UnsetType = UNSET
    types: tuple[str, ...] | None = None
    date: str | UnsetType | None = UNSET
    town: str | UnsetType | None = UNSET
    circumstance: str | UnsetType | None = UNSET


class Passage(Struct, frozen=True):
    """A stretch of an article in which every address is labelled."""

    article: Article
    start: int
    end: int
    labels: tuple[Label, ...]
    distant: bool = False  # derived by rule or from a database, and so trusted less


class _LabelledArticle(Struct):
    text: str
    mentions: tuple[Label, ...]
    id: str | int = ""
    title: str | None = None
    published: str | int | None = None


def read_labelled(path: Path) -> list[Passage]:
    """JSON Lines of `id`, `title`, `published`, `text` and `mentions`: one passage for each whole article."""
    passages = []
    for number, row in read_rows(path, _LabelledArticle):
        for label in row.mentions:
            if problem := _problem_with(label, row.text):
                raise InputError(f"{path.name}, line {number}: {problem}.")
        published = str(row.published) if row.published else None
        article = Article(str(row.id) or f"{path.name}:{number}", row.title or "", published, row.text)
        passages.append(Passage(article, 0, len(row.text), tuple(sorted(row.mentions, key=lambda m: m.start))))
    return passages


def read_rows(path: Path, kind: type[Row]) -> Iterator[tuple[int, Row]]:
    """Each line of a JSON Lines file, with its number."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the path.")
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield number, msgspec.json.decode(line, type=kind)
            except msgspec.DecodeError as error:
                raise InputError(f"{path.name}, line {number}: {error}. Each line is one JSON object.") from error


def _problem_with(label: Label, text: str) -> str | None:
    if not 0 <= label.start < label.end <= len(text):
        return f"the mention from {label.start} to {label.end} is not within the text. Count characters from 0"
    if label.role is not UNSET and label.role not in ROLES:
        return f"{label.role!r} is not a role. Use one of {', '.join(ROLES)}"
    if label.date and not ((days := publication_days(label.date)) and str(days.day) == label.date):
        return f"{label.date!r} is not a day. Write it as 2016-07-31, or null"
    if unknown := set(label.types or ()) - set(INCIDENT_TYPES):
        return f"{min(unknown)!r} is not a type. Use one of {', '.join(INCIDENT_TYPES)}"
    return None
