"""Give every incident its candidates, their probabilities and a status, and each record to at most one incident."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.incidents.merging import join, same_incident_probability
from darkfigure.incidents.scenes import Incident
from darkfigure.incidents.towns import Towns
from darkfigure.linking.candidates import Searches, candidate_pairs
from darkfigure.linking.comparison import compare
from darkfigure.linking.coverage_gate import CoverageGate
from darkfigure.linking.doubts import Doubts, doubts_about
from darkfigure.linking.explanation import as_links
from darkfigure.linking.model import adapt, odds_of, probabilities
from darkfigure.linking.record_index import THREADS, RecordIndex
from darkfigure.linking.status import MATCH, Decision, decide
from darkfigure.linking.weights import LinkWeights, fitted_weights
from darkfigure.police.coverage import FileCoverage
from darkfigure.schema import Columns
from geo.geocoding.geocoder import Geocoder

SHIFT_DAYS = 364  # a whole number of weeks, so that weekday and season stay

_NEAR_BATCH, _FAR_BATCH = 4000, 250  # incidents; few enough that their pairs stay in the processor's cache
_CANDIDATES, _LINKS_KEPT = 40, 6
_BEYOND_CHANCE_ODDS = _SURE_TOWN_ODDS = 20.0
_CERTAIN_ODDS = 50.0
_CHANCE_SAMPLE = 1000
_WORTH_A_LOOK, _WORTH_SHOWING_ODDS = 0.02, 0.001
_SHARED_RECORD_ODDS = 10  # how much likelier two accounts are to be one incident when one record fits both


@dataclass(frozen=True)
class Linkage:
    incidents: list[Incident]  # fewer than were given, where two proved to be one
    decisions: list[Decision]
    links: pd.DataFrame  # rows of `LINKS`; `incident` is a position in `incidents`
    weights: LinkWeights


class Linker:
    def __init__(self, records: Columns, geocoder: Geocoder, coverage: Sequence[FileCoverage], towns: Towns) -> None:
        self.records = RecordIndex(records)
        self.geocoder = geocoder
        self.gate = CoverageGate(self.records, geocoder.index, coverage)
        self.towns = towns

    def link(self, incidents: Sequence[Incident], verdicts: Mapping[int, int | None] = {}) -> Linkage:
        """Link a whole study. `verdicts` has the record's row, or None, for the mentions that reviewers have judged."""
        fitted = fitted_weights()
        pairs = self._candidates_as_far_as_needed(incidents, fitted)
        self.towns.learn(incidents, set(pairs["incident"][pairs["odds"] >= _BEYOND_CHANCE_ODDS].tolist()))
        doubts = self.doubts(incidents)
        pairs = _in_this_town(pairs, doubts)
        judged = {
            number: None if (row := verdicts[scene.mention]) is None else int(self.records.case[row])
            for number, incident in enumerate(incidents if verdicts else ())
            for scene in incident.scenes
            if scene.mention in verdicts
        }
        covered = ~doubts.outside().any(axis="columns").to_numpy()
        weights = adapt(fitted, pairs, doubts.odds, covered, judged)
        pairs["odds"] = odds_of(pairs, weights)

        merged = list(incidents)
        repeats = _share_out(incidents, pairs, doubts, weights)
        for repeat, original in repeats.items():
            merged[original] = join([merged[original], merged[repeat]])
        kept = np.array([number not in repeats for number in range(len(merged))], dtype=bool)
        pairs = pairs[kept[pairs["incident"]]].assign(incident=lambda rest: (np.cumsum(kept) - 1)[rest["incident"]])
        rows = np.flatnonzero(kept)
        doubts = Doubts(
            doubts.odds.take(rows), [doubts.reasons[row] for row in rows], [doubts.elsewhere[row] for row in rows]
        )
        return self._conclude([merged[row] for row in rows], pairs, doubts, weights)

    def relink(
        self,
        incidents: list[Incident],
        weights: LinkWeights,
        *,
        ruled_out: Sequence[Sequence[int]],
        held: Sequence[Sequence[int]],
        taken: Sequence[int],
    ) -> Linkage:
        """Some incidents of a built study, each as if it were the only one.

        For each, a reviewer has `ruled_out` some rows, and it `held` some of those that the build has `taken`.
        """
        doubts = self.doubts(incidents)
        pairs = _in_this_town(self.candidates(incidents, weights), doubts)

        def among(rows: Sequence[Sequence[int]]) -> NDArray:
            own = [(number, self.records.case[row]) for number, some in enumerate(rows) for row in some]
            return pd.MultiIndex.from_frame(pairs[["incident", "case"]]).isin(own)

        is_taken = pairs["case"].isin(self.records.case[list(taken)]) & ~among(held)
        pairs["odds"] = pairs["odds"].where(~is_taken, np.minimum(pairs["odds"], weights.missing_share) / 2)
        pairs.loc[among(ruled_out), "odds"] = 0.0
        return self._conclude(incidents, pairs, doubts, weights)

    def compare(self, incident: Incident, rows: Sequence[int], weights: LinkWeights) -> pd.DataFrame:
        """The evidence for each of these rows, however unlike the incident it is."""
        searches = Searches([incident], self.records, self.geocoder)
        search, row = np.repeat(np.arange(len(searches)), len(rows)), np.tile(np.array(rows, np.int64), len(searches))
        pairs = compare(searches, self.records, search, row)
        pairs = pairs.assign(odds=odds_of(pairs, weights), probability=0.0)
        return as_links(pairs.sort_values("odds", ascending=False).drop_duplicates("row"))

    def _candidates_as_far_as_needed(self, incidents: Sequence[Incident], weights: LinkWeights) -> pd.DataFrame:
        """Distant records are most of the work, and cannot rival a near one that is certain and that no other wants."""
        near = self.candidates(incidents, weights, far=False)
        wanted = near[near["odds"] >= 1]
        settled = wanted["incident"][(wanted["odds"] >= _CERTAIN_ODDS) & ~wanted["case"].duplicated(keep=False)]
        rest = np.setdiff1d(np.arange(len(incidents)), settled)
        wide = self.candidates([incidents[number] for number in rest], weights)
        found = [near[near["incident"].isin(settled)], wide.assign(incident=rest[wide["incident"]])]
        return pd.concat(found).sort_values("incident", kind="stable", ignore_index=True)

    def candidates(
        self, incidents: Sequence[Incident], weights: LinkWeights, *, shift_days: int = 0, far: bool = True
    ) -> pd.DataFrame:
        """The strongest cases for each incident, strongest first, each by its strongest row and search."""

        def strongest(start: int, searches: Searches) -> pd.DataFrame:
            pairs = compare(searches, self.records, *candidate_pairs(searches, self.records, far=far))
            pairs["odds"] = odds_of(pairs, weights)
            pairs["incident"] += start
            ranked = pairs[["incident", "case"]].take(np.lexsort((-pairs["odds"], pairs["incident"])))
            return pairs.take(ranked.drop_duplicates().groupby("incident").head(_CANDIDATES).index)

        size = _FAR_BATCH if far else _NEAR_BATCH
        starts = range(0, max(1, len(incidents)), size)
        batches = (
            Searches(incidents[at : at + size], self.records, self.geocoder, shift_days=shift_days) for at in starts
        )
        with ThreadPoolExecutor(THREADS) as threads:
            return pd.concat(threads.map(strongest, starts, batches), ignore_index=True)

    def doubts(self, incidents: Sequence[Incident]) -> Doubts:
        return doubts_about(incidents, self.gate.check(incidents), self.towns, self.records)

    def _conclude(
        self, incidents: list[Incident], pairs: pd.DataFrame, doubts: Doubts, weights: LinkWeights
    ) -> Linkage:
        found = probabilities(pairs["incident"].to_numpy(), pairs["odds"].to_numpy(), doubts.odds, weights)
        pairs = pairs.assign(probability=found.pairs).sort_values(["incident", "odds"], ascending=[True, False])
        # One that a reviewer ruled out has no odds at all, and stays so that the reviewer sees it.
        shown = pairs[(pairs["odds"] >= _WORTH_SHOWING_ODDS) | (pairs["odds"] == 0)]
        links = as_links(shown.groupby("incident").head(_LINKS_KEPT))
        return Linkage(
            incidents, decide(incidents, links, found, doubts, weights.missing_share, self.towns), links, weights
        )

    def chance_rate(self, linkage: Linkage) -> tuple[int, int]:
        """Move incidents a year from their true dates and link again. Return how many matched, of how many tried."""
        step = max(1, len(linkage.incidents) // _CHANCE_SAMPLE)
        decided = zip(linkage.incidents[::step], linkage.decisions[::step], strict=True)
        waiting = [one for one, decision in decided if not decision.elsewhere and one.dated.day is not None]
        matched = tried = 0
        for shift in -SHIFT_DAYS, SHIFT_DAYS:
            fits = [self.covers(incident, 0) and self.covers(incident, shift) for incident in waiting]
            moved = [incident for incident, fit in zip(waiting, fits, strict=True) if fit]
            waiting = [incident for incident, fit in zip(waiting, fits, strict=True) if not fit]
            pairs = self.candidates(moved, linkage.weights, shift_days=shift)
            found = probabilities(
                pairs["incident"].to_numpy(), pairs["odds"].to_numpy(), self.doubts(moved).odds, linkage.weights
            )
            # The true record is still there a year away, and finding it is no coincidence.
            matched += pairs["incident"][(found.pairs >= MATCH) & (pairs["days_later"] != -shift)].nunique()
            tried += len(moved)
        return matched, tried

    def covers(self, incident: Incident, shift: int) -> bool:
        day, files = (incident.dated.day or 0) + shift, self.gate.files
        return not files.why_not(files.every_file, incident.type, (day, day))


def _in_this_town(pairs: pd.DataFrame, doubts: Doubts) -> pd.DataFrame:
    """A story that is surely of another town has no record here, however well one fits, unless it quotes its number."""
    elsewhere = doubts.odds["town"].to_numpy()[pairs["incident"]] >= _SURE_TOWN_ODDS
    return pairs[~elsewhere | (pairs["case_number"] > 0)].reset_index(drop=True)


def _share_out(
    incidents: Sequence[Incident], pairs: pd.DataFrame, doubts: Doubts, weights: LinkWeights
) -> dict[int, int]:
    """A record that one incident holds is another's only if the two are one, so its odds for the other are lowered.

    Return the incidents that prove to repeat another, with that other.
    """
    incident, odds = pairs["incident"].to_numpy(), pairs["odds"].to_numpy().copy()
    found = probabilities(incident, odds, doubts.odds, weights).pairs
    rest = np.where(found > 0, odds * (1 - found) / np.maximum(found, 1e-300), 1)  # the odds of all other explanations
    holders: dict[int, int] = {}
    holding: set[int] = set()
    repeats: dict[int, int] = {}
    order = np.flatnonzero(found >= _WORTH_A_LOOK)
    order = order[np.argsort(-odds[order], kind="stable")]
    cases = pairs["case"].to_numpy()
    for pair in order[found[order] >= MATCH].tolist():
        if incident[pair] not in holding and holders.setdefault(cases[pair], incident[pair]) == incident[pair]:
            holding.add(incident[pair])
    for pair in order.tolist():
        number, holder = int(incident[pair]), int(holders.get(cases[pair], incident[pair]))
        if holder != number:
            alone = same_incident_probability(incidents[number], incidents[holder])
            same = alone * _SHARED_RECORD_ODDS / (alone * _SHARED_RECORD_ODDS + 1 - alone)
            odds[pair] *= same
            if same >= 0.5 and odds[pair] / (odds[pair] + rest[pair]) >= MATCH and number not in holding:
                repeats.setdefault(number, holder)
            else:
                odds[pair] = min(odds[pair], rest[pair] * same)
    pairs["odds"] = odds
    return repeats
