"""Give every incident a status, a reason and its links, and each record to at most one incident."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from darkfigure.incidents.merging import closeness, hours_differ, join
from darkfigure.incidents.scenes import Incident
from darkfigure.incidents.towns import Towns
from darkfigure.linking.comparison import weigh, weigh_records
from darkfigure.linking.explanation import Link, describe
from darkfigure.linking.jurisdiction import Jurisdiction
from darkfigure.linking.record_index import RecordIndex
from darkfigure.linking.status import Decision, decide, withhold_repeats
from darkfigure.linking.weights import PlaceLevel
from darkfigure.police.coverage import CoverageCheck, FileCoverage
from darkfigure.schema import Columns
from darkfigure.statuses import MATCHED
from geo.geocoding.street_index import StreetIndex

_CLEAR_LEAD = 4.0


def assign(incidents: Sequence[Incident], links: pd.DataFrame) -> tuple[dict[int, int], dict[int, int]]:
    """Strongest pairs first. Return each matched incident's link, and each duplicate's original.

    A duplicate is an account that merging missed, shown up by its agreeing with a record that another already has.
    """
    chosen: dict[int, int] = {}
    duplicates: dict[int, int] = {}
    holders: dict[int, int] = {}
    rivals: dict[int, float] = defaultdict(float)
    vague = links[~links["narrow"] & (links["kind"] == "same")]
    for incident, odds in zip(vague["incident"].tolist(), vague["odds"].tolist(), strict=True):
        rivals[incident] += odds
    agreeing = links[links["agrees"]].sort_values("odds", ascending=False, kind="stable")
    columns = (agreeing[name].tolist() for name in ("incident", "case", "odds", "narrow", "place"))
    for link, incident, case, odds, narrow, place in zip(agreeing.index.tolist(), *columns, strict=True):
        if incident in chosen or incident in duplicates:
            continue
        if not narrow and odds < _CLEAR_LEAD * (rivals[incident] - odds):
            continue  # with no day to go by, the block's other records are nearly as likely
        if case not in holders:
            chosen[incident], holders[case] = link, incident
        elif place <= PlaceLevel.ON_THE_STREET and _may_be_one(incidents[incident], incidents[holders[case]]):
            duplicates[incident] = holders[case]
    return chosen, duplicates


def surely_another(incident: Incident, holder: Incident) -> bool:
    """Whether the news itself sets two incidents apart, so that one's record says nothing about the other."""
    a, b = incident.dated, holder.dated
    if closeness(incident.lead, holder.lead) or not (incident.lead.is_specific and holder.lead.is_specific):
        return hours_differ(a, b) and bool(incident.articles & holder.articles)
    return a.day != b.day or hours_differ(a, b)


def _may_be_one(incident: Incident, holder: Incident) -> bool:
    if incident.type != holder.type and {incident.type, holder.type} != {"homicide", "assault"}:
        return False
    if incident.lead.from_table and holder.lead.from_table:
        return False
    if incident.type != holder.type and not closeness(incident.lead, holder.lead):
        return False
    return not (hours_differ(incident.dated, holder.dated) and incident.articles & holder.articles)


SHIFT_DAYS = 364  # a whole number of weeks, so that weekday and season stay
_BEYOND_CHANCE_ODDS = 20.0
_CHANCE_SAMPLE = 1000


@dataclass(frozen=True)
class Linkage:
    incidents: list[Incident]  # fewer than were given, where two proved to be one
    decisions: list[Decision]
    links: pd.DataFrame  # the evidence for each pair; `incident` is a position in `incidents`


@dataclass(frozen=True)
class Linker:
    records: RecordIndex
    coverage: CoverageCheck
    jurisdiction: Jurisdiction
    towns: Towns

    @classmethod
    def of(cls, records: Columns, streets: StreetIndex, coverage: Sequence[FileCoverage], towns: Towns) -> "Linker":
        index = RecordIndex(records)
        return cls(index, CoverageCheck(coverage), Jurisdiction(index, streets), towns)

    def compare(self, incident: Incident, rows: Sequence[int]) -> pd.DataFrame:
        return weigh_records(incident, self.records, rows)

    def link(
        self,
        incidents: Sequence[Incident],
        *,
        ruled_out: Sequence[int] = (),
        taken: Sequence[int] = (),
        settled: Sequence[tuple[Incident, Decision]] = (),
    ) -> Linkage:
        """`ruled_out` are records that a reviewer has rejected, and `taken` those of other incidents, both as rows.

        `settled` are incidents already decided, of which these may be a second telling.
        """
        links = weigh(incidents, self.records, ruled_out=ruled_out)
        links.loc[links["case"].isin(self.records.case[list(taken)]), "agrees"] = False
        sure = links["agrees"] & (links["odds"] >= _BEYOND_CHANCE_ODDS)
        self.towns.learn(incidents, set(links["incident"][sure].tolist()))
        away = np.array([bool(self.towns.other_town(incident)) for incident in incidents], dtype=bool)
        links["agrees"] &= sure | ~away[links["incident"]]
        chosen, duplicates = assign(incidents, links)
        links["linked"] = links.index.isin(list(chosen.values()))
        links["taken"] = links["case"].isin(links["case"][links["linked"]]) & ~links["linked"]
        merged, numbers = _fold(incidents, duplicates)
        links = links[~links["incident"].isin(list(duplicates))].assign(incident=lambda kept: numbers[kept["incident"]])
        decisions = self._decide(merged, links)
        settled = [pair for pair in settled if not pair[1].rows or not set(pair[1].rows) <= set(ruled_out)]
        decisions += [decision for _, decision in settled]
        withhold_repeats([*merged, *(incident for incident, _ in settled)], decisions, among=len(merged))
        return Linkage(merged, decisions[: len(merged)], links)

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
                jurisdiction=self.jurisdiction,
            )
            for number, incident in enumerate(incidents)
        ]

    def chance_rate(self, linkage: Linkage) -> tuple[int, int]:
        """Move incidents a year from their true dates and link again. Return how many matched, of how many tried."""
        step = max(1, len(linkage.incidents) // _CHANCE_SAMPLE)
        pairs = zip(linkage.incidents[::step], linkage.decisions[::step], strict=True)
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


def _fold(incidents: Sequence[Incident], duplicates: dict[int, int]) -> tuple[list[Incident], np.ndarray]:
    """Join each duplicate to its original. Return the incidents that remain, and each old position's new one."""
    merged = list(incidents)
    for duplicate, original in duplicates.items():
        merged[original] = join([merged[original], merged[duplicate]])
    kept = np.array([number not in duplicates for number in range(len(merged))], dtype=bool)
    return [incident for number, incident in enumerate(merged) if number not in duplicates], np.cumsum(kept) - 1
