"""Which known streets a written street may mean."""

from collections import defaultdict

from rapidfuzz import fuzz, process

from geo.address import Street
from geo.compare import DOUBTFUL, MISSPELT, SAME_NAME, name_key, readings, street_similarity

_CLOSE_SPELLING = 75
_CLEARLY_BETTER = 0.05


class StreetNames:
    def __init__(self) -> None:
        self._by_key: dict[str, list[Street]] = defaultdict(list)
        self._keys: list[str] = []
        self._resolved: dict[Street, list[Street]] = {}

    def add(self, street: Street) -> None:
        for key in {name_key(reading) for reading in readings(street)}:
            if key not in self._by_key:
                self._keys.append(key)
            self._by_key[key].append(street)
        self._resolved.clear()

    def resolve(self, street: Street) -> list[Street]:
        """Streets of the same name, best first; or, if there are none, those that it most likely misspells."""
        if street not in self._resolved:
            same = self._scored(street, [name_key(reading) for reading in readings(street)], least=SAME_NAME)
            self._resolved[street] = list(same) or self._misspelt(street)
        return self._resolved[street]

    def namesakes(self, street: Street) -> list[Street]:
        """Streets with this name and any suffix."""
        return list(self._scored(street, [name_key(street)], least=DOUBTFUL))

    def _misspelt(self, street: Street) -> list[Street]:
        close = process.extract(name_key(street), self._keys, scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING, limit=8)
        scores = self._scored(street, [key for key, _, _ in close], least=MISSPELT)
        best = max(scores.values(), default=0)
        return [known for known, score in scores.items() if score > best - _CLEARLY_BETTER]

    def _scored(self, street: Street, keys: list[str], *, least: float) -> dict[Street, float]:
        scores = {known: street_similarity(street, known) for key in keys for known in self._by_key.get(key, ())}
        ranked = sorted(scores, key=lambda known: (-scores[known], known))
        return {known: scores[known] for known in ranked if scores[known] >= least}
