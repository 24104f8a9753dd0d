"""The layout of a study's folder, its lock, and the pointer to its current results."""

import re
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from darkfigure.errors import InputError
from darkfigure.files import SCRATCH_PREFIX, as_text, delete, write_whole

REVIEWED_NAME = "reviewed.json"
_OWN_NAMES = {"study.toml", "inputs", "parts", "results", "current", "reviews.sqlite", REVIEWED_NAME, ".lock"}
_SYSTEM_LITTER = {".DS_Store", "desktop.ini", "Thumbs.db"}
_FIRST_BUILD = f"{SCRATCH_PREFIX}study"  # until one succeeds, and sweeps it away


def refuse_study_file(path: Path) -> None:
    """Nothing that a user asks for may be written over, or among, the files that any study keeps for itself."""
    resolved = path.resolve()
    for own in resolved, *resolved.parents:
        name = own.name.lower()  # many disks ignore case
        if (name in _OWN_NAMES or name.startswith("reviews.sqlite-")) and (own.parent / "study.toml").is_file():
            raise InputError(f"The study {own.parent.name} keeps {own.name} for itself. Write {path.name} elsewhere.")


@dataclass(frozen=True)
class StudyFolder:
    path: Path

    def __post_init__(self) -> None:
        if (shown := as_text(str(self.path.absolute()))) != str(self.path.absolute()):
            raise InputError(f"The path {shown} is not in UTF-8, so a study cannot be kept there. Rename the folder.")

    @property
    def settings_file(self) -> Path:
        return self.inside("study.toml")

    @property
    def reviews_file(self) -> Path:
        return self.inside("reviews.sqlite")

    @property
    def reviewed_file(self) -> Path:
        """Which words the reviews are about. It is there from the first review, and so shows if they are lost."""
        return self.inside(REVIEWED_NAME)

    def input(self, kind: str, name: str) -> Path:
        return self.inside("inputs", kind, name)

    def part(self, key: str) -> Path:
        """The kept work on one input, which later builds reuse."""
        return self.inside("parts", key)

    def results(self, build: str) -> Path:
        return self.inside("results", build)

    def inside(self, *names: str) -> Path:
        """A study may come from someone else, so no name or link in it may lead out of it."""
        path = self.path
        for name in names:
            path = path / name
            if name in ("", ".", "..") or re.search(r"[/\\\0]|^\w:", name) or path.is_symlink():
                raise InputError(f"The study {self.path.name} points outside its own folder: {name!r}.")
        return path

    def current_build(self) -> str | None:
        pointer = self.inside("current")
        return pointer.read_text(encoding="ascii", errors="replace").strip() if pointer.is_file() else None

    def damaged(self, error: Exception) -> InputError:
        return InputError(
            f"The results of {self.path.name} cannot be read ({error}). Delete its folder `parts` and build "
            "it again: the inputs and reviews are kept."
        )

    @staticmethod
    def new_build_name() -> str:
        return uuid.uuid4().hex[:12]

    def point_to(self, build: str) -> None:
        write_whole(self.inside("current"), f"{build}\n".encode())

    def sweep(self, *, builds: Collection[str], parts: Collection[str]) -> None:
        """Delete the results and parts that are not named, and whatever a killed build left."""
        for folder, keep in ("results", builds), ("parts", parts):
            for path in self.inside(folder).glob("*"):
                if path.name not in keep:
                    delete(path)
        for path in [*self.path.glob(f"{SCRATCH_PREFIX}*"), *self.inside("inputs").glob(f"*/{SCRATCH_PREFIX}*")]:
            delete(path)

    @contextmanager
    def locked(self, *, wait_seconds: float = 0) -> Iterator[None]:
        self._refuse_other_folders()
        self.path.mkdir(parents=True, exist_ok=True)
        if not self.settings_file.exists():
            self.inside(_FIRST_BUILD).touch()  # the lock's file is no such sign, since Windows deletes it on release
        lock = FileLock(self.inside(".lock"))
        try:
            lock.acquire(timeout=wait_seconds)
        except Timeout:
            raise InputError(f"Another build of {self.path.name} is running. Try again when it ends.") from None
        try:
            yield
        finally:
            lock.release()

    def _refuse_other_folders(self) -> None:
        """A build deletes old results, so it must never adopt a folder of the user's own files."""
        if self.path.is_file():
            raise InputError(f"{self.path} is a file. A study is a folder: give a new name for it.")
        if self.path.is_dir() and not self.settings_file.exists():
            names = {path.name for path in self.path.iterdir() if not path.name.startswith(SCRATCH_PREFIX)}
            started_here = ".lock" in names or self.inside(_FIRST_BUILD).exists()
            if names - _SYSTEM_LITTER - (_OWN_NAMES if started_here else set()):
                raise InputError(f"{self.path} holds other files and is not a study. Give a new or empty folder.")
