"""A police file's coordinates, in degrees."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.readers.columns import Column, encode, parse_numbers
from darkfigure.readers.police.layout import Layout
from geo.gazetteer import Town, find_town, towns_named_in
from geo.projection import metres_between

POINT_PATTERN = r"(?P<first>-?\d+\.\d+)°?['\"]?(?:\s*[,;]\s*|\s+)(?:['\"]\w+['\"]: ?['\"]?)?(?P<second>-?\d+\.\d+)"
_NEAR_TOWN_M = 25_000


@dataclass
class Coordinates:
    longitude: np.ndarray
    latitude: np.ndarray
    crs: str | None = None
    warnings: list[str] = field(default_factory=list)

    def centre(self) -> tuple[float, float] | None:
        real = np.flatnonzero((np.abs(self.longitude) > 1) | (np.abs(self.latitude) > 1))
        real = real[:: len(real) // 10_000 + 1]
        return (float(np.median(self.longitude[real])), float(np.median(self.latitude[real]))) if len(real) else None


def read_coordinates(table: pa.Table, layout: Layout, *, town: str, file_name: str = "") -> Coordinates:
    """NaN where the file gives none; 0,0 stays 0,0 in any system, to be listed as a stand-in."""
    if layout.longitude and layout.latitude:
        x, y = parse_numbers(table[layout.longitude]), parse_numbers(table[layout.latitude])
    elif layout.point:
        x, y = _split_points(table[layout.point])
    elif layout.x and layout.y:
        x, y = parse_numbers(table[layout.x]), parse_numbers(table[layout.y])
    else:
        x = y = np.full(table.num_rows, np.nan)
    missing = np.isnan(x) | np.isnan(y)
    points = Coordinates(np.where(missing, np.nan, x), np.where(missing, np.nan, y))
    centre = points.centre()
    if centre is None:
        return points
    if max(map(abs, centre)) > 180:
        return _unproject(points, layout.crs) if layout.crs else _unproject_unaided(points, centre, town, file_name)
    # Nobody polices Antarctica: the two columns are the wrong way round.
    if not -60 < centre[1] < 72 and abs(centre[0]) < 72:
        points, centre = Coordinates(points.latitude, points.longitude), centre[::-1]
    # Some American files leave the minus off their longitudes.
    if centre[0] > 50 and (home := find_town(town)) and abs(home.longitude + centre[0]) < 1:
        return Coordinates(-np.abs(points.longitude), points.latitude)
    return points


def _split_points(column: Column) -> tuple[np.ndarray, np.ndarray]:
    points = encode(column)
    parts = pc.extract_regex(points.dictionary, POINT_PATTERN)
    first, second = (parse_numbers(pc.struct_field(parts, index)) for index in (0, 1))
    x_first = np.asarray(pc.match_substring_regex(points.dictionary, r"(?i)point|^\W*(lon|x\b)"))
    x_first = x_first | (np.abs(first) > 180)
    rows = points.indices.to_numpy()
    return np.where(x_first, first, second)[rows], np.where(x_first, second, first)[rows]


def _unproject_unaided(points: Coordinates, centre: tuple[float, float], town: str, file_name: str) -> Coordinates:
    home = find_town(town)
    for candidate in [home] if home else towns_named_in(file_name)[:4]:
        if crs := _find_crs(centre, candidate):
            found = _unproject(points, crs)
            if not home:
                found.warnings.append(f"Its x and y are read as {crs}, which puts them in {candidate.name}.")
            return found
    nowhere = np.full(len(points.longitude), np.nan)
    fix = "Choose the coordinate system" if home else "Give the study's city or the coordinate system"
    return Coordinates(nowhere, nowhere, None, [f"Its x and y are in an unknown system, so are not used. {fix}."])


def _unproject(points: Coordinates, crs: str) -> Coordinates:
    import pyproj

    try:
        transformer = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f'"{crs}" is not a known coordinate system. Give a code such as EPSG:2276.') from error
    degrees = np.array(transformer.transform(points.longitude, points.latitude))
    degrees[~np.isfinite(degrees)] = np.nan
    degrees[:, (np.abs(points.longitude) <= 1) | (np.abs(points.latitude) <= 1)] = 0
    return Coordinates(degrees[0], degrees[1], crs)


def _find_crs(centre: tuple[float, float], town: Town) -> str | None:
    """The system, of those meant for the town, that puts the file's middle point there."""
    import pyproj

    around = pyproj.aoi.AreaOfInterest(town.longitude, town.latitude, town.longitude, town.latitude)
    # Some states' planes in feet have a code only from Esri.
    systems = [
        system
        for authority in ("EPSG", "ESRI")
        for system in pyproj.database.query_crs_info(authority, pyproj.enums.PJType.PROJECTED_CRS, around, True)
        if authority == "EPSG" or "StatePlane" in system.name
    ]
    landings = []
    for system in systems:
        try:
            longitude, latitude = pyproj.Proj(f"{system.auth_name}:{system.code}")(*centre, inverse=True)
        except pyproj.exceptions.ProjError:
            continue
        if np.isfinite(longitude + latitude):
            distance = float(metres_between(longitude, latitude, town.longitude, town.latitude))
            if distance < _NEAR_TOWN_M:
                landings.append((distance, system))
    if not landings:
        return None
    # Datums differ by too little for the town's position to choose between them: take the usual one.
    nearest = min(distance for distance, _ in landings)
    alike = [system for distance, system in landings if distance < nearest + 500]
    usual = ("NAD83 /", "OSGB36 /", "WGS 84 / Pseudo", "WGS 84 / UTM", "NAD83", "NAD_1983_StatePlane")
    chosen = next(system for prefix in (*usual, "") for system in alike if system.name.startswith(prefix))
    return f"{chosen.auth_name}:{chosen.code}"
