"""What the stages of one build share: its inputs, its progress, and the parts kept from earlier builds."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec
import pyarrow as pa

from darkfigure.files import code_fingerprint, replacing
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import digest, held_input
from darkfigure.store.settings import Settings
from darkfigure.store.summary import Input

Progress = Callable[[float, str], None]  # the share done, and what is under way


class Workspace:
    def __init__(self, folder: StudyFolder, settings: Settings, progress: Progress, notices: list[str]) -> None:
        self.folder = folder
        self.settings = settings
        self.progress = progress
        self.notices = notices
        self.used_parts: set[str] = set()
        self._reused = False

    @cached_property
    def inputs(self) -> list[Input]:
        return [Input(kind, name, digest(self.path(kind, name))) for kind, name in self.settings.inputs()]

    def path(self, kind: str, name: str) -> Path:
        return held_input(self.folder, kind, name)

    def digests(self, *kinds: str, name: str | None = None) -> list[Input]:
        return [held for held in self.inputs if held.role in kinds and name in (None, held.name)]

    def part(self, kind: str, depends_on: object, write: Callable[[Path], None]) -> Path:
        """A folder of work, which `write` fills unless an earlier build did it from the same inputs and code."""
        key = hashlib.sha256(code_fingerprint() + msgspec.json.encode(depends_on, order="deterministic")).hexdigest()
        path = self.folder.part(f"{kind}-{key[:20]}")
        self._reused |= path.is_dir() and path.name not in self.used_parts
        if not path.is_dir():
            with replacing(path) as draft:
                draft.mkdir()
                write(draft)
        self.used_parts.add(path.name)
        return path

    @contextmanager
    def explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except (msgspec.DecodeError, pa.ArrowInvalid, FileNotFoundError) as error:
            if not self._reused:
                raise
            raise self.folder.damaged(error) from error
