"""Turn incidents into searches, and find the records that are worth comparing with each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from darkfigure.incidents.merging import streets_of
from darkfigure.incidents.scenes import LONGEST_LOOK_BACK_DAYS, Incident, Scene
from darkfigure.linking.record_index import (
    CELL_M,
    FAMILIES,
    KINDS,
    NEIGHBOUR_CELLS,
    SMALL_CELL_M,
    Ints,
    RecordIndex,
    block_key,
    cell_of,
)
from geo.addresses.address import Street
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.places.names import names_nest
from geo.repeats import repeats

NARROW_DAYS = 31  # a period this short is searched for records of every kind
EARLY_DAYS, LATE_DAYS = 2, 4  # how far from the story's day a record usually is, at most
LATEST_DAYS = 365

_SURE_DAY = _SURE_SCENE = 0.9
_MOST_PLACES, _MOST_TIMES, _MOST_STREETS = 6, 3, 3
_STREET_STEP_M = 60  # between the points of `Geocoder.street_points`
_MOST_NEAR = 2000
_MOST_DISTANT = 60  # where more share a place over years, or a day in the whole town, none of them says anything


class Period(NamedTuple):
    """When an incident may have happened, and the chance that this reading of its stories is the right one."""

    first: int
    last: int
    prior: float
    undated: bool = False  # only the day of publication, `last`, is known
    minute: int = -1
    published_minute: int = -1  # given where the story ran on the day itself


class Searches:
    """One search for each place and period that an incident's stories allow. -1 stands for a missing value."""

    def __init__(self, incidents: Sequence[Incident], index: RecordIndex, geocoder: Geocoder, *, shift_days: int = 0):
        self.incidents, self._index, self._geocoder = incidents, index, geocoder
        made = [
            (number, scene, location, period)
            for number, incident in enumerate(incidents)
            for periods in [_periods(incident, index)]
            for scene, location in _places(incident, geocoder)
            for period in periods
        ]
        scenes = [scene for _, scene, _, _ in made]
        self.incident = np.array([number for number, *_ in made], dtype=np.int64)
        self.type = np.array([KINDS.index(one.type) for one in incidents], dtype=np.int64)[self.incident]
        first, last, self.prior, undated, minute, published = np.array([one[3] for one in made], float).reshape(-1, 6).T
        self.first_day, self.last_day = first.astype(np.int64) + shift_days, last.astype(np.int64) + shift_days
        self.undated, self.minute, self.published_minute = undated > 0, minute.astype(int), published.astype(int)
        shown = np.array([one.dated.days if one.dated.first_day else (np.nan,) * 2 for one in incidents], dtype=float)
        since, until = shown.reshape(-1, 2)[self.incident].T
        self.other_day = (first > until) | (last < since)
        self.published = np.array(list(map(_last_published, incidents)), dtype=float)[self.incident] + shift_days

        self.specific = np.array([scene.is_specific for scene in scenes], dtype=bool)
        self.doubtful = np.array([not s.is_placed or s.scene_probability < _SURE_SCENE for s in scenes], dtype=bool)
        self.block = _or_missing(scene.address.block if scene.address else None for scene in scenes)
        ends = _or_missing(scene.address.last_number if scene.address else None for scene in scenes)
        self.last_block = np.maximum(self.block, ends - ends % 100 * (ends >= 0))
        self.named = np.array([bool(scene.place) for scene in scenes], dtype=bool)
        self._places = [scene.place for scene in scenes]
        self.name = _or_missing(index.names.get(scene.place or "") for scene in scenes)
        points = [(spot.longitude, spot.latitude, spot.radius_m) if spot else (np.nan,) * 3 for _, _, spot, _ in made]
        longitude, latitude, self.radius = np.array(points, dtype=float).reshape(-1, 3).T
        self.x, self.y = index.projection.to_metres(longitude, latitude)

        self._streets: dict[Street, int] = {}
        ids = ([self._streets.setdefault(one, len(self._streets)) for one in streets_of(s.address)] for s in scenes)
        padded = [(own + [-1] * _MOST_STREETS)[:_MOST_STREETS] for own in ids]
        self.streets = np.array(padded, dtype=np.int64).reshape(-1, _MOST_STREETS)
        self._width = len(index.streets.ids) + 1
        alike = [sorted(index.streets.like(street).items()) for street in self._streets]
        self._starts = np.cumsum([0, *map(len, alike)])
        pairs = [(own * self._width + other, score) for own, found in enumerate(alike) for other, score in found]
        self._pairs = np.array([*(pair for pair, _ in pairs), np.iinfo(np.int64).max], dtype=np.int64)
        self._scores = np.array([*(score for _, score in pairs), -1.0])

    def __len__(self) -> int:
        return len(self.incident)

    def similarity(self, own: Ints, recorded: Ints) -> NDArray:
        """Of the best in each row of sought streets to a recorded one: -1 for another name, 0 for another direction."""
        scores = np.full(len(recorded), -1.0)
        for street in own.T:
            asked = np.flatnonzero((street >= 0) & (recorded >= 0))
            wanted = street[asked] * self._width + recorded[asked]
            at = np.searchsorted(self._pairs, wanted)
            scores[asked] = np.maximum(scores[asked], np.where(self._pairs[at] == wanted, self._scores[at], -1.0))
        return scores

    def nested(self, search: Ints, row: Ints) -> NDArray:
        """Whether one's name for its place holds the other's, as a park's tennis courts hold the park's."""
        found, name = np.zeros(len(search), dtype=bool), self._index.name[row]
        asked = np.flatnonzero(self.named[search] & (name >= 0))
        pairs = zip(search[asked].tolist(), name[asked].tolist(), strict=True)
        found[asked] = [names_nest(self._places[own] or "", self._index.place_names[other]) for own, other in pairs]
        return found

    def recorded_streets(self) -> tuple[Ints, Ints]:
        """Pairs of a search and a street in the police files that is named like one of the search's."""
        searches, slots = np.nonzero(self.streets >= 0)
        own = self.streets[searches, slots]
        named, turns = repeats(self._starts[own + 1] - self._starts[own])
        return searches[named], self._pairs[self._starts[own[named]] + turns] % self._width

    def metres_from_street(self, search: Ints, row: Ints) -> tuple[NDArray, NDArray]:
        """Where a story's place is known only to its streets: each record's distance from them, and their length."""
        metres, length = np.full(len(search), np.nan), np.zeros(len(search))
        asked = np.flatnonzero(np.isnan(self.x[search]) & np.isfinite(self._index.x[row]))
        points = shapely.points(self._index.x[row[asked]], self._index.y[row[asked]])
        streets, shapes = list(self._streets), cache(self._street_shape)
        for slot in self.streets[search[asked]].T:
            named, at = np.unique(slot, return_inverse=True)
            lines = np.array([shapes(streets[one]) if one >= 0 else None for one in named], dtype=object)[at]
            away = shapely.distance(points, lines)
            # A crossing that could not be found is still near both of its streets.
            metres[asked] = np.fmax(metres[asked], away)
            known = shapely.get_num_geometries(lines) * _STREET_STEP_M
            length[asked] = np.where(
                (length[asked] > 0) & ((known == 0) | (length[asked] < known)), length[asked], known
            )
        return metres, length

    def _street_shape(self, street: Street) -> shapely.Geometry | None:
        points = self._geocoder.street_points(street)
        return (
            shapely.multipoints(np.column_stack(self._index.projection.to_metres(*points.T))) if len(points) else None
        )

    @cached_property
    def quoted(self) -> tuple[Ints, Ints]:
        """Pairs of an incident and a row whose case number one of its stories quotes."""
        numbers = [{case.number for scene in one.scenes for case in scene.case_numbers} for one in self.incidents]
        rows = self._index.rows_numbered(set().union(*numbers))
        pairs = [(at, row) for at, own in enumerate(numbers) for number in own for row in rows.get(number, ())]
        incident, row = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        return incident, row


def _or_missing(numbers: Iterable[int | None]) -> Ints:
    return np.array([-1 if number is None else number for number in numbers], dtype=np.int64)


def _last_published(incident: Incident) -> float:
    """NaN if unknown. A table's row was not written on the day that it gives."""
    days = [np.nan if one.published is None or one.from_table else one.published for one in incident.scenes]
    return days[0] if len(days) == 1 else float(np.max(days))


def _places(incident: Incident, geocoder: Geocoder) -> list[tuple[Scene, Location | None]]:
    """A bare street is searched only where no story says more. An ambiguous address is tried in each place."""
    scenes = {(scene.address, scene.place): scene for scene in (incident.lead, *incident.scenes)}.values()
    exact = any(scene.is_specific and scene.is_placed for scene in scenes)
    places: list[tuple[Scene, Location | None]] = []
    for scene in scenes:
        if scene.is_placed:
            places.append((scene, scene.location))
        elif scene.is_specific or not exact:
            readings = geocoder.candidates(scene.address) if scene.address and not scene.location else []
            places += [(scene, one) for one in readings if one.mappable] or [(scene, None)]
    return places[:_MOST_PLACES]


def _periods(incident: Incident, index: RecordIndex) -> list[Period]:
    periods: dict[tuple[int, int, int], Period] = {}
    for scene in incident.dated, *incident.scenes:
        minute = next((one.minute for one in (scene, *incident.scenes) if one.minute is not None), -1)
        spans = [] if scene.day is None else [(scene.day, scene.day)]
        spans += [scene.days] if scene.days and scene.first_day is not None else []
        for first, last in spans:
            posted = scene.published_minute if scene.published == last and scene.published_minute is not None else -1
            period = Period(first, last, max(scene.date_probability, 1 - _SURE_DAY), False, minute, posted)
            periods.setdefault((first, last, minute), period)
    dated = list(periods.values())[:_MOST_TIMES]
    if (later := incident.day_a_year_on) is not None:
        dated.append(dated[0]._replace(first=later, last=later, prior=0.5))
    sure = incident.date_probability if dated else 0
    if sure >= _SURE_DAY:
        return dated
    published = [scene.published for scene in incident.scenes if scene.published is not None]
    last = min(published, default=index.latest_day)
    minute = next((scene.minute for scene in incident.scenes if scene.minute is not None), -1)
    first = last - LONGEST_LOOK_BACK_DAYS if published else int(last - index.days_held)
    return [*dated, Period(first, last, 1 - sure, bool(published), minute)]


def candidate_pairs(searches: Searches, index: RecordIndex, *, far: bool = True) -> tuple[Ints, Ints]:
    """Distinct pairs of a search and a record's row. Without `far`, only records at its own place and time."""
    rows = max(1, len(index.day))
    pairs = np.sort(np.concatenate([search * rows + row for search, row in _look_ups(searches, index, far=far)]))
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], rows)  # many times faster than np.unique


def _look_ups(searches: Searches, index: RecordIndex, *, far: bool) -> Iterator[tuple[Ints, Ints]]:
    # A record known only by its month is filed under the month's first and last day.
    early = EARLY_DAYS + (31 if index.by_month else 0)
    first, last = searches.first_day - early, searches.last_day + LATE_DAYS
    recent = np.maximum(first, searches.last_day - np.where(searches.undated, 1, NARROW_DAYS) - early)
    periods = {
        "close": (recent, last, _MOST_NEAR),
        "allowed": (first, last, _MOST_NEAR),
        "few": (first, last, _MOST_DISTANT),
        "before": (first - LONGEST_LOOK_BACK_DAYS * ~searches.undated, first, _MOST_DISTANT // 10),
        "after": (last, last + LATEST_DAYS * ~searches.undated, _MOST_DISTANT),
        "the day": (np.maximum(recent, searches.first_day - 1), searches.last_day + 1, _MOST_DISTANT),
    }

    def look_up(key: str, who: Ints, keys: Ints, period: str, *, by_family: bool = True) -> tuple[Ints, Ints]:
        if not len(who):
            return who, who
        start, end, most = periods[period]
        keys = keys * len(KINDS) + FAMILIES[searches.type[who]] if by_family else keys
        asked, rows = index.filed[key, by_family].between(keys, start[who], end[who], most=most)
        return who[asked], rows

    def around(size: float) -> tuple[Ints, Ints]:
        cells = cell_of(searches.x, searches.y, size=size)
        placed = np.flatnonzero(cells >= 0)
        return np.repeat(placed, len(NEIGHBOUR_CELLS)), (cells[placed, None] + NEIGHBOUR_CELLS).ravel()

    on_streets, streets = searches.recorded_streets()
    named = np.flatnonzero(searches.name >= 0)
    blocks = block_key(streets, searches.block[on_streets])
    here = {"small cell": around(SMALL_CELL_M), "block": (on_streets, blocks), "name": (named, searches.name[named])}
    incident, rows = searches.quoted
    yield np.searchsorted(searches.incident, incident), rows
    for key in "small cell", "name":
        yield look_up(key, *here[key], "close", by_family=False)
    for key in "block", "name":
        yield look_up(key, *here[key], "allowed")
    if not far:
        return

    yield look_up("small cell", *here["small cell"], "few")
    for key, (who, keys) in here.items():
        for period in "before", "after":
            yield look_up(key, who, keys, period)
    yield look_up("cell", *around(CELL_M), "close")
    yield look_up("street", on_streets, streets, "close", by_family=False)
    yield look_up("street", on_streets, streets, "few")
    asked, rows = index.undated_by_block.between(blocks, blocks * 0, blocks * 0, most=_MOST_DISTANT)
    yield on_streets[asked], rows

    everyone = np.arange(len(searches))
    for period in "few", "after":
        yield look_up("placeless", everyone, everyone * 0, period)
    yield look_up("placeless", everyone, everyone * 0, "the day", by_family=False)
    # Where a kind is rare, one on the same day anywhere in town may be it, at an address that the story got wrong.
    yield look_up("anywhere", everyone, everyone * 0, "the day")
    unplaced = np.flatnonzero(np.isnan(searches.x))
    yield look_up("anywhere", unplaced, unplaced * 0, "close")
