"""The tables of one finished build, read when first needed."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa

from darkfigure.store.folder import StudyFolder
from darkfigure.store.parquet import StoredTable
from darkfigure.store.settings import STUDY_FORMAT, check_format
from darkfigure.store.summary import Summary


class Results:
    def __init__(self, folder: StudyFolder, build: str) -> None:
        self.folder = folder
        self.build = build
        self._tables: dict[tuple[str, ...], StoredTable] = {}
        self.relinked: dict[str, Any] = {}  # the outcomes of corrections, kept for reuse

    def check(self) -> None:
        """Refuse a study of a newer format, or one whose results are gone, before anything reads it."""
        _ = self.summary

    @cached_property
    def summary(self) -> Summary:
        try:
            stored = msgspec.json.decode(
                self.folder.inside("results", self.build, "summary.json").read_bytes(), type=dict
            )
            check_format(stored.get("format"), self.folder.path.name)
            return msgspec.convert(stored, Summary)
        except (OSError, msgspec.DecodeError) as error:
            raise self.folder.damaged(error) from error

    def stored(self, name: str) -> StoredTable:
        return self._stored("results", self.build, f"{name}.parquet")

    def table(self, name: str) -> pd.DataFrame:
        return self.stored(name).frame

    def part_table(self, part: str, name: str) -> pd.DataFrame:
        return self._stored("parts", part, f"{name}.parquet").frame

    def part_file(self, part: str, name: str) -> Path:
        return self.folder.inside("parts", part, f"{name}.parquet")

    @property
    def records(self) -> StoredTable:
        return self._stored("parts", self.summary.records_part, "records.parquet")

    def _stored(self, *names: str) -> StoredTable:
        if names not in self._tables:
            path = self.folder.inside(*names)
            upgraded = None if self.summary.format == STUDY_FORMAT else self._upgraded
            self._tables[names] = StoredTable(path, read_whole=upgraded, explain=self.folder.damaged)
        return self._tables[names]

    def _upgraded(self, path: Path) -> pa.Table:
        from darkfigure.store.migrations import FormatOne

        return FormatOne(self.folder, self.build, self.summary).read(path)


@lru_cache(maxsize=3)
def shared_results(folder: StudyFolder, build: str) -> Results:
    """A build never changes, so its tables are read once however many verdicts and visitors follow."""
    return Results(folder, build)
