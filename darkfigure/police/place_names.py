"""Give each row the study's own name for its place, and learn from the rows the places that no list holds."""

from collections import Counter, defaultdict

import numpy as np

from darkfigure.police.row_codes import RowAddresses, names_a_street
from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.geocoding.named_places import SAME_PLACE_M, PlaceDirectory, place_at
from geo.geocoding.street_index import StreetIndex
from geo.places.words import kind_in, name_words
from geo.projection import metres_between

# Fewer of a name's rows than this agree on one spot where it is a chain's.
_AGREEING = 0.8


def name_places(
    addresses: RowAddresses, longitude: np.ndarray, latitude: np.ndarray, geocoder: Geocoder
) -> RowAddresses:
    """The points are the rows' own, NaN where false. The index's directory gains the names that it lacked."""
    directory = geocoder.index.places
    parsed, written = _streets_told_from_names(addresses, geocoder)
    counts = np.bincount(addresses.of_row, minlength=len(parsed))
    names = [""] * len(parsed)
    entries: dict[str, list[int]] = defaultdict(list)
    # A name with a kind comes before its short forms, and a usual spelling before its slips.
    named = [entry for entry, name in enumerate(written) if name and counts[entry]]
    for entry in sorted(named, key=lambda one: (not kind_in(name_words(written[one])), -counts[one], written[one])):
        if (known := directory.find(written[entry])) is None:
            directory.add(_in_title_case(written[entry]))
            known = directory.exactly(written[entry])
        if known:
            names[entry] = known.name
            entries[known.name].append(entry)

    rows = np.flatnonzero(np.array(list(map(bool, names)), bool)[addresses.of_row] & ~np.isnan(longitude))
    rows = rows[np.argsort(addresses.of_row[rows], kind="stable")]
    edges = np.searchsorted(addresses.of_row[rows], np.arange(len(parsed) + 1))
    for name, own in entries.items():
        here = np.concatenate([rows[edges[entry] : edges[entry + 1]] for entry in own])
        address = _usual_address([(parsed[entry], counts[entry]) for entry in own])
        block = geocoder.locate(address) if address else None
        _complete(
            directory, name, address, _usual_point(longitude[here], latitude[here], block) if len(here) else block
        )
        known = directory.find(name)
        for entry in own:
            if known and known.address and not ((given := parsed[entry]) and (given.number or given.cross)):
                parsed[entry] = known.address
    return RowAddresses(parsed, names, addresses.of_row)


def _streets_told_from_names(addresses: RowAddresses, geocoder: Geocoder) -> tuple[list[Address | None], list[str]]:
    """Only the study can tell that "Cottage Grove" is one of its streets, and "Barnes & Noble" one of its places."""
    parsed, names = list(addresses.parsed), list(addresses.names)
    index = geocoder.index
    streets = street_names(addresses, index) if any(names) else set()
    for entry, (address, name) in enumerate(zip(parsed, names, strict=True)):
        if name and not address and not index.places.exactly(name):
            if (street := parse_address(name)) and not street.street.suffix and street.street.name in streets:
                parsed[entry], names[entry] = street, ""
        elif address and not name and not address.street.suffix and index.places.exactly(address.label(exact=True)):
            parsed[entry], names[entry] = None, address.label(exact=True)
    return parsed, names


def street_names(addresses: RowAddresses, index: StreetIndex) -> set[str]:
    own = {address.street.name for address in addresses.parsed if address and names_a_street(address)}
    return own | {street.name for street in index.streets}


def _in_title_case(name: str) -> str:
    """Initials such as "RH" stay as they are."""
    if not name.isupper() or (" " not in name and len(name) <= 5):
        return name
    return " ".join(word.capitalize() if len(word) > 3 or kind_in(name_words(word)) else word for word in name.split())


def _usual_address(given: list[tuple[Address | None, int]]) -> Address | None:
    blocks: Counter[object] = Counter()
    specific = [(address, rows) for address, rows in given if address and (address.number or address.cross)]
    for address, rows in specific:
        blocks[address.label()] += rows
    if not blocks or max(blocks.values()) < _AGREEING * blocks.total():
        return None
    return max(specific, key=lambda pair: (blocks[pair[0].label()], pair[1]))[0]


def _usual_point(longitude: np.ndarray, latitude: np.ndarray, block: Location | None) -> Location | None:
    x, y = float(np.median(longitude)), float(np.median(latitude))
    near = np.mean(metres_between(longitude, latitude, x, y) <= SAME_PLACE_M)
    return place_at(x, y, block) if near >= _AGREEING else None


def _complete(directory: PlaceDirectory, name: str, address: Address | None, location: Location | None) -> None:
    """The user's list is trusted over the rows, whose points may be a geocoder's guesses."""
    if (known := directory.find(name)) and not (known.address and known.location):
        usable = location if location and location.mappable and not known.location else None
        directory.add(name, address=None if known.address else address, location=usable)
