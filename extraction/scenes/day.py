"""Which of a story's date phrases, if any, dates a scene, and the clock time that goes with it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from extraction.dates.clock import clock_times
from extraction.dates.phrases import Days, Reading, end_of_range, find_readings, publication_days, with_years_stated
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.concepts import CRIMES
from extraction.scenes.document import Document, Place, Setting, TaggedScene, concepts_of

_NOT_THE_INCIDENT = frozenset(["pronounced", "died", "arrested", "updated", "posted", "published", "modified"])
_LONGEST_SENTENCE = 1200


FILE = "days.npz"

_LAGS = (-3, -2, -1, 0, 1, 2, 4, 6, 7, 30, 200, 330, 366)
_AFTERMATH = ("court", "gather", "charge", "arrest")
_SEQUELS = frozenset([*_AFTERMATH, "say", "dead"])
_LINKS = ("for", "of", "with", "after", "when", "that")
_HEADING = 30
_RECENT = 7
_PARTS_OF_DAY = frozenset(["night", "morning", "afternoon", "evening"])
# A wrong day can put a recorded incident on the unreported list; no day only leaves it unclear.
_CAUTION = 1.5


class When(NamedTuple):
    day: date | None = None
    days: Days | None = None
    time: str | None = None


class Dates:
    """A document's date phrases, with what can be said of each before a scene is named."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.published = publication_days(document.article.published)
        self.readings = with_years_stated(find_readings(document.text, self.published))
        self._starts = [reading.start for reading in self.readings]
        self._sentences = [document.sentence_at(start) for start in self._starts]
        self._votes = Counter(reading.days for reading in self.readings)
        self._own: dict[int, tuple[Features, str, str]] = {}
        self._story = next((concept for concept in _AFTERMATH if concept in document.lead_concepts), "news")
        self._looks_back = any(self._lag(index) > _RECENT for index in range(min(4, len(self.readings))))
        self._names_today = self.published in self._votes

    def candidates(self, place: Place) -> list[int]:
        """The readings nearest the address, and the story's first."""
        at = bisect_left(self._starts, place.start)
        nearest = range(max(0, at - 5), min(at + 4, len(self._starts)))
        if place.entry is not None:
            entry = self._document.places[place.entry]
            return [index for index in nearest if self._may_date_entry(self._starts[index], entry)]
        return [*range(min(3, nearest.start)), *nearest]

    def choice(self, place: Place, setting: Setting) -> list[Features]:
        """The features of "none of them", then of each candidate."""
        candidates = self.candidates(place)
        in_sentence = [index for index in candidates if self._sentences[index] == place.sentence]
        time = _time_in(self._document, place, place.sentence)
        hour = ("small hours", "morning", "afternoon", "evening")[int(time[:2]) // 6] if time else "untimed"
        facts = [
            f"{setting.standing} {bool(in_sentence)}",
            f"form {place.form}",
            f"timed {bool(time)} {bool(in_sentence)}",
            f"story {self._story} {self._looks_back}",
        ]
        if place.entry is not None:
            facts.append("in an entry")
        choice: list[Features] = [{"none": facts, "none concepts": set(self._document.concepts(place.sentence))}]
        for index in candidates:
            own, timing, verb = self._own.get(index) or self._own.setdefault(index, self._describe(index))
            relation = self._relation(index, place, setting, in_sentence)
            relation += (f"hour {hour} {timing}", f"verb {verb} {index in in_sentence}")
            choice.append({"pair": relation, **own})
        return choice

    def decide(self, place: Place, setting: Setting, probabilities: Sequence[float]) -> When:
        """Readings that agree pool their probability."""
        none, *shares = probabilities
        candidates = self.candidates(place)
        pooled: dict[Days | None, float] = {}
        for index, share in zip(candidates, shares, strict=True):
            pooled[self.readings[index].days] = pooled.get(self.readings[index].days, 0.0) + share
        if not pooled or max(pooled.values()) < none * _CAUTION:
            return When(time=_time_near(self._document, place, setting, None))
        *_, index = max((pooled[self.readings[i].days], share, i) for i, share in zip(candidates, shares, strict=True))
        index = self._unless_contradicted(index, candidates, place)
        days, time = self.readings[index].days, _time_near(self._document, place, setting, self._sentences[index])
        if days is None or (self.published and days.first > self.published.shifted(2).last):
            return When(time=time)
        if self.readings[index].is_day and days.day:
            return When(days.day, Days(days.day, end_of_range(self._document.text, self.readings, index)), time)
        return When(None, Days(days.first, max(days.first, min(days.last, (self.published or days).last))), time)

    def _unless_contradicted(self, chosen: int, candidates: Sequence[int], place: Place) -> int:
        """A recent day yields to "the May 2009 killing" in the scene's sentence, unless it stands later in it."""
        if self._lag(chosen) > _RECENT:
            return chosen
        own = [index for index in candidates if self._sentences[index] == place.sentence]
        if chosen in own:
            own = [index for index in own if self._starts[chosen] < self._starts[index] < place.start]
        is_old = len(own) == 1 and self.readings[own[0]].kind.startswith("full") and self._lag(own[0]) > 365
        return own[0] if is_old else chosen

    def _may_date_entry(self, offset: int, place: Place) -> bool:
        """A blotter's entry is dated on its own line or by a heading above it, never by another entry."""
        text = self._document.text
        if offset > place.start:
            return text.find("\n", place.end, offset) < 0
        line = text[max(0, offset - _HEADING) : offset].rpartition("\n")[2]
        return len(line) < _HEADING and "," not in line and "\n" in text[offset : offset + _HEADING]

    def _lag(self, index: int) -> int:
        days = self.readings[index].days
        return (self.published.first - days.first).days if days and self.published else 0

    def _describe(self, index: int) -> tuple[Features, str, str]:
        """A reading's own features; and its timing and its verb, which are paired with the scene's."""
        document, reading, sentence = self._document, self.readings[index], self._sentences[index]
        start, end = document.bounds(sentence)
        left = document.plain[max(start, reading.start - 120) : reading.start].split()
        right = document.plain[reading.end : min(end, reading.end + 50)].split()
        last, following = ["^", "^", *left[-2:]], right[0] if right else "$"
        verb, coming = "".join(concepts_of(left)[-1:]), "".join(concepts_of(right)[:1])
        lag = bisect_left(_LAGS, self._lag(index)) if self.published and self.published.day else "unknown"
        kind = f"{reading.kind} {lag}"
        part = following if following in _PARTS_OF_DAY else last[-1] if last[-1] in ("early", "late") else ""
        concepts = document.concepts(sentence)
        facts = [
            f"kind {reading.kind}",
            f"lag {kind}",
            f"clock {kind} {last[-1] in ('m', 'am', 'pm')} {part}",
            f"story {self._story} {reading.kind} {self._lag(index) > _RECENT}",
            f"looks back {self._looks_back} {self._lag(index) > _RECENT}",
            f"today {kind} {self._names_today}",
            f"stamp {kind} {not concepts or concepts == ['publish']} {following.startswith('0')}",
            f"left1 {last[-1]}",
            f"left2 {last[-2]} {last[-1]}",
            f"right1 {following}",
            f"verb {verb}",
            f"coming {coming}",
            f"around {verb} {coming}",
            f"votes {min(self._votes[reading.days], 4)}",
        ]
        return {"phrase": facts, "concepts": set(concepts), "left": set(left[-4:])}, f"{kind} {part}", verb or coming

    def _sequel(self, reading: Reading, place: Place) -> list[str]:
        """In "sentenced Tuesday for a robbery on Elm Street" the crime is named after the day, which is not its own."""
        document = self._document
        before = concepts_of(document.plain[document.bounds_around(place)[0] : reading.start].split())
        between = document.plain[reading.end : place.start][:200].split()
        after = concepts_of(between)
        if CRIMES.isdisjoint(after) or not CRIMES.isdisjoint(before):
            return []
        is_sequel = not _SEQUELS.isdisjoint(before + after[:1])
        link = next(filter(_LINKS.__contains__, between), "")
        return [f"sequel {is_sequel} {link}", f"sequel {is_sequel} {link in _LINKS[:3]}"]

    def _relation(self, index: int, place: Place, setting: Setting, in_sentence: list[int]) -> list[str]:
        reading, sentence, standing = self.readings[index], self._sentences[index], setting.standing
        gap = max(-4, min(4, sentence - place.sentence))
        is_before = reading.start < place.start
        low, high = (reading.start, place.start) if is_before else (place.start, reading.start)
        between = min(
            2, len(set(self._starts[bisect_left(self._starts, low + 1) : bisect_left(self._starts, high)][:6]))
        )
        crossed = taken = False
        for rival in setting.rivals:
            crossed |= low < rival.start < high
            taken |= rival.sentence == sentence
        facts = [
            f"gap {gap} {standing}",
            f"gap {gap} {bool(in_sentence)} {reading.is_day}",
            f"side {is_before} {between} {gap == 0} {standing}",
            f"rivals {crossed} {taken} {gap == 0} {is_before}",
            f"own {gap == 0 or sentence in setting.before or sentence in setting.after} {standing}",
            f"first {self._starts[0] == reading.start} {standing}",
            f"distance {(high - low).bit_length()} {gap == 0}",
            f"crime {not CRIMES.isdisjoint(self._document.concepts(sentence))} {gap == 0} {standing}",
        ]
        if gap == 0 and is_before:
            facts += self._sequel(reading, place)
        if any(twin.sentence == sentence for twin in setting.twins):
            facts.append(f"twin {gap == 0}")
        other = next((self.readings[other] for other in in_sentence if self._starts[other] != reading.start), None)
        if other and other.days and reading.days:
            order = (
                "later" if reading.days.first > other.days.last else "earlier" if reading.days < other.days else "in"
            )
            facts.append(f"against {order} {other.is_day} {gap == 0} {self._story == 'news'}")
        return facts


def _time_near(document: Document, place: Place, setting: Setting, dated_in: int | None) -> str | None:
    """The time in the scene's sentence, else in the one that dates it, else in those either side."""
    sentences = [place.sentence]
    if dated_in is not None and (setting.standing == "only" or dated_in in (*setting.before, *setting.after)):
        sentences.append(dated_in)
    sentences += [*setting.after[:1], *setting.before[-1:]]
    return next(filter(None, (_time_in(document, place, sentence) for sentence in dict.fromkeys(sentences))), None)


def _time_in(document: Document, place: Place, sentence: int) -> str | None:
    """The time nearest the address. In a blotter's "5 p.m. to 7 a.m." that is the start."""
    start, end = document.bounds_around(place) if sentence == place.sentence else document.bounds(sentence)
    times = [
        (min(abs(offset - place.start), abs(offset - place.end)), time)
        for offset, time in clock_times(document.text, start, min(end, start + _LONGEST_SENTENCE))
        if _NOT_THE_INCIDENT.isdisjoint(document.plain[max(start, offset - 40) : offset].split())
    ]
    return min(times)[1] if times else None


class DayReader:
    def __init__(self, models: Path | None) -> None:
        self.model = Linear.load(model_path(models, FILE))

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        dates_of = cache(Dates)
        choices = self.model.choose(dates_of(scene.document).choice(scene.place, scene.setting) for scene in scenes)
        for (mention, document, place, setting), shares in zip(scenes, choices, strict=True):
            when = dates_of(document).decide(place, setting, shares)
            mention.time, mention.date, mention.date_probability = when.time, when.day, round(float(max(shares)), 3)
            if when.days:
                mention.date_from, mention.date_to = when.days.first, when.days.last
