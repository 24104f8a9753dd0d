"""How a record of the same incident tends to differ from its story, as probabilities.

They are set from what is known of such files (about one link in ten is on a neighbouring block, and one in ten is
dated later), not fitted to any city. Each is divided by the rate at which the user's own file produces such a
record by chance, so the weight of a coincidence adapts to the file.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.incident_types import INCIDENT_TYPES

MINOR = "minor_assault"
VAGUE = "vague"
KINDS = (*INCIDENT_TYPES, MINOR, VAGUE)


class PlaceLevel(IntEnum):
    SAME_BLOCK = 0
    SAME_CORNER = 1
    NEXT_BLOCK = 2
    NEARBY = 3
    ON_THE_STREET = 4
    FEW_BLOCKS_ALONG = 5
    LOOKALIKE = 6
    IN_THE_AREA = 7
    IN_THE_DISTRICT = 8
    FAR_ALONG = 9
    UNKNOWN = 10
    ELSEWHERE = 11


class PlaceWeight(NamedTuple):
    likelihood: float
    square_km: float  # the ground on which a chance record would stand in this relation
    words: str


PLACES = {
    PlaceLevel.SAME_BLOCK: PlaceWeight(0.70, 0.01, "on the same block"),
    PlaceLevel.SAME_CORNER: PlaceWeight(0.70, 0.06, "at the same corner"),
    PlaceLevel.NEXT_BLOCK: PlaceWeight(0.09, 0.03, "on the next block"),
    PlaceLevel.NEARBY: PlaceWeight(0.09, 0.17, "on a street close by"),
    PlaceLevel.ON_THE_STREET: PlaceWeight(0.75, 0.0, "on the same street"),
    PlaceLevel.FEW_BLOCKS_ALONG: PlaceWeight(0.025, 0.08, "a few blocks along the street"),
    PlaceLevel.LOOKALIKE: PlaceWeight(0.015, 0.05, "at an address that is easily confused with it"),
    PlaceLevel.IN_THE_AREA: PlaceWeight(0.025, 0.9, "within 600 m"),
    PlaceLevel.IN_THE_DISTRICT: PlaceWeight(0.006, 3.4, "within 1.2 km"),
    PlaceLevel.FAR_ALONG: PlaceWeight(0.008, 0.0, "far along the same street"),
    PlaceLevel.UNKNOWN: PlaceWeight(1.0, 0.0, "with no usable address"),
    PlaceLevel.ELSEWHERE: PlaceWeight(0.01, 0.0, "elsewhere"),
}
PLACE_LIKELIHOOD = np.array([PLACES[place].likelihood for place in PlaceLevel])
PLACE_SQUARE_KM = np.array([PLACES[place].square_km for place in PlaceLevel])

SAME_KIND = 0.85
AKIN = 0.08  # kinds at least this likely can be a match; the rest can only raise a doubt
HIDDEN_AS_NO_CRIME = 0.1  # a killing as "Death Investigation"
HIDDEN_AS_A_CRIME = 0.05
_UNRELATED = 0.005
_FILED_AS = {
    "homicide": {"assault": 0.08, "weapons": 0.08, "robbery": 0.02, MINOR: 0.001},
    "assault": {MINOR: 0.3, "weapons": 0.2, "homicide": 0.08, "robbery": 0.08, "sexual": 0.04},
    "weapons": {"assault": 0.25, "vandalism": 0.08, "homicide": 0.08, "robbery": 0.04, MINOR: 0.03, "other": 0.02},
    "sexual": {"assault": 0.05, MINOR: 0.05, "burglary": 0.03, "robbery": 0.02},
    "robbery": {"assault": 0.08, "theft": 0.08, "vehicle_theft": 0.08, "burglary": 0.05, MINOR: 0.04, "weapons": 0.03},
    "burglary": {"theft": 0.12, "vandalism": 0.05, "robbery": 0.04},
    "theft": {"burglary": 0.1, "vehicle_theft": 0.08, "robbery": 0.05, "vandalism": 0.03},
    "vehicle_theft": {"theft": 0.12, "robbery": 0.08},
    "vandalism": {"burglary": 0.04, "theft": 0.04, "arson": 0.04, "weapons": 0.04},
    "arson": {"vandalism": 0.08},
}
KIND_LIKELIHOOD = np.array(
    [
        [
            SAME_KIND if told == filed else 0.05 if filed == VAGUE else _FILED_AS.get(told, {}).get(filed, _UNRELATED)
            for filed in KINDS
        ]
        for told in INCIDENT_TYPES
    ]
)


class Lag(NamedTuple):
    """How late a record may be dated, and the share of records that are over four days late."""

    days: int
    share: float


_LAGS = {"sexual": Lag(365, 0.25), "homicide": Lag(45, 0.03), "assault": Lag(14, 0.03), "weapons": Lag(7, 0.01)}
LAGS = [_LAGS.get(told, Lag(21, 0.06)) for told in INCIDENT_TYPES]
LATEST_DAYS = np.array([lag.days for lag in LAGS])
_LATE_SHARE = np.array([lag.share for lag in LAGS])
USUAL_EARLY_DAYS, USUAL_LATE_DAYS = 2, 4
MISDATED_DAYS = 1830  # a trial story's date may be the hearing's, or in the wrong year
_USUAL_GAPS = np.array([0.006, 0.04, 0.78, 0.08, 0.015, 0.012, 0.01])


def gap_likelihood(gap: NDArray, told: NDArray, *, sure: NDArray) -> NDArray:
    """For a record dated `gap` days after a story's day, which is `sure` or may have been misread."""
    size = np.maximum(np.abs(gap), 1)
    late = np.where(gap <= LATEST_DAYS[told], _LATE_SHARE[told] / (size * np.log(LATEST_DAYS[told] / 3)), 0.0)
    early = np.where(sure, 0.004, 0.15) / (size * np.log(MISDATED_DAYS / 3))
    wrong_year = (gap < -300) & (np.abs(size - np.round(size / 365.25) * 365.25) < 1.5)
    unusual = np.where(gap > 0, late, early) + 0.004 * ((wrong_year & ~sure) | (size == 7))
    usual = (gap >= -USUAL_EARLY_DAYS) & (gap <= USUAL_LATE_DAYS)
    return np.where(usual, _USUAL_GAPS[np.clip(gap + USUAL_EARLY_DAYS, 0, len(_USUAL_GAPS) - 1)], unusual)


def age_likelihood(age: NDArray) -> NDArray:
    """For a record dated `age` days before an undated story: half are fresh news, half trials and look-backs."""
    return 0.5 / ((np.maximum(age, 0) + 2) * 7.5) + 0.5 / 1100 * np.exp(-np.maximum(age, 0) / 1100)


def clock_factor(minutes: NDArray) -> NDArray:
    """For a record timed `minutes` after the story's hour. Reports and deaths come later, so early counts against."""
    return np.select([np.abs(minutes) <= 60, np.abs(minutes) <= 180, minutes > 0], [5.0, 1.2, 0.4], 0.2)
