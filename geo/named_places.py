"""Places that the user has named: halls, bars, parks."""

import re

from rapidfuzz import fuzz, process

from geo.address import Street
from geo.location import Location
from geo.parse_street import parse_street

_CLOSE_SPELLING = 92


class NamedPlaces:
    def __init__(self) -> None:
        self._by_key: dict[str, list[Location]] = {}

    def add(self, name: str, location: Location) -> None:
        if street := parse_street(name):
            self._by_key.setdefault(_key(street), []).append(location)

    def find(self, name: Street) -> list[Location]:
        """Every place of this name, which is given as the address parser reads it. A chain has several."""
        key = _key(name)
        if key in self._by_key or len(key) < 8:
            return self._by_key.get(key, [])
        close = process.extract(key, list(self._by_key), scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
        numbers = re.findall(r"\d+", key)
        return [one for other, _, _ in close if re.findall(r"\d+", other) == numbers for one in self._by_key[other]]


def _key(street: Street) -> str:
    return "".join((street.before, street.name, street.suffix, street.after)).replace(" ", "")
