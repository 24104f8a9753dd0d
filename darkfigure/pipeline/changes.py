"""Apply a build's additions and removals to a study's settings and inputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.files import as_text
from darkfigure.readers.police.corrections import carried_layout
from darkfigure.readers.police.layout import Layout
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import copy_in
from darkfigure.store.settings import SINGLE_INPUTS, NewsInput, PoliceInput, Settings

MAX_POLICE_FILES = 62  # each has a bit in the records' `files_mask`


@dataclass(frozen=True, kw_only=True)
class Changes:
    police: Sequence[Path] = ()
    news: Sequence[Path] = ()
    streets: Sequence[Path] = ()
    boundary: Path | None = None
    areas: Path | None = None
    places: Path | None = None
    weather: Path | None = None
    models: Path | None = None
    city: str | None = None
    tagger: str | None = None
    remove: Sequence[str | Path] = ()  # each a name, or a kind and a name such as "news/export.csv"
    date_order: str | None = None  # of the files that are being added
    layouts: Mapping[Path, Layout] = field(default_factory=dict)  # of police files that are being added
    date_orders: Mapping[Path, str | None] = field(default_factory=dict)  # of single news files being added
    edit: Callable[[Settings], Settings] | None = None  # any other change, made last


def apply_changes(
    folder: StudyFolder, settings: Settings, changes: Changes, *, copied: list[Path], notify: Callable[[str], None]
) -> Settings:
    """Copy the new files in, noting each in `copied`, and return the settings that name them."""
    before, unguided = settings, []
    for name in changes.remove:
        settings = _without(settings, *_held_as(settings, Path(name)))

    def add(kind: str, source: Path) -> str:
        held = [name for role, name in settings.inputs() if role == kind]
        name, is_new = copy_in(folder, kind, Path(source), held=held)
        if is_new:
            copied.append(folder.input(kind, name))
        if kind not in SINGLE_INPUTS and Path(source).name in held and name not in held:
            notify(f"The study already holds another {Path(source).name}. Both are kept; the new one is {name}.")
        return name

    for source in changes.police:
        name = add("police", source)
        entries = {entry.file: entry for entry in settings.police}
        entry = entries.get(name, PoliceInput(name))
        if name not in entries and source not in changes.layouts:
            unguided.append(name)
        layout = changes.layouts.get(source, entry.layout)
        entries[name] = replace(entry, layout=replace(layout, date_order=changes.date_order or layout.date_order))
        settings = replace(settings, police=tuple(entries.values()))
    for source in changes.news:
        name = add("news", source)
        sources = {entry.file: entry for entry in settings.news}
        known = sources.get(name, NewsInput(name))
        order = changes.date_orders.get(source, changes.date_order or known.date_order)
        sources[name] = replace(known, date_order=order)
        settings = replace(settings, news=tuple(sources.values()))
    for source in changes.streets:
        settings = replace(settings, streets=tuple(dict.fromkeys([*settings.streets, add("streets", source)])))
    for kind in SINGLE_INPUTS:
        if source := getattr(changes, kind):
            settings = replace(settings, **{kind: add(kind, source)})
    given = {"city": changes.city, "tagger": changes.tagger}
    settings = replace(settings, **{name: as_text(value) for name, value in given.items() if value is not None})
    settings = changes.edit(settings) if changes.edit else settings
    settings = _with_corrections_carried(folder, before, settings, unguided, notify)
    settings.check()
    if not settings.police and not settings.news:
        raise InputError("A study needs a police file or a news file. Add one with --police or --news.")
    if len(settings.police) > MAX_POLICE_FILES:
        raise InputError(f"A study holds at most {MAX_POLICE_FILES} police files. Join some of them into one.")
    return settings


def _with_corrections_carried(
    folder: StudyFolder, before: Settings, settings: Settings, new: Sequence[str], notify: Callable[[str], None]
) -> Settings:
    """A file that is being removed still counts, since the new one most often replaces it."""
    entries = {entry.file: entry for entry in settings.police}
    known = (entry for entry in (*before.police, *settings.police) if entry.file not in new)
    layouts = {folder.input("police", entry.file): entry.layout for entry in known}
    for name in new:
        layout, source = carried_layout(folder.input("police", name), layouts)
        if source:
            notify(f"{name} has the same columns as {source}, so it is read with the same corrections.")
            order = entries[name].layout.date_order or layout.date_order
            entries[name] = replace(entries[name], layout=replace(layout, date_order=order))
    return replace(settings, police=tuple(entries.values()))


def _held_as(settings: Settings, given: Path) -> tuple[str, str]:
    """The kind and name of the one input that is meant. Files of different kinds may share a name."""
    held, name = list(settings.inputs()), as_text(given.name)
    kind = given.parent.name if given.parent.name in ("police", "news", "streets", *SINGLE_INPUTS) else None
    found = [one for one in held if one[1] == name and kind in (None, one[0])]
    if not found:
        names = ", ".join("/".join(one) if kind else one[1] for one in held) or "nothing"
        raise InputError(f"The study holds no {f'{kind} ' if kind else ''}file named {name}. It holds: {names}.")
    if len(set(found)) > 1:
        choices = " or ".join(map("/".join, found))
        raise InputError(f"The study holds more than one file named {name}. Say which to remove: {choices}.")
    return found[0]


def _without(settings: Settings, kind: str, name: str) -> Settings:
    if kind in SINGLE_INPUTS:
        return replace(settings, **{kind: None})
    if kind == "streets":
        return replace(settings, streets=tuple(held for held in settings.streets if held != name))
    return replace(settings, **{kind: tuple(entry for entry in getattr(settings, kind) if entry.file != name)})
