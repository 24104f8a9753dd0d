"""Open an OpenStreetMap extract, as XML or PBF, and give its tagged points, lines and areas.

GDAL reads these too, but it silently stops short in a file whose nodes are out of order, as some exports' are.
"""

import bz2
import gzip
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import shapely

from darkfigure.errors import InputError
from darkfigure.limits import MAX_EXTRACT_BYTES
from geo.geocoding.sources.openstreetmap import KEYS, Element, read
from geo.geocoding.street_data import StreetData

_OPENERS: dict[bytes, tuple[str, Any]] = {b"\x1f\x8b": ("osm.gz", gzip.open), b"BZ": ("osm.bz2", bz2.open)}


def extract_format(path: Path) -> str | None:
    """Osmium's name for the format, told from the contents; None if it is no extract."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        name, opener = _OPENERS.get(file.read(2), ("osm", open))
    try:
        with opener(path, "rb") as file:
            start = file.read(1024)
    except (OSError, EOFError):
        return name if ".osm" in path.suffixes else None  # whichever reads it names the damage
    if name == "osm" and start[4:15] == b"\n\tOSMHeader":
        return "pbf"
    return name if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<osm " in start else None


def read_extract(path: Path, form: str) -> StreetData:
    if path.stat().st_size > MAX_EXTRACT_BYTES[form]:
        raise InputError(
            f"{path.name} is over the limit of {MAX_EXTRACT_BYTES[form] >> 20:,} MB for an OpenStreetMap extract in "
            "this format. Use an extract of the city or its county, not of the whole state or country."
        )
    from osmium import InvalidLocationError

    try:
        data = read(_elements(path, form))
    except (RuntimeError, ValueError, InvalidLocationError) as error:
        raise InputError(f"{path.name} is damaged or cut short ({error}). Download it again.") from error
    if not data.can_place():
        raise InputError(
            f"{path.name} holds no named streets and no addresses. Export an area that has some, with its ways' nodes."
        )
    return data


def _elements(path: Path, form: str) -> Iterator[Element]:
    """One pass for each kind of object, so that their order in the file does not matter."""
    import osmium

    file, tagged = osmium.io.File(path.resolve(), form), osmium.filter.KeyFilter(*KEYS)
    store, factory = osmium.index.create_map("flex_mem"), osmium.geom.WKBFactory()
    locations = osmium.NodeLocationsForWays(store)
    locations.ignore_errors()

    def objects(kind: Any, *filters: Any) -> Iterator[Any]:
        with osmium.io.Reader(file, kind) as reader:
            yield from osmium.OsmFileIterator(reader, *filters)

    def lines_of(way: Any) -> list[Any]:
        try:
            return [shapely.from_wkb(factory.create_linestring(way))]
        except (osmium.InvalidLocationError, RuntimeError):  # the extract's edge cuts it, or it has one node
            runs = (list(run) for inside, run in groupby(way.nodes, lambda node: node.location.valid()) if inside)
            return [shapely.LineString([(node.lon, node.lat) for node in run]) for run in runs if len(run) > 1]

    numbered: dict[int, Element] = {}
    for node in objects(osmium.osm.NODE, locations, tagged):
        if node.location.valid():
            yield (element := Element(dict(node.tags), shapely.points(node.lon, node.lat)))
            if "addr:housenumber" in element.tags:
                numbered[node.id] = element
    for way in objects(osmium.osm.WAY, tagged, locations):
        tags = dict(way.tags)
        stops = [numbered[one.ref] for one in way.nodes if one.ref in numbered] if "addr:interpolation" in tags else []
        yield from (Element(tags, line, stops) for line in lines_of(way))
    areas = [
        (dict(relation.tags), [member.ref for member in relation.members if member.type == "w" and member.ref > 0])
        for relation in objects(osmium.osm.RELATION, osmium.filter.TagFilter(("type", "multipolygon")), tagged)
    ]
    members = osmium.filter.IdFilter({way for _, ways in areas for way in ways})
    lines = {way.id: lines_of(way) for way in objects(osmium.osm.WAY, members, locations)} if areas else {}
    for tags, ways in areas:
        if outline := [line for way in ways for line in lines.get(way, ())]:
            yield Element(tags, shapely.multilinestrings(outline))
