"""The reviews in SQLite. Rows are only ever added or marked as undone, so two reviewers cannot overwrite each other."""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.store.folder import StudyFolder

Said = TypeVar("Said", bound=msgspec.Struct)

_WAIT_SECONDS = 30
_COLUMNS = "id INTEGER PRIMARY KEY, body TEXT NOT NULL, made TEXT, undone TEXT"


class Log(Generic[Said]):
    """One table. Its rows are structs that have the fields `id` and `made`."""

    table: str
    kind: type[Said]

    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, entries: Iterable[Said], *, once: bool = False) -> list[int]:
        """Store all of them or none, and return their ids. With `once`, leave out any that already stands."""
        with self._connected() as database:
            database.execute("BEGIN IMMEDIATE")  # so that no one else writes between the look and the insert
            database.execute(f"CREATE TABLE IF NOT EXISTS {self.table} ({_COLUMNS})")
            standing = database.execute(f"SELECT body FROM {self.table} WHERE undone IS NULL") if once else ()
            known = {body for (body,) in standing}
            bodies = [msgspec.json.encode(entry).decode() for entry in entries]
            fresh = [body for body in dict.fromkeys(bodies) if body not in known] if once else bodies
            insert = f"INSERT INTO {self.table} (body, made) VALUES (?, ?)"
            ids = [database.execute(insert, [body, _now()]).lastrowid or 0 for body in fresh]
        if ids and not (mark := StudyFolder(self.path.parent).reviewed_file).exists():
            with suppress(OSError), mark.open("x") as file:
                file.write("[]")
        return ids

    def undo(self, entry_id: int) -> None:
        with self._connected() as database:
            database.execute(f"UPDATE {self.table} SET undone = ? WHERE id = ? AND undone IS NULL", [_now(), entry_id])

    def reinstate(self, entry_id: int) -> None:
        with self._connected() as database:
            database.execute(f"UPDATE {self.table} SET undone = NULL WHERE id = ?", [entry_id])

    def standing(self) -> list[Said]:
        """Those that stand, oldest first."""
        rows = self._read(f"SELECT id, made, body FROM {self.table} WHERE undone IS NULL ORDER BY id")
        try:
            return [replace(msgspec.json.decode(body, type=self.kind), id=id_, made=made) for id_, made, body in rows]
        except msgspec.DecodeError as error:
            raise InputError(f"A review in {self.path} cannot be read ({error}).") from error

    def revision(self) -> int:
        """Grows with every entry and every undo."""
        return sum(row[0] for row in self._read(f"SELECT count(*) + count(undone) FROM {self.table}"))

    def _read(self, query: str) -> list[tuple]:
        if not self.path.exists():
            return []
        with self._connected() as database:
            is_set_up = database.execute("SELECT 1 FROM sqlite_master WHERE name = ? AND type = 'table'", [self.table])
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
