"""The changes to a study that are not built yet. They are kept on disk, so every tab and every restart sees them."""

import hashlib
import re
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath
from threading import RLock
from typing import Any, Literal, TypedDict, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.files import as_text, delete, write_whole
from darkfigure.pipeline.changes import Changes
from darkfigure.police.coverage import CoverageEdit
from darkfigure.readers.police.layout import Layout
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import files_of
from darkfigure.store.known_paths import known_path, remember_path
from darkfigure.store.settings import SINGLE_INPUTS, STUDY_FORMAT, Settings, load_settings
from darkfigure.study.sample import data_folder
from darkfigure.ui.data.jobs import JOBS, Job, start_build

Kind = Literal["police", "news", "streets", "boundary", "areas", "places", "weather", "models"]
_SHAPEFILE_COMPANIONS = (".dbf", ".shx", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd", ".shp.xml")
_RECORD = "changes.json"
_EDITING = RLock()  # tabs are threads
_discards: Counter[Path | None] = Counter()


class FileEdits(TypedDict, total=False):
    """Changes to a file's entry in the settings."""

    layout: Layout
    coverage: CoverageEdit
    date_order: Literal["mdy", "dmy"] | None


class SettingEdits(TypedDict, total=False):
    """Only what was edited is kept, so that changes made elsewhere survive."""

    city: str
    local_names: tuple[str, ...]
    tagger: str
    offence_types: dict[str, str]
    stand_ins: dict[str, bool]


class _Added(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    name: str
    folder: str = ""  # of an upload, among the unbuilt files
    token: str = ""  # of a file that stays where it is

    @property
    def key(self) -> str:
        return f"new/{self.kind}/{self.folder or self.token}/{self.name}"


class _Attempt(Struct, frozen=True):
    """How the study's folder stood before the first build of these changes."""

    token: str
    state: str
    held: list[str]


class _Unbuilt(Struct, omit_defaults=True):
    added: list[_Added] = []
    removed: list[str] = []
    settings: SettingEdits = msgspec.field(default_factory=SettingEdits)
    edits: dict[str, FileEdits] = {}
    save_in: str = ""
    attempts: list[_Attempt] = []


@dataclass(frozen=True)
class DraftFile:
    kind: Kind
    path: Path
    is_new: bool
    key: str
    edits: FileEdits


class Draft:
    """A snapshot, for the study at `study` or for a new one. Each change reads the disk again before it writes."""

    def __init__(self, study: Path | None = None) -> None:
        self.study = study
        self.key = f"{study} {_discards[study]}"  # of its widgets, which start afresh after a discard or a build
        self.saved = load_settings(StudyFolder(study).settings_file) if study else Settings(format=STUDY_FORMAT)
        self.unbuilt = _read(study)

    @property
    def is_changed(self) -> bool:
        return self.unbuilt != _Unbuilt()

    @property
    def settings(self) -> Settings:
        return self._with_settings(self.saved)

    @property
    def files(self) -> list[DraftFile]:
        """Those that the study would hold after a build."""
        new = [self._new_file(one) for one in self.unbuilt.added if not _is_companion(one.name) or one.token]
        gone = self.dropped()
        return [file for file in self._held() if file not in gone] + new

    def dropped(self) -> list[DraftFile]:
        replaced = {one.kind for one in self.unbuilt.added if not _is_companion(one.name)} & set(SINGLE_INPUTS)
        return [file for file in self._held() if file.key in self.unbuilt.removed or file.kind in replaced]

    def stray_parts(self) -> list[str]:
        """Parts of a shapefile whose .shp has not come."""
        whole = {_shapefile(one) for one in self.unbuilt.added if not _is_companion(one.name)}
        return [one.name for one in self.unbuilt.added if _shapefile(one) not in whole]

    def of_kind(self, kind: str) -> list[DraftFile]:
        return [file for file in self.files if file.kind == kind]

    def option(self, file: DraftFile, name: str, default: Any) -> Any:
        """A field of the file's entry in the settings, as edited or else as saved."""
        return self.unbuilt.edits.get(file.key, {}).get(name, self._saved_option(file, name, default))

    def set(self, **values: Any) -> None:
        """The entries of a table, such as `offence_types`, are added to those that are set already."""
        with self._editing():
            edits: Any = self.unbuilt.settings
            for name, value in values.items():
                saved = getattr(self.saved, name)
                if isinstance(value, dict):
                    value = {key: one for key, one in (edits.get(name, {}) | value).items() if saved.get(key) != one}
                edits[name] = value
                if value in (saved, {}):
                    del edits[name]

    def edit(self, file: DraftFile, name: str, value: Any) -> None:
        with self._editing():
            edits: Any = self.unbuilt.edits.setdefault(file.key, {})
            edits[name] = value
            if value == self._saved_option(file, name, None):
                del edits[name]

    def save_in(self, typed: str) -> None:
        with self._editing():
            self.unbuilt.save_in = typed

    @contextmanager
    def receiving(self) -> Iterator[Path]:
        """A place for one upload or download, so that two files of one name do not collide."""
        folder = self._made_folder(uuid.uuid4().hex[:8])
        try:
            yield folder
        except BaseException:
            delete(folder)
            raise

    def add_upload(self, kind: Kind, name: str, data: bytes | memoryview) -> None:
        name = re.sub(r'[\0-\x1f:*?"<>|]', "_", PureWindowsPath(name).name)[-120:].lstrip(".") or "file"
        if _is_companion(name) or name.lower().endswith(".shp"):
            # A shapefile's parts may arrive one by one, and must end up side by side.
            with self._editing():
                write_whole(self._made_folder(kind) / name, bytes(data))
                self._add(_Added(kind, name, folder=kind))
            return
        with self.receiving() as folder:
            (folder / name).write_bytes(data)
            self.add(kind, folder / name)

    def add(self, kind: Kind, path: Path) -> None:
        """A file from `receiving`, or one elsewhere, which is not copied until the build."""
        with self._editing():
            if path.parent.parent == _inside(self.study):
                self._add(_Added(kind, path.name, folder=path.parent.name))
            else:
                self._add(_Added(kind, as_text(path.name), token=remember_path(path)))

    def remove(self, file: DraftFile) -> None:
        with self._editing():
            if not file.is_new:
                self.unbuilt.removed.append(file.key)
            for one in [one for one in self.unbuilt.added if one.key == file.key]:
                self._take_out(one)

    def changes(self) -> Changes:
        new = [file for file in self.files if file.is_new]
        added: dict[str, Any] = {
            kind: [f.path for f in new if f.kind == kind] for kind in ("police", "news", "streets")
        }
        added |= {file.kind: file.path for file in new if file.kind in SINGLE_INPUTS}
        return Changes(
            **added,
            # By path, since a new file may get another name in the study.
            layouts={file.path: file.edits["layout"] for file in new if "layout" in file.edits},
            date_orders={file.path: file.edits["date_order"] for file in new if "date_order" in file.edits},
            remove=[file.key for file in self.dropped()],
            edit=self.edited,
        )

    def edited(self, settings: Settings) -> Settings:
        """`settings` with the edits to it and to the files that the study holds already."""
        edits = self.unbuilt.edits
        entries = {
            kind: tuple(replace(one, **edits.get(f"{kind}/{one.file}", {})) for one in getattr(settings, kind))
            for kind in ("police", "news")
        }
        return replace(self._with_settings(settings), **entries)

    def build(self, folder: Path) -> Job:
        """Start a build into `folder`. The changes are kept until it has ended well."""
        with _EDITING:
            with self._editing():
                token, state = remember_path(folder), _state(folder)
                if all((one.token, one.state) != (token, state) for one in self.unbuilt.attempts):
                    self.unbuilt.attempts.append(_Attempt(token, state, _holdings(folder)))
            name = self.settings.city or folder.name
            return start_build(self.study, folder, name, self.changes(), then=lambda: _start_afresh(self.study))

    def _held(self) -> list[DraftFile]:
        folder, edits = _home(self.study), self.unbuilt.edits
        return [
            DraftFile(cast(Kind, kind), folder.input(kind, name), False, key := f"{kind}/{name}", edits.get(key, {}))
            for kind, name in self.saved.inputs()
        ]

    def _new_file(self, added: _Added) -> DraftFile:
        path = known_path(added.token) or _inside(self.study, added.folder or added.token, added.name)
        if added.folder and path.exists() and any(file.is_symlink() for file in files_of(path).values()):
            raise InputError(f"{added.name} holds a link to a file elsewhere. Discard the unbuilt changes.")
        return DraftFile(added.kind, path, True, added.key, self.unbuilt.edits.get(added.key, {}))

    def _saved_option(self, file: DraftFile, name: str, default: Any) -> Any:
        entries = (entry for entry in getattr(self.saved, file.kind) if entry.file == file.path.name)
        return default if file.is_new else getattr(next(entries, None), name, default)

    def _add(self, added: _Added) -> None:
        if added.kind in SINGLE_INPUTS:
            for one in list(self.unbuilt.added):
                if one.kind == added.kind and _shapefile(one) != _shapefile(added):
                    self._take_out(one)
        if added not in self.unbuilt.added:
            self.unbuilt.added.append(added)

    def _take_out(self, added: _Added) -> None:
        for one in [one for one in self.unbuilt.added if _shapefile(one) == _shapefile(added)]:
            self.unbuilt.added.remove(one)
            if one.folder:
                delete(_inside(self.study, one.folder, one.name))

    def _with_settings(self, settings: Settings) -> Settings:
        edits = self.unbuilt.settings.items()
        return replace(settings, **{k: getattr(settings, k) | v if isinstance(v, dict) else v for k, v in edits})

    def _made_folder(self, *names: str) -> Path:
        _inside(self.study).mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder := _inside(self.study, *names)).mkdir(exist_ok=True)
        return folder

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with _EDITING:
            JOBS.refuse_while_running(self.study)
            now = Draft(self.study)
            self.saved, self.unbuilt = now.saved, now.unbuilt
            yield
            keys = {one.key for one in self.unbuilt.added} | {file.key for file in self._held()}
            keys -= set(self.unbuilt.removed)
            self.unbuilt.edits = {key: edits for key, edits in self.unbuilt.edits.items() if edits and key in keys}
            if replace(self.unbuilt, attempts=[]) != _Unbuilt():
                write_whole(self._made_folder() / _RECORD, msgspec.json.encode(self.unbuilt))
            elif has_changes(self.study):
                _delete_changes(self.study)


def has_changes(study: Path | None) -> bool:
    return (_home(study).path / "inputs" / "unbuilt" / _RECORD).is_file()


def discard(study: Path | None) -> None:
    """Delete the uploads and the edits, and all that a failed build made of them."""
    with _EDITING:
        JOBS.refuse_while_running(study)
        _start_afresh(study)
        JOBS.forget(study)


def _start_afresh(study: Path | None) -> None:
    _delete_changes(study)
    _discards[study] += 1


def _delete_changes(study: Path | None) -> None:
    with _EDITING:
        with suppress(InputError):  # the record is damaged, or a build elsewhere has the folder and will sweep it
            for attempt in _read(study).attempts:
                _undo(attempt, study)
        delete(_inside(study))


def _undo(attempt: _Attempt, study: Path | None) -> None:
    """A failed build keeps its finished parts, to resume from, and a killed one its copies of the files too."""
    path = study or known_path(attempt.token)
    if not path or not path.is_dir() or _state(path) != attempt.state:
        return
    from darkfigure.pipeline.news_stage import SHARDS_PART

    with StudyFolder(path).locked():
        for name in set(_holdings(path)) - set(attempt.held) | {f"parts/{SHARDS_PART}"}:
            delete(StudyFolder(path).inside(*name.split("/")))


def _state(folder: Path) -> str:
    files = [file for file in (folder / "current", folder / "study.toml") if file.is_file()]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _holdings(folder: Path) -> list[str]:
    paths = (*folder.glob("parts/*"), *folder.glob("inputs/*/*"), *folder.glob("results/*"))
    return [as_text(path.relative_to(folder).as_posix()) for path in paths if path.parent.name != "unbuilt"]


def _read(study: Path | None) -> _Unbuilt:
    try:
        return msgspec.json.decode(_inside(study, _RECORD).read_bytes(), type=_Unbuilt)
    except FileNotFoundError:
        return _Unbuilt()
    except msgspec.DecodeError as error:
        raise InputError(f"The unbuilt changes cannot be read ({error}). Discard them to go on.") from error


def _home(study: Path | None) -> StudyFolder:
    return StudyFolder(study or data_folder() / "new-study")


def _inside(study: Path | None, *names: str) -> Path:
    return _home(study).inside("inputs", "unbuilt", *names)


def _is_companion(name: str) -> bool:
    return name.lower().endswith(_SHAPEFILE_COMPANIONS)


def _shapefile(added: _Added) -> tuple[str, ...]:
    """What the parts of one shapefile share. Any other file has a folder or a token to itself."""
    return added.kind, added.folder, added.token, Path(added.name.removesuffix(".xml")).stem


def studies_folder() -> Path:
    return data_folder() / "studies"


def free_folder(city: str) -> Path:
    name = "-".join(re.findall(r"\w+", city.lower()))[:60] or "study"
    folders = (studies_folder() / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not (folder / "study.toml").exists())
