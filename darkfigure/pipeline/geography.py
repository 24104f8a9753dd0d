"""A study's streets, boundary, areas, places and weather, each read only if the build needs it."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from darkfigure.pipeline.named_places import add_named_places
from darkfigure.pipeline.survey import GeographicFile, Survey
from darkfigure.pipeline.workspace import Workspace
from darkfigure.police.placing import add_known_points
from darkfigure.readers import geodata
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import held_input
from darkfigure.store.parquet import read_columns, write_shapes
from darkfigure.store.settings import Settings
from extraction.places.study_names import StudyNames
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.ground import Ground
from geo.geocoding.named_places import KnownPlace, PlaceDirectory
from geo.geocoding.street_data import StreetData
from geo.geocoding.street_index import StreetIndex
from geo.places.words import is_surely_a_place

_GROUND = "ground.json"
_WORDS_ONLY = re.compile("[A-Z ]{3,}")


def study_names(records_part: Path) -> StudyNames:
    return msgspec.json.decode((records_part / "names.json").read_bytes(), type=StudyNames)


class Geography:
    def __init__(self, folder: StudyFolder, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings
        self._index_is_whole = self._has_named_places = False
        self.ground = Ground()
        self.area_names: list[str] = []
        self._places: pd.DataFrame | None = None

    def _path(self, kind: str) -> Path:
        return held_input(self.folder, kind, getattr(self.settings, kind))

    @cached_property
    def _streets(self) -> dict[str, list[StreetData]]:
        paths = {name: held_input(self.folder, "streets", name) for name in self.settings.streets}
        return {name: geodata.read_streets(path, city=self.settings.city) for name, path in paths.items()}

    @cached_property
    def _areas(self) -> Any:
        return geodata.read_areas(self._path("areas"))

    @cached_property
    def _place_list(self) -> geodata.PlaceList:
        return geodata.read_places(self._path("places"), city=self.settings.city)

    @cached_property
    def index(self) -> StreetIndex:
        """With no street file it is empty, for the police files to fill."""
        return StreetIndex((data for sources in self._streets.values() for data in sources), self.ground)

    def survey(self, workspace: Workspace, police_parts: list[str], rows: Iterable[pa.Table]) -> None:
        """Refuse files of another place, and find the ground. `rows` are read only if something has changed."""

        def write(part: Path) -> None:
            workspace.progress(0.22, "Reading the geographic files")
            survey = Survey(rows, self.settings.city, self._files())
            survey.check()
            (part / _GROUND).write_bytes((survey.ground() if self.settings.streets else Ground()).to_json())

        if inputs := workspace.digests("streets", "boundary", "areas", "places"):
            part = workspace.part("ground", (police_parts, inputs, self.settings.city), write)
            self.ground = Ground.from_json((part / _GROUND).read_bytes())

    def _files(self) -> list[GeographicFile]:
        settings = self.settings
        files = [GeographicFile.of_streets(name, sources) for name, sources in self._streets.items()]
        if settings.boundary:
            files.append(GeographicFile.of_area("boundary", settings.boundary, self.boundary))
        if settings.areas:
            files.append(GeographicFile.of_area("areas", settings.areas, self._areas.union_all()))
        if settings.places:
            points = np.array(list(self._place_list.points.values())).reshape(-1, 2).T
            streets = frozenset(address.street for address in self._place_list.addresses if address)
            files.append(GeographicFile("places", settings.places, points, streets=streets))
        return files

    @cached_property
    def boundary(self) -> Any:
        return geodata.read_boundary(self._path("boundary")) if self.settings.boundary else None

    def listed_places(self) -> pd.DataFrame | None:
        """Reading them adds them to the index, which by then must hold the police files' points."""
        if self.settings.places and self._places is None:
            self._places = geodata.locate_places(self._place_list, Geocoder(self.index))
        if not self._has_named_places:
            geocoder = Geocoder(self.index)
            geocoder.add_landmarks(but=self.settings.named_places)
            add_named_places(geocoder, self.settings.named_places)
            self._has_named_places = True
        return self._places

    def keep_names(self, records_part: Path, streets: set[str]) -> None:
        """Store what the index has learned from the records that were just placed."""
        self._index_is_whole = True
        places = list(self.index.places)
        (records_part / "places.json").write_bytes(msgspec.json.encode(places))
        (records_part / _GROUND).write_bytes(self.ground.to_json())
        sure = sorted(
            name
            for place in places
            if place.address or place.location or is_surely_a_place(place.name)
            for name in (place.name, *place.aliases)
        )
        names = StudyNames(tuple(sure), frozenset(filter(_WORDS_ONLY.fullmatch, streets)))
        (records_part / "names.json").write_bytes(msgspec.json.encode(names, order="deterministic"))

    def geocoder(self, records_part: Path) -> Geocoder:
        """Knows the street files, the police files' own points and the study's named places."""
        if not self._index_is_whole:
            if (kept := records_part / _GROUND).exists():
                self.ground = Ground.from_json(kept.read_bytes())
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
            write_shapes(path, self._areas.geometry, name=self._areas["name"].tolist())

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
