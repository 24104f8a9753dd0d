"""Place an address by the most exact method that can: its house, its block, a crossing, and so on to its street."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress

from geo.addresses.address import Address, Street
from geo.addresses.parser import grid_address
from geo.addresses.similarity import is_short_form
from geo.geocoding.blocks import house_on
from geo.geocoding.estimates import estimate_block, meeting_spots, points_along, whole_street
from geo.geocoding.ground import points_of
from geo.geocoding.location import MAPPABLE_RADIUS_M, Location, Spot
from geo.geocoding.named_places import place_at
from geo.geocoding.street_index import StreetIndex
from geo.places.words import name_words
from geo.projection import Floats, metres_between

OnlineLookup = Callable[[Address], Location | None]

_SAME_PLACE_M = 250.0
# A house that is placed by its cross street may be a long block from the corner.
_FROM_CORNER_M = 200.0


class Geocoder:
    """`online` is asked, at block level, about what the index cannot place at all."""

    def __init__(self, index: StreetIndex, *, online: OnlineLookup | None = None) -> None:
        self.index = index
        self._online = online
        self._revision = index.revision
        self._found: dict[tuple[int | None, Street, tuple[Street, ...]], list[Location]] = {}

    def locate(self, address: Address) -> Location | None:
        """The one place that the address means; None if it is unknown or ambiguous."""
        found = self.candidates(address)
        return found[0] if len(found) == 1 else None

    def locate_all(self, addresses: Iterable[Address | None]) -> list[Location | None]:
        return [self.locate(address) if address else None for address in addresses]

    def candidates(self, address: Address) -> list[Location]:
        """Every place that the address may mean."""
        if self._revision != self.index.revision:
            self._revision, self._found = self.index.revision, {}
        if len(address.cross) == 1 and not address.street.suffix:
            # "Salt and Pepper Ln" reads as a crossing.
            first, second = address.street, address.cross[0]
            joined = second._replace(name=f"{first.name} AND {second.name}", before=first.before)
            if joined in self.index.streets:
                address = address._replace(street=joined, cross=())
        if address.last_number is not None:
            starts = self.candidates(address._replace(is_block=True, last_number=None))
            ends = self.candidates(Address(address.last_number, True, address.street))
            if starts and ends and "street" not in (starts[0].precision, ends[0].precision):
                return _stretches(starts, ends, starts[0].precision)
            return starts or ends
        key = (address.block, address.street, address.cross)
        found = self._found.get(key)
        if found is None:
            found = self._found[key] = self._at_home(self._at_block_level(*key))
        if address.is_block or not address.number:
            return found
        return self._houses(address.street, address.number, found) or found

    def locate_by_corner(self, house: Address | None, beside: Address | None) -> Location | None:
        """A house whose street has no known numbers, by the cross streets that a story gives with it."""
        if not house or not beside or house.cross:
            return None
        cross = tuple(street for street in (beside.street, *beside.cross) if street.name != house.street.name)
        found = self.locate(house._replace(cross=cross[:2])) if cross else None
        return found if found and found.precision == "crossing" else None

    def street_points(self, street: Street) -> Floats:
        """Rows of longitude and latitude, about 60 m apart, along every known street that the name may mean."""
        names = self.index.names
        return points_along(self.index, names.resolve(street) or names.namesakes(street))

    def locate_place(self, text: str) -> Location | None:
        """A place that the study knows, by its name."""
        place = self.index.places.find(text)
        return place.location if place else None

    def add_landmarks(self, *, but: Iterable[str] = ()) -> None:
        """Make the street files' named places known, except those that are known already or named in `but`."""
        directory, ground = self.index.places, self.index.ground
        left_out = set(map(name_words, but))
        landmarks = [one for one in self.index.landmarks if name_words(one.name) not in left_out]
        at_home = list(compress(landmarks, ground.is_home(*points_of(landmarks))))
        # The next town's Central Library does not make a chain of this one's.
        for group in at_home, landmarks:
            new = [one for one in group if not directory.exactly(one.name)]
            for one in new:
                location = place_at(one.longitude, one.latitude, self.locate(one.address) if one.address else None)
                directory.add(one.name, category=one.category, address=one.address, location=location)
            directory.add_aliases((one.name, alias) for one in new for alias in one.aliases)

    def _at_home(self, found: list[Location]) -> list[Location]:
        """Of several places that an address may mean, those in the study's own town, if any are."""
        if len(found) < 2:
            return found
        return list(compress(found, self.index.ground.is_home(*points_of(found)))) or found

    def _at_block_level(self, block: int | None, street: Street, cross: tuple[Street, ...]) -> list[Location]:
        blocks = self._blocks(street, block) if block is not None else []
        # A crossing settles which of two blocks is meant, and some files give every crossing the number 0.
        if blocks and not (cross and (len(blocks) > 1 or not block or blocks[0].precision != "block")):
            return blocks
        found = self._crossings(street, cross)
        if block:
            found = [one._replace(radius_m=max(one.radius_m, _FROM_CORNER_M)) for one in found]
        found = found or blocks
        if not found and not cross and (block is None or not self.index.has_street(street)):
            named = self.index.places.exactly(street.label())
            found = [named.location] if named and named.location else []
        if not found and self._online and (block is not None or cross):
            found = [place] if (place := self._online(Address(block, block is not None, street, cross))) else []
        return found or self._along_street(block, street, cross)

    def _blocks(self, street: Street, block: int) -> list[Location]:
        known = self.index.streets
        if street in known and (spots := known[street].blocks.get(block)):
            return [Location.at(spot, "block") for spot in spots]
        streets = self._meanings(street)
        listed = [Location.at(spot, "block") for one in streets for spot in known[one].blocks.get(block, ())]
        # With a direction missing, a block known only on the north side may well exist on the south side too.
        estimates = [estimate_block(self.index, known[one], block) for one in streets if block not in known[one].blocks]
        found = listed + [one for one in estimates if one and one.precision == "interpolated"]
        if found or len({one.before + one.after for one in streets} - {""}) > 1:
            return _distinct(found)
        if beside := [one for one in estimates if one]:
            return _distinct(beside)
        # The news writes Road for Avenue.
        spots = [spot for one in self.index.names.namesakes(street) for spot in known[one].blocks.get(block, ())]
        return _distinct([Location.at(spot, "nearby") for spot in spots])

    def _houses(self, street: Street, number: int, blocks: list[Location]) -> list[Location]:
        """Give the blocks that hold this house its own point."""
        streets = [street] if street in self.index.streets else self.index.names.resolve(street)
        known = [self.index.streets[one] for one in streets]
        points = [point for one in known for point in one.houses.get(number, ())]
        points = points or [point for one in known if one.ranges for point in house_on(one.ranges, number)]
        if not points:
            return []
        found = []
        for block in blocks:
            for longitude, latitude in points:
                gap = metres_between(longitude, latitude, block.block_longitude, block.block_latitude)
                if gap <= block.radius_m + _SAME_PLACE_M:
                    found.append(block._replace(latitude=latitude, longitude=longitude, precision="address"))
                    break
        return found

    def _crossings(self, street: Street, cross: tuple[Street, ...]) -> list[Location]:
        ends = [self._meetings(street, other) for other in cross]
        if len(ends) == 2 and all(ends):
            return _stretches(ends[0], ends[1], "crossing")
        return next((found for found in ends if found), [])

    def _meetings(self, street: Street, other: Street) -> list[Location]:
        index, names = self.index, self.index.names
        # That two streets meet at all is good evidence, so here a wrong suffix is forgiven.
        for meanings in (self._meanings, lambda one: names.resolve(one) + names.namesakes(one)):
            pairs = [(a, b) for a in meanings(street) for b in meanings(other)]
            listed = [(a, b) for a, b in pairs if b in index.streets[a].crossings]
            if spots := [spot for pair in listed or pairs for spot in meeting_spots(index, *pair)]:
                return _distinct([Location.at(spot, "crossing") for spot in spots])
        both_ways = ((street, other), (other, street))
        # A street named after a person is often listed by the surname alone.
        spots = [
            spot
            for one, crossed in both_ways
            for known in names.resolve(crossed)
            for name, spots in index.streets[known].crossings.items()
            if is_short_form(name, one) or is_short_form(one, name)
            for spot in spots
        ]
        found = [Location.at(spot, "crossing") for spot in spots]
        for one, crossed in both_ways:
            if grid := grid_address(one, crossed):
                found = found or self._blocks(grid.street, grid.block or 0)
        return _distinct(found)

    def _meanings(self, street: Street) -> list[Street]:
        """The known streets that it may be. One that is known with its direction is none of those that lack one."""
        streets = self.index.names.resolve(street)
        if street in self.index.streets and (street.before or street.after):
            return [one for one in streets if one.before or one.after]
        return streets

    def _along_street(self, block: int | None, street: Street, cross: tuple[Street, ...]) -> list[Location]:
        streets = self.index.names.resolve(street)
        known = [self.index.streets[one] for one in streets]
        # A number or a crossing that the street does not have suggests another town's street of that name.
        is_elsewhere = any(map(self.index.has_street, cross)) if block is None else any(one.blocks for one in known)
        if not known or is_elsewhere:
            return []
        suffixes = {one.suffix: [same for same in streets if same.suffix == one.suffix] for one in streets}
        groups = [streets] if len(suffixes.keys() - {""}) < 2 else list(suffixes.values())
        found = [Location.at(whole_street(self.index, group), "street") for group in groups]
        if all(one.street in self.index.from_files for one in known):
            return found
        # Police points show only where the street has had a record, and it may run far beyond them.
        return [one._replace(radius_m=max(one.radius_m, 2 * MAPPABLE_RADIUS_M)) for one in found]


def _metres_apart(a: Location, b: Location) -> float:
    return float(metres_between(a.block_longitude, a.block_latitude, b.block_longitude, b.block_latitude))


def _stretches(starts: list[Location], ends: list[Location], precision: str) -> list[Location]:
    """From a start to its nearest end: the shortest, and any other about as short, as in another borough."""
    pairs = [(start, min(ends, key=partial(_metres_apart, start))) for start in starts]
    longest = 2 * min(_metres_apart(*pair) for pair in pairs) + _SAME_PLACE_M
    found = []
    for start, end in pairs:
        if (length := _metres_apart(start, end)) <= longest:
            x, y = (start.block_longitude + end.block_longitude) / 2, (start.block_latitude + end.block_latitude) / 2
            overhang = 0 if precision == "crossing" else start.radius_m
            found.append(Location.at(Spot(x, y, max(start.radius_m, round(length / 2 + overhang))), precision))
    return _distinct(found)


def _distinct(locations: list[Location]) -> list[Location]:
    """Drop readings that are the same place as an earlier one, which widens to cover them."""
    kept: list[Location] = []
    for location in locations:
        for position, other in enumerate(kept):
            if (gap := _metres_apart(location, other)) <= _SAME_PLACE_M:
                kept[position] = other._replace(radius_m=max(other.radius_m, math.ceil(gap)))
                break
        else:
            kept.append(location)
    return kept
