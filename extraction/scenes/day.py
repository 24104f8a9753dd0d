"""Which of a story's date phrases, if any, dates a scene."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from extraction.dates.clock import clock_times
from extraction.dates.days import Days, publication_days
from extraction.dates.phrases import Reading, find_readings
from extraction.linear import Features
from extraction.scenes.concepts import CRIMES
from extraction.scenes.document import Document, Place, concepts_of
from extraction.scenes.setting import Setting

FILE = "days.npz"

_LAGS = (-2, -1, 0, 1, 2, 4, 6, 7, 30, 200, 330, 366)
_RANGE_LINK = re.compile(r"\.?,? ?(?:-|to|and|through|until|or|into) ?(?:[\d: ]+[ap]\.?m\.?|noon|midnight|early)? ?")
_RANGE_END = re.compile(r" ?(?:-|to|and|or|through) ?([0-3]?\d)\b(?!:| ?[ap]\.?m)")
_NOT_THE_INCIDENT = frozenset(["pronounced", "died", "arrested", "updated", "posted", "published", "modified"])


class When(NamedTuple):
    day: date | None = None
    days: Days | None = None
    time: str | None = None


class Dates:
    """A document's date phrases, with what can be said of each before a scene is named."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.published = publication_days(document.article.published)
        self.readings = _with_years_stated(find_readings(document.text, self.published))
        self._starts = [reading.start for reading in self.readings]
        self._sentences = [document.sentence_at(start) for start in self._starts]
        self._votes = Counter(reading.days for reading in self.readings)
        self._own: dict[int, Features] = {}

    def candidates(self, place: Place) -> list[int]:
        """The readings nearest the address, and the story's first."""
        at = bisect_left(self._starts, place.start)
        return sorted({*range(min(2, at)), *range(max(0, at - 5), min(at + 4, len(self._starts)))})

    def choice(self, place: Place, setting: Setting) -> list[Features]:
        """The features of "none of them", then of each candidate."""
        candidates = self.candidates(place)
        in_sentence = [index for index in candidates if self._sentences[index] == place.sentence]
        none = {
            "none": [setting.standing, f"{setting.standing} {bool(in_sentence)}", f"form {place.form}"],
            "none concepts": set(self._document.concepts(place.sentence)),
        }
        related = (
            {"pair": self._relation(index, place, setting, in_sentence), **self._of(index)} for index in candidates
        )
        return [none, *related]

    def decide(self, place: Place, setting: Setting, probabilities: Sequence[float]) -> When:
        """Readings that agree pool their probability, and a period backs the days within it."""
        none, *shares = probabilities
        options = [
            (self.readings[index], index, share) for index, share in zip(self.candidates(place), shares, strict=True)
        ]
        pooled: dict[Days | None, float] = {}
        for reading, _, share in options:
            pooled[reading.days] = pooled.get(reading.days, 0.0) + share
        if not options or max(pooled.values()) < none:
            return When(time=self._time(place, setting, None))
        reading, index, _ = max(options, key=lambda option: (pooled[option[0].days], option[2]))
        days, time = reading.days, self._time(place, setting, index)
        if days is None or (self.published and days.first > self.published.shifted(1).last):
            return When(time=time)
        if reading.is_day and days.day:
            return When(days.day, Days(days.first, self._end_of_range(index, days.first)), time)
        return When(None, Days(days.first, max(days.first, min(days.last, (self.published or days).last))), time)

    def _of(self, index: int) -> Features:
        if index in self._own:
            return self._own[index]
        document, reading, sentence = self._document, self.readings[index], self._sentences[index]
        start, end = document.bounds(sentence)
        left = document.plain[max(start, reading.start - 120) : reading.start].split()
        right = document.plain[reading.end : min(end, reading.end + 50)].split()
        last, following = ["^", "^", *left[-2:]], [*right[:1], "$"]
        nearest, coming = concepts_of(left)[-1:], concepts_of(right)[:1]
        lag = "unknown"
        if reading.days and self.published and self.published.day:
            lag = str(bisect_left(_LAGS, (self.published.last - reading.days.first).days))
        clock = f"{last[-1] in ('m', 'am', 'pm')} {following[0] if following[0] in ('night', 'morning') else ''}"
        facts = [
            f"kind {reading.kind}",
            f"lag {reading.kind} {lag}",
            f"clock {reading.kind} {lag} {clock}",
            f"left1 {last[-1]}",
            f"left2 {last[-2]} {last[-1]}",
            f"right1 {following[0]}",
            f"nearest {nearest}",
            f"coming {coming}",
            f"around {nearest} {coming}",
            f"votes {min(self._votes[reading.days], 4)}",
        ]
        self._own[index] = {"phrase": facts, "concepts": set(document.concepts(sentence)), "left": set(left[-4:])}
        return self._own[index]

    def _relation(self, index: int, place: Place, setting: Setting, in_sentence: list[int]) -> list[str]:
        reading, sentence, standing = self.readings[index], self._sentences[index], setting.standing
        gap = max(-4, min(4, sentence - place.sentence))
        low, high = (reading.start, place.start) if reading.start < place.start else (place.start, reading.start)
        between = bisect_left(self._starts, high) - bisect_left(self._starts, low + 1)
        side = f"{'before' if reading.start < place.start else 'after'} {min(between, 2)}"
        crossed = taken = False
        for rival in setting.rivals:
            crossed |= low < rival.start < high
            taken |= rival.sentence == sentence
        facts = [
            f"gap {gap} {standing}",
            f"gap {gap} {bool(in_sentence)} {reading.is_day}",
            f"side {side} {gap == 0} {standing}",
            f"rivals {crossed} {taken} {gap == 0} {reading.start < place.start}",
            f"line {self._document.text.find(chr(10), low, high) < 0} {standing}",
            f"first {self._starts[0] == reading.start} {standing}",
            f"distance {(high - low).bit_length()}",
            f"crime {not CRIMES.isdisjoint(self._document.concepts(sentence))} {gap == 0} {standing}",
        ]
        if any(twin.sentence == sentence for twin in setting.twins):
            facts.append(f"twin {gap == 0}")
        for other in in_sentence:
            if gap and (period := self.readings[other].days) and reading.days:
                facts.append(
                    f"within {period.first <= reading.days.first <= period.last} {self.readings[other].is_day}"
                )
                break
        return facts

    def _end_of_range(self, index: int, first: date) -> date:
        """The last day of "May 25 to 6 a.m. May 26" or "May 25-26"."""
        text, reading = self._document.text, self.readings[index]
        for other in self.readings[index + 1 : index + 3]:
            if other.days and other.days.day and _RANGE_LINK.fullmatch(text, reading.end, other.start):
                return max(first, other.days.last)
        if reading.kind == "date" and (end := _RANGE_END.match(text, reading.end)):
            last = date.fromordinal(first.toordinal() + max(0, int(end[1]) - first.day))
            return last if last.month == first.month else first
        return first

    def _time(self, place: Place, setting: Setting, index: int | None) -> str | None:
        """The clock time in the scene's sentence, else beside its date, else in the sentences either side."""
        document = self._document
        sentences = [place.sentence]
        if index is not None and all(rival.sentence != self._sentences[index] for rival in setting.rivals):
            sentences.append(self._sentences[index])
        sentences += [*setting.after[:1], *setting.before[-1:]] if setting.standing in ("only", "entry") else []
        for sentence in dict.fromkeys(sentences):
            bounds = document.bounds_around(place) if sentence == place.sentence else document.bounds(sentence)
            times = [
                (abs(offset - place.start), time)
                for offset, time in clock_times(document.text, bounds[0], min(bounds[1], bounds[0] + 1500))
                if _NOT_THE_INCIDENT.isdisjoint(document.words_before(offset, 6))
            ]
            if times:
                return min(times)[1]
        return None


def _with_years_stated(readings: list[Reading]) -> list[Reading]:
    """A story that says "May 5, 2011" once means that year by every "May 5"."""
    stated = {(r.days.first.month, r.days.first.day): r.days for r in readings if r.kind == "full date" and r.days}
    if not stated:
        return readings
    return [
        r._replace(days=stated.get((r.days.last.month, r.days.last.day), r.days)) if r.kind == "date" and r.days else r
        for r in readings
    ]
