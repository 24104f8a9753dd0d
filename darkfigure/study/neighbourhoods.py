"""Which of the user's areas each row lies in."""

import numpy as np
import pandas as pd
import shapely

from geo.projection import Projection

# Borders follow streets, and a street can fall in the sliver between two areas.
_SLIVER_METRES = 50


def shared_points(rows: pd.DataFrame) -> tuple[np.ndarray, ...]:
    """The mappable rows and each one's block; then for each block, one of its rows and its longitude and latitude."""
    longitude, latitude = (rows[name].to_numpy(dtype=float, na_value=np.nan) for name in ("longitude", "latitude"))
    placed = np.flatnonzero(rows["mappable"].to_numpy(dtype=bool) & np.isfinite(longitude + latitude))
    east, north = (np.rint(degrees[placed] * 1e4).astype(np.int64) for degrees in (longitude, latitude))
    block_of_row, blocks = pd.factorize((east << 32) + north)
    example = np.zeros(len(blocks), dtype=np.intp)
    example[block_of_row] = placed
    return placed, block_of_row, example, longitude[example], latitude[example]


def area_of(rows: pd.DataFrame, areas: pd.DataFrame | None) -> pd.Categorical:
    """By the point of its block. A row that cannot be mapped has no area, and one on a border has only one."""
    codes = np.full(len(rows), -1)
    if areas is None or areas.empty:
        return pd.Categorical.from_codes(codes, pd.Index([], dtype="str"))
    placed, block_of_row, _, longitude, latitude = shared_points(rows)
    outlines = areas["geometry"].to_numpy()
    projection = Projection.around(*shapely.get_coordinates(outlines).T)
    outlines = projection.geometry_to_metres(outlines)
    points = shapely.points(*projection.to_metres(longitude, latitude))
    found = np.full(len(points), -1)
    outline, block = shapely.STRtree(points).query(outlines, predicate="intersects")
    found[block] = outline
    outside = np.flatnonzero(found < 0)
    block, outline = shapely.STRtree(outlines).query_nearest(points[outside], _SLIVER_METRES, all_matches=False)
    found[outside[block]] = outline
    name_of_outline, names = pd.factorize(areas["name"])
    codes[placed] = np.append(name_of_outline, -1)[found][block_of_row]
    return pd.Categorical.from_codes(codes, names)
