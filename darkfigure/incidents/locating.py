"""From mentions to scenes: give each its place, and turn the stored table of them into objects and back."""

from collections.abc import Mapping, Sequence
from itertools import chain

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.incidents.named_scenes import Telling, addresses_in_the_news, join_names
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.incidents.towns import Towns
from darkfigure.schema import DAY, LOCATION, SCENES, conform
from extraction.article import CaseNumber, Victim
from extraction.text import tidy
from geo.addresses.address import Address, from_stored_forms, stored_form
from geo.geocoding.blocks import blur
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.geocoding.named_places import KnownPlace, PlaceDirectory
from geo.geocoding.street_index import StreetIndex
from geo.places.cells import plain_name, read_location
from geo.places.words import place_kind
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
    geocoder: Geocoder | None = None,
) -> pa.Table:
    """The table of scenes: the mentions that tell of an incident, each with its place."""
    geocoder = geocoder or Geocoder(StreetIndex())
    addresses = from_stored_forms(mentions["parsed"].to_pylist())
    named = mentions["named"].to_numpy()
    numbered = np.array([_is_numbered(one) for one in addresses], dtype=bool)
    space = mentions["start"].to_numpy() - np.roll(mentions["end"].to_numpy(), 1)
    glosses = (space > 0) & (space <= _GLOSS_CHARACTERS) & np.roll(numbered & ~named, 1) & ~numbered & ~named
    stories = _tellings(mentions, articles["from_table"].to_numpy(), addresses, locations, geocoder.index.places)
    for one in chain.from_iterable(stories):
        if glosses[one.row + 1 : one.row + 2].any() and not (one.location and one.location.mappable):
            one.location = geocoder.locate_by_corner(one.address, addresses[one.row + 1]) or one.location
    in_the_news = addresses_in_the_news(stories)
    for one in chain.from_iterable(stories):
        if one.place and not one.place.address and (address := in_the_news.get(one.place.name)):
            location = one.place.location or locations.get(stored_form(address))
            one.place = msgspec.structs.replace(one.place, address=address, location=location)
    by_story = [join_names(story) for story in stories]
    scenes = [scene for story in by_story for scene in story]
    places_told = [len({scene.address or scene.place for scene in story}) for story in by_story]
    rows = np.array([scene.row for scene in scenes], dtype=np.int64)
    told = mentions.take(rows)
    stories_of = articles.select(["published_day", "published_minute", "from_table"]).take(told["article"])
    own_points = zip(scenes, told["own_longitude"].to_pylist(), told["own_latitude"].to_pylist(), strict=True)
    spots = [one.location if x is None or y is None else _own_point(x, y, one.location) for one, x, y in own_points]
    added = {
        "mention": rows,
        "address": [stored_form(scene.address) for scene in scenes],
        "location": pa.array(spots, LOCATION),
        "place": [scene.place and scene.place.name for scene in scenes],
        "place_kind": [scene.place and scene.place.kind for scene in scenes],
        "type": pc.fill_null(told["type"], "other"),
        "published": stories_of["published_day"],
        "published_minute": stories_of["published_minute"],
        "from_table": stories_of["from_table"],
        "among_others": np.repeat(np.array(places_told) > 1, list(map(len, by_story))),
        "glosses": glosses[rows],
    }
    return conform(dict(zip(told.column_names, told.columns, strict=True)) | added, SCENES)


def _tellings(
    mentions: pa.Table,
    from_table: np.ndarray,
    addresses: Sequence[Address | None],
    locations: Mapping[str, Location | None],
    places: PlaceDirectory,
) -> list[list[Telling]]:
    """For each story, its scenes and the names that stand beside an address."""
    stories: dict[int, list[Telling]] = {}
    names = "article role named text parsed sentence_start scene_probability type type_probability day minute"
    columns = zip(addresses, *(mentions[name].to_pylist() for name in names.split()), strict=True)
    for row, (address, article, role, named, text, form, sentence, probability, kind, sure, day, minute) in enumerate(
        columns
    ):
        if role != "incident" and not (named and address):
            continue
        location, place, known = locations.get(form), None, None
        if named:
            name = plain_name(tidy(text))
        elif from_table[article] or (address and address.number is None and not address.cross):
            name, parsed = read_location(tidy(text))  # a table's cell, or "Founders Plaza" read as a street
            is_a_street = not parsed and location is not None  # as "Broadway" is, if the study has it
            if name and (places.find(name) or (from_table[article] and not parsed and not is_a_street)):
                address, location = parsed, parsed and location
            elif is_a_street or not from_table[article]:
                name = ""
        else:
            name = ""
        if name:
            known = places.find(name)
            place = known or KnownPlace(name, place_kind(name))
        telling = Telling(
            row,
            sentence,
            named,
            role == "incident",
            probability,
            kind,
            sure,
            day,
            minute,
            address,
            location,
            place,
            bool(known),
        )
        stories.setdefault(article, []).append(telling)
    return list(stories.values())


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
