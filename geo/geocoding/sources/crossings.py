"""A point for each crossing, with its streets in two columns or in one."""

from geo.addresses.parser import parse_address, parse_street
from geo.geocoding.sources.layer import Layer, suffix_share
from geo.geocoding.street_data import Crossing, StreetData

_FIRST = r"(street|st|road|name)(1|a|one)$|^(on|main|primary|first|major|ns)(street|st|road)(name)?$|^street(name)?$"
_SECOND = r"(street|st|road|name)(2|b|two)$|^(at|cross|x|secondary|second|minor|ew)(street|st|road)(name)?$"


def read(layer: Layer) -> StreetData | None:
    points = layer.points()
    if not points:
        return None
    if columns := _two_columns(layer):
        pairs = [(parse_street(a), parse_street(b)) for a, b in zip(*map(layer.column, columns), strict=True)]
    elif column := next((heading for heading in layer.headings if _holds_crossings(layer, heading)), None):
        addresses = map(parse_address, layer.column(column))
        pairs = [(one.street, one.cross[0]) if one and one.cross else (None, None) for one in addresses]
    else:
        return None
    crossings = [
        Crossing(street, other, longitude, latitude)
        for row, longitude, latitude in points
        if (street := pairs[row][0]) and (other := pairs[row][1]) and street != other
    ]
    return StreetData(crossings=crossings)


def _two_columns(layer: Layer) -> list[str] | None:
    named = [*layer.named(_FIRST)[:1], *layer.named(_SECOND)[:1]]
    if len(set(named)) == 2 and not layer.named("number|(add|addr|st|house)(num|no)"):
        return named
    streets = [heading for heading in layer.headings if suffix_share(layer, heading) > 0.6]
    if len(streets) == 2 and sum(a == b for a, b in zip(*map(layer.sample, streets), strict=True)) == 0:
        return streets
    return None


def _holds_crossings(layer: Layer, heading: str) -> bool:
    return layer.share(heading, lambda cell: (one := parse_address(cell)) and one.cross and one.number is None) > 0.6
