"""The study's own copies of the files that it was given."""

import hashlib
import itertools
import shutil
from collections.abc import Collection
from pathlib import Path

from darkfigure.errors import InputError
from darkfigure.files import as_text, replacing
from darkfigure.limits import check_file
from darkfigure.store.folder import StudyFolder

_SHAPEFILE_COMPANIONS = (".dbf", ".shx", ".prj", ".cpg")


def files_of(path: Path) -> dict[str, Path]:
    """The files that make up one input, by their name within it: a folder's contents, or a shapefile's parts."""
    if path.is_dir():
        found = {str(file.relative_to(path).as_posix()): file for file in sorted(path.rglob("*")) if file.is_file()}
        return {name: file for name, file in found.items() if not any(p.startswith(".") for p in name.split("/"))}
    parts = {"": path}
    if path.suffix.lower() == ".shp":
        siblings = (file for file in sorted(path.parent.iterdir()) if file.stem == path.stem)
        parts |= {file.suffix: file for file in siblings if file.suffix.lower() in _SHAPEFILE_COMPANIONS}
    return parts


def digest(path: Path) -> str:
    """SHA-256 of a file; for an input of several files, of their names and digests."""
    digests = {}
    for name, file in files_of(path).items():
        with file.open("rb") as stream:
            digests[as_text(name)] = hashlib.file_digest(stream, "sha256").hexdigest()
    return digests[""] if list(digests) == [""] else hashlib.sha256(repr(digests).encode()).hexdigest()


def held_input(folder: StudyFolder, kind: str, name: str) -> Path:
    """The checked path of an input that the settings name."""
    path = folder.input(kind, name)
    if not path.exists():
        raise InputError(f"The study has lost inputs/{kind}/{name}. Put it back, or build with --remove {kind}/{name}.")
    if any(file.is_symlink() for file in files_of(path).values()):
        raise InputError(f"inputs/{kind}/{name} holds a link to a file elsewhere. Replace it with a copy.")
    return path


def copy_in(folder: StudyFolder, kind: str, source: Path, *, held: Collection[str]) -> tuple[str, bool]:
    """Copy a file or folder in. Return its name there and whether this made a new copy.

    The same content is held once. Other content under a taken name gets a new name, so nothing is overwritten.
    """
    source = source.resolve()
    if source.is_dir() and folder.path.resolve().is_relative_to(source):
        raise InputError(f"The study lies inside {source}, which it would then read as input. Put it elsewhere.")
    files = files_of(source) if source.exists() else {"": source}
    if not files:
        raise InputError(f"The folder {source} holds no files.")
    if not source.is_dir():
        for file in files.values():
            check_file(file)
    for name in held:
        if _same_content(source, folder.input(kind, name)):
            return name, False
    stem, dot, suffixes = as_text(source.name).lstrip(".").partition(".")
    for number in itertools.count(1):
        target = folder.input(kind, f"{stem}{f'-{number}' if number > 1 else ''}{dot}{suffixes}")
        if not target.exists():
            _copy(source, files, target)
            return target.name, True
        if _same_content(source, target):
            break
    return target.name, False


def _same_content(source: Path, held: Path) -> bool:
    def size(path: Path) -> int:
        return sum(file.stat().st_size for file in files_of(path).values())

    return held.exists() and size(source) == size(held) and digest(source) == digest(held)


def _copy(source: Path, files: dict[str, Path], target: Path) -> None:
    if source.is_dir():
        with replacing(target) as draft:
            for name, file in files.items():
                copy = draft / as_text(name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        return
    # The main file comes last, so that it never stands without its companions.
    for suffix, file in reversed(files.items()):
        with replacing(target.with_suffix(suffix) if suffix else target) as draft:
            shutil.copyfile(file, draft)
