"""A study's settings: `study.toml`, which people may edit and which the Data page writes."""

import difflib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
import msgspec.inspect
from msgspec import Struct

from darkfigure.errors import InputError
from darkfigure.files import write_whole
from darkfigure.police.coverage import CoverageEdit
from darkfigure.readers.police.layout import Layout
from extraction.incident_types import INCIDENT_TYPES

STUDY_FORMAT = 2
SINGLE_INPUTS = ("boundary", "areas", "places", "weather", "models")


class NewsInput(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    file: str
    date_order: Literal["mdy", "dmy"] | None = None


class PoliceInput(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    file: str
    layout: Layout = Layout()
    coverage: CoverageEdit = CoverageEdit()


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Files are named as they are in the study's `inputs` folder."""

    format: int
    city: str = ""
    local_names: tuple[str, ...] = ()  # parts of the city that stories name as if they were towns
    named_places: dict[str, str] = {}  # more for the list of places: each name, and its address or its coordinates
    tagger: str = "crf"
    models: str | None = None
    boundary: str | None = None
    areas: str | None = None
    places: str | None = None
    weather: str | None = None
    streets: tuple[str, ...] = ()
    news: tuple[NewsInput, ...] = ()
    police: tuple[PoliceInput, ...] = ()
    offence_types: dict[str, str] = {}  # the police files' words, and the type that each means
    stand_ins: dict[str, bool] = {}  # addresses that are, or are not, stand-ins, whatever is detected

    def check(self) -> None:
        """Refuse values that are each of the right kind, and yet make no sense."""
        named = {*self.offence_types.values(), *(kind for file in self.police for kind in file.coverage.types or ())}
        if unknown := named - set(INCIDENT_TYPES):
            raise InputError(f"{min(unknown)!r} is not a type. The types are {', '.join(INCIDENT_TYPES)}.")
        for file in self.police:
            for first, last in *(file.coverage.gaps or ()), (file.coverage.first, file.coverage.last):
                if first and last and first > last:
                    raise InputError(
                        f"In the coverage of {file.file}, the first day ({first}) is after the last ({last}). "
                        "Correct one of them."
                    )

    def inputs(self) -> Iterator[tuple[str, str]]:
        """The kind and name of each input."""
        yield from (("police", entry.file) for entry in self.police)
        yield from (("news", entry.file) for entry in self.news)
        yield from (("streets", name) for name in self.streets)
        yield from ((kind, name) for kind in SINGLE_INPUTS if (name := getattr(self, kind)))


def load_settings(path: Path) -> Settings:
    study = path.resolve().parent.name
    refusal = f"The settings of {study} ({path.name}) cannot be read"
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{refusal}: {error}.") from error
    check_format(written.get("format"), study)
    try:
        _check_keys(written, msgspec.inspect.type_info(Settings), ())
        settings = msgspec.convert(written, Settings)
        settings.check()
    except msgspec.ValidationError as error:
        raise InputError(f"{refusal}: {error}.") from error
    except InputError as error:
        raise InputError(f"{refusal}. {error}") from error
    return settings


def _check_keys(written: object, expected: msgspec.inspect.Type, under: tuple[str, ...]) -> None:
    """msgspec refuses an unknown key too, but does not say which one was meant."""
    if isinstance(expected, msgspec.inspect.VarTupleType) and isinstance(written, list):
        for item in written:
            _check_keys(item, expected.item_type, under)
    elif isinstance(expected, msgspec.inspect.StructType) and isinstance(written, dict):
        known = {field.name: field.type for field in expected.fields}
        for key, value in written.items():
            if key not in known:
                where = f" under [{'.'.join(under)}]" if under else ""
                raise InputError(f"There is no setting named “{key}”{where}. {_advice(key, list(known))}")
            _check_keys(value, known[key], (*under, key))


def _advice(key: str, known: list[str]) -> str:
    if key in Settings.__struct_fields__:  # in TOML, a line added at the end belongs to the last heading
        return "Move it to the top of the file, above the first heading in square brackets."
    nearest = difflib.get_close_matches(key.lower(), known, n=1)
    return f"Did you mean “{nearest[0]}”?" if nearest else f"The settings there are {', '.join(known)}."


def check_format(version: object, study: str) -> None:
    if isinstance(version, int) and version > STUDY_FORMAT:
        raise InputError(
            f"The study {study} has format {version}, and this Darkfigure reads formats up to {STUDY_FORMAT}. "
            "Upgrade Darkfigure to open it. The study is unchanged."
        )


def save_settings(path: Path, settings: Settings) -> None:
    write_whole(path, msgspec.toml.encode(settings))
