"""The tables of one finished build, as they were written, read when first needed."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa

from darkfigure.store.folder import StudyFolder
from darkfigure.store.parquet import read_frame
from darkfigure.store.settings import check_format
from darkfigure.store.summary import Summary


class Results:
    def __init__(self, folder: StudyFolder, build: str) -> None:
        self.folder = folder
        self.build = build
        self._frames: dict[tuple[str | None, ...], pd.DataFrame] = {}
        self.rejudged: dict[str, Any] = {}  # the outcomes of corrections, kept for reuse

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

    def table(self, name: str) -> pd.DataFrame:
        return self._frame("results", self.build, f"{name}.parquet")

    def part_table(self, part: str, name: str) -> pd.DataFrame:
        return self._frame("parts", part, f"{name}.parquet")

    def part_file(self, part: str, name: str) -> Path:
        return self.folder.inside("parts", part, f"{name}.parquet")

    def record_column(self, name: str) -> pd.Series:
        return self._frame("parts", self.summary.records_part, "records.parquet", column=name)[name]

    def _frame(self, *names: str, column: str | None = None) -> pd.DataFrame:
        if (key := (*names, column)) not in self._frames:
            try:
                self._frames[key] = read_frame(self.folder.inside(*names), [column] if column else None)
            except (OSError, pa.ArrowException) as error:
                raise self.folder.damaged(error) from error
        return self._frames[key]


@lru_cache(maxsize=3)
def shared_results(folder: StudyFolder, build: str) -> Results:
    """A build never changes, so its tables are read once however many verdicts and visitors follow."""
    return Results(folder, build)
