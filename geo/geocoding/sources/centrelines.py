"""Named lines, which give crossings and the base map; and the water and parks that some files hold beside them."""

import re
from functools import lru_cache

import numpy as np

from geo.addresses.address import Street
from geo.geocoding.sources.layer import Layer, streets_of
from geo.geocoding.street_data import Line, StreetData

# The Census's feature classes start with S for roads and H for water; the rest are railways, boundaries and the like.
_CENSUS_CLASS = re.compile(r"[A-Z]\d{4}")
_KINDS = {"WATER": "water", "RIVER": "water", "STREAM": "water", "PARK": "park", "RAIL": "", "RAILROAD": ""}


def read(layer: Layer) -> StreetData | None:
    kinds, streets = _kinds(layer), dict(named_lines(layer))
    labels = {street: street.label() for street in set(streets.values())}
    drawn = [
        Line(layer.shapes[row], labels[streets[row]] if row in streets else "", kind)
        for row, (kind, dimension) in enumerate(zip(kinds, layer.dimensions.tolist(), strict=True))
        if kind and (dimension == 1 or (dimension == 2 and kind != "street"))
    ]
    centrelines = [(street, layer.shapes[row]) for row, street in streets.items()]
    return StreetData(centrelines=centrelines, drawn=drawn) if drawn else None


@lru_cache(maxsize=1)
def named_lines(layer: Layer) -> list[tuple[int, Street]]:
    """The rows that are lines of named streets."""
    rows = np.flatnonzero(layer.dimensions == 1).tolist()
    streets = streets_of(layer) if rows else None
    if streets is None:
        return []
    kinds = _kinds(layer)
    return [(row, street) for row in rows if kinds[row] == "street" and (street := streets[row])]


def _kinds(layer: Layer) -> list[str]:
    for heading in layer.named("mtfcc$"):
        if layer.share(heading, _CENSUS_CLASS.fullmatch) > 0.9 and heading not in layer.named("^edge"):
            return [{"S": "street", "": "street", "H": "water"}.get(cell[:1], "") for cell in layer.column(heading)]
    for heading in layer.named("^(kind|featuretype|layer)$"):
        return [_KINDS.get(cell.upper(), "street") for cell in layer.column(heading)]
    return ["street"] * len(layer.shapes)
