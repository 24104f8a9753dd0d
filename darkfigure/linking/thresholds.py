"""When the evidence for a pair is enough for a match, and when it is enough to forbid "No record found"."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from darkfigure.linking.weights import AKIN, KINDS, LATEST_DAYS, SAME_KIND, USUAL_EARLY_DAYS, USUAL_LATE_DAYS, Place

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
    """Each field has a value for each pair of a claim and a record."""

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
        return (self.place <= Place.SAME_CORNER) | (self.place == Place.ON_THE_STREET)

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
        close = self.place <= Place.NEXT_BLOCK
        latest = np.where(self._same_kind & close, LATEST_DAYS[self.told], USUAL_LATE_DAYS)
        flaws = (~close).astype(int) + ~self._same_kind + (self.gap > 1) + (self.place == Place.IN_THE_AREA)
        flaws += (self.gap > USUAL_LATE_DAYS) & (self.told != _SEXUAL)
        flaws += self.minutes < -180
        needed = np.select([flaws == 0, flaws == 1], [_ODDS_TO_MATCH, _ODDS_WITH_ONE_FLAW], _ODDS_WITH_MORE_FLAWS)
        needed = needed * np.where((self.told == _HOMICIDE) & self._same_kind, _EASE_FOR_A_KILLING, 1)
        agrees = (self.kind >= AKIN) & self._within(-1, latest) & (self.odds >= needed)
        # A story of someone wounded and a record of someone killed: the victim may have died, but a person must say.
        agrees &= ~((self.told == _ASSAULT) & (self.filed == _HOMICIDE) & self.sure_type)
        agrees &= (self.place <= Place.IN_THE_AREA) & (~self.rough | (self.place == Place.ON_THE_STREET))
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
        masked = (self.place == Place.UNKNOWN) & self._same_kind
        rules = [
            (self.odds >= _ODDS_TO_DOUBT) & (self.kind > 0.001),
            self._here & akin & self._within(-USUAL_EARLY_DAYS, USUAL_LATE_DAYS),
            self._here & uncertain & that_day,
            self._here & self._same_kind & np.isnan(self.gap),
            (self.place <= Place.NEARBY) & akin & that_day & (self._same_kind | ~other_hour),
            (self.metres <= 150) & uncertain & that_night & ~other_hour,
            # The wounded run or are driven, and shots are reported from where they were heard.
            (self.metres <= 1000) & gunfire & that_night & ~other_hour,
            (self.metres <= 2500) & gunfire & (np.abs(self.minutes) <= 30),
            masked & self._within(0, np.where(sexual, 7, 1)),
            masked & self.mostly_masked & self._within(-1, LATEST_DAYS[self.told]),
            (self.place <= Place.NEXT_BLOCK) & sexual & self._within(0, np.where(self._here, 180, 21)),
        ]
        return np.any(rules, axis=0)
