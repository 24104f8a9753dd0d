"""The places that a user has put on the map by name, in the study's settings.

They are kept apart from the file of places because they are known as scenes of crimes: among its bars and halls, they
would make any test of whether crime gathers near places come out true.
"""

import re
from collections.abc import Mapping

from darkfigure.errors import InputError
from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.geocoding.named_places import place_at
from geo.projection import metres_between

_POINT = re.compile(r"\(?(-?\d{1,2}\.\d+)[,; ]+(-?\d{1,3}\.\d+)\)?")
_FARTHEST_M = 150_000


def add_named_places(geocoder: Geocoder, places: Mapping[str, str]) -> None:
    found = {name: _whereabouts(geocoder, where) for name, where in places.items()}
    if lost := [f"{name} (“{places[name]}”)" for name, one in found.items() if one is None]:
        raise InputError(
            f"These places cannot be put on the study's map: {'; '.join(lost)}. Give each an address that the street "
            "or police files know, the name of a known place, or its latitude and longitude, such as 47.51, -86.98. "
            "To take one off, leave it empty."
        )
    for name, one in found.items():
        if one:
            geocoder.index.places.add(name, address=one[0], location=one[1])


def _whereabouts(geocoder: Geocoder, where: str) -> tuple[Address | None, Location | None] | None:
    index = geocoder.index
    if point := _POINT.fullmatch(where.strip()):
        latitude, longitude = map(float, point.groups())
        is_here = abs(latitude) <= 90 and abs(longitude) <= 180
        if is_here and index.streets:
            is_here = bool(metres_between(longitude, latitude, *index.projection.to_degrees(0, 0)) <= _FARTHEST_M)
        return (None, place_at(longitude, latitude)) if is_here else None
    address = parse_address(where)
    if address and (location := geocoder.locate(address)) and location.mappable:
        return address, location
    known = index.places.find(where)
    return (known.address, known.location) if known and known.location else None
