"""Weigh each pair of an incident and a record: how much likelier it is if they are one incident than by chance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.linking import weights
from darkfigure.linking.candidates import NARROW_DAYS, candidate_pairs
from darkfigure.linking.claims import Claims
from darkfigure.linking.record_index import CELL_M, NO_DAY, Ints, RecordIndex
from darkfigure.linking.scene import Incident
from darkfigure.linking.weights import Place
from extraction.incident_types import INCIDENT_TYPES
from geo.compare import DOUBTFUL, MISSPELT

KEPT_FOR_EACH = 6
_BATCH = 2000
_HOMICIDE = INCIDENT_TYPES.index("homicide")
_OTHER = INCIDENT_TYPES.index("other")
_SEXUAL = INCIDENT_TYPES.index("sexual")
_ODDS_TO_MATCH, _ODDS_TO_MATCH_A_KILLING = 2.0, 0.7  # nearly every killing has a record, so less evidence will do
_ODDS_FOR_A_LOOSE_MATCH = 12.0
_ODDS_TO_DOUBT = 0.35


def weigh(incidents: Sequence[Incident], index: RecordIndex, *, shift_days: int = 0) -> pd.DataFrame:
    """The strongest few cases for each incident, strongest first, with the evidence.

    `agrees` marks a pair that is good enough to match, and `doubt` one that forbids saying that there is no record.
    """
    batches = []
    for start in range(0, max(1, len(incidents)), _BATCH):
        claims = Claims(incidents[start : start + _BATCH], index, shift_days=shift_days)
        batch = _strongest(_compare(claims, index, *candidate_pairs(claims, index)))
        batch["incident"] += start
        batches.append(batch)
    return pd.concat(batches, ignore_index=True)


def _compare(claims: Claims, index: RecordIndex, claim: Ints, row: Ints) -> pd.DataFrame:
    place, metres, similarity = _place_relation(claims, index, claim, row)
    near = place != Place.ELSEWHERE
    claim, row, place, metres, similarity = (column[near] for column in (claim, row, place, metres, similarity))
    told = claims.type[claim]
    gap, minutes, time_likelihood = _time_relation(claims, index, claim, row)
    kind = weights.KIND_LIKELIHOOD[told, index.kind[row]]
    hidden = np.where(index.kind[row] == _OTHER, weights.HIDDEN_AS_NO_CRIME, weights.HIDDEN_AS_A_CRIME)
    kind = np.where((index.hides[row] >> told) & 1, np.maximum(kind, hidden), kind)
    odds = weights.PLACE_LIKELIHOOD[place] * time_likelihood * kind / _chance_a_day(index, row, place)

    narrow = claims.last_day[claim] - claims.first_day[claim] <= NARROW_DAYS
    undated_record = index.day[row] == NO_DAY
    same_kind, akin = kind == weights.SAME_KIND, kind >= weights.AKIN
    close = place <= Place.NEXT_BLOCK
    in_time = (gap >= -1) & (gap <= np.where(same_kind & close, weights.LATEST_DAYS[told], weights.USUAL_LATE_DAYS))
    needed = np.where(told == _HOMICIDE, _ODDS_TO_MATCH_A_KILLING, _ODDS_TO_MATCH)
    loose = (
        (place > Place.ON_THE_STREET) | (~same_kind & ~close) | ((gap > weights.USUAL_LATE_DAYS) & (told != _SEXUAL))
    )
    needed = np.where(loose, _ODDS_FOR_A_LOOSE_MATCH, np.where(close, needed, _ODDS_TO_MATCH))
    agrees = akin & in_time & (odds >= needed) & (place <= Place.IN_THE_AREA) & ~undated_record
    agrees &= narrow | (same_kind & (gap == 0))

    # However busy the block, a record this close forbids "no record"; so does one that could be anywhere.
    that_day = (gap >= -1) & (gap <= 1)
    that_week = (gap >= -weights.USUAL_EARLY_DAYS) & (gap <= weights.USUAL_LATE_DAYS)
    here = (place <= Place.SAME_CORNER) | (place == Place.ON_THE_STREET)
    forbids = here & ((akin & that_week) | ((kind >= 0.03) & that_day & narrow) | (same_kind & undated_record))
    forbids |= (place <= Place.NEARBY) & same_kind & that_day
    forbids |= (place == Place.UNKNOWN) & same_kind & (gap >= 0) & (gap <= np.where(told == _SEXUAL, 7, 1))
    forbids |= close & same_kind & (told == _SEXUAL) & (gap >= 0) & (gap <= weights.LATEST_DAYS[told])
    return pd.DataFrame(
        {
            "incident": claims.incident[claim],
            "row": row,
            "case": index.case[row],
            "place": place,
            "metres": metres,
            "street_similarity": np.maximum(similarity, 0),
            "days_later": np.where(undated_record, np.nan, gap),
            "minutes_later": minutes,
            "kind": np.select([same_kind, akin, kind >= 0.03], ["same", "akin", "uncertain"], "other"),
            "narrow": narrow,
            "odds": odds,
            "agrees": agrees,
            "doubt": agrees | forbids | ((odds >= _ODDS_TO_DOUBT) & (kind > 0.001)),
        }
    )


def _place_relation(claims: Claims, index: RecordIndex, claim: Ints, row: Ints) -> tuple[Ints, NDArray, NDArray]:
    metres = np.hypot(claims.x[claim] - index.x[row], claims.y[claim] - index.y[row])
    own = claims.streets[claim]
    to_street = np.max([claims.similarity(street, index.street[row]) for street in own.T], axis=0)
    to_cross = np.max([claims.similarity(street, index.cross[row]) for street in own.T], axis=0)
    similarity = np.maximum(to_street, to_cross)
    same_street = similarity >= MISSPELT
    numbered = (claims.block[claim] >= 0) & (index.block[row] >= 0)
    blocks = np.where(numbered, np.abs(claims.block[claim] - index.block[row]) // 100, np.nan)
    two_crossings = (own[:, 1] >= 0) & (to_street >= MISSPELT) & (to_cross >= MISSPELT)
    point_only = (own[:, 0] < 0) | (index.street[row] < 0)
    unmeasured = np.isnan(metres)
    relations = {
        Place.SAME_BLOCK: (same_street & (blocks == 0)) | two_crossings,
        Place.UNKNOWN: index.placeless[row],
        Place.SAME_CORNER: (~numbered & (similarity >= DOUBTFUL) & (metres <= 220)) | (point_only & (metres <= 130)),
        Place.NEXT_BLOCK: (same_street & (blocks == 1)) | ((similarity >= DOUBTFUL) & (metres <= 150)),
        Place.NEARBY: metres <= 250,
        Place.ON_THE_STREET: same_street & ~numbered & (unmeasured | ~claims.specific[claim]),
        Place.FEW_BLOCKS_ALONG: same_street & ((blocks <= 4) | (metres <= 700)),
        Place.LOOKALIKE: ((similarity >= 0) & (blocks <= 0))
        | (same_street & (blocks % 10 == 0))
        | ((similarity >= DOUBTFUL) & ~numbered & unmeasured),
        Place.IN_THE_AREA: metres <= 600,
        Place.IN_THE_DISTRICT: metres <= 1200,
        Place.FAR_ALONG: same_street,
    }
    return np.select(list(relations.values()), list(relations), Place.ELSEWHERE), metres, similarity


def _time_relation(claims: Claims, index: RecordIndex, claim: Ints, row: Ints) -> tuple[Ints, NDArray, NDArray]:
    first, last, told = claims.first_day[claim], claims.last_day[claim], claims.type[claim]
    day, last_day, reported = index.day[row], index.last_day[row], index.reported_day[row]
    gap = np.maximum(day - last, 0) + np.minimum(last_day - first, 0)
    gap = np.where((reported >= first) & (reported <= last), 0, gap)
    width = (last - first + 1) + np.minimum(last_day - day, NARROW_DAYS)
    likelihood = weights.gap_likelihood(gap, told)
    likelihood = np.where(width > 1, np.minimum(likelihood, 0.9 / width), likelihood)
    likelihood = np.where(claims.undated[claim], weights.age_likelihood(last - day) * (gap == 0), likelihood)

    timed = (claims.minute[claim] >= 0) & (index.minute[row] >= 0) & (width == 1) & (np.abs(day - first) <= 1)
    minutes = np.where(timed, (day - first) * 1440 + index.minute[row] - claims.minute[claim], np.nan)
    # Stories often give the right hour and the day before or after: "late Friday" for 1 a.m. on Saturday.
    on_the_clock = (minutes + 720) % 1440 - 720
    factor = weights.clock_factor(np.where(np.abs(on_the_clock) <= 60, on_the_clock, minutes))
    likelihood = np.where(np.abs(minutes) <= 180, np.maximum(likelihood, 0.78), likelihood)
    return gap, minutes, likelihood * np.where(timed, factor, 1.0)


def _chance_a_day(index: RecordIndex, row: Ints, place: Ints) -> NDArray:
    """How many records of this kind stand in this relation to the place on an ordinary day."""
    alike = {name: counts[row] for name, counts in index.alike.items()}
    a_square_km = np.where(index.cell[row] >= 0, alike["cell"] / (CELL_M / 1000) ** 2, alike["place"] / 0.03)
    count = np.maximum(alike["place"], a_square_km * weights.PLACE_SQUARE_KM[place])
    count = np.where((place == Place.ON_THE_STREET) | (place == Place.FAR_ALONG), alike["street"], count)
    return np.where(place == Place.UNKNOWN, alike["files"], count) / index.days_held


def _strongest(pairs: pd.DataFrame) -> pd.DataFrame:
    ranked = pairs.iloc[np.lexsort((-pairs["odds"], ~pairs["doubt"], ~pairs["agrees"], pairs["incident"]))]
    return ranked.drop_duplicates(["incident", "case"]).groupby("incident").head(KEPT_FOR_EACH).copy()
