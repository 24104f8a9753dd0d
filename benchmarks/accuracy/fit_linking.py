"""Fit the weights of merging and linking to studies whose stories are labelled with their police records.

    python -m benchmarks.accuracy.fit_linking STUDY=LABELS.jsonl ...

Each line of the labels has an article's `id` and its `incidents`: `address`, `date`, `records`, `covered`, `firm`.
"""

import argparse
import json
import math
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations, groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize

from darkfigure.days import day_number
from darkfigure.incidents import merging
from darkfigure.incidents.locating import scenes_from
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.linking import model
from darkfigure.linking.comparison import LEVELS
from darkfigure.linking.doubts import DOUBT_REASONS
from darkfigure.linking.linker import SHIFT_DAYS, Linker
from darkfigure.linking.weights import LinkWeights, fitted_weights
from darkfigure.pipeline.relinking import stored_linker
from darkfigure.study.built import BuiltStudy
from geo.addresses.street_words import SUFFIXES
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.street_index import StreetIndex

START = tomllib.loads(Path(__file__).with_name("starting_weights.toml").read_text())
LINK_FILE = Path(model.__file__).with_name("weights.json")
MERGE_FILE = Path(merging.__file__).with_name("merge_weights.json")
# How far, as a logarithm, a weight is expected to lie from where it starts.
_SPREAD = {"levels": 0.6, "doubts": 0.7, "merging": 0.7}
_SHIFTED_WEIGHT = 0.5
_WRONG_LABELS = 0.02  # without this, a few true records that the labels lack would drag every weight down
_PARAMETERS = [(name, level) for name, levels in START["levels"].items() for level in levels]
_COLUMN = {key: at for at, key in enumerate([*_PARAMETERS, *DOUBT_REASONS])}
_PLAIN_WORDS = {
    *map(str.lower, SUFFIXES),
    *"block of the and at near between north south east west ne nw se sw".split(),
}


@dataclass(eq=False)
class Event:
    """One real incident, however many articles tell of it."""

    day: int | None
    covered: bool
    firm: bool
    records: set[str]
    words: set[str] = field(default_factory=set)


def _words(address: str | None) -> set[str]:
    return {word for word in re.findall(r"\w*[a-z]\w+", (address or "").lower()) if word not in _PLAIN_WORDS}


class LabelledStudy:
    def __init__(self, path: Path, labels: Path) -> None:
        self.results = BuiltStudy.open(path).results
        self.scenes = scenes_from(self.results.stored("scenes").arrow)
        self.ids = self.results.records["id"].astype(str).to_numpy()
        row_of = {name: row for row, name in self.results.table("articles")["id"].items()}
        self.events: dict[int, list[Event]] = {}
        known: dict[str, Event] = {}
        for line in labels.read_text(encoding="utf8").splitlines():
            article = json.loads(line)
            self.events[row_of[article["id"]]] = own = []
            for told in article["incidents"]:
                names = [*map(str, told["records"]), *filter(None, [told.get("event")])]
                day = day_number(told["date"]) if len(told["date"] or "") == 10 else None
                fresh = Event(day, told["covered"], told["firm"], set())
                event = next((known[name] for name in names if name in known), fresh)
                event.records |= set(map(str, told["records"]))
                event.words |= _words(told["address"])
                known |= dict.fromkeys(names, event)
                own.append(event)

    def event_of(self, scene: Scene) -> tuple[Event | None, bool]:
        """The event that a scene tells of, and whether it has that event's place and day."""
        words = _words(f"{scene.address.label() if scene.address else ''} {scene.place or ''}")

        def fit(event: Event) -> tuple[bool, bool, bool]:
            apart = abs(scene.day - event.day) if scene.day is not None and event.day is not None else None
            return not words.isdisjoint(event.words), apart == 0, (apart or 0) <= 4

        events = self.events.get(scene.article, [])
        best = max(events, key=fit, default=None)
        placed, same_day, near = fit(best) if best else (False, False, False)
        return best if placed or same_day or (near and len(events) == 1) else None, (placed or same_day) and near


def merge_examples(study: LabelledStudy) -> list[tuple[list[str], bool]]:
    examples, accounts = [], []
    for article, found in groupby(study.scenes, attrgetter("article")):
        scenes = [scene for scene in found if scene.event == "crime" and study.events.get(article)]
        events = [study.event_of(scene)[0] for scene in scenes]
        for (one, first), (two, second) in combinations(zip(scenes, events, strict=True), 2):
            levels = list(merging.levels(Incident([one]), Incident([two]), round_up=merging.is_round_up(scenes)))
            # Labels leave out some of a round-up's incidents, which then pass for the labelled one of their day.
            is_unlabelled = "one story, hour differs" in levels and "one story, place same" not in levels
            if (first or second) and not (first is second and is_unlabelled):
                examples.append((levels, first is second))
        for event in filter(None, dict.fromkeys(events)):
            accounts.append(
                (Incident([scene for scene, own in zip(scenes, events, strict=True) if own is event]), event)
            )
    for (one, first), (two, second) in combinations(accounts, 2):
        # Two events with no record and no name may be one, and the labels do not say.
        if one.articles != two.articles and (first is second or first.records or second.records):
            examples.append((list(merging.levels(one, two)), first is second))
    return examples


def fit_merging(examples: list[tuple[list[str], bool]]) -> dict[str, float]:
    """As a choice between "one incident", with the levels' weights, and "two", with none."""
    names = {name: at for at, name in enumerate(START["merging"])}
    counts: dict[tuple, int] = defaultdict(int)
    for levels, same in examples:
        counts[tuple(levels), same] += 1
    choices = Choices(len(names))
    for (levels, same), count in counts.items():
        choices.add([Option([names[name] for name in levels], 0, same), Option([], 0, not same)], count)
    fitted = choices.fit(np.array(list(START["merging"].values())), _SPREAD["merging"])
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}


class Option(NamedTuple):
    """Its log-weight is the sum of the weights in these columns, and an offset."""

    columns: list[int]
    offset: float
    right: bool


class Choices:
    """Cases that each have some options, of which any marked right will do."""

    def __init__(self, width: int) -> None:
        self.width, self.options, self.weights = width, [], []

    def add(self, options: list[Option], weight: float) -> None:
        if any(option.right for option in options):
            self.options += [(len(self.weights), *option) for option in options]
            self.weights.append(weight)

    def fit(self, start: np.ndarray, spread: np.ndarray | float) -> np.ndarray:
        case, columns, offset, right = zip(*self.options, strict=True)
        ends, used = np.cumsum([0, *map(len, columns)]), [at for own in columns for at in own]
        matrix = sparse.csr_array((np.ones(len(used)), used, ends), (len(case), self.width))
        case, offset, right, weights = np.array(case), np.array(offset), np.array(right), np.array(self.weights, float)

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            mass = np.exp(np.clip(matrix @ values + offset, -60, 60))
            every, good = np.bincount(case, mass), np.bincount(case, mass * right)
            believed = weights * good / (good + _WRONG_LABELS * every)
            slope = matrix.T @ (believed[case] * mass * (1 / every[case] - right / good[case]))
            off = (values - start) / spread
            return -weights @ np.log(good / every + _WRONG_LABELS) + off @ off / 2, slope + off / spread

        return minimize(loss, start, jac=True, method="L-BFGS-B").x


def starting_weights() -> LinkWeights:
    levels = {name: {level: math.log(share) for level, share in own.items()} for name, own in START["levels"].items()}
    doubts = {name: math.log(weight) for name, weight in START["doubts"].items()}
    return LinkWeights(levels, START["levels"], doubts, START["missing_share"])


def link_examples(study: LabelledStudy, *, with_points: bool) -> list[tuple[list, float]]:
    """Each incident as it is, with its record struck out, and with its dates moved by a year."""
    linker, scenes = stored_linker(study.results), study.scenes
    if not with_points:  # as in a city whose file has only addresses
        records = study.results.records.frame.assign(exact_latitude=np.nan, exact_longitude=np.nan)
        gate, linker = linker.gate, Linker(records, Geocoder(StreetIndex()), [], linker.towns)
        linker.gate = gate
    incidents = [
        one for one in merging.merge_scenes(scenes) if one.event == "crime" and one.articles & study.events.keys()
    ]
    doubts = linker.doubts(incidents).odds
    if not with_points:
        for incident in incidents:
            unplaced = [Scene(**msgspec.structs.asdict(scene) | {"location": None}) for scene in incident.scenes]
            repeat = incident.repeat_probability
            incident.__init__(unplaced)
            incident.repeat_probability = repeat
    start = starting_weights()
    found = {
        shift: dict(list(linker.candidates(incidents, start, shift_days=shift).groupby("incident")))
        for shift in (0, -SHIFT_DAYS, SHIFT_DAYS)
    }

    told = [
        max((study.event_of(scene) for scene in (one.lead, *one.scenes)), key=lambda pair: (bool(pair[0]), pair[1]))
        for one in incidents
    ]
    firsts: dict[Event, int] = {}
    for number in sorted(range(len(incidents)), key=lambda at: (not told[at][1], incidents[at].repeat_probability)):
        if event := told[number][0]:
            firsts.setdefault(event, number)

    examples = []
    for number, incident in enumerate(incidents):
        event, odds = told[number][0], doubts.iloc[number]
        if event and not event.firm:
            continue
        doubted = [([_COLUMN[name]], math.log(value)) for name, value in odds.items() if value > 0]
        records = event.records if event else set()
        pairs = _options(found[0].get(number), study.ids, records)
        is_found = any(option.right for option in pairs)
        true_gap = bool(
            event and event.covered and firsts[event] == number and told[number][1] and (is_found or not records)
        )

        def case(pairs: list, *, none: bool, doubt: bool, doubted: list = doubted) -> list:
            return [*pairs, Option([], math.log(0.5), none), *(Option(*option, doubt) for option in doubted)]

        if is_found:
            examples.append((case(pairs, none=False, doubt=not true_gap), 1.0))
        struck = [option for option in pairs if not option.right]
        examples.append((case(struck, none=true_gap, doubt=not true_gap), 1.0 if is_found or true_gap else 2.0))
        for shift in (-SHIFT_DAYS, SHIFT_DAYS) if incident.dated.day is not None else ():
            if linker.covers(incident, shift):
                moved = [
                    option for option in _options(found[shift].get(number), study.ids, records) if not option.right
                ]
                examples.append((case(moved, none=True, doubt=True), _SHIFTED_WEIGHT))
    return examples


def _options(pairs: pd.DataFrame | None, ids: np.ndarray, records: set[str]) -> list[Option]:
    options = []
    for pair in [] if pairs is None else pairs.to_dict("records"):
        columns = [_COLUMN[key] for name in LEVELS if (key := (name, LEVELS[name][pair[name]])) in _COLUMN]
        options.append(Option(columns, math.log(0.5 / pair["chance"]), ids[pair["row"]] in records))
    return options


def examples_of(study: LabelledStudy) -> list[tuple[list, float]]:
    """A file with both points and addresses also teaches what addresses alone can do."""
    index = stored_linker(study.results).records
    if not (index.has_points and np.mean((index.street >= 0) | (index.name >= 0)) > 0.5):
        return link_examples(study, with_points=True)
    both = link_examples(study, with_points=True), link_examples(study, with_points=False)
    return [(options, weight * share) for own, share in zip(both, (0.7, 0.3), strict=True) for options, weight in own]


def fit_links(examples: list[tuple[list, float]]) -> LinkWeights:
    start, choices, seen = starting_weights(), Choices(len(_COLUMN)), np.zeros(len(_COLUMN))
    for options, weight in examples:
        choices.add(options, weight)
        if true := [option for option in options if option.right and len(option.columns) > 1]:
            seen[true[0].columns] += weight
    values = [
        *(start.levels[name][level] for name, level in _PARAMETERS),
        *(start.doubts[name] for name in DOUBT_REASONS),
    ]
    spread = np.repeat([_SPREAD["levels"], _SPREAD["doubts"]], [len(_PARAMETERS), len(DOUBT_REASONS)])
    fitted = dict(zip(_COLUMN, np.round(choices.fit(np.array(values), spread), 2).tolist(), strict=True))
    levels = {name: {level: fitted[name, level] for level in own} for name, own in START["levels"].items()}
    shares = {}
    for name, (agreeing, slips) in model.ADAPTED.items():
        counts = {level: seen[_COLUMN[name, level]] + 2 for level in (*agreeing, *slips)}
        shares[name] = {level: round(float(counts[level] / sum(counts.values())), 4) for level in slips}
    doubts = {name: fitted[name] for name in DOUBT_REASONS}
    return LinkWeights(levels, shares, doubts, START["missing_share"])


def write(path: Path, weights: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
    merging.fitted_merge_weights.cache_clear()
    fitted_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", metavar="STUDY=LABELS")
    studies = [LabelledStudy(*map(Path, pair.split("="))) for pair in parser.parse_args().pairs]
    write(MERGE_FILE, fit_merging([example for study in studies for example in merge_examples(study)]))
    write(LINK_FILE, fit_links([example for study in studies for example in examples_of(study)]))


if __name__ == "__main__":
    main()
