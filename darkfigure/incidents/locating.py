"""From mentions to scenes: give each its place, and turn the stored table of them into objects and back."""

from collections.abc import Callable, Mapping, Sequence

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.incidents.towns import Towns
from darkfigure.schema import DAY, LOCATION, SCENES, conform
from extraction.article import CaseNumber, Victim
from geo.addresses.address import Address, from_stored_forms
from geo.geocoding.blocks import blur
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.projection import metres_between

_GLOSS_CHARACTERS = 32
_OWN_POINT_RADIUS_M = 100.0


def locate_addresses(mentions: pa.Table, geocoder: Geocoder) -> dict[str, Location | None]:
    """The place of each distinct address among the scenes, by its stored form."""
    forms = mentions.filter(pc.equal(mentions["role"], "incident"))["parsed"].unique().to_pylist()
    return dict(zip(forms, geocoder.locate_all(from_stored_forms(forms)), strict=True))


def locate_scenes(
    mentions: pa.Table,
    articles: pa.Table,
    locations: Mapping[str, Location | None],
    *,
    locate_name: Callable[[str], Location | None],
) -> pa.Table:
    """The table of scenes: the mentions that tell of an incident, each with its place."""
    numbered = np.array([_is_numbered(one) for one in from_stored_forms(mentions["parsed"].to_pylist())], dtype=bool)
    space = mentions["start"].to_numpy() - np.roll(mentions["end"].to_numpy(), 1)
    glosses = (space > 0) & (space <= _GLOSS_CHARACTERS) & np.roll(numbered, 1) & ~numbered
    rows = np.flatnonzero(pc.equal(mentions["role"], "incident").to_numpy())
    told = mentions.take(rows)
    stories = articles.select(["published_day", "published_minute", "from_table"]).take(told["article"])
    places = []
    columns = (told[name].to_pylist() for name in ("parsed", "text", "own_longitude", "own_latitude"))
    for form, text, longitude, latitude, from_table in zip(*columns, stories["from_table"].to_pylist(), strict=True):
        place = locations[form] or (locate_name(text) if from_table else None)
        places.append(place if longitude is None or latitude is None else _own_point(longitude, latitude, place))
    added = {
        "mention": rows,
        "address": told["parsed"],
        "location": pa.array(places, LOCATION),
        "type": pc.fill_null(told["type"], "other"),
        "published": stories["published_day"],
        "published_minute": stories["published_minute"],
        "from_table": stories["from_table"],
        "glosses": glosses[rows],
    }
    return conform(dict(zip(told.column_names, told.columns, strict=True)) | added, SCENES)


def scenes_from(table: pa.Table) -> list[Scene]:
    """The build and the review both get their scenes here, so neither can know less than the other."""
    columns = {
        field.name: (column.cast(pa.int32()) if field.type == DAY else column).to_pylist()
        for field, column in zip(table.schema, table.columns, strict=True)
    }
    columns["address"] = from_stored_forms(columns["address"])
    columns["location"] = [place and Location(**place) for place in columns["location"]]
    columns["victims"] = msgspec.convert(columns["victims"], list[list[Victim]])
    columns["case_numbers"] = msgspec.convert(columns["case_numbers"], list[list[CaseNumber]])
    columns["people"] = list(map(frozenset, columns["people"]))
    return [Scene(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def place_online(table: pa.Table, scenes: Sequence[Scene], geocoder: Geocoder, towns: Towns) -> pa.Table:
    """Only this town's scenes are asked about: a home's address never leaves the machine."""
    places = [
        (geocoder.locate(scene.address) or scene.location)
        if scene.address and not scene.is_placed and not towns.other_town(Incident([scene]))
        else scene.location
        for scene in scenes
    ]
    return table.set_column(SCENES.get_field_index("location"), "location", pa.array(places, LOCATION))


def _is_numbered(address: Address | None) -> bool:
    return address is not None and address.number is not None


def _own_point(longitude: float, latitude: float, block: Location | None) -> Location:
    """A table's own coordinates are exact, so what is shown by default is its block, or else a blurred point."""
    if block and block.mappable:
        apart = metres_between(longitude, latitude, block.block_longitude, block.block_latitude)
        if apart <= block.radius_m + _OWN_POINT_RADIUS_M:
            return block._replace(latitude=latitude, longitude=longitude, precision="address")
    safe_longitude, safe_latitude = (float(value[0]) for value in blur([longitude], [latitude]))
    return Location(latitude, longitude, safe_latitude, safe_longitude, "address", _OWN_POINT_RADIUS_M)
