"""The ground under every map: a study's own streets, water and boundary."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from geo.maps.layers import Bounds

MAX_VERTICES = 120_000
_FINEST_TOLERANCE = 2e-5  # degrees: about two metres


@dataclass(frozen=True, eq=False)
class Basemap:
    bounds: Bounds
    streets: np.ndarray  # single lines, longest first
    names: list[str]
    water: np.ndarray
    parks: np.ndarray
    boundary: shapely.Geometry | None


def make_basemap(
    bounds: Bounds,
    *,
    streets: Sequence[shapely.Geometry] | np.ndarray = (),
    names: Sequence[str] = (),
    water: Sequence[shapely.Geometry] | np.ndarray = (),
    parks: Sequence[shapely.Geometry] | np.ndarray = (),
    boundary: shapely.Geometry | None = None,
) -> Basemap:
    """Join each street's segments and simplify them until even a large city's are light."""
    lines, line_names = _joined(np.asarray(streets, dtype=object), np.asarray(names, dtype=object))
    longest_first = np.argsort(-shapely.length(lines), kind="stable")
    lines, line_names = lines[longest_first], line_names[longest_first]
    for coarseness in (1, 3, 9):
        lines = shapely.simplify(lines, _FINEST_TOLERANCE * coarseness, preserve_topology=False)
        fits = np.cumsum(shapely.get_num_coordinates(lines)) <= MAX_VERTICES
        if fits.all():
            break
    kept = fits & ~shapely.is_empty(lines)
    outline_tolerance = max(_FINEST_TOLERANCE, (bounds[3] - bounds[1]) / 5000)
    return Basemap(
        bounds,
        lines[kept],
        line_names[kept].tolist(),
        shapely.simplify(np.asarray(water, dtype=object), outline_tolerance),
        shapely.simplify(np.asarray(parks, dtype=object), outline_tolerance),
        None if boundary is None else shapely.simplify(boundary, outline_tolerance),
    )


def _joined(streets: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    segments, street_of_segment = shapely.get_parts(streets, return_index=True)
    if not len(segments):
        return segments, names[:0]
    distinct, codes = np.unique(names[street_of_segment], return_inverse=True)
    order = np.argsort(codes, kind="stable")
    whole_streets = shapely.line_merge(shapely.multilinestrings(segments[order], indices=codes[order]))
    lines, code_of_line = shapely.get_parts(whole_streets, return_index=True)
    return lines, distinct[code_of_line]
