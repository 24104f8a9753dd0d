"""The places that a study knows by name, from its list of places and its police files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct, structs

from geo.addresses.address import Address
from geo.geocoding.blocks import blur
from geo.geocoding.location import Location
from geo.places.names import PlaceNames
from geo.places.words import Words, is_vague, name_words, place_kind
from geo.projection import metres_between

SAME_PLACE_M = 250.0
# A hall is far bigger than a house, so a grid that hides a house would still point at the hall.
PLACE_BLUR_M = 160.0
PLACE_RADIUS_M = 120.0


class KnownPlace(Struct, frozen=True):
    name: str
    kind: str
    address: Address | None = None
    location: Location | None = None
    is_chain: bool = False  # several places have this name, so it gives no address or point
    aliases: tuple[str, ...] = ()


class PlaceDirectory:
    def __init__(self, places: Iterable[KnownPlace] = ()) -> None:
        self._places = {place.name: place for place in places}
        self._names = PlaceNames(self._places)
        self._found: dict[str, str | None] = {}
        for place in self:
            for alias in place.aliases:
                self._names.add(place.name, alias)

    def __iter__(self) -> Iterator[KnownPlace]:
        return iter(self._places.values())

    def add(
        self, name: str, *, category: str = "", address: Address | None = None, location: Location | None = None
    ) -> None:
        """A name that is known already gains what it lacked, or else proves to be a chain's."""
        if is_vague(name_words(name)):
            return
        known = self._places.get(name) or self.exactly(name)
        if known is None:
            self._places[name] = KnownPlace(name, place_kind(name, category), address, location)
            self._names.add(name)
            self._found.clear()
        elif known.is_chain or _lies_elsewhere(known, address, location):
            self._places[known.name] = KnownPlace(known.name, known.kind, is_chain=True, aliases=known.aliases)
        else:
            filled = {"address": known.address or address, "location": known.location or location}
            self._places[known.name] = structs.replace(known, **filled)

    def add_aliases(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Each pair is a known name and another for it. One that two places share, or that is a name, is left out."""
        meanings: dict[Words, dict[str, str]] = defaultdict(dict)
        for name, alias in pairs:
            if (known := self.exactly(name)) and not self.exactly(alias):
                meanings[name_words(alias)][known.name] = alias
        for name, alias in (pair for meant in meanings.values() if len(meant) == 1 for pair in meant.items()):
            self._places[name] = structs.replace(self._places[name], aliases=(*self._places[name].aliases, alias))
            self._names.add(name, alias)
        self._found.clear()

    def exactly(self, written: str) -> KnownPlace | None:
        return self._places.get(self._names.exactly(written) or "")

    def find(self, written: str) -> KnownPlace | None:
        """By any form of its name."""
        if written not in self._found:
            self._found[written] = written if written in self._places else self._names.resolve(written)
        return self._places.get(self._found[written] or "")


def _lies_elsewhere(known: KnownPlace, address: Address | None, location: Location | None) -> bool:
    if known.location and location:
        return are_apart(known.location, location)
    ours = known.address
    return bool(ours and address and (ours.block, ours.street.name) != (address.block, address.street.name))


def are_apart(one: Location, other: Location) -> bool:
    """A whole street reaches as far as its radius."""
    reach = sum(place.radius_m for place in (one, other) if not place.mappable)
    return bool(metres_between(one.longitude, one.latitude, other.longitude, other.latitude) > SAME_PLACE_M + reach)


def place_at(longitude: float, latitude: float, block: Location | None = None) -> Location:
    """A building's own point. What is shown by default is the `block` of its address, or else a coarse grid's point."""
    x, y = map(float, blur(longitude, latitude, metres=PLACE_BLUR_M))
    own = Location(latitude, longitude, y, x, "place", PLACE_RADIUS_M)
    if block and block.mappable and not are_apart(own, block):
        return block._replace(latitude=latitude, longitude=longitude, precision="place")
    return own
