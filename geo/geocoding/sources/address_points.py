"""A point (or a parcel) for each house."""

from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.geocoding.sources.layer import Layer, house_number, streets_of
from geo.geocoding.street_data import House, StreetData

_NUMBER = (
    r"^(number|num|no|hn|hno|house|civic)$|(st|street|str|house|hse|add|addr|address|addrss|civic)(number|num|nbr|no)$"
)


def read(layer: Layer) -> StreetData | None:
    points = layer.points()
    addresses = addresses_of(layer) if points else None
    if addresses is None:
        return None
    return StreetData(
        houses=[
            House(address.street, address.number, longitude, latitude)
            for row, longitude, latitude in points
            if (address := addresses[row]) and address.number
        ]
    )


def addresses_of(layer: Layer) -> list[Address | None] | None:
    """Each row's address, from a number column and a street, or else from one column."""
    numbers = [heading for heading in layer.named(_NUMBER) if layer.share(heading, house_number) > 0.6]
    if numbers and (streets := streets_of(layer)):
        rows = zip(layer.house_numbers(numbers[0]), streets, strict=True)
        return [Address(number, False, street) if street else None for number, street in rows]
    hinted, elsewhere = layer.named("addr|locat|site|situs|street"), layer.named("mail|owner")
    scores = {
        heading: layer.share(heading, _has_number if heading in hinted else _has_number_and_suffix)
        - 0.5 * (heading in elsewhere)
        for heading in layer.headings
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return [parse_address(cell) for cell in layer.column(best)] if best and scores[best] >= 0.5 else None


def _has_number(cell: str) -> bool:
    address = parse_address(cell)
    return address is not None and address.number is not None


def _has_number_and_suffix(cell: str) -> bool:
    address = parse_address(cell)
    return address is not None and address.number is not None and bool(address.street.suffix)
