"""Which of a story's clock times, if any, is the crime's."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence

from extraction.dates.clock import ClockPhrase, find_clocks
from extraction.dates.phrases import links_range
from extraction.linear import Features
from extraction.scenes.document import Document, Place, Setting
from extraction.scenes.phrase_features import Context, nearby, position

FILE = "hours.npz"

_PARTS_OF_DAY = ("small hours", "morning", "afternoon", "evening")


class Hours:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.clocks = document.once(find_clocks)
        self._starts = [clock.start for clock in self.clocks]
        self._votes = Counter(clock.time for clock in self.clocks)

    def candidates(self, place: Place) -> list[ClockPhrase]:
        """A blotter's entry is timed on its own line."""
        clocks = [self.clocks[index] for index in nearby(self._starts, place)]
        if place.entry is None:
            return clocks
        text = self._document.text
        start, end = self._document.bounds_around(place)
        return [c for c in clocks if start <= c.start and text.find("\n", max(place.end, end - 1), c.start) < 0]

    def part_of_day(self, offset: int) -> str:
        """That of the time nearest the offset in its sentence."""
        start, end = self._document.bounds(self._document.sentence_at(offset))
        at = bisect_left(self._starts, offset)
        clocks = [clock for clock in self.clocks[max(0, at - 1) : at + 1] if start <= clock.start < end]
        nearest = min(clocks, key=lambda clock: abs(clock.start - offset), default=None)
        return _PARTS_OF_DAY[int(nearest.time[:2]) // 6] if nearest else "untimed"

    def choice(self, place: Place, setting: Setting, agreement: Callable[[int], str]) -> list[Features]:
        """The features of "none of them", then of each candidate.

        `agreement` says how the day written beside an offset stands to the scene's.
        """
        document, candidates = self._document, self.candidates(place)
        has_own = any(document.sentence_at(clock.start) == place.sentence for clock in candidates)
        facts = [f"{setting.standing} {has_own}", f"dated {agreement(place.start)}", f"form {place.form}"]
        choice: list[Features] = [{"none": facts, "none concepts": set(document.concepts(place.sentence))}]
        for clock in candidates:
            context, sentence = Context.of(document, clock.start, clock.end), document.sentence_at(clock.start)
            is_own = sentence == place.sentence
            facts = [
                *position(document, place, setting, clock.start, self._starts),
                f"day {agreement(clock.start)}",
                f"day {agreement(clock.start)} {is_own} {setting.standing}",
                f"own {has_own} {is_own}",
                f"verb {context.verb or context.coming} {is_own}",
                f"votes {min(self._votes[clock.time], 3)}",
                f"wordy {len(document.words(sentence)) > 9}",
                f"ends a range {self._ends_range(clock)}",
            ]
            choice.append({"pair": facts, "concepts": set(document.concepts(sentence)), **context.features()})
        return choice

    def decide(self, place: Place, probabilities: Sequence[float]) -> str | None:
        pooled: dict[str | None, float] = {None: probabilities[0]}
        for clock, share in zip(self.candidates(place), probabilities[1:], strict=True):
            pooled[clock.time] = pooled.get(clock.time, 0.0) + share
        return max(pooled, key=pooled.__getitem__)

    def _ends_range(self, clock: ClockPhrase) -> bool:
        at = bisect_left(self._starts, clock.start)
        return at > 0 and links_range(self._document.text, self.clocks[at - 1].end, clock.start)
