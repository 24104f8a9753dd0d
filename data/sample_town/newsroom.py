"""Choose what the papers cover, and write it up."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from data.sample_town.events import Event
from data.sample_town.plan import NEXT_TOWN
from data.sample_town.surroundings import LAST_DAY, RECORDS_BEGIN
from data.sample_town.wording import OFFENCES, PHRASES, Wording, clock, month_and_day, spelt_out
from extraction.article import Article

COURIER, CAMPUS_PAPER, WIRE = "Quillhaven Courier", "The Vellum Inkblot", "Tarn Valley Wire"
_WOUNDING = ("shooting", "stabbing", "fight")
_HEADINGS = {
    "ASSAULTS": _WOUNDING,
    "ROBBERIES": ("street_robbery", "shop_robbery"),
    "BURGLARIES": ("house_burglary", "shop_burglary"),
    "THEFTS": ("car_break_in", "package_theft", "bike_theft", "shoplifting"),
    "VEHICLE THEFTS": ("car_theft",),
    "VANDALISM": ("vandalism",),
}


class Newsroom:
    def __init__(self, wording: Wording, random: Random) -> None:
        self._wording = wording
        self._say = wording.say
        self._random = random
        self.told: dict[Article, list[Event]] = {}  # the town's own incidents, for checking a study's links

    def cover(self, events: list[Event]) -> list[Article]:
        random = self._random
        tellable = [event for event in events if "leads" in OFFENCES[event.kind]]
        articles: list[Article] = []
        for event in tellable:
            chance = 0.8 * OFFENCES[event.kind]["news"] * event.segment.area.attention
            if event.when.date() < RECORDS_BEGIN:
                chance = min(chance, 1) / 2  # the archive is thin in its first years
            if not event.recorded or random.random() < chance:
                articles += [self._telling(story, [event]) for story in self._stories(event)]
        weeks = defaultdict(list)
        for event in events:
            if event.recorded:
                weeks[event.when.date() + timedelta(7 - event.when.weekday())].append(event)
        articles += [self._blotter(weeks[monday], monday) for monday in random.sample(list(weeks), 36)]
        for monday in random.sample(list(weeks), 22):
            weekend = [e for e in weeks[monday] if e.when.weekday() >= 4 and "leads" in OFFENCES[e.kind]]
            if len(weekend) >= 2:
                articles.append(self._round_up(weekend, monday))
        serious = [event for event in tellable if OFFENCES[event.kind]["news"] > 0.04]
        articles += [self._next_town(event) for event in random.sample(serious, 16)]
        articles += [self._feature(event) for event in random.sample(events, 42)]
        return sorted((a for a in articles if str(a.published) <= str(LAST_DAY)), key=lambda a: str(a.published))

    def ordinary_news(self, events: list[Event]) -> list[Article]:
        """Crashes, fires and openings. An event lends each only a block and an hour, on another day."""
        articles = []
        for model in self._random.sample([e for e in events if e.when.date() >= RECORDS_BEGIN + timedelta(100)], 45):
            event, piece = replace(model, when=model.when - timedelta(100)), self._random.choice(PHRASES["ordinary"])
            day = event.when.date() + timedelta(1)
            slots = self._wording.slots(event, day, COURIER)
            paragraphs = [self._say(paragraph, slots) for paragraph in piece["paragraphs"]]
            articles.append(_article(COURIER, day, self._say(piece["headline"], slots), paragraphs))
        return sorted(articles, key=lambda article: str(article.published))

    def _stories(self, event: Event) -> Iterator[Article]:
        """The first report, and whatever follows it."""
        random, offence = self._random, OFFENCES[event.kind]
        near_campus = event.segment.area.name in ("College Hill", "Scholars Rest", "The Commas")
        paper = CAMPUS_PAPER if near_campus and random.random() < 0.6 else COURIER
        day = event.when.date() + timedelta(random.choice([1, 1, 1, 2, 2, 3, 8]))
        slots = self._wording.slots(event, day, paper)
        if event.recorded and random.random() < 0.04:
            slots["when"] = "[recently|earlier this year]" if event.when.month > 2 else "recently"
        lead = self._say(offence["leads"], slots)
        details = self._some(offence["details"], 2, slots)
        if event.kind in _WOUNDING and random.random() < 0.5:
            details += " " + self._say(PHRASES["hospital"], slots)
        ending = self._some(PHRASES["recorded_ending" if event.recorded else "other_ending"], 2, slots)
        colour = [self._say(line, slots) for line in random.sample(PHRASES["colour"], random.randint(0, 2))]
        background = self._say(PHRASES["background"][offence["background"]], slots)
        yield _article(paper, day, self._say(offence["headlines"], slots), [lead, details, *colour, background, ending])

        fatal = event.kind.startswith("fatal")
        if random.random() < (0.5 if fatal else 0.07):
            yield _article(WIRE, day, self._say(offence["headlines"], slots), [f"QUILLHAVEN (TVW) — {lead}", details])
        if event.recorded and random.random() < (0.65 if fatal else 0.17):
            suspect = {"suspect": slots["suspect"]}
            yield self._follow_up("arrest", event, day + timedelta(random.randint(6, 40)), suspect)
            if random.random() < 0.5:
                yield self._follow_up("trial", event, day + timedelta(random.randint(200, 420)), suspect)
        elif fatal:
            yield self._follow_up("vigil", event, event.when.date() + timedelta(366), {})

    def _follow_up(self, stage: str, event: Event, day: date, known: dict[str, str]) -> Article:
        # The paper reports the day before, and courts sit on weekdays.
        while stage == "trial" and day.weekday() in (0, 6):
            day += timedelta(1)
        slots = self._wording.slots(event, day, COURIER) | known
        paragraphs = [self._say(PHRASES[stage], slots), self._some(PHRASES[f"{stage}_details"], 3, slots)]
        return _article(COURIER, day, self._say(PHRASES[f"{stage}_headlines"], slots), paragraphs)

    def _blotter(self, week: list[Event], monday: date) -> Article:
        events = [event for event in week if any(event.kind in kinds for kinds in _HEADINGS.values())]
        chosen = sorted(self._noticed(events)[: self._random.randint(4, 7)], key=lambda event: event.when)
        paragraphs = [self._say(PHRASES["blotter_openings"], {})]
        for heading, kinds in _HEADINGS.items():
            if lines := [self._blotter_line(event, monday) for event in chosen if event.kind in kinds]:
                paragraphs += [heading, *lines]
        headline = f"{self._say(PHRASES['blotter_headlines'], {})}, {month_and_day(monday)}"
        return self._telling(_article(COURIER, monday + timedelta(2), headline, paragraphs), chosen)

    def _blotter_line(self, event: Event, monday: date) -> str:
        street, block = spelt_out(event.segment.street), event.segment.block
        place = f"{street}, {block} block" if monday.year < 2020 else f"{block} block of {street}"
        what = self._say(OFFENCES[event.kind]["brief"], {})
        return f"{place}, {clock(event.when)} {month_and_day(event.when)}. {what}"

    def _round_up(self, weekend: list[Event], monday: date) -> Article:
        paragraphs = [self._say(PHRASES["round_up_openings"], {})]
        chosen = sorted(self._noticed(weekend)[:3], key=lambda event: -OFFENCES[event.kind]["news"])
        for event in chosen:
            offence, slots = OFFENCES[event.kind], self._wording.slots(event, monday, COURIER)
            lead = self._say(offence["leads"], slots)
            if len(paragraphs) > 1:
                lead = f"{self._say(PHRASES['round_up_joins'], {})} {lead[0].lower()}{lead[1:]}"
            paragraphs.append(f"{lead} {self._say(offence['details'], slots)}")
        headline = self._say(PHRASES["round_up_headlines"], {})
        return self._telling(_article(COURIER, monday, headline, paragraphs), chosen)

    def _next_town(self, model: Event) -> Article:
        """An incident elsewhere, on a street whose name Quillhaven has too."""
        event = Event(model.kind, model.when - timedelta(45), model.segment, at_corner=False, recorded=True)
        day, offence = event.when.date() + timedelta(1), OFFENCES[event.kind]
        slots = self._wording.slots(event, day, WIRE) | {"area": NEXT_TOWN, "said": f"{NEXT_TOWN} police said"}
        slots |= {"man": "a {age}-year-old man", "where": f"{slots['where']} in {NEXT_TOWN}"}
        lead = f"{NEXT_TOWN.upper()} (TVW) — {self._say(offence['leads'], slots)}"
        ending = f"The {NEXT_TOWN} Police Department is investigating."
        return _article(
            WIRE, day, self._say(offence["headlines"], slots), [lead, self._some(offence["details"], 2, slots), ending]
        )

    def _feature(self, event: Event) -> Article:
        """A piece that reports no incident; the event lends it only a day and a neighbourhood."""
        feature, day = self._random.choice(PHRASES["features"]), event.when.date()
        slots = self._wording.slots(event, day, COURIER)
        slots["other_block"] = f"{event.segment.block} block of {slots['street']}"
        paragraphs = [self._say(paragraph, slots) for paragraph in feature["paragraphs"]]
        return _article(COURIER, day, self._say(feature["headline"], slots), paragraphs)

    def _telling(self, article: Article, events: list[Event]) -> Article:
        self.told[article] = events
        return article

    def _noticed(self, events: list[Event]) -> list[Event]:
        """The events in the order that they catch an editor's eye."""
        return sorted(events, key=lambda event: self._random.expovariate(event.segment.area.attention**1.5))

    def _some(self, sentences: list[str], count: int, slots: dict[str, str]) -> str:
        return " ".join(self._say(sentence, slots) for sentence in self._random.sample(sentences, count))


def _article(paper: str, day: date, headline: str, paragraphs: list[str]) -> Article:
    site, slug = paper.split()[-1].lower(), "-".join(re.findall(r"[a-z0-9]+", headline.lower())[:6])
    text = "\n\n".join(paragraphs)
    return Article("", headline, day.isoformat(), text, paper, f"https://{site}.example/{day:%Y/%m/%d}/{slug}")
