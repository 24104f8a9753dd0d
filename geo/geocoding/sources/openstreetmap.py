"""OpenStreetMap's tags as streets, houses, named places, and the water and parks of the base map."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import shapely

from geo.addresses.address import Address
from geo.addresses.parser import parse_street
from geo.geocoding.sources.layer import house_number
from geo.geocoding.street_data import OPENSTREETMAP_CREDIT, House, Landmark, Line, Range, StreetData
from geo.places.words import BUILDING, kind_in, name_words

Tags = dict[str, str]

KEYS = ("highway", "name", "addr:housenumber", "addr:interpolation", "waterway", "natural", "leisure")

_ROADS = re.compile(r"(motorway|trunk|primary|secondary|tertiary)(_link)?|unclassified|residential|living_street|road")
_OTHER_WAYS = frozenset("service pedestrian footway path cycleway steps track busway".split())
_PARKS = frozenset(["park", "garden", "nature_reserve", "recreation_ground"])
_OTHER_NAMES = ("alt_name", "short_name", "official_name", "loc_name", "old_name")
# For each key that makes something a place, the values that do. Memorials, artworks, crafts and most offices are left
# out, like homes and doctors' practices, because they go by a person's name. A bus stop goes by its streets'.
_PLACES = {
    "amenity": "(?!(bench|doctors|dentist|childcare|atm|vending_machine|.*_sharing|bicycle_.*|.*_box|shelter)$).*",
    "shop": ".*",
    "leisure": ".*",
    "tourism": "hotel|motel|hostel|museum|gallery|zoo|aquarium|attraction|theme_park|camp_site",
    "railway": "station|halt",
    "public_transport": "station",
    "aeroway": "aerodrome|terminal",
    "office": "government|newspaper|educational_institution|research",
    "place": "square",
    "landuse": "cemetery|retail|recreation_ground",
    "natural": "beach|wood",
    "highway": "pedestrian|footway|path",
    "building": ".*",
}
_HOMES = frozenset("house detached semidetached_house bungalow cabin farm static_caravan houseboat".split())
# OpenStreetMap's words for a kind of place, where they are not those that people use.
_CATEGORIES = {"place_of_worship": "church", "fast_food": "restaurant", "fuel": "gas station", "halt": "station"}


class Element(NamedTuple):
    """A node, a way or a multipolygon's ways. Along a line of interpolation, `stops` are its numbered nodes."""

    tags: Tags
    shape: Any
    stops: Sequence["Element"] = ()


def read(elements: Iterable[Element]) -> StreetData:
    data = StreetData(is_patchy=True, credit=OPENSTREETMAP_CREDIT)
    for tags, shape, stops in elements:
        addresses = _addresses(tags)
        is_street = _add_line(data, tags, shape) if shape.geom_type != "Point" else False
        category = _category(tags) if "name" in tags and not is_street else None
        if addresses or category:
            west, south, east, north = shape.bounds
            point = (west + east) / 2, (south + north) / 2
            data.houses += [House(one.street, one.number, *point) for one in addresses if one.number]
            if category:
                name, *aliases = _place_names(tags, category)
                data.places.append(Landmark(name, tuple(aliases), category, next(iter(addresses), None), *point))
        for start, end in pairwise(stops):
            first, last = (_addresses(tags | stop.tags) for stop in (start, end))
            if first and last and first[0].street == last[0].street:
                line = shapely.LineString([start.shape, end.shape])
                data.ranges.append(Range(first[0].street, first[0].number or 0, last[0].number or 0, line, True))
    return data


def _values(tags: Tags, *keys: str) -> list[str]:
    return [value for key in keys if key in tags for part in tags[key].split(";") if (value := " ".join(part.split()))]


def _addresses(tags: Tags) -> list[Address]:
    street = parse_street(tags["addr:street"]) if "addr:street" in tags else None
    numbers = map(house_number, _values(tags, "addr:housenumber"))
    return [Address(number, False, street) for number in numbers if number] if street else []


def _add_line(data: StreetData, tags: Tags, shape: Any) -> bool:
    """Return whether it is a street. A path is one only if it is named like one."""
    if (way := tags.get("highway")) and tags.get("area") != "yes":
        streets = [one for name in _values(tags, "name", *_OTHER_NAMES[:-1], "ref") if (one := parse_street(name))]
        is_named_way = way in _OTHER_WAYS and "name" in tags and bool(streets)
        if _ROADS.fullmatch(way) or (is_named_way and (way == "service" or streets[0].suffix)):
            data.drawn.append(Line(shape, streets[0].label() if streets else "", "street"))
            # A ramp bears its motorway's number and would seem to cross every street that it joins.
            data.centrelines += [] if way.endswith("_link") else [(one, shape) for one in dict.fromkeys(streets)]
            return kind_in(name_words(tags.get("name", ""))) is None or way not in _OTHER_WAYS
    elif tags.get("waterway") in ("river", "canal") and "tunnel" not in tags:
        data.drawn.append(Line(shape, "", "water"))
    elif kind := "water" if tags.get("natural") == "water" else "park" if tags.get("leisure") in _PARKS else "":
        area = shapely.build_area(shape)
        data.drawn += [] if area.is_empty else [Line(area, "", kind)]
    return False


def _category(tags: Tags) -> str | None:
    """None for what is no public place."""
    key = next((key for key, values in _PLACES.items() if key in tags and re.fullmatch(values, tags[key])), None)
    if key is None or not _values(tags, "name"):
        return None
    if key == "building" and _may_name_a_person(tags):
        return None
    value = {"shop": "shop", "aeroway": "airport", "highway": "path"}.get(key, tags[key])
    return _CATEGORIES.get(value, value.replace("_", " "))


def _may_name_a_person(tags: Tags) -> bool:
    if tags["building"] in _HOMES or not {"office", "craft", "amenity", "healthcare"}.isdisjoint(tags):
        return True
    # With no use given, only its name can tell a hall from "Pell House", "The Pell Residence" or "Ida Pell".
    words = name_words(tags["name"])
    is_home = words[-1:] in [("home",), ("residence",)] or (words[-1:] == ("house",) and kind_in(words) == BUILDING)
    return tags["building"] in ("yes", "residential") and (is_home or not kind_in(words))


def _place_names(tags: Tags, category: str) -> list[str]:
    """A station bears the bare name of a street or a district, which stories use for those."""
    names = _values(tags, "name", *_OTHER_NAMES)
    parts = [part.strip() for part in names[0].split("/")]
    if all(kind_in(name_words(part)) for part in parts):  # as in "Quill Stadium/Tarn Field"
        names += parts
    if category == "station":
        names = [name if "station" in name_words(name) else f"{name} Station" for name in names]
    return list(dict.fromkeys(names))
