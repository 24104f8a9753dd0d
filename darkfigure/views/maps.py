"""Plain maps of a study: its base map, its incidents by status, its records, and one incident among its records."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely
from shapely.affinity import scale

from darkfigure.exports.disclosure import disclose, disclose_row
from darkfigure.exports.study_tables import iso_days
from darkfigure.police.coverage import FileCoverage
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, STATUS_LABELS, UNCLEAR, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, counted, type_names, year_span
from darkfigure.views.patterns.drawing import bounds_of, edge, framed, markers
from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.sources import terrain_of
from darkfigure.views.patterns.streets import StreetRows
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.maps import palette
from geo.maps.layers import Basemap, Layer, MapView, Panel, Points, Shape, Shapes, make_basemap

_WORLD = (-180.0, -60.0, 180.0, 75.0)


def study_basemap(study: BuiltStudy) -> Basemap:
    lines, window = study.street_lines(), study.window()
    streets, water, parks = (lines[lines["kind"] == kind] for kind in ("street", "water", "park"))
    return make_basemap(
        _WORLD if window is None else window.bounds,
        streets=streets["geometry"].to_numpy(),
        names=streets["name"].tolist(),
        water=water["geometry"].to_numpy(),
        parks=parks["geometry"].to_numpy(),
        boundary=study.boundary(),
        credits=study.summary.records.credits,
    )


_MOST_LOOSE_DOTS = 3000
_LAYERS = (
    ("Could not be checked", (NOT_COVERED, UNCLEAR), palette.NEUTRAL),
    (STATUS_LABELS[MATCHED], (MATCHED,), palette.POLICE),
    (STATUS_LABELS[POSSIBLE], (POSSIBLE,), palette.SKY),
    (STATUS_LABELS[UNREPORTED], (UNREPORTED,), palette.UNREPORTED),
)


def status_layers(incidents: pd.DataFrame, *, exact: bool = False, grouped: bool = False) -> list[Points]:
    placed = incidents[incidents["mappable"]]
    rows = disclose(placed, ["latitude", "longitude", "address", "status"], exact=exact)
    rows["story"] = _stories(placed, exact=exact)
    grouped = grouped or len(rows) > _MOST_LOOSE_DOTS
    chosen = ((name, rows[rows["status"].isin(statuses)], colour) for name, statuses, colour in _LAYERS)
    return [
        Points(name, some, colour=colour, detail="story", grouped=grouped) for name, some, colour in chosen if len(some)
    ]


def incident_map(
    study: BuiltStudy, filters: Filters, layers: Sequence[Layer], incidents: pd.DataFrame
) -> MapView | None:
    if not layers:
        return None
    years = year_span(np.unique(incidents["year"].dropna().to_numpy(dtype=int)))
    types = type_names(np.flatnonzero(np.isin(INCIDENT_TYPES, incidents["type"].unique())))
    subject = f"{years.capitalize()} · {types.capitalize()}"
    if not filters.areas:
        return MapView([Panel("", layers)], subject=subject)
    terrain = terrain_of(study, filters)
    return MapView([Panel("", [*edge(terrain), *layers])], bounds=bounds_of(terrain), subject=subject)


def street_layers(study: BuiltStudy, incidents: pd.DataFrame, *, exact: bool = False) -> tuple[list[Shapes], int]:
    """The incidents that give only a street, and how many they are.

    A street is drawn once, in the colour of its most pressing status, and lists all its incidents.
    """
    streets = StreetRows.find(incidents, study.street_lines())
    rows = incidents[streets.of_row >= 0].assign(street=streets.of_row[streets.of_row >= 0])
    if rows.empty:
        return [], 0
    depth = {status: depth for depth, (_, statuses, _) in enumerate(_LAYERS) for status in statuses}
    rows = rows.assign(line=rows["status"].map(STATUS_LABELS) + ": " + _stories(rows, exact=exact))
    shapes: list[list[Shape]] = [[] for _ in _LAYERS]
    for _, own in rows.assign(depth=rows["status"].map(depth)).groupby("street"):
        lines = [f"{counted(len(own), 'incident')} somewhere along this street", *own["line"]]
        at = own["street"].iloc[0]
        shapes[own["depth"].max()].append(
            Shape(streets.lines[at], streets.names[at], lines, properties={"count": len(own)})
        )
    layers = zip(_LAYERS, shapes, strict=True)
    return [Shapes(f"{name}, street only", own, colour=hue, fill=0) for (name, _, hue), own in layers if own], len(rows)


def _stories(incidents: pd.DataFrame, *, exact: bool) -> pd.Series:
    headlines = disclose(incidents, ["headline"], exact=exact)["headline"]
    stories = when(incidents) + " · " + incidents["type"].map(TYPE_LABELS).astype("str") + " · " + headlines
    return stories.str.removesuffix(" · ").str.slice(0, 200)


def when(incidents: pd.DataFrame) -> pd.Series:
    """The day, or else the days that the story allows."""
    day, first, last = (iso_days(pd.to_datetime(incidents[name])) for name in ("date", "date_from", "date_to"))
    published = incidents["published"].astype("str")
    undated = ("undated, published " + published.where(published != "")).fillna("undated")
    return day.fillna(first + " to " + last).fillna("by " + last).fillna(undated)


_LEAST_REACH_DEGREES = 0.003  # about 300 m
_FRAMED_M = 1500  # records further off are drawn, but do not widen the view


def case_map(incident: pd.Series, records: pd.DataFrame) -> MapView | None:
    """The story's place among its nearest records, which are numbered as in `nearest_records`."""
    numbers = pd.Series(np.arange(1, len(records) + 1), index=records.index).astype("str")
    placed = disclose(records, ["latitude", "longitude", "address", "metres"], exact=True)
    what = "Record " + numbers + ": " + records["offence"].astype("str") + " · " + placed["address"].astype("str")
    placed = placed.assign(what=what, number=numbers)[~records["masked"]].dropna(subset="latitude")
    is_first = placed.index.isin(records.index[:1])
    placed["number"] = placed.groupby(["latitude", "longitude", is_first])["number"].transform(", ".join)
    told = disclose_row(incident, exact=True)
    story = [] if pd.isna(told["latitude"]) else [(told["longitude"], told["latitude"])]
    framed = placed[is_first | ~(placed["metres"] > _FRAMED_M)]
    points = np.array([*story, *zip(framed["longitude"], framed["latitude"], strict=True)], dtype=float)
    if not len(points):
        return None
    margin = np.maximum(_LEAST_REACH_DEGREES, 0.2 * np.ptp(points, axis=0))
    (west, south), (east, north) = (points.min(axis=0) - margin).tolist(), (points.max(axis=0) + margin).tolist()
    # A ring, because its own record's dot often stands on the very same spot.
    rings = [Shape(_ring(*point, radius=0.07 * (north - south)), told["address"]) for point in story]
    layers: list[Layer] = [Shapes("The story's place", rings, colour=palette.NEWS, fill=0.45)] if rings else []
    dots = ("Other records", placed[~is_first], palette.NEUTRAL), ("Record 1", placed[is_first], palette.POLICE)
    layers += [
        Points(name, rows, colour=hue, title="number", detail="what", grouped=False, labelled=True)
        for name, rows, hue in dots
        if len(rows)
    ]
    return MapView([Panel("", layers)], bounds=(west, south, east, north))


def _ring(longitude: float, latitude: float, *, radius: float) -> shapely.Geometry:
    """`radius` is in degrees of latitude."""
    return scale(shapely.Point(longitude, latitude).buffer(radius), xfact=1 / np.cos(np.radians(latitude)))


def coverage_map(file: FileCoverage) -> MapView | None:
    area = shapely.from_wkt(file.area)
    if area is None or area.is_empty:
        return None
    shape = Shape(area, "Covered", [f"Taken from {file.area_note}."])
    return MapView([Panel("", [Shapes("The area that this file covers", [shape], colour=palette.POLICE)])])


def record_map(study: BuiltStudy, filters: Filters) -> Finding:
    """What a study with no news yet shows in place of its outcomes."""
    terrain = terrain_of(study, filters)
    title, records = "Police records", Selection.of(terrain.police, filters)
    if not len(records):
        return Finding(title, records.too_few(needed=1), too_few=True)
    view = framed(terrain, [Panel(records.title, [markers(records)])], records)
    return Finding(title, "Click a number to zoom in, and a block to see what is there.", map=view)
