"""Give every incident a status, a reason and its links."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from darkfigure.coverage.check import CoverageCheck
from darkfigure.linking.assignment import assign, surely_another
from darkfigure.linking.decision import Decision, decide
from darkfigure.linking.echoes import silence_echoes
from darkfigure.linking.evidence import weigh
from darkfigure.linking.ground import Ground
from darkfigure.linking.merging import join
from darkfigure.linking.record_index import RecordIndex
from darkfigure.linking.scene import Incident
from darkfigure.linking.towns import Towns
from darkfigure.linking.wording import Link, describe
from darkfigure.statuses import MATCHED

SHIFT_DAYS = 364  # a whole number of weeks, so that weekday and season stay
_BEYOND_CHANCE_ODDS = 20.0
_CHANCE_SAMPLE = 1000


@dataclass(frozen=True)
class Judgement:
    incidents: list[Incident]  # fewer than were given, where two proved to be one
    decisions: list[Decision]
    links: pd.DataFrame  # the evidence for each pair; `incident` is a position in `incidents`


@dataclass(frozen=True)
class Judge:
    records: RecordIndex
    coverage: CoverageCheck
    ground: Ground
    towns: Towns

    def judge(
        self, incidents: Sequence[Incident], *, ruled_out: Sequence[int] = (), taken: Sequence[int] = ()
    ) -> Judgement:
        """`ruled_out` are records that a reviewer has rejected, and `taken` those of other incidents, both as rows."""
        links = weigh(incidents, self.records, ruled_out=ruled_out)
        links.loc[links["case"].isin(self.records.case[list(taken)]), "agrees"] = False
        sure = links["agrees"] & (links["odds"] >= _BEYOND_CHANCE_ODDS)
        self.towns.learn(incidents, set(links["incident"][sure].tolist()))
        away = np.array([bool(self.towns.other_town(incident)) for incident in incidents], dtype=bool)
        links["agrees"] &= sure | ~away[links["incident"]]
        chosen, twins = assign(incidents, links)
        links["linked"] = links.index.isin(list(chosen.values()))
        links["taken"] = links["case"].isin(links["case"][links["linked"]]) & ~links["linked"]
        merged, numbers = _fold(incidents, twins)
        links = links[~links["incident"].isin(list(twins))].assign(incident=lambda kept: numbers[kept["incident"]])
        decisions = self._decide(merged, links)
        silence_echoes(merged, decisions)
        return Judgement(merged, decisions, links)

    def _decide(self, incidents: list[Incident], links: pd.DataFrame) -> list[Decision]:
        matches = dict(_each_link(links[links["linked"]]))
        holders = {link.case: incidents[number] for number, link in matches.items()}
        doubts: dict[int, list[Link]] = defaultdict(list)
        for number, link in _each_link(links[links["doubt"] & ~links["incident"].isin(list(matches))]):
            if link.case not in holders or not surely_another(incidents[number], holders[link.case]):
                doubts[number].append(link)
        unmeasured = set(links["incident"][links["unmeasured"] & ~links["taken"]].tolist())
        spots = [incident.lead.location for incident in incidents]
        points = [(spot.longitude, spot.latitude) if spot else (np.nan, np.nan) for spot in spots]
        files = self.coverage.files_at(*np.array(points, dtype=float).reshape(-1, 2).T)
        return [
            Decision(MATCHED, f"A record agrees: {describe(matches[number])}.", (matches[number].row,))
            if number in matches
            else decide(
                incident,
                doubts.get(number, []),
                files=files[number],
                unmeasured_record=number in unmeasured,
                other_town=self.towns.other_town(incident),
                coverage=self.coverage,
                ground=self.ground,
            )
            for number, incident in enumerate(incidents)
        ]

    def chance_rate(self, judgement: Judgement) -> tuple[int, int]:
        """Move incidents a year from their true dates and link again. Return how many matched, of how many tried."""
        step = max(1, len(judgement.incidents) // _CHANCE_SAMPLE)
        pairs = zip(judgement.incidents[::step], judgement.decisions[::step], strict=True)
        waiting = [
            incident for incident, decision in pairs if not decision.elsewhere and incident.dated.day is not None
        ]
        matched = tried = 0
        for shift in -SHIFT_DAYS, SHIFT_DAYS:
            fits = [self._covers(incident, 0) and self._covers(incident, shift) for incident in waiting]
            moved = [incident for incident, fit in zip(waiting, fits, strict=True) if fit]
            waiting = [incident for incident, fit in zip(waiting, fits, strict=True) if not fit]
            matched += len(assign(moved, weigh(moved, self.records, shift_days=shift))[0])
            tried += len(moved)
        return matched, tried

    def _covers(self, incident: Incident, shift: int) -> bool:
        day = (incident.dated.day or 0) + shift
        return not self.coverage.why_not(self.coverage.every_file, incident.type, (day, day))


def _each_link(links: pd.DataFrame) -> list[tuple[int, Link]]:
    columns = (links[name].tolist() for name in Link._fields)
    return list(zip(links["incident"].tolist(), map(Link._make, zip(*columns, strict=True)), strict=True))


def _fold(incidents: Sequence[Incident], twins: dict[int, int]) -> tuple[list[Incident], np.ndarray]:
    """Join each twin to its original. Return the incidents that remain, and each old position's new one."""
    merged = list(incidents)
    for twin, original in twins.items():
        merged[original] = join([merged[original], merged[twin]])
    kept = np.array([number not in twins for number in range(len(merged))], dtype=bool)
    return [incident for number, incident in enumerate(merged) if number not in twins], np.cumsum(kept) - 1
