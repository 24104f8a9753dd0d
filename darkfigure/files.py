"""Writes that either happen whole or leave nothing changed, and fingerprints of folders."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

SCRATCH_PREFIX = ".unfinished-"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a scratch path for a file or a folder, which becomes `target` once it is written and on disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=target.parent))
    draft = scratch / target.name
    try:
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        draft.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_whole(target: Path, content: bytes) -> None:
    with replacing(target) as draft:
        draft.write_bytes(content)


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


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
