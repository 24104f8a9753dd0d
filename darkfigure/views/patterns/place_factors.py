"""Whether incidents fall near each kind of place on the user's list."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import shapely
from scipy.spatial import KDTree

from darkfigure.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.factor_results import FEWEST_INCIDENTS, MOST_MEASURES, factor_finding
from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.sources import SourceName, Terrain, terrain_of
from geo.stats.bandwidth import BLOCK_METRES
from geo.stats.factors import fit_factors
from geo.stats.hexagons import Hexagons, width_for
from geo.stats.odds import Trials

if TYPE_CHECKING:
    from darkfigure.study import Study

_TILES_A_SIDE = 5
_SHIFTS = 60
# Beyond a walk, distance to a place only says which side of town one is on.
_FAR_METRES = 1000


def place_factors(study: Study, filters: Filters, *, source: SourceName = "police") -> Finding:
    title, places = "Nearness to places", study.places()
    if places is None or places.dropna(subset=["latitude", "category"]).empty:
        return Finding(title, "This study has no places. Add a list of bars, schools or the like on the Data page.")
    terrain = terrain_of(study)
    selection = Selection.of(terrain.source(source), filters)
    selection = selection.narrow(selection.source.year > 0)
    if len(selection) < FEWEST_INCIDENTS:
        return Finding(title, selection.too_few(needed=FEWEST_INCIDENTS), too_few=True)
    hexagons = _built_up_cells(study, terrain)
    # A cell cut by the boundary has fewer records for that reason alone, which would favour any central place.
    window = terrain.window
    shapely.prepare(window)
    whole = shapely.contains(window, hexagons.polygons(np.arange(len(hexagons))))
    centres = hexagons.centres[whole]
    if len(centres) < 4 * _TILES_A_SIDE**2:
        return Finding(title, "The study's streets cover too small an area to hold parts of it out for testing.")
    places = places.dropna(subset=["latitude", "category"])
    kinds = places["category"].value_counts().index
    nearness = []
    for kind in kinds[:MOST_MEASURES]:
        these = places[places["category"] == kind]
        points = np.column_stack(terrain.projection.to_metres(these["longitude"], these["latitude"]))
        nearness.append(_nearness(centres, points))
    measures, decoys = np.array(nearness)[:, :, 0].T, np.array(nearness)[:, :, 1:]
    spell, successes, trials = _spells_with_an_incident(selection, hexagons)
    factors = fit_factors(
        Trials(measures - measures.mean(axis=0), successes[:, whole], trials[:, whole], _tiles(centres), decoys)
    )
    noun = selection.source.noun
    omitted = (f"Only the {MOST_MEASURES} commonest kinds of place are tested.",) if len(kinds) > MOST_MEASURES else ()
    return factor_finding(
        title,
        factors,
        names=[str(kind)[:1].upper() + str(kind)[1:] for kind in kinds[:MOST_MEASURES]],
        steps=["half the distance"] * measures.shape[1],
        subject=f"where {noun} fall",
        lead_in="nearness to ",
        held_out="areas and periods",
        cautions=omitted + selection.placement_cautions(),
        method=f"The outcome is whether a hexagon {hexagons.width:,.0f} m wide had one of the {len(selection):,} "
        f"{noun} in a spell of {spell:,} days, for the {len(centres):,} whole hexagons with a street or a record. "
        f"Distances over {_FAR_METRES:,} m count as {_FAR_METRES:,} m. The models learn on three quarters of the area "
        "in one half of the period, and are tested on the rest of the area in the other half. Intervals allow for "
        f"how much each kind of place seems to matter when slid across the map {_SHIFTS} times at random. Places "
        "are taken as they stand in the list, for all years.",
    )


def _nearness(centres: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each cell, halvings of distance to the nearest place: as they stand, then after each random shift of all."""
    corner, size = centres.min(axis=0), np.ptp(centres, axis=0)
    shifts = np.random.default_rng(0).uniform(0, size, (_SHIFTS, 2))
    layouts = [places, *(corner + (places - corner + shift) % size for shift in shifts)]
    distances = np.column_stack([KDTree(each).query(centres, distance_upper_bound=_FAR_METRES)[0] for each in layouts])
    return -np.log2(distances.clip(max=_FAR_METRES) + BLOCK_METRES / 2)


def _built_up_cells(study: Study, terrain: Terrain) -> Hexagons:
    """Incidents and places both lie on streets. With lakes and fields included, every place would seem to matter."""
    lines = study.street_lines()
    width = width_for(terrain.window, cells=2500, floor=1.5 * BLOCK_METRES)
    points = [
        np.column_stack([each.x, each.y])[np.unique(each.block[each.block >= 0])]
        for each in (terrain.police, terrain.news)
    ]
    if lines is not None:
        streets = terrain.projection.geometry_to_metres(np.asarray(lines.loc[lines["kind"] == "street", "geometry"]))
        along = shapely.get_coordinates(shapely.segmentize(streets, width / 2))
        points.append(along[shapely.intersects_xy(terrain.window, *along.T)])
    x, y = np.vstack(points).T
    hexagons = Hexagons.over(terrain.window, x, y, width=width)
    return Hexagons(hexagons.centres[np.unique(hexagons.cell_of(x, y))], width)


def _spells_with_an_incident(selection: Selection, hexagons: Hexagons) -> tuple[int, np.ndarray, np.ndarray]:
    """The days in a spell; then, for each half of the period and each cell, the spells with an incident, and all."""
    source, rows = selection.source, selection.placed
    midyear = (source.year[rows] - 1970).astype("datetime64[Y]").astype("datetime64[D]") + 182
    day = np.where(np.isnat(source.moment[rows]), midyear, source.moment[rows].astype("datetime64[D]")).astype(int)
    day -= day.min()
    # Asking only whether a spell had any keeps one very busy block from deciding the result.
    length = int(np.clip(len(hexagons) * day.max() / len(rows), 1, 1 + day.max() // 4))
    cell = hexagons.cell_of(source.x, source.y)[source.block[rows]]
    spell, cell = np.divmod(np.unique(day // length * len(hexagons) + cell), len(hexagons))
    first_half = int(np.clip(np.median(spell) + 1, 1, max(1, spell.max())))
    halves = spell < first_half, spell >= first_half
    successes = np.array([np.bincount(cell[half], minlength=len(hexagons)) for half in halves])
    return length, successes, np.broadcast_to([[first_half], [max(1, spell.max() + 1 - first_half)]], successes.shape)


def _tiles(centres: np.ndarray) -> np.ndarray:
    """Districts of equal numbers of cells: strips from west to east, each cut from south to north."""
    tile = np.zeros(len(centres), dtype=int)
    for column, strip in enumerate(np.array_split(np.argsort(centres[:, 0]), _TILES_A_SIDE)):
        for row, cells in enumerate(np.array_split(strip[np.argsort(centres[strip, 1])], _TILES_A_SIDE)):
            tile[cells] = column * _TILES_A_SIDE + row
    return tile
