"""Give each mention its address and its place, and make scenes of those that tell of an incident."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.incidents.towns import Towns
from geo.addresses.address import Address, from_stored_forms
from geo.addresses.parser import parse_address
from geo.geocoding.blocks import blur
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.projection import metres_between

_SCENE_COLUMNS = ["article", "role", "type", "scene_probability", "type_probability", "first_day", "last_day"]
_SCENE_COLUMNS += ["minute", "town", "circumstance", "people", "passage", "own_longitude", "own_latitude"]
_GLOSS_CHARACTERS = 32
_OWN_POINT_RADIUS_M = 100.0


class PlacedAddress(NamedTuple):
    address: Address | None
    location: Location | None


def read_place(text: str, geocoder: Geocoder) -> PlacedAddress:
    address = parse_address(text)
    return PlacedAddress(address, (geocoder.locate(address) if address else None) or geocoder.locate_place(text))


def locate_scenes(mentions: pa.Table, geocoder: Geocoder) -> dict[str, Location | None]:
    """The place of each distinct address among the scenes, by its stored form."""
    forms = mentions.filter(pc.equal(mentions["role"], "incident"))["parsed"].unique().to_pylist()
    return dict(zip(forms, geocoder.locate_all(from_stored_forms(forms)), strict=True))


def make_scenes(
    mentions: pa.Table, locations: Mapping[str, Location | None], articles: pd.DataFrame, geocoder: Geocoder
) -> Iterator[Scene]:
    published = pa.array(articles["published_day"], pa.int64(), from_pandas=True).to_pylist()
    from_table, grave_wounds = articles["from_table"].tolist(), articles["grave_wounds"].tolist()
    starts, ends = mentions["start"].to_numpy(), mentions["end"].to_numpy()
    spaces = (starts - np.roll(ends, 1)).tolist()
    forms, may_be_no_crime = mentions["parsed"].to_pylist(), mentions["may_be_no_crime"].to_pylist()
    addresses = from_stored_forms(forms)
    rows = zip(addresses, *(mentions[name].to_pylist() for name in _SCENE_COLUMNS), strict=True)
    for number, row in enumerate(rows):
        address, article, role, kind, sure, sure_kind, first, last, minute, town, how, people, passage, x, y = row
        if role != "incident":
            continue
        location = locations[forms[number]]
        if from_table[article]:
            location = location or geocoder.locate_place(mentions["text"][number].as_py())
        yield Scene(
            mention=number,
            article=article,
            address=address,
            location=location if x is None or y is None else _own_point(x, y, location),
            type=kind or "other",
            confidence=sure,
            type_confidence=sure_kind,
            first_day=first,
            last_day=last,
            published=published[article],
            minute=minute,
            town=town,
            circumstance=how,
            people=frozenset(people),
            passage=passage,
            from_table=from_table[article],
            may_be_no_crime=may_be_no_crime[number],
            gravely_hurt=grave_wounds[article],
            glosses=0 < spaces[number] <= _GLOSS_CHARACTERS
            and _is_numbered(addresses[number - 1]) > _is_numbered(address),
        )


def _is_numbered(address: Address | None) -> bool:
    return address is not None and address.number is not None


def place_online(scenes: Sequence[Scene], geocoder: Geocoder, towns: Towns) -> None:
    """Only this town's scenes are asked about: a home's address never leaves the machine."""
    for scene in scenes:
        if scene.address and not scene.is_placed and not towns.other_town(Incident([scene])):
            scene.place_at(geocoder.locate(scene.address) or scene.location)


def _own_point(longitude: float, latitude: float, block: Location | None) -> Location:
    """A table's own coordinates are exact, so what is shown by default is its block, or else a blurred point."""
    if block and block.mappable:
        apart = metres_between(longitude, latitude, block.block_longitude, block.block_latitude)
        if apart <= block.radius_m + _OWN_POINT_RADIUS_M:
            return block._replace(latitude=latitude, longitude=longitude, precision="address")
    safe_longitude, safe_latitude = (float(value[0]) for value in blur([longitude], [latitude]))
    return Location(latitude, longitude, safe_latitude, safe_longitude, "address", _OWN_POINT_RADIUS_M)
