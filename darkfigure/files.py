"""Writes that either happen whole or leave nothing changed, and fingerprints of folders."""

import hashlib
import logging
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from darkfigure.errors import InputError

SCRATCH_PREFIX = ".unfinished-"
_PAUSES = (0.05, 0.15, 0.4, 1.4)  # seconds


def user_path(typed: str | os.PathLike[str]) -> Path:
    """A path as a person gave it to a page, a command or a function. No shell may have read its `~`."""
    path = Path(typed)
    try:
        path = _at_home(path)
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass  # it may be one to write, and a reader says so in its own words
    except (OSError, ValueError) as error:
        raise InputError(f"{str(path)[:200]} cannot be used as a path: {getattr(error, 'strerror', error)}.") from error
    return path


def _at_home(path: Path) -> Path:
    start = path.parts[0] if path.parts else ""
    if start == "~" or not start.startswith("~"):
        return path.expanduser()
    if len(path.parts) == 1 or Path(start).exists():  # the tilde is part of a name
        return path
    if not (home := Path(os.path.expanduser(start))).is_dir():  # noqa: PTH111 (Path raises on an unknown user)
        raise InputError(f"There is no folder {start}. For a path in your home folder, write ~/{path.as_posix()[1:]}.")
    return home.joinpath(*path.parts[1:])


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A folder for unfinished files, on the disk that they are meant for."""
    # Not mkdtemp: on Windows, what is made in its folder stays closed to every other user wherever it is moved.
    scratch = _scratch_beside(folder / "file")
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a scratch path for a file or a folder, which becomes `target` once it is written and on disk."""
    with scratch_in(target.parent) as scratch:
        draft = scratch / target.name
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        _move(draft, target)


def _scratch_beside(path: Path) -> Path:
    return path.parent / f"{SCRATCH_PREFIX}{uuid.uuid4().hex[:12]}"


def _move(draft: Path, target: Path) -> None:
    """Windows refuses while either is open, if only for a moment, in a page or a virus scanner."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    raise InputError(f"{target} cannot be written. If another program has it open, close it and try again.")


def write_whole(target: Path, content: bytes) -> None:
    with replacing(target) as draft:
        draft.write_bytes(content)


def delete(path: Path) -> None:
    """Windows keeps what is open. A folder is first moved aside, so that half of one never stands under its name."""
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path.replace(_scratch_beside(path)), ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
    except PermissionError:
        logging.getLogger(__name__).warning("Note: %s is in use or protected, so it was not deleted.", path)


def as_text(name: str) -> str:
    """A file name or an argument may hold bytes that are not UTF-8, which settings cannot store. Spell those as %E9."""
    return re.sub(r"[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:X}", name)


@cache
def code_fingerprint() -> bytes:
    """Changes with any code, word list or model, so that an upgrade never reuses what an older version worked out."""
    root = Path(__file__).resolve().parents[1]
    return fingerprint(*(root / package for package in ("darkfigure", "extraction", "geo")))


def fingerprint(*folders: Path) -> bytes:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.digest()
