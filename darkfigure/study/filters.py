"""The years and types that pages, exports and reports narrow a study to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Filters:
    years: tuple[int, int] | None = None  # both ends included; None keeps undated rows too
    types: tuple[str, ...] = ()  # empty keeps every type

    def mask(self, frame: pd.DataFrame) -> np.ndarray:
        keep = np.ones(len(frame), dtype=bool)
        if self.years:
            keep &= frame["year"].between(*self.years).to_numpy(dtype=bool, na_value=False)
        if self.types:
            keep &= frame["type"].isin(self.types).to_numpy()
        return keep

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[self.mask(frame)] if self.years or self.types else frame
