"""Labelled text, as the models learn from it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

from extraction.article import Article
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


def problem_with(label: Label, text: str) -> str | None:
    if not 0 <= label.start < label.end <= len(text):
        return f"the mention from {label.start} to {label.end} is not within the text. Count characters from 0"
    if label.role is not UNSET and label.role not in ROLES:
        return f"{label.role!r} is not a role. Use one of {', '.join(ROLES)}"
    if unknown := set(label.types or ()) - set(INCIDENT_TYPES):
        return f"{min(unknown)!r} is not a type. Use one of {', '.join(INCIDENT_TYPES)}"
    return None
