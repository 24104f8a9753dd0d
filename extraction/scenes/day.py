"""When a scene's crime happened: which date phrase dates it, at what hour, and what is left if no phrase does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from extraction.dates.phrases import (
    Days,
    Reading,
    find_readings,
    publication_days,
    stated_ranges,
    with_echoes,
    with_years_stated,
)
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes import hour, recency
from extraction.scenes.concepts import CRIMES
from extraction.scenes.document import Document, Place, Setting, TaggedScene, concepts_of
from extraction.scenes.phrase_features import Context, nearby, opening_words, position
from extraction.text import tidy

FILE = "days.npz"

_LAGS = (-3, -2, -1, 0, 1, 2, 4, 6, 7, 30, 200, 330, 366)
_AFTERMATH = ("court", "gather", "charge", "arrest")
_SEQUELS = frozenset([*_AFTERMATH, "say", "dead"])
_ARRIVALS = frozenset(["respond", "find", "happen"])
_DEEDS = _SEQUELS | _ARRIVALS
_LINKS = ("for", "of", "with", "after", "when", "that")
_HEADING = 30
_RECENT = 7
_PERIODS_READ = 8
_PARTS_OF_DAY = frozenset(["night", "morning", "afternoon", "evening"])
# A wrong day can put a recorded incident on the unreported list; no day only leaves it unclear.
_CAUTION = 1.5
_SECOND_READING = 0.15  # a nearby day with this share widens the interval
_LIKELY_FRESH = 0.6


class When(NamedTuple):
    day: date | None = None
    days: Days | None = None
    probability: float = 0.0


class Dates:
    """A document's date phrases, with what can be said of each before a scene is named."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.hours = hour.Hours(document)
        self.published = publication_days(document.article.published)
        self.readings = with_echoes(with_years_stated(find_readings(_without_places(document), self.published)))
        self._phrases: dict[int, list[int]] = {}  # the readings of the phrase at each offset, the plainest first
        for index, reading in enumerate(self.readings):
            self._phrases.setdefault(reading.start, []).append(index)
        self._starts = list(self._phrases)
        plainest = [self.readings[first] for first, *_ in self._phrases.values()]
        self._ranges = stated_ranges(document.text, plainest)
        self._votes = Counter(reading.days for reading in plainest)
        self._in_order = sorted(reading.days for reading in plainest if reading.days)
        self._headline = {reading.days for reading in find_readings(tidy(document.article.title), self.published)}
        self._own: dict[int, tuple[Features, str, str]] = {}
        self._story = next((concept for concept in _AFTERMATH if concept in document.lead_concepts), "news")
        self._opening = frozenset(opening_words(document))
        self._looks_back = any(self._lag(reading) > _RECENT for reading in plainest[:4])
        self._is_updated = any(self._lag(reading) < 0 for reading in plainest)
        self._periods = [
            reading.days for reading in plainest[:_PERIODS_READ] if reading.days and self._is_crimes_period(reading)
        ]
        self.summary = "old" if self._looks_back else "recent" if plainest else "none"

    def candidates(self, place: Place) -> list[int]:
        """The readings nearest the address, and the story's first."""
        starts = [self._starts[at] for at in nearby(self._starts, place)]
        if place.entry is not None:
            starts = [start for start in starts if self._may_date_entry(start, self._document.places[place.entry])]
        return [index for start in starts for index in self._phrases[start]]

    def choice(self, place: Place, setting: Setting) -> list[Features]:
        """The features of "none of them", then of each candidate."""
        candidates = self.candidates(place)
        in_sentence = self._in_sentence(candidates, place)
        part_of_day = self.hours.part_of_day(place.start)
        facts = [
            f"{setting.standing} {bool(in_sentence)}",
            f"form {place.form}",
            f"timed {part_of_day != 'untimed'} {bool(in_sentence)}",
            f"story {self._story} {self._looks_back}",
        ]
        if place.entry is not None:
            facts.append("in an entry")
        concepts, words = self._document.concepts(place.sentence), self._document.words(place.sentence)
        deeds = {*concepts} & _DEEDS or {""}
        choice: list[Features] = [{"none": facts, "none concepts": set(concepts), "none words": set(words)}]
        for index in candidates:
            own, timing, verb = self._own.get(index) or self._own.setdefault(index, self._describe(index))
            reading, part = self.readings[index], timing.rpartition(" ")[2]
            relation = self._relation(reading, place, setting, in_sentence)
            relation += (f"hour {part_of_day} {timing}", f"verb {verb} {reading in in_sentence}")
            relation += (f"hour {part_of_day} {part}", f"kind {reading.kind} {reading in in_sentence}")
            if in_sentence == [reading]:
                relation += (f"sole {reading.is_day} {part_of_day != 'untimed'} {deed}" for deed in deeds)
            choice.append({"pair": relation, **own})
        return choice

    def decide(self, place: Place, probabilities: Sequence[float]) -> When | None:
        """None if no phrase dates the scene. Readings that agree pool their probability."""
        none, *shares = probabilities
        candidates = self.candidates(place)
        readings = [self.readings[index] for index in candidates]
        pooled: dict[Days | None, float] = {}
        for reading, share in zip(readings, shares, strict=True):
            pooled[reading.days] = pooled.get(reading.days, 0.0) + share
        if not pooled:
            return None
        likeliest, _ = max(zip(readings, shares, strict=True), key=lambda pair: (pooled[pair[0].days], pair[1]))
        likeliest = _day_within(likeliest, readings, pooled)
        if (_share_within(likeliest.days, pooled) if likeliest.days else pooled[None]) < none * _CAUTION:
            return None
        chosen = self._unless_contradicted(likeliest, self._in_sentence(candidates, place), place)
        if chosen.days is None:
            return When()
        if not (chosen.is_day and chosen.days.day):
            last = min(chosen.days.last, (self.published or chosen.days).last)
            days = Days(chosen.days.first, max(chosen.days.first, last))
            return When(None, days, _share_within(days, pooled))
        stated = self._ranges.get(chosen.start)
        days = _widened(stated or chosen.days, pooled, (self._ranges.get(reading.start) for reading in readings))
        return When(stated.first if stated else chosen.days.day, days, _share_within(days, pooled))

    def agreement(self, when: When | None, offset: int) -> str:
        """How the day written nearest the offset, in its sentence, stands to the scene's."""
        start, end = self._document.bounds(self._document.sentence_at(offset))
        at = bisect_left(self._starts, offset)
        beside = [phrase for phrase in self._starts[max(0, at - 1) : at + 1] if start <= phrase < end]
        if not beside or not when:
            return f"{'written' if beside else 'unwritten'} {bool(when)}"
        phrase = self._phrases[min(beside, key=lambda phrase: abs(phrase - offset))]
        is_same = any(
            (self.readings[index].days or _NO_DAYS).first == (when.days or _NO_DAYS).first for index in phrase
        )
        return "same" if is_same or (when.day and when.day in (self.readings[phrase[0]].days or ())) else "other"

    def _in_sentence(self, candidates: Sequence[int], place: Place) -> list[Reading]:
        start, end = self._document.bounds(place.sentence)
        return [self.readings[index] for index in candidates if start <= self.readings[index].start < end]

    def _unless_contradicted(self, chosen: Reading, own: Sequence[Reading], place: Place) -> Reading:
        """A recent day yields to "the May 2009 killing" in the scene's sentence, unless it stands later in it."""
        if self._lag(chosen) > _RECENT:
            return chosen
        if chosen in own:
            own = [reading for reading in own if chosen.start < reading.start < place.start]
        return own[0] if len(own) == 1 and own[0].kind.startswith("full") and self._lag(own[0]) > 365 else chosen

    def _may_date_entry(self, offset: int, place: Place) -> bool:
        """A blotter's entry is dated on its own line or by a heading above it, never by another entry."""
        text = self._document.text
        if offset > place.start:
            return text.find("\n", place.end, offset) < 0
        line = text[max(0, offset - _HEADING) : offset].rpartition("\n")[2]
        return len(line) < _HEADING and "," not in line and "\n" in text[offset : offset + _HEADING]

    def _is_crimes_period(self, reading: Reading) -> bool:
        """As in "a 2016 murder" and "was shot last week"."""
        context = Context.of(self._document, reading.start, reading.end)
        return not reading.is_day and not CRIMES.isdisjoint([context.verb, *concepts_of(context.right[:3])])

    def _lag(self, reading: Reading) -> int:
        return (self.published.first - reading.days.first).days if reading.days and self.published else 0

    def _describe(self, index: int) -> tuple[Features, str, str]:
        """A reading's own features; and its timing and its verb, which are paired with the scene's."""
        document, reading = self._document, self.readings[index]
        context, sentence = Context.of(document, reading.start, reading.end), document.sentence_at(reading.start)
        last, following = ["^", *context.left][-1], [*context.right, "$"][0]
        lag, is_old = self._lag(reading), self._lag(reading) > _RECENT
        kind = f"{reading.kind} {bisect_left(_LAGS, lag) if self.published and self.published.day else 'unknown'}"
        part = following if following in _PARTS_OF_DAY else last if last in ("early", "late") else ""
        concepts, part_of_day = document.concepts(sentence), self.hours.part_of_day(reading.start)
        older = bisect_left(self._in_order, reading.days) if reading.days else 0
        facts = [
            f"kind {reading.kind}",
            f"lag {kind}",
            f"clock {kind} {last in ('m', 'am', 'pm')} {part}",
            f"own hour {reading.kind} {part} {part_of_day}",
            f"timed {part_of_day != 'untimed'} {context.verb or context.coming}",
            f"part {bool(part)} {context.verb}",
            f"story {self._story} {reading.kind} {is_old}",
            f"looks back {self._looks_back} {is_old}",
            f"today {kind} {self.published in self._votes}",
            f"updated {self._is_updated} {reading.kind} {lag < 0}",
            f"bare {reading.kind} {CRIMES.isdisjoint(concepts)} {lag == 0} {bool(context.label)}",
            f"stamp {kind} {not concepts or concepts == ['publish']} {following.startswith('0')}",
            f"votes {min(self._votes[reading.days], 4)}",
            f"older {min(older, 3)} {lag > 1} {self._story == 'news'}",
            f"headline {bool(self._headline)} {reading.days in self._headline}",
        ]
        if self._periods and reading.is_day and reading.days:
            is_inside = any(map(reading.days.overlaps, self._periods))
            facts += (f"period {is_inside} {reading.kind}", f"period {is_inside} {self._story}")
        features = context.features()
        features["phrase"].update(facts)
        age = "old" if is_old else "days old" if lag > 1 else "new"
        own = {**features, "concepts": set(concepts), f"opening {age}": self._opening}
        return own, f"{kind} {part}", context.verb or context.coming

    def _sequel(self, reading: Reading, place: Place) -> list[str]:
        """In "sentenced Tuesday for a robbery on Elm Street" the crime is named after the day, which is not its own.

        Nor is it in "prayed Tuesday on Elm Street, where a man was shot".
        """
        document = self._document
        before = concepts_of(document.plain[document.bounds_around(place)[0] : reading.start].split())
        between = document.plain[reading.end : place.start][:200].split()
        after = concepts_of(between)
        if CRIMES.isdisjoint(before + after) and document.plain[place.end : place.end + 9].split()[:1] == ["where"]:
            return [f"where {before[-1:]}", f"where {_ARRIVALS.isdisjoint(before + after)}"]
        if CRIMES.isdisjoint(after) or not CRIMES.isdisjoint(before):
            return []
        is_sequel = not _SEQUELS.isdisjoint(before + after[:1])
        link = next(filter(_LINKS.__contains__, between), "")
        return [f"sequel {is_sequel} {link}", f"sequel {is_sequel} {link in _LINKS[:3]}"]

    def _relation(self, reading: Reading, place: Place, setting: Setting, in_sentence: list[Reading]) -> list[str]:
        gap = max(-4, min(4, self._document.sentence_at(reading.start) - place.sentence))
        facts = position(self._document, place, setting, reading.start, self._starts)
        facts.append(f"gap {gap} {bool(in_sentence)} {reading.is_day}")
        if gap == 0 and reading.start < place.start:
            facts += self._sequel(reading, place)
        other = next((other for other in in_sentence if other.start != reading.start), None)
        if other and other.days and reading.days:
            order = (
                "later" if reading.days.first > other.days.last else "earlier" if reading.days < other.days else "in"
            )
            facts.append(f"against {order} {other.is_day} {gap == 0} {self._story == 'news'}")
        return facts


_NO_DAYS = Days(date.min, date.min)


def _without_places(document: Document) -> str:
    """No part of "1991 May Street" is a date."""
    pieces, done = [], 0
    for start, end in sorted((place.start, place.end) for place in document.places):
        pieces += [document.text[done:start], "#" * (end - max(start, done))]
        done = max(done, end)
    return "".join(pieces) + document.text[done:]


def _day_within(likeliest: Reading, readings: Sequence[Reading], pooled: dict[Days | None, float]) -> Reading:
    """ "Last week" yields to a likely day in that week."""
    if not (period := likeliest.days) or period.day:
        return likeliest
    days = [r for r in readings if r.is_day and r.days and r.days.overlaps(period)]
    best = max(days, key=lambda reading: pooled[reading.days], default=likeliest)
    return best if pooled[best.days] >= 2 * _SECOND_READING else likeliest


def _widened(days: Days, pooled: dict[Days | None, float], ranges: Iterable[Days | None]) -> Days:
    """The days, with a likely second reading near them and any stated range that they lie in."""
    rivals = [other for other, share in pooled.items() if other and other.day and share >= _SECOND_READING]
    spans = [other for other in rivals if abs((other.first - days.first).days) <= _RECENT]
    spans += [days, *(stated for stated in ranges if stated and stated.overlaps(days))]
    return Days(min(span.first for span in spans), max(span.last for span in spans))


def _share_within(days: Days, pooled: dict[Days | None, float]) -> float:
    """The probability of the readings within a night of the days, and of the periods that hold them."""
    near = Days(days.shifted(-1).first, days.shifted(1).last)
    return sum(share for other, share in pooled.items() if other and other.overlaps(near))


class DayReader:
    def __init__(self, models: Path | None) -> None:
        self.days, self.hours, self.recency = (
            Linear.load(model_path(models, file)) for file in (FILE, hour.FILE, recency.FILE)
        )

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        dates_of = cache(Dates)
        day_shares = self.days.choose(dates_of(s.document).choice(s.place, s.setting) for s in scenes)
        whens = [dates_of(s.document).decide(s.place, shares) for s, shares in zip(scenes, day_shares, strict=True)]
        hour_shares = self.hours.choose(
            dates_of(s.document).hours.choice(s.place, s.setting, partial(dates_of(s.document).agreement, when))
            for s, when in zip(scenes, whens, strict=True)
        )
        for scene, stated, shares in zip(scenes, whens, hour_shares, strict=True):
            mention, dates = scene.mention, dates_of(scene.document)
            mention.time = dates.hours.decide(scene.place, shares)
            when = stated or self._by_publication(scene, dates)
            mention.date, mention.date_probability = when.day, round(min(1.0, when.probability), 3)
            mention.date_from, mention.date_to = when.days or (None, None)

    def _by_publication(self, scene: TaggedScene, dates: Dates) -> When:
        mention, document, place, setting = scene
        if not (dates.published and dates.published.day) or place.entry is not None:
            return When()
        features = recency.recency_features(document, place, setting, mention.time, dates.summary)
        breaking, fresh, _ = self.recency.probabilities([features])[0].tolist()
        if breaking + fresh < _LIKELY_FRESH:
            return When()
        minute = document.article.published_minute
        return When(
            *recency.recent_days(dates.published.day, minute, mention.time, breaking=breaking > fresh), breaking + fresh
        )
