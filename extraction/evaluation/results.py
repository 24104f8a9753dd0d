"""What an evaluation finds. It holds counts and scores, and none of the articles' text."""

from collections.abc import Set
from pathlib import Path

import msgspec
from msgspec import Struct

MEASURED = Path(__file__).parent / "measured.json"
WHOLE_ADDRESS = "whole address"


class Counts(Struct, frozen=True, array_like=True):
    right: int
    found: int
    wanted: int

    @classmethod
    def of(cls, found: Set[object], wanted: Set[object]) -> "Counts":
        return cls(len(found & wanted), len(found), len(wanted))

    @property
    def precision(self) -> float:
        return self.right / (self.found or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.wanted or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.wanted or 1)

    @property
    def scaled_utility(self) -> float:
        """TREC's T11SU: a hit earns 2 and a false alarm costs 1, with a floor. Returning nothing scores a third."""
        utility = (2 * self.right - (self.found - self.right)) / (2 * self.wanted or 1)
        return (max(utility, -0.5) + 0.5) / 1.5


class TopicResult(Struct):
    cutoff: int
    scores: list[int]
    central: list[bool]

    def at(self, cutoff: int) -> Counts:
        passed = [central for score, central in zip(self.scores, self.central, strict=True) if score >= cutoff]
        return Counts(sum(passed), len(passed), sum(self.central))

    def by_rank(self) -> list[Counts]:
        """For the best-scored article, the best two, and so on. Ties count against the model."""
        counts, right, wanted = [], 0, sum(self.central)
        ranked = sorted(zip(self.scores, self.central, strict=True), key=lambda pair: (-pair[0], pair[1]))
        for rank, (_, central) in enumerate(ranked, 1):
            right += central
            counts.append(Counts(right, rank, wanted))
        return counts


class Evaluation(Struct):
    """The results on one labelled file."""

    name: str
    articles: int
    taggers: dict[str, dict[str, Counts]] = {}  # by tagger, then by tag or for whole addresses
    scenes: dict[str, Counts] = {}  # with the first tagger
    topics: dict[str, TopicResult] = {}


def shipped_evaluations() -> list[Evaluation]:
    return msgspec.json.decode(MEASURED.read_bytes(), type=list[Evaluation])
