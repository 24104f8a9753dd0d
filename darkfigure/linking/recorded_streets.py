"""The streets that the police files name, and which of them a street in the news may be."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from geo.address import Street
from geo.compare import name_key, readings, street_similarity
from geo.parse_address import parse_address

_LOOSEST_RATIO = 66


class RecordedStreets:
    """`parts` has a row for each address given: the ids of its street and cross street, and its block, or -1."""

    def __init__(self, addresses: Sequence[object]) -> None:
        self.ids: dict[Street, int] = {}
        self.parts = np.array([self._parts(address) for address in addresses], dtype=np.int64).reshape(-1, 3)
        self._by_name: dict[str, list[Street]] = defaultdict(list)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for street in self.ids:
            for name in _names(street):
                self._by_name[name].append(street)
        self._names = list(self._by_name)
        for name in self._names:
            self._by_start[name[:3]].append(name)
        self._found: dict[Street, dict[int, float]] = {}

    def _parts(self, label: object) -> tuple[int, int, int]:
        address = parse_address(label) if isinstance(label, str) else None
        if not address:
            return -1, -1, -1
        ids = [self.ids.setdefault(street, len(self.ids)) for street in (address.street, *address.cross[:1])]
        return ids[0], ids[1] if address.cross else -1, -1 if address.block is None else address.block

    def like(self, street: Street) -> dict[int, float]:
        """The ids of the streets with a name like this one's, and the similarity of each (0 for another direction)."""
        if street not in self._found:
            name, names = name_key(street), _names(street)
            if not name[:1].isdigit():
                hits = process.extract(name, self._names, scorer=fuzz.ratio, score_cutoff=_LOOSEST_RATIO)
                names |= {hit[0] for hit in hits}
                names |= {n for n in self._by_start.get(name[:3], ()) if n.startswith(name) or name.startswith(n)}
            alike = (other for name in names for other in self._by_name.get(name, ()))
            self._found[street] = {self.ids[other]: street_similarity(street, other) for other in alike}
        return self._found[street]


def _names(street: Street) -> set[str]:
    return {name_key(reading) for reading in readings(street)}
