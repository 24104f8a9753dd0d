"""Rows that give only a street: the lines to draw for them, and the points over which to spread their weight."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
import shapely

from geo.addresses.address import Street, from_stored_forms
from geo.addresses.parser import parse_address
from geo.geocoding.street_index import StreetNames
from geo.places.words import PLACE_KINDS
from geo.projection import Projection

_STEP_METRES = 50
_MOSTLY = 0.9


@dataclass(frozen=True, eq=False)
class StreetRows:
    of_row: np.ndarray  # a position in the next two, or -1
    names: list[str]
    lines: np.ndarray  # in degrees

    @classmethod
    def find(cls, rows: pd.DataFrame, street_lines: pd.DataFrame) -> StreetRows:
        """A street that is too long to count as one point, and whose line the study has."""
        of_row = np.full(len(rows), -1)
        vague = (rows["precision"] == "street").to_numpy(dtype=bool) & ~rows["mappable"].to_numpy(dtype=bool)
        if "stand_in" in rows:
            vague &= ~rows["stand_in"].to_numpy(dtype=bool)
        if not vague.any():
            return cls(of_row, [], np.empty(0, dtype=object))
        drawn = street_lines[street_lines["kind"] == "street"]
        known, segments = StreetNames(), defaultdict[Street, list[int]](list)
        for name, positions in drawn.groupby("name").indices.items():
            if street := street_of(name):
                segments[street] += list(positions)
        for street in segments:
            known.add(street)
        form_of_row, forms = pd.factorize(rows["parsed"][vague].astype("str"))
        meant = [tuple(sorted(known.resolve(one.street))) if one else () for one in from_stored_forms(forms)]
        numbers = {streets: number for number, streets in enumerate(dict.fromkeys(filter(None, meant)))}
        of_row[vague] = np.array([numbers.get(streets, -1) for streets in meant] + [-1])[form_of_row]
        geometries = drawn["geometry"].to_numpy()
        lines = [_merged(geometries[[row for one in streets for row in segments[one]]]) for streets in numbers]
        return cls(of_row, [_shared_name(streets) for streets in numbers], np.array(lines, dtype=object))


@lru_cache(maxsize=50_000)
def street_of(address: str) -> Street | None:
    parsed = None if address.lower() in PLACE_KINDS else parse_address(address)
    return parsed.street if parsed else None


def _merged(segments: np.ndarray) -> shapely.Geometry:
    return shapely.line_merge(shapely.multilinestrings(shapely.get_parts(segments)))


def _shared_name(streets: tuple[Street, ...]) -> str:
    """E Main St and W Main St together are Main St."""
    fullest = max(streets, key=lambda street: bool(street.suffix))
    return (fullest if len(streets) == 1 else fullest._replace(before="", after="")).label()


@dataclass(frozen=True, eq=False)
class Spread:
    """Points at even steps along each street, in metres. The shares of a street's points sum to 1."""

    streets: StreetRows
    street: np.ndarray
    x: np.ndarray
    y: np.ndarray
    share: np.ndarray

    @classmethod
    def along(cls, streets: StreetRows, projection: Projection, reach: shapely.Geometry) -> Spread:
        """A street file can run far beyond the study's area, so only the part within `reach` counts."""
        lines = shapely.intersection(projection.geometry_to_metres(streets.lines), reach)
        lines = np.where(shapely.get_type_id(lines) == shapely.GeometryType.GEOMETRYCOLLECTION, None, lines)
        steps = np.ceil(np.nan_to_num(shapely.length(lines)) / _STEP_METRES).astype(int)
        street = np.repeat(np.arange(len(lines)), steps)
        position = (np.arange(len(street)) - np.searchsorted(street, street) + 0.5) / steps[street]
        x, y = shapely.get_coordinates(shapely.line_interpolate_point(lines[street], position, normalized=True)).T
        return cls(streets, street, x, y, 1 / steps[street]).within(reach)

    def within(self, reach: shapely.Geometry) -> Spread:
        """Only the rows whose street lies almost wholly there."""
        inside = shapely.intersects_xy(reach, self.x, self.y)
        kept = np.bincount(self.street, self.share * inside, len(self.streets.names) + 1) >= _MOSTLY
        of_row = self.streets.of_row
        return replace(self, streets=replace(self.streets, of_row=np.where(kept[of_row], of_row, -1)))
