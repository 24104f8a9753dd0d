"""The online geocoders that can be named, and how to tell a house or a crossing from a town's centre in each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Provider:
    """`address_in` gives the street address that a raw result stands for, or "" if it is anything vaguer."""

    address_in: Callable[[dict[str, Any]], str]
    finds_crossings: bool = False
    takes_key: bool = False
    options: dict[str, Any] = field(default_factory=dict)


def _house(parts: dict[str, Any], number: str, street: str) -> str:
    return f"{parts[number]} {parts[street]}" if parts.get(number) and parts.get(street) else ""


def _arcgis(raw: dict[str, Any]) -> str:
    is_exact = raw.get("attributes", {}).get("Addr_type") in ("PointAddress", "StreetAddress", "StreetInt")
    return raw["address"] if is_exact else ""


# The keys are geopy's names for the services.
PROVIDERS = {
    "nominatim": Provider(
        lambda raw: _house(raw.get("address", {}), "house_number", "road"), options={"addressdetails": True}
    ),
    "photon": Provider(lambda raw: _house(raw["properties"], "housenumber", "street")),
    "pelias": Provider(lambda raw: _house(raw["properties"], "housenumber", "street"), takes_key=True),
    "arcgis": Provider(_arcgis, finds_crossings=True, options={"out_fields": "Addr_type"}),
}
