"""Simulated studies with known answers, in a square town 4 km wide."""

from itertools import pairwise

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from darkfigure.police.coverage import FileCoverage, PartOfArea, TypeCoverage, covered_spans, years_of
from darkfigure.study.neighbourhoods import area_of
from extraction.incident_types import INCIDENT_TYPES
from geo.projection import Projection

PROJECTION = Projection(-30.0, 40.0)


def box(*bounds):
    return PROJECTION.geometry_to_degrees(shapely.box(*bounds))


def simulate_rows(count, *, at=None, spread=120, first="2016-01-01", last="2019-12-31", seed=0, **columns):
    """Rows scattered evenly, or around `at`, and evenly through time. Streets are named for their half of town."""
    random = np.random.default_rng([seed, count])
    points = random.normal(at, spread, (count, 2)) if at else random.uniform(-2000, 2000, (count, 2))
    x, y = (points // 100 * 100 + 50).T
    longitude, latitude = PROJECTION.to_degrees(x, y)
    start, end = np.datetime64(first, "m"), np.datetime64(last, "m") + 24 * 60
    dates = pd.Series(start + random.integers(0, (end - start).astype(int), count), dtype="datetime64[s]")
    streets = np.where(x < 0, "Sunset St", "Dawn Ave")
    plain = {"type": "theft", "mappable": True, "has_time": True, "in_news": False, "date_is_report": False}
    plain |= {"minor": False}
    return pd.DataFrame(
        {"x": x, "y": y, "longitude": longitude, "latitude": latitude, "date": dates, "year": dates.dt.year}
        | {"address": [f"{north + 2950:.0f} block of {street}" for north, street in zip(y, streets, strict=True)]}
        | plain
        | {"status": "matched", "elsewhere": False, "precision": "block"}
        | columns
    )


def simulate_file(cases, *, area=None, parts=()):
    """A police file that covers each type from its first record to its last."""

    def spans(dates):
        return [(dates.min().date(), dates.max().date())] if len(dates) else []

    types = {kind: TypeCoverage(0, spans(cases.loc[cases["type"] == kind, "date"])) for kind in INCIDENT_TYPES}
    return FileCoverage(
        file="police.csv",
        cases=len(cases),
        spans=spans(cases["date"]),
        types=types,
        area=area and box(*area).wkt,
        area_note="",
        report_dates=False,
        parts=[PartOfArea(span, box(*bounds).wkt) for span, bounds in parts],
    )


class SimulatedStudy:
    """What the views read of a study. Each type is covered from its first record to its last."""

    version = 1
    area_columns = 2
    street_spacing = None

    def __init__(self, police, news=(), *, places=None, weather=None, files=None, streets=None):
        self._cases = pd.concat(police or [simulate_rows(0)], ignore_index=True)
        stories = pd.concat(news or [simulate_rows(0)], ignore_index=True)
        days, times = (stories["date"].dt.strftime(form) for form in ("%Y-%m-%d", "%H:%M"))
        self._incidents = stories.drop(columns="date_is_report").assign(date=days, time=times, published=days)
        self._places, self._weather, self._files, self._streets = places, weather, files, streets or {}

    def cases(self):
        return self._cases.assign(area=area_of(self._cases, self.areas()))

    def incidents(self):
        return self._incidents.assign(area=area_of(self._incidents, self.areas()))

    def window(self):
        return box(-2000, -2000, 2000, 2000)

    def boundary(self):
        return self.window()

    def coverage(self):
        return self._files or [simulate_file(self._cases)]

    def covered_spans(self, kind):
        return covered_spans(self.coverage(), kind)

    def covered_years(self, types=INCIDENT_TYPES):
        return years_of(span for kind in types for span in self.covered_spans(kind))

    def areas(self):
        edges = np.linspace(-2000, 2000, self.area_columns + 1)
        names = ["West End", *(f"Ward {number}" for number in range(2, self.area_columns)), "East End"]
        strips = [box(west, -2000, east, 2000) for west, east in pairwise(edges)]
        return gpd.GeoDataFrame({"name": names}, geometry=strips)

    def street_lines(self):
        northings = np.arange(-1950, 2000, self.street_spacing) if self.street_spacing else []
        streets = self._streets | {f"Row {y}": [(-2000, y), (2000, y)] for y in northings}
        lines = [PROJECTION.geometry_to_degrees(shapely.LineString(ends)) for ends in streets.values()]
        return pd.DataFrame({"name": list(streets), "kind": "street", "geometry": lines}, dtype=object)

    def places(self):
        return self._places

    def weather(self):
        return self._weather


@pytest.fixture
def rows():
    return simulate_rows


@pytest.fixture
def police_file():
    return simulate_file


@pytest.fixture
def town():
    return SimulatedStudy
