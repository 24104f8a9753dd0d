"""Labelled text as the models learn from it, and a user's file of it, checked."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.incident_types import INCIDENT_TYPES

ROLES = ("incident", "home", "arrest", "hospital", "court", "other")

Row = TypeVar("Row")

_GRADES = ("central", "relevant", "junk")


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
        raise ExtractionError(f"{path} is not a file. Check the path.")
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield number, msgspec.json.decode(line, type=kind)
            except msgspec.DecodeError as error:
                raise ExtractionError(f"{path.name}, line {number}: {error}. Each line is one JSON object.") from error


class LabelledFile(NamedTuple):
    name: str
    articles: int
    passages: list[Passage]
    grades: list[tuple[Article, str]]


class _Row(Struct):
    text: str
    id: str | int = ""
    title: str | None = None
    published: str | int | None = None
    relevance: str | None = None
    mentions: list[dict[str, Any]] | None = None
    start: int = 0  # the stretch in which every address is labelled, where that is not the whole text
    end: int | None = None


def read_labelled_file(path: Path) -> LabelledFile:
    passages, grades, articles = [], [], 0
    for number, row in read_rows(path, _Row):
        published = str(row.published) if row.published else None
        article = Article(str(row.id) or f"{path.name}:{number}", row.title or "", published, row.text)
        try:
            if row.mentions is None and not row.relevance:
                raise ValueError('it has neither `mentions` nor `relevance`. For no address, write "mentions": []')
            if row.mentions is not None:
                passages.append(_passage(article, row))
            if row.relevance:
                grades.append((article, _grade(row.relevance)))
        except ValueError as error:
            raise ExtractionError(f"{path.name}, line {number}: {error}.") from error
        articles += 1
    if not articles:
        raise ExtractionError(f"{path.name} holds no article. Give JSON Lines, one labelled article a line.")
    return LabelledFile(path.name, articles, passages, grades)


def _grade(written: str) -> str:
    if (grade := written.strip().lower()) not in _GRADES:
        raise ValueError(f"{written!r} is not a relevance. Use one of {', '.join(_GRADES)}")
    return grade


def _passage(article: Article, row: _Row) -> Passage:
    labels = sorted((_label(mention, row.text) for mention in row.mentions or ()), key=lambda label: label.start)
    for label, following in pairwise(labels):
        if following.start < label.end:
            raise ValueError(f"the mentions at {label.start} and {following.start} overlap. A crossing is one mention")
    end = len(row.text) if row.end is None else row.end
    if not 0 <= row.start <= end <= len(row.text) or any(m.start < row.start or m.end > end for m in labels):
        raise ValueError(f"the stretch from {row.start} to {end} must lie within the text and hold every mention")
    return Passage(article, row.start, end, tuple(labels))


def _label(mention: dict[str, Any], text: str) -> Label:
    label = msgspec.convert(mention, Label)
    standing, written = text[label.start : label.end], mention.get("text")
    if isinstance(written, str) and written != standing:
        raise ValueError(
            f"from {label.start} to {label.end} stands {standing!r}, not {written!r}. {_fix(text, written, label)}"
        )
    if not 0 <= label.start < label.end <= len(text):
        raise ValueError(
            f"the mention from {label.start} to {label.end} is not within the text. Count characters from 0"
        )
    if label.role is not UNSET and label.role not in ROLES:
        raise ValueError(f"{label.role!r} is not a role. Use one of {', '.join(ROLES)}")
    if unknown := set(label.types or ()) - set(INCIDENT_TYPES):
        raise ValueError(f"{min(unknown)!r} is not a type. Use one of {', '.join(INCIDENT_TYPES)}")
    if standing != standing.strip() or _inside_word(text, label.start) or _inside_word(text, label.end):
        raise ValueError(f"the mention {standing!r} at {label.start} does not start and end at the edges of words")
    if label.date:
        try:
            return msgspec.structs.replace(label, date=date.fromisoformat(label.date).isoformat())
        except ValueError:
            raise ValueError(f"{label.date!r} is not a day. Write it as 2024-03-09, or null") from None
    return label


def _inside_word(text: str, position: int) -> bool:
    pair = text[max(0, position - 1) : position + 1]
    return len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and pair[1].islower()))


def _fix(text: str, written: str, label: Label) -> str:
    places = [place for place in (text.find(written, label.start), text.rfind(written, 0, label.end)) if place >= 0]
    if not places:
        return "Those words are not in the article as written"
    start = min(places, key=lambda place: abs(place - label.start))
    return f"Those words run from {start} to {start + len(written)}: count characters, not bytes, from 0"
