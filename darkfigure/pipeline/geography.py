"""A study's streets, boundary, areas, places and weather, each read only if the build needs it."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from darkfigure.pipeline.workspace import Workspace
from darkfigure.police.placing import add_known_points
from darkfigure.readers import geodata
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import held_input
from darkfigure.store.parquet import read_columns, write_shapes
from darkfigure.store.settings import Settings
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.street_index import StreetIndex


class Geography:
    def __init__(self, folder: StudyFolder, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings
        self.index_has_police_points = False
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

    def geocoder(self, records_part: Path) -> Geocoder:
        """Knows the street files, the police files' own points and the user's named places."""
        if not self.index_has_police_points:
            add_known_points(self.index, read_columns(records_part / "known_points.parquet"))
            self.index_has_police_points = True
        if self.settings.places and self._places is None:
            self._places = geodata.read_places(self._path("places"), Geocoder(self.index), city=self.settings.city)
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
            assert self._places is not None
            self._places.to_parquet(path, index=False)
            path.with_name("unplaced.txt").write_text(str(len(self._places.attrs["unplaced"])))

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
                f"{self.settings.places}: {unplaced:,} places could not be placed, and are left out."
            )
        return {kind: part.name for kind, part in parts.items()}
