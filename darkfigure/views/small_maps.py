"""The small maps of the Review and Records pages."""

import numpy as np
import pandas as pd
import shapely

from darkfigure.coverage.model import FileCoverage
from darkfigure.exports.disclosure import disclose
from geo.maps import palette
from geo.maps.layers import MapView, Panel, Points, Shape, Shapes

_LEAST_REACH_DEGREES = 0.003  # about 300 m


def case_map(incident: pd.Series, records: pd.DataFrame) -> MapView | None:
    """The story's place among its nearest records, which are numbered as in `nearest_records`."""
    columns = ["latitude", "longitude", "address"]
    story = (
        disclose(incident.to_frame().T, columns, exact=True).dropna().astype({"latitude": float, "longitude": float})
    )
    numbers = pd.Series(np.arange(1, len(records) + 1), index=records.index).astype("str")
    others = records.rename(columns={f"exact_{name}": name for name in columns})
    others = others.assign(what="Record " + numbers + ": " + others["offence"].astype("str"))
    others = others[~others["masked"]].dropna(subset="latitude")
    points = np.vstack([frame[["longitude", "latitude"]].to_numpy(dtype=float) for frame in (story, others)])
    if not len(points):
        return None
    is_first = others.index.isin(records.index[:1])
    layers = [
        Points("Other records", others[~is_first], colour=palette.NEUTRAL, detail="what", grouped=False),
        Points("Record 1", others[is_first], colour=palette.POLICE, detail="what", grouped=False),
        Points("The story's place", story, colour=palette.NEWS, grouped=False),
    ]
    margin = np.maximum(_LEAST_REACH_DEGREES, 0.15 * np.ptp(points, axis=0))
    (west, south), (east, north) = (points.min(axis=0) - margin).tolist(), (points.max(axis=0) + margin).tolist()
    return MapView([Panel("", [layer for layer in layers if len(layer.rows)])], bounds=(west, south, east, north))


def coverage_map(file: FileCoverage) -> MapView | None:
    area = shapely.from_wkt(file.area)
    if area is None or area.is_empty:
        return None
    shape = Shape(area, "Covered", [f"Taken from {file.area_note}."])
    return MapView([Panel("", [Shapes("The area that this file covers", [shape], colour=palette.POLICE)])])
