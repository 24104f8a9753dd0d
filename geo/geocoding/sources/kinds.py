"""Offer a file to every kind of source, and keep what each finds."""

from collections.abc import Callable

from geo.errors import GeocodingError
from geo.geocoding.sources import address_points, address_ranges, block_lines, centrelines, crossings
from geo.geocoding.sources.layer import Layer
from geo.geocoding.street_data import OPENSTREETMAP_CREDIT, StreetData

KINDS: list[Callable[[Layer], StreetData | None]] = [
    address_points.read,
    crossings.read,
    address_ranges.read,
    block_lines.read,
    centrelines.read,
]


def read_layer(layer: Layer) -> list[StreetData]:
    found = [data for read in KINDS if (data := read(layer))]
    if not any(data.can_place() for data in found):
        raise GeocodingError(
            f"{layer.name} is not a street file that can be read. It needs lines with a street name, points with a "
            f"house number and a street, or points with two streets. Its columns are: {', '.join(layer.headings)}."
        )
    used = max(len(data.houses) + len(data.crossings) + len(data.drawn) for data in found)
    if unused := len(layer.shapes) - used:
        found[0].warnings.append(
            f"{layer.name}: {unused:,} of {len(layer.shapes):,} rows are not used. "
            "They are not streets, or lack coordinates, a name or a number."
        )
    if layer.named("^osm(way)?id$"):
        found[0].credit = OPENSTREETMAP_CREDIT
    return found
