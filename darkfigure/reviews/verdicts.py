"""Verdicts in SQLite. Rows are only ever added or marked as undone, so two reviewers cannot overwrite each other."""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from darkfigure.errors import InputError

Action = Literal["confirm", "link", "no_record", "reject", "correct", "note"]

_WAIT_SECONDS = 30
_SCHEMA = "CREATE TABLE IF NOT EXISTS verdicts (id INTEGER PRIMARY KEY, body TEXT NOT NULL, made TEXT, undone TEXT)"


class Anchor(Struct, frozen=True, array_like=True):
    """A span of an article's text. Incidents merge differently from build to build, but this stays."""

    text_hash: str
    start: int
    end: int
    published: str = ""  # tells apart copies of one text that ran on different days


class RecordKey(Struct, frozen=True, array_like=True):
    """A police record as the reviewer saw it. Its id alone will not do: ids change form, repeat or are row numbers."""

    id: str
    date: str
    address: str
    offence: str


class Verdict(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    action: Action
    anchors: list[Anchor]  # the incident's scenes, its lead first
    about: str  # the incident in a few words, to show if it no longer attaches
    made: str = ""
    note: str = ""
    status: str | None = None  # for `confirm`: the status that was agreed with
    record: RecordKey | None = None  # for `link`
    ruled_out: list[RecordKey] = []  # for `no_record`: the records that the reviewer saw
    repeat: bool = False  # for `reject`: it did happen, but another row tells of it
    address: str | None = None  # for `correct`: whichever of these was changed
    date: str | None = None
    type: str | None = None
    town: str | None = None
    is_crime: bool = False  # not the accident, suicide or police shooting that it was taken for


class Correction(Struct, frozen=True):
    """The latest of each thing that reviewers have corrected in one incident."""

    address: str | None = None
    date: str | None = None
    type: str | None = None
    town: str | None = None
    is_crime: bool = False

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> "Correction":
        given = ((name, getattr(verdict, name)) for verdict in verdicts for name in cls.__struct_fields__)
        return cls(**{name: value for name, value in given if value})


class ReviewStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, verdicts: Iterable[Verdict], *, once: bool = False) -> list[int]:
        """Store all of them or none, and return their ids. With `once`, leave out any that already stands."""
        with self._connected() as database:
            database.execute("BEGIN IMMEDIATE")  # so that no one else writes between the look and the insert
            database.execute(_SCHEMA)
            standing = database.execute("SELECT body FROM verdicts WHERE undone IS NULL") if once else ()
            known = {body for (body,) in standing}
            bodies = [msgspec.json.encode(verdict).decode() for verdict in verdicts]
            fresh = [body for body in dict.fromkeys(bodies) if body not in known] if once else bodies
            insert = "INSERT INTO verdicts (body, made) VALUES (?, ?)"
            return [database.execute(insert, [body, _now()]).lastrowid or 0 for body in fresh]

    def undo(self, verdict_id: int) -> None:
        with self._connected() as database:
            database.execute("UPDATE verdicts SET undone = ? WHERE id = ? AND undone IS NULL", [_now(), verdict_id])

    def verdicts(self) -> list[Verdict]:
        """Those that stand, oldest first."""
        rows = self._read("SELECT id, made, body FROM verdicts WHERE undone IS NULL ORDER BY id")
        try:
            return [replace(msgspec.json.decode(body, type=Verdict), id=id_, made=made) for id_, made, body in rows]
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
