"""The weights of the linking model: those fitted to labelled cities, or a study's own."""

from functools import cache
from importlib.resources import files

import msgspec


class LinkWeights(msgspec.Struct, frozen=True):
    levels: dict[str, dict[str, float]]  # by comparison and level, as logarithms
    shares: dict[str, dict[str, float]]  # of the labelled links, at each level
    doubts: dict[str, float]  # as logarithms
    missing_share: float  # of the incidents that the files could hold


@cache
def fitted_weights() -> LinkWeights:
    return msgspec.json.decode((files(__package__) / "weights.json").read_bytes(), type=LinkWeights)
