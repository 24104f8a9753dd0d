"""A study's streets, boundary, areas, places and weather, each read only if the build needs it."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from darkfigure.pipeline.named_places import add_named_places
from darkfigure.pipeline.workspace import Workspace
from darkfigure.police.placing import add_known_points
from darkfigure.readers import geodata
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import held_input
from darkfigure.store.parquet import read_columns, write_shapes
from darkfigure.store.settings import Settings
from extraction.places.study_names import StudyNames
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.named_places import KnownPlace, PlaceDirectory
from geo.geocoding.street_index import StreetIndex
from geo.places.words import is_surely_a_place

_WORDS_ONLY = re.compile("[A-Z ]{3,}")


def study_names(records_part: Path) -> StudyNames:
    return msgspec.json.decode((records_part / "names.json").read_bytes(), type=StudyNames)


class Geography:
    def __init__(self, folder: StudyFolder, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings
        self._index_is_whole = self._has_named_places = False
        self.area_names: list[str] = []
        self._places: pd.DataFrame | None = None

    def _path(self, kind: str) -> Path:
        return held_input(self.folder, kind, getattr(self.settings, kind))

    @cached_property
    def index(self) -> StreetIndex:
        paths = [held_input(self.folder, "streets", name) for name in self.settings.streets]
        return geodata.read_street_index(paths, city=self.settings.city)

    @cached_property
    def boundary(self) -> Any:
        return geodata.read_boundary(self._path("boundary")) if self.settings.boundary else None

    def listed_places(self) -> pd.DataFrame | None:
        """Reading them adds them to the index, which by then must hold the police files' points."""
        if self.settings.places and self._places is None:
            self._places = geodata.read_places(self._path("places"), Geocoder(self.index), city=self.settings.city)
        if not self._has_named_places:
            add_named_places(Geocoder(self.index), self.settings.named_places)
            self._has_named_places = True
        return self._places

    def keep_names(self, records_part: Path, streets: set[str]) -> None:
        """Store what the index has learned from the records that were just placed."""
        self._index_is_whole = True
        places = list(self.index.places)
        (records_part / "places.json").write_bytes(msgspec.json.encode(places))
        sure = sorted(
            place.name for place in places if place.address or place.location or is_surely_a_place(place.name)
        )
        names = StudyNames(tuple(sure), frozenset(filter(_WORDS_ONLY.fullmatch, streets)))
        (records_part / "names.json").write_bytes(msgspec.json.encode(names, order="deterministic"))

    def geocoder(self, records_part: Path) -> Geocoder:
        """Knows the street files, the police files' own points and the study's named places."""
        if not self._index_is_whole:
            add_known_points(self.index, read_columns(records_part / "known_points.parquet"))
            self.listed_places()
            if (kept := records_part / "places.json").exists():  # an earlier release kept none
                self.index.places = PlaceDirectory(msgspec.json.decode(kept.read_bytes(), type=list[KnownPlace]))
            self._index_is_whole = True
        return Geocoder(self.index)

    def store(self, workspace: Workspace, records_part: Path) -> dict[str, str]:
        """Write what the pages draw on, and return the name of each kind's part."""

        def boundary(path: Path) -> None:
            write_shapes(path, [self.boundary])

        def areas(path: Path) -> None:
            found = geodata.read_areas(self._path("areas"))
            write_shapes(path, found.geometry, name=found["name"].tolist())

        def places(path: Path) -> None:
            self.geocoder(records_part)
            listed = self.listed_places()
            assert listed is not None
            listed.to_parquet(path, index=False)
            path.with_name("unplaced.txt").write_text(str(len(listed.attrs["unplaced"])))

        def weather(path: Path) -> None:
            from darkfigure.readers.weather import read_weather

            read_weather(self._path("weather")).to_parquet(path, index=False)

        def stored(kind: str, write: Callable[[Path], None]) -> Path:
            depends_on = workspace.digests(kind), records_part.name if kind == "places" else None
            return workspace.part(kind, depends_on, lambda part: write(part / f"{kind}.parquet"))

        writers = {"boundary": boundary, "areas": areas, "places": places, "weather": weather}
        parts = {kind: stored(kind, write) for kind, write in writers.items() if getattr(self.settings, kind)}
        if "areas" in parts:
            self.area_names = read_columns(parts["areas"] / "areas.parquet", ["name"])["name"].to_pylist()
        if "places" in parts and (unplaced := int((parts["places"] / "unplaced.txt").read_text())):
            workspace.notices.append(
                f"{self.settings.places}: {unplaced:,} places could not be placed, and are left off the maps."
            )
        return {kind: part.name for kind, part in parts.items()}
