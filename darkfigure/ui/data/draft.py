"""What the user has set up on the Data page and not yet built, and the widgets that edit it in place."""

import re
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from msgspec.structs import replace

from darkfigure.pipeline.changes import Changes
from darkfigure.readers.police.layout import Layout
from darkfigure.store.folder import StudyFolder
from darkfigure.store.settings import SINGLE_INPUTS, STUDY_FORMAT, Settings, load_settings
from darkfigure.study.sample import data_folder

_EDITED_SETTINGS = ("city", "local_names", "tagger", "offence_types", "stand_ins")
_SHAPEFILE_COMPANIONS = (".dbf", ".shx", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd")


@dataclass
class DraftFile:
    kind: str
    path: Path
    is_new: bool
    # Changes to the file's entry in the settings: a police file's layout and coverage, a news file's date order.
    edits: dict[str, Any] = field(default_factory=dict)


class Draft:
    def __init__(self, study: Path | None = None) -> None:
        self.study = study
        self.key = uuid.uuid4().hex[:8]
        self.saved = load_settings(StudyFolder(study).settings_file) if study else Settings(format=STUDY_FORMAT)
        self.settings = self.saved
        held = self.saved.inputs() if study else ()
        self.files = [DraftFile(kind, StudyFolder(study or Path()).input(kind, name), False) for kind, name in held]
        self._removed: list[str] = []
        self._staging = TemporaryDirectory(prefix="darkfigure-")

    @property
    def is_changed(self) -> bool:
        return self.settings != self.saved or bool(self._removed) or any(f.is_new or f.edits for f in self.files)

    def of_kind(self, kind: str) -> list[DraftFile]:
        return [file for file in self.files if file.kind == kind]

    def set(self, **values: Any) -> None:
        self.settings = replace(self.settings, **values)

    def new_folder(self) -> Path:
        """A place for one upload or download, so that two files of one name do not collide."""
        folder = Path(self._staging.name, uuid.uuid4().hex[:8])
        folder.mkdir()
        return folder

    def add_upload(self, kind: str, name: str, data: bytes | memoryview) -> None:
        name = re.sub(r"[\0-\x1f:]", "_", PureWindowsPath(name).name).lstrip(".")[-120:] or "file"
        suffix = Path(name).suffix.lower()
        # A shapefile's parts may arrive one by one, and must end up side by side.
        is_part = suffix in (".shp", *_SHAPEFILE_COMPANIONS) or name.lower().endswith(".shp.xml")
        path = (Path(self._staging.name, kind) if is_part else self.new_folder()) / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        if suffix == ".shp" or not is_part:
            self.add(kind, path)

    def add(self, kind: str, path: Path) -> None:
        if kind in SINGLE_INPUTS:
            self.files = [file for file in self.files if file.kind != kind]
        if not any((file.kind, file.path) == (kind, path) for file in self.files):
            self.files.append(DraftFile(kind, path, True))

    def remove(self, file: DraftFile) -> None:
        self.files = [other for other in self.files if other is not file]
        if not file.is_new:
            self._removed.append(f"{file.kind}/{file.path.name}")

    def option(self, file: DraftFile, name: str, default: Any) -> Any:
        """A field of the file's entry in the settings, as edited or else as saved."""
        entries = (entry for entry in getattr(self.saved, file.kind) if entry.file == file.path.name)
        return file.edits.get(name, default if file.is_new else getattr(next(entries), name))

    def changes(self) -> Changes:
        new = [file for file in self.files if file.is_new]
        added: dict[str, Any] = {
            kind: [f.path for f in new if f.kind == kind] for kind in ("police", "news", "streets")
        }
        added |= {file.kind: file.path for file in new if file.kind in SINGLE_INPUTS}
        layouts: dict[Path, Layout] = {file.path: file.edits["layout"] for file in new if "layout" in file.edits}
        return Changes(**added, layouts=layouts, remove=self._removed, edit=self._edit)

    def _edit(self, settings: Settings) -> Settings:
        """Apply only what was edited here, so that another tab's changes survive."""
        values = {name: getattr(self.settings, name) for name in _EDITED_SETTINGS}
        values = {name: value for name, value in values.items() if value != getattr(self.saved, name)}
        for kind in "police", "news":
            edits = {f.path.name: f.edits for f in self.of_kind(kind) if kind == "news" or not f.is_new}
            values[kind] = tuple(replace(entry, **edits.get(entry.file, {})) for entry in getattr(settings, kind))
        return replace(settings, **values)


def studies_folder() -> Path:
    return data_folder() / "studies"


def free_folder(city: str) -> Path:
    name = "-".join(re.findall(r"\w+", city.lower()))[:60] or "study"
    folders = (studies_folder() / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not (folder / "study.toml").exists())


def typed_path(text: str) -> Path:
    """File managers copy paths with quotation marks round them."""
    return Path(text.strip().strip("\"'")).expanduser().resolve()


def bound_choice(
    label: str, options: Mapping[Any, str], value: Any, change: Callable[[Any], None], *, key: str, **more: Any
) -> None:
    # With the value in the key, the widget follows a guess that changes under it.
    key = f"{key} {value!r}"
    values = list(options) if value in options else [*options, value]
    st.selectbox(
        label,
        list(range(len(values))),
        values.index(value),
        lambda position: options.get(values[position], str(values[position])),
        key=key,
        on_change=lambda: change(values[st.session_state[key]]),
        **more,
    )


def bound_text(label: str, value: str, change: Callable[[str], None], *, key: str, **more: Any) -> None:
    st.text_input(label, value, key=key, on_change=lambda: change(st.session_state[key].strip()), **more)
