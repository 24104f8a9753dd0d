"""Verdicts in SQLite. Rows are only ever added or marked as undone, so two reviewers cannot overwrite each other."""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from geo.errors import InputError

Action = Literal["confirm", "link", "no_record", "reject", "correct", "note"]

_WAIT_SECONDS = 30
_SCHEMA = "CREATE TABLE IF NOT EXISTS verdicts (id INTEGER PRIMARY KEY, body TEXT NOT NULL, undone TEXT)"


class Anchor(Struct, frozen=True, array_like=True):
    """A span of an article's text. Incidents merge differently from build to build, but this stays."""

    text_hash: str
    start: int
    end: int


class Verdict(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    action: Action
    anchors: list[Anchor]  # the incident's scenes, its lead first
    about: str  # the incident in a few words, to show if it no longer attaches
    made: str = ""
    note: str = ""
    case: str | None = None  # for `link`: the record's case, and its own id
    record_id: str | None = None
    ruled_out: list[str] = []  # for `no_record`: the cases that the reviewer saw
    address: str | None = None  # for `correct`: whichever of these three was changed
    date: str | None = None
    type: str | None = None


class ReviewStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, verdicts: Iterable[Verdict]) -> list[int]:
        """Store all of them or none, and return their ids."""
        bodies = [msgspec.json.encode(msgspec.structs.replace(verdict, made=_now())).decode() for verdict in verdicts]
        with self._connected() as database:
            database.execute(_SCHEMA)
            return [
                database.execute("INSERT INTO verdicts (body) VALUES (?)", [body]).lastrowid or 0 for body in bodies
            ]

    def undo(self, verdict_id: int) -> None:
        with self._connected() as database:
            database.execute("UPDATE verdicts SET undone = ? WHERE id = ? AND undone IS NULL", [_now(), verdict_id])

    def verdicts(self) -> list[Verdict]:
        """Those that stand, oldest first."""
        rows = self._read("SELECT id, body FROM verdicts WHERE undone IS NULL ORDER BY id")
        try:
            return [msgspec.structs.replace(msgspec.json.decode(body, type=Verdict), id=id_) for id_, body in rows]
        except msgspec.DecodeError as error:
            raise InputError(f"A review in {self.path} cannot be read ({error}).") from error

    def revision(self) -> int:
        """Grows with every verdict and every undo."""
        return sum(row[0] for row in self._read("SELECT count(*) + count(undone) FROM verdicts"))

    def _read(self, query: str) -> list[tuple]:
        if not self.path.exists():
            return []
        with self._connected() as database:
            is_set_up = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'verdicts' AND type = 'table'")
            return database.execute(query).fetchall() if is_set_up.fetchone() else []

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database, database:
                database.execute("PRAGMA trusted_schema = OFF")  # the file may come from someone else
                yield database
        except sqlite3.Error as error:
            raise InputError(f"The reviews in {self.path} could not be read or saved: {error}.") from error


def _now() -> str:
    return dt.datetime.now(dt.UTC).isoformat(timespec="seconds")
