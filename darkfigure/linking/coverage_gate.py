"""How likely the police files are to hold each incident's record, if police made one, and in plain words why not."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from darkfigure.days import day_in_words, day_number
from darkfigure.incidents.scenes import Incident
from darkfigure.linking.forces import Chance, Forces, bounded_points
from darkfigure.linking.record_index import RecordIndex
from darkfigure.police.coverage import SUBTYPE_LABELS, CoverageCheck, FileCoverage, Span
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.geocoding.street_index import StreetIndex

# How news stories divide among the subtypes, for one that does not say: by its weapon, or else by its type.
_BY_WEAPON = {"gun": "shooting", "knife": "stabbing", "other": "armed", "none": "unarmed"}
_BY_TYPE: dict[str, dict[str | None, float]] = {
    "sexual": {"rape": 0.6, "fondling": 0.3, "exposure": 0.1},
    "homicide": {"shooting": 0.7, "stabbing": 0.15, "armed": 0.05, "unarmed": 0.1},
    "assault": {"shooting": 0.45, "stabbing": 0.15, "armed": 0.15, "unarmed": 0.25},
    "robbery": {"plain": 1.0},
}
_HIT_IF_UNSAID, _GUN_IF_UNSAID = 0.9, 0.5
# A record can be dated after the incident, so a file must run on for a while to have had its chance.
_DAYS_TO_APPEAR, _DAYS_TO_REPORT_A_SEXUAL_ASSAULT = 1, 30
_IN_TIME_TO_APPEAR = 0.6
_EVEN = 0.5
_UNDATED_LOOK_BACKS = (30, 365, 3650)  # in days; each is as likely as the others
_NO_DOUBT = 0.9


class Cover(NamedTuple):
    probability: float = 1.0  # that the files would hold its record, if police made one
    reason: str = ""  # why that is in doubt
    elsewhere: bool = False  # it lies outside the files' area, and is kept off comparisons


class _Filing(NamedTuple):
    """One way in which police may have filed an incident."""

    type: str
    subtype: str | None = None
    gun: float = _GUN_IF_UNSAID


# A file, and for each period in which it covers only a part of its area, the chance that the place is in that part.
_Holder = tuple[int, tuple[float, ...]]


class CoverageGate:
    def __init__(self, records: RecordIndex, streets: StreetIndex, coverage: Sequence[FileCoverage]) -> None:
        self.files = CoverageCheck(coverage)
        self._forces = Forces(records, streets, self.files)
        days = [day_number(day) for file in coverage for span in file.spans for day in span]
        self._first, self._length = (min(days), max(days) - min(days) + 1) if days else (0, 0)
        self._running_total = lru_cache(maxsize=2**10)(self._add_up)

    def check(self, incidents: Sequence[Incident]) -> list[Cover]:
        if not self.files.files:
            return [Cover(0, "The study has no police file yet.")] * len(incidents)
        leads = [incident.lead for incident in incidents]
        points = bounded_points(leads)
        in_parts = zip(*(_in_parts(file, *points) for file in self.files.files), strict=True)
        return list(map(self._cover, incidents, self._forces.chances(leads), in_parts))

    def _cover(self, incident: Incident, grounds: list[Chance], in_parts: Sequence[tuple[float, ...]]) -> Cover:
        levels = sorted({0.0, *(ground.probability for ground in grounds)}, reverse=True)
        if levels[0] < _EVEN:
            return Cover(*max(grounds), elsewhere=True)
        offences, periods = list(_offences(incident)), _periods(incident)
        probability = 0.0
        # A place that is on the less likely files' ground is taken to be on the likelier files' too.
        for level, lower in pairwise(levels):
            holders = tuple((file, in_parts[file]) for file, one in enumerate(grounds) if one.probability >= level)
            held = sum(weight * self._held(holders, offence, periods) for offence, weight in offences)
            # Someone who is shot in a robbery is in a table of people shot.
            if incident.hit and incident.weapon == "gun" and incident.type not in ("assault", "homicide", "sexual"):
                held = max(held, self._held(holders, _Filing("assault", "shooting", 1), periods))
            probability += (level - lower) * held
        if probability >= _NO_DOUBT:
            return Cover(min(1.0, probability))
        if levels[0] <= probability / levels[0]:
            return Cover(probability, max(grounds).reason)
        holders = tuple((file, in_parts[file]) for file, one in enumerate(grounds) if one.probability >= _EVEN)
        return Cover(probability, self._why_not(incident, holders, offences, periods))

    def _held(self, holders: tuple[_Holder, ...], offence: _Filing, periods: Sequence[tuple[int, int]]) -> float:
        """The share of the days on which the files hold such an offence; with no days, whether they ever do."""
        total = self._running_total(holders, offence)
        if not periods:
            return float(np.diff(total).max(initial=0))
        share = 0.0
        for first, last in periods:
            start, end = (min(max(day - self._first, 0), self._length) for day in (first, last + 1))
            share += (total[end] - total[start]) / max(1, last - first + 1)
        return float(share / len(periods))

    def _add_up(self, holders: tuple[_Holder, ...], offence: _Filing) -> NDArray[np.float64]:
        daily, waits = np.zeros(self._length), [_DAYS_TO_APPEAR]
        for number, in_parts in holders:
            file = self.files.files[number]
            kind, own = file.types[offence.type], np.zeros(self._length)
            subtype = kind.subtypes.get(offence.subtype or "")
            for span in subtype.spans if subtype else kind.spans:
                own[self._days(span)] = (subtype.chance if subtype else 1) * (offence.gun if kind.guns_only else 1)
            for part, chance in zip(file.parts, in_parts, strict=False):
                own[self._days(part.span)] *= chance
            daily = np.maximum(daily, own)
            if offence.type == "sexual" and file.report_dates and kind.spans:
                waits.append(_DAYS_TO_REPORT_A_SEXUAL_ASSAULT)
        later = np.append(daily, np.zeros(max(waits)))[max(waits) :]
        return np.append(0, np.cumsum(np.where(later > 0, daily, daily * _IN_TIME_TO_APPEAR)))

    def _days(self, span: Span) -> slice:
        return slice(day_number(span[0]) - self._first, day_number(span[1]) - self._first + 1)

    def _why_not(
        self,
        incident: Incident,
        holders: tuple[_Holder, ...],
        offences: Sequence[tuple[_Filing, float]],
        periods: Sequence[tuple[int, int]],
    ) -> str:
        """Explain the way of filing it that loses the most."""
        files, days = tuple(file for file, _ in holders), incident.dated.days
        if reason := self.files.why_not(files, incident.type, days):
            return reason
        offence = max(offences, key=lambda pair: pair[1] * (1 - self._held(holders, pair[0], periods)))[0]
        if offence.type != incident.type and self.files.why_not(files, offence.type, days):
            if {offence.type, incident.type} == {"assault", "homicide"}:
                return f"It is unclear whether anyone died, and the police files do not cover {offence.type}."
            return f"It may be a case of {TYPE_LABELS[offence.type].lower()}, which the police files do not cover."
        anywhere = tuple((file, ()) for file in files)
        held, with_a_gun = (self._held(anywhere, one, periods) for one in (offence, offence._replace(gun=1)))
        if self._held(holders, offence, periods) < held:
            return "At that time the police files cover only a part of their area, which may leave this place out."
        if offence.subtype and with_a_gun < self._held(anywhere, _Filing(offence.type, gun=1), periods):
            verb = "do not" if with_a_gun < _EVEN else "may not"
            doubt = "" if offence.subtype == incident.subtype else ", and it may be such a case"
            return f"The police files {verb} cover {SUBTYPE_LABELS[offence.type][offence.subtype]}{doubt}."
        if held < with_a_gun:
            return f"The police files cover {TYPE_LABELS[offence.type].lower()} only where a gun was used."
        if days and days[0] == days[1]:
            return f"The police files stop too soon after {day_in_words(days[0])} to be sure of its record."
        return "The police files cover only some of the days on which it may have happened."


def _in_parts(file: FileCoverage, longitude: NDArray, latitude: NDArray) -> list[tuple[float, ...]]:
    inside = [shapely.contains_xy(shapely.from_wkt(part.area), longitude, latitude) for part in file.parts]
    chances = np.where(np.isnan(latitude), _EVEN, np.reshape(inside, (len(inside), len(latitude))))
    return list(map(tuple, chances.T.tolist()))


def _periods(incident: Incident) -> list[tuple[int, int]]:
    """The days on which it may have happened. A story that gives no earliest day most often tells of a recent one."""
    days = incident.dated.days
    if days and incident.dated.first_day is None:
        return [(days[1] - look_back, days[1]) for look_back in _UNDATED_LOOK_BACKS]
    return [days] if days else []


def _offences(incident: Incident) -> Iterator[tuple[_Filing, float]]:
    """The ways in which police may have filed it, with weights that add up to one."""
    kind, subtype, weapon, hit = incident.type, incident.subtype, incident.weapon, incident.hit
    died = incident.death_probability or (incident.type_probability if kind == "homicide" else 0.0)
    violent = kind in ("assault", "homicide")
    weights = {"homicide": died, "assault": 1 - died} if violent else {kind: 1.0}
    # Doubt between a killing and an assault is counted above, and a weapon that was used leaves no other.
    if not (violent and (hit or subtype in ("shooting", "stabbing"))):
        sure = min(1.0, incident.type_probability + (min(weights.values()) if violent else 0))
        others = [other for other in INCIDENT_TYPES if other not in (*weights, "homicide")]
        weights = {name: sure * weight for name, weight in weights.items()}
        weights |= dict.fromkeys(others, (1 - sure) / len(others))
    gun = 1.0 if weapon == "gun" or subtype == "shooting" else 0.0 if weapon or subtype == "stabbing" else None
    for name, weight in weights.items():
        if weight:
            own = name == kind or (violent and name in ("assault", "homicide"))
            shares = _subtype_shares(name, subtype, weapon, hit) if own else {None: 1.0}
            for finer, share in shares.items():
                by_subtype = 1.0 if finer == "shooting" else _GUN_IF_UNSAID
                yield _Filing(name, finer, by_subtype if gun is None else gun), weight * share


def _subtype_shares(kind: str, subtype: str | None, weapon: str | None, hit: bool | None) -> dict[str | None, float]:
    if kind in ("assault", "homicide"):
        subtype = subtype or _BY_WEAPON.get(weapon or "")
    if kind == "assault" and subtype in ("shooting", "stabbing") and not hit:
        # Shots that missed are an armed assault.
        return {subtype: _HIT_IF_UNSAID, "armed": 1 - _HIT_IF_UNSAID} if hit is None else {"armed": 1.0}
    return {subtype: 1.0} if subtype or kind not in _BY_TYPE else _BY_TYPE[kind]
