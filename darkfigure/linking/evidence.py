"""Weigh each pair of an incident and a record: how much likelier it is if they are one incident than by chance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.linking import weights
from darkfigure.linking.candidates import NARROW_DAYS, candidate_pairs
from darkfigure.linking.claims import Claims
from darkfigure.linking.record_index import RecordIndex
from darkfigure.linking.scene import Incident
from darkfigure.linking.shelves import CELL_M, NO_DAY, Ints
from darkfigure.linking.thresholds import Pairs
from darkfigure.linking.weights import Place
from extraction.incident_types import INCIDENT_TYPES
from geo.compare import DOUBTFUL, MISSPELT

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
        claims = Claims(incidents[start : start + _BATCH], index, shift_days=shift_days)
        pairs = _compare(claims, index, *candidate_pairs(claims, index))
        if len(ruled_out):
            pairs.loc[pairs["case"].isin(index.case[list(ruled_out)]), ["agrees", "doubt", "unmeasured"]] = False
        batch = _strongest(pairs)
        batch["incident"] += start
        batches.append(batch)
    return pd.concat(batches, ignore_index=True)


def _compare(claims: Claims, index: RecordIndex, claim: Ints, row: Ints) -> pd.DataFrame:
    place, metres, similarity = _place_relation(claims, index, claim, row)
    near = (place != Place.ELSEWHERE) | (index.kind[row] == claims.type[claim])
    claim, row, place, metres, similarity = (column[near] for column in (claim, row, place, metres, similarity))
    told = claims.type[claim]
    gap, minutes, time_likelihood = _time_relation(claims, index, claim, row)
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
        narrow=claims.last_day[claim] - claims.first_day[claim] <= NARROW_DAYS,
        mostly_masked=index.mostly_placeless[index.kind[row]],
        sure_type=claims.sure_type[claim],
        rough=claims.reach[claim] > 0,
    )
    agrees = pairs.agree()
    return pd.DataFrame(
        {
            "incident": claims.incident[claim],
            "row": row,
            "case": index.case[row],
            "place": place,
            "metres": metres,
            "street_similarity": np.maximum(similarity, 0),
            "days_later": pairs.gap,
            "minutes_later": minutes,
            "kind": pairs.kind_in_a_word(),
            "narrow": pairs.narrow & (index.last_day[row] - index.day[row] < 27),
            "to_the_day": (claims.first_day[claim] == claims.last_day[claim])
            & (index.last_day[row] - index.day[row] < 2),
            "odds": odds,
            "agrees": agrees,
            "unmeasured": pairs.could_be_close(),
            "doubt": agrees | pairs.raise_doubt(),
        }
    )


def _place_relation(claims: Claims, index: RecordIndex, claim: Ints, row: Ints) -> tuple[Ints, NDArray, NDArray]:
    metres = np.hypot(claims.x[claim] - index.x[row], claims.y[claim] - index.y[row])
    # Of a bare street only the middle and the reach are known, so nothing is closer to it than "nearby".
    reach = claims.reach[claim]
    metres = np.where(reach > 0, np.maximum(metres - reach, _NEARBY_M), metres)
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
        Place.ON_THE_STREET: same_street & ~numbered & (unmeasured | ~claims.specific[claim]),
        Place.NEARBY: metres <= _NEARBY_M,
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
    likelihood = weights.gap_likelihood(gap, told, sure=claims.sure_day[claim])
    likelihood = np.where(width > 1, np.minimum(likelihood, 0.9 / width), likelihood)
    likelihood = np.where(claims.undated[claim], weights.age_likelihood(last - day) * (gap == 0), likelihood)

    timed = (claims.minute[claim] >= 0) & (index.minute[row] >= 0) & (width == 1) & (np.abs(day - first) <= 1)
    minutes = np.where(timed, (day - first) * 1440 + index.minute[row] - claims.minute[claim], np.nan)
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
    count = np.where((place == Place.ON_THE_STREET) | (place == Place.FAR_ALONG), alike["street"], count)
    return np.where(place >= Place.UNKNOWN, alike["files"], count) / index.days_held


def _strongest(pairs: pd.DataFrame) -> pd.DataFrame:
    ranked = pairs.iloc[
        np.lexsort((-pairs["odds"], ~pairs["unmeasured"], ~pairs["doubt"], ~pairs["agrees"], pairs["incident"]))
    ]
    return ranked.drop_duplicates(["incident", "case"]).groupby("incident").head(KEPT_FOR_EACH).copy()
