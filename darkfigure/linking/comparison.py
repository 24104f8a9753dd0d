"""Weigh each pair of an incident and a record: how much likelier it is if they are one incident than by chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.incidents.scenes import Incident
from darkfigure.linking import weights
from darkfigure.linking.candidates import NARROW_DAYS, Searches, candidate_pairs
from darkfigure.linking.record_index import CELL_M, NO_DAY, Ints, RecordIndex
from darkfigure.linking.weights import (
    AKIN,
    KINDS,
    LATEST_DAYS,
    SAME_KIND,
    USUAL_EARLY_DAYS,
    USUAL_LATE_DAYS,
    PlaceLevel,
)
from extraction.incident_types import INCIDENT_TYPES
from geo.addresses.similarity import DOUBTFUL, MISSPELT

Flags = NDArray[np.bool_]

_ODDS_TO_MATCH = 2.0
_ODDS_WITH_ONE_FLAW = 3.5
_ODDS_WITH_MORE_FLAWS = 12.0
_EASE_FOR_A_KILLING = 0.4  # nearly every killing has a record, so less evidence will do
_ODDS_TO_DOUBT = 0.35
_UNCERTAIN_KIND = 0.03
_HOMICIDE, _ASSAULT, _SEXUAL = (KINDS.index(name) for name in ("homicide", "assault", "sexual"))
_GUNFIRE = [KINDS.index(name) for name in ("homicide", "assault", "weapons")]


@dataclass(frozen=True, kw_only=True)
class Pairs:
    """Each field has a value for each pair of a search and a record."""

    told: NDArray  # the story's type and the record's kind, as positions in KINDS
    filed: NDArray
    place: NDArray
    metres: NDArray
    gap: NDArray  # days by which the record is later; NaN for an undated record
    minutes: NDArray
    record_minute: NDArray
    kind: NDArray  # how likely the story's type is to be filed as the record's
    odds: NDArray
    narrow: Flags  # the story dates it to within a month
    sure_type: Flags
    mostly_masked: Flags  # the files give no place for most records of this kind
    rough: Flags  # the story gives only the street

    @property
    def _same_kind(self) -> Flags:
        return self.kind == SAME_KIND

    @property
    def _here(self) -> Flags:
        return (self.place <= PlaceLevel.SAME_CORNER) | (self.place == PlaceLevel.ON_THE_STREET)

    @property
    def _that_night(self) -> Flags:
        small_hours = (self.record_minute >= 0) & (self.record_minute < 360)
        return self.narrow & ((self.gap == 0) | ((self.gap == 1) & small_hours) | (np.abs(self.minutes) <= 180))

    def _within(self, earliest: int, latest: int | NDArray) -> Flags:
        return (self.gap >= earliest) & (self.gap <= latest)

    def kind_in_a_word(self) -> NDArray:
        levels = [self._same_kind, self.kind >= AKIN, self.kind >= _UNCERTAIN_KIND]
        return np.select(levels, ["same", "akin", "uncertain"], "other")

    def agree(self) -> Flags:
        close = self.place <= PlaceLevel.NEXT_BLOCK
        latest = np.where(self._same_kind & close, LATEST_DAYS[self.told], USUAL_LATE_DAYS)
        flaws = (~close).astype(int) + ~self._same_kind + (self.gap > 1) + (self.place == PlaceLevel.IN_THE_AREA)
        flaws += (self.gap > USUAL_LATE_DAYS) & (self.told != _SEXUAL)
        flaws += self.minutes < -180
        needed = np.select([flaws == 0, flaws == 1], [_ODDS_TO_MATCH, _ODDS_WITH_ONE_FLAW], _ODDS_WITH_MORE_FLAWS)
        needed = needed * np.where((self.told == _HOMICIDE) & self._same_kind, _EASE_FOR_A_KILLING, 1)
        agrees = (self.kind >= AKIN) & self._within(-1, latest) & (self.odds >= needed)
        # A story of someone wounded and a record of someone killed: the victim may have died, but a person must say.
        agrees &= ~((self.told == _ASSAULT) & (self.filed == _HOMICIDE) & self.sure_type)
        agrees &= (self.place <= PlaceLevel.IN_THE_AREA) & (~self.rough | (self.place == PlaceLevel.ON_THE_STREET))
        return agrees & (self.narrow | (self._same_kind & (self.gap == 0) & self._here))

    def could_be_close(self) -> Flags:
        """Records of that type and time whose distance is unknown, because the story's place could not be found."""
        return np.isnan(self.metres) & self._same_kind & self._that_night & ~(np.abs(self.minutes) > 180)

    def raise_doubt(self) -> Flags:
        """By the odds; and, however busy the place, where a reader who saw the record would take it for the same."""
        akin, uncertain = self.kind >= AKIN, self.kind >= _UNCERTAIN_KIND
        that_day = self._within(-1, 1) & self.narrow
        that_night = self._that_night
        other_hour = np.abs(self.minutes) > 180
        sexual = self._same_kind & (self.told == _SEXUAL)
        gunfire = np.isin(self.told, _GUNFIRE) & np.isin(self.filed, _GUNFIRE)
        masked = (self.place == PlaceLevel.UNKNOWN) & self._same_kind
        rules = [
            (self.odds >= _ODDS_TO_DOUBT) & (self.kind > 0.001),
            self._here & akin & self._within(-USUAL_EARLY_DAYS, USUAL_LATE_DAYS),
            self._here & uncertain & that_day,
            self._here & self._same_kind & np.isnan(self.gap),
            (self.place <= PlaceLevel.NEARBY) & akin & that_day & (self._same_kind | ~other_hour),
            (self.metres <= 150) & uncertain & that_night & ~other_hour,
            # The wounded run or are driven, and shots are reported from where they were heard.
            (self.metres <= 1000) & gunfire & that_night & ~other_hour,
            (self.metres <= 2500) & gunfire & (np.abs(self.minutes) <= 30),
            masked & self._within(0, np.where(sexual, 7, 1)),
            masked & self.mostly_masked & self._within(-1, LATEST_DAYS[self.told]),
            (self.place <= PlaceLevel.NEXT_BLOCK) & sexual & self._within(0, np.where(self._here, 180, 21)),
        ]
        return np.any(rules, axis=0)


KEPT_FOR_EACH = 6
_BATCH = 4000
_NEARBY_M = 250
_OTHER = INCIDENT_TYPES.index("other")


def weigh(
    incidents: Sequence[Incident], index: RecordIndex, *, shift_days: int = 0, ruled_out: Sequence[int] = ()
) -> pd.DataFrame:
    """The strongest few cases for each incident, strongest first, with the evidence.

    `agrees` marks a pair that is good enough to match, and `doubt` one that forbids saying that there is no record.
    """
    batches = []
    for start in range(0, max(1, len(incidents)), _BATCH):
        searches = Searches(incidents[start : start + _BATCH], index, shift_days=shift_days)
        pairs = _compare(searches, index, *candidate_pairs(searches, index))
        if len(ruled_out):
            pairs.loc[pairs["case"].isin(index.case[list(ruled_out)]), ["agrees", "doubt", "unmeasured"]] = False
        batch = _strongest(pairs)
        batch["incident"] += start
        batches.append(batch)
    return pd.concat(batches, ignore_index=True)


def weigh_records(incident: Incident, index: RecordIndex, rows: Sequence[int]) -> pd.DataFrame:
    """The evidence for each of these rows, however unlike the incident it is."""
    searches = Searches([incident], index)
    search, row = np.repeat(np.arange(len(searches)), len(rows)), np.tile(np.array(rows, dtype=np.int64), len(searches))
    pairs = _compare(searches, index, search, row, every=True)
    return pairs.sort_values("odds", ascending=False).drop_duplicates("row")


def _compare(searches: Searches, index: RecordIndex, search: Ints, row: Ints, *, every: bool = False) -> pd.DataFrame:
    place, metres, similarity = _place_relation(searches, index, search, row)
    near = every | (place != PlaceLevel.ELSEWHERE) | (index.kind[row] == searches.type[search])
    search, row, place, metres, similarity = (column[near] for column in (search, row, place, metres, similarity))
    told = searches.type[search]
    gap, minutes, time_likelihood = _time_relation(searches, index, search, row)
    kind = weights.KIND_LIKELIHOOD[told, index.kind[row]]
    hidden = np.where(index.kind[row] == _OTHER, weights.HIDDEN_AS_NO_CRIME, weights.HIDDEN_AS_A_CRIME)
    kind = np.where((index.hides[row] >> told) & 1, np.maximum(kind, hidden), kind)
    odds = weights.PLACE_LIKELIHOOD[place] * time_likelihood * kind / _chance_a_day(index, row, place)

    pairs = Pairs(
        told=told,
        filed=index.kind[row],
        place=place,
        metres=metres,
        gap=np.where(index.day[row] == NO_DAY, np.nan, gap),
        minutes=minutes,
        record_minute=index.minute[row],
        kind=kind,
        odds=odds,
        narrow=searches.last_day[search] - searches.first_day[search] <= NARROW_DAYS,
        mostly_masked=index.mostly_placeless[index.kind[row]],
        sure_type=searches.sure_type[search],
        rough=searches.reach[search] > 0,
    )
    agrees = pairs.agree()
    return pd.DataFrame(
        {
            "incident": searches.incident[search],
            "row": row,
            "case": index.case[row],
            "place": place,
            "metres": metres,
            "street_similarity": np.maximum(similarity, 0),
            "days_later": pairs.gap,
            "minutes_later": minutes,
            "kind": pairs.kind_in_a_word(),
            "narrow": pairs.narrow & (index.last_day[row] - index.day[row] < 27),
            "to_the_day": (searches.first_day[search] == searches.last_day[search])
            & (index.last_day[row] - index.day[row] < 2),
            "odds": odds,
            "agrees": agrees,
            "unmeasured": pairs.could_be_close(),
            "doubt": agrees | pairs.raise_doubt(),
        }
    )


def _place_relation(searches: Searches, index: RecordIndex, search: Ints, row: Ints) -> tuple[Ints, NDArray, NDArray]:
    metres = np.hypot(searches.x[search] - index.x[row], searches.y[search] - index.y[row])
    # Of a bare street only the middle and the reach are known, so nothing is closer to it than "nearby".
    reach = searches.reach[search]
    metres = np.where(reach > 0, np.maximum(metres - reach, _NEARBY_M), metres)
    own = searches.streets[search]
    to_street = np.max([searches.similarity(street, index.street[row]) for street in own.T], axis=0)
    to_cross = np.max([searches.similarity(street, index.cross[row]) for street in own.T], axis=0)
    similarity = np.maximum(to_street, to_cross)
    same_street = similarity >= MISSPELT
    numbered = (searches.block[search] >= 0) & (index.block[row] >= 0)
    blocks = np.where(numbered, np.abs(searches.block[search] - index.block[row]) // 100, np.nan)
    two_crossings = (own[:, 1] >= 0) & (to_street >= MISSPELT) & (to_cross >= MISSPELT)
    point_only = (own[:, 0] < 0) | (index.street[row] < 0)
    unmeasured = np.isnan(metres)
    relations = {
        PlaceLevel.SAME_BLOCK: (same_street & (blocks == 0)) | two_crossings,
        PlaceLevel.UNKNOWN: index.placeless[row],
        PlaceLevel.SAME_CORNER: (~numbered & (similarity >= DOUBTFUL) & (metres <= 220))
        | (point_only & (metres <= 130)),
        PlaceLevel.NEXT_BLOCK: (same_street & (blocks == 1)) | ((similarity >= DOUBTFUL) & (metres <= 150)),
        PlaceLevel.ON_THE_STREET: same_street & ~numbered & (unmeasured | ~searches.specific[search]),
        PlaceLevel.NEARBY: metres <= _NEARBY_M,
        PlaceLevel.FEW_BLOCKS_ALONG: same_street & ((blocks <= 4) | (metres <= 700)),
        PlaceLevel.LOOKALIKE: ((similarity >= 0) & (blocks <= 0))
        | (same_street & (blocks % 10 == 0))
        | ((similarity >= DOUBTFUL) & ~numbered & unmeasured),
        PlaceLevel.IN_THE_AREA: metres <= 600,
        PlaceLevel.IN_THE_DISTRICT: metres <= 1200,
        PlaceLevel.FAR_ALONG: same_street,
    }
    return np.select(list(relations.values()), list(relations), PlaceLevel.ELSEWHERE), metres, similarity


def _time_relation(searches: Searches, index: RecordIndex, search: Ints, row: Ints) -> tuple[Ints, NDArray, NDArray]:
    first, last, told = searches.first_day[search], searches.last_day[search], searches.type[search]
    day, last_day, reported = index.day[row], index.last_day[row], index.reported_day[row]
    gap = np.maximum(day - last, 0) + np.minimum(last_day - first, 0)
    gap = np.where((reported >= first) & (reported <= last), 0, gap)
    width = (last - first + 1) + np.minimum(last_day - day, NARROW_DAYS)
    likelihood = weights.gap_likelihood(gap, told, sure=searches.sure_day[search])
    likelihood = np.where(width > 1, np.minimum(likelihood, 0.9 / width), likelihood)
    likelihood = np.where(searches.undated[search], weights.age_likelihood(last - day) * (gap == 0), likelihood)

    timed = (searches.minute[search] >= 0) & (index.minute[row] >= 0) & (width == 1) & (np.abs(day - first) <= 1)
    minutes = np.where(timed, (day - first) * 1440 + index.minute[row] - searches.minute[search], np.nan)
    # Stories often give the right hour and the day before or after: "late Friday" for 1 a.m. on Saturday.
    on_the_clock = (minutes + 720) % 1440 - 720
    factor = weights.clock_factor(np.where(np.abs(on_the_clock) <= 180, on_the_clock, minutes))
    likelihood = np.where(np.abs(minutes) <= 180, np.maximum(likelihood, 0.78), likelihood)
    return gap, minutes, likelihood * np.where(timed, factor, 1.0)


def _chance_a_day(index: RecordIndex, row: Ints, place: Ints) -> NDArray:
    """How many records of this kind stand in this relation to the place on an ordinary day."""
    alike = {name: counts[row] for name, counts in index.alike.items()}
    a_square_km = np.where(index.cell[row] >= 0, alike["cell"] / (CELL_M / 1000) ** 2, alike["place"] / 0.03)
    count = np.maximum(alike["place"], a_square_km * weights.PLACE_SQUARE_KM[place])
    count = np.where((place == PlaceLevel.ON_THE_STREET) | (place == PlaceLevel.FAR_ALONG), alike["street"], count)
    return np.where(place >= PlaceLevel.UNKNOWN, alike["files"], count) / index.days_held


def _strongest(pairs: pd.DataFrame) -> pd.DataFrame:
    ranked = pairs.iloc[
        np.lexsort((-pairs["odds"], ~pairs["unmeasured"], ~pairs["doubt"], ~pairs["agrees"], pairs["incident"]))
    ]
    return ranked.drop_duplicates(["incident", "case"]).groupby("incident").head(KEPT_FOR_EACH).copy()
