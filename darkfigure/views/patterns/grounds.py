"""How much of a study's area the police files cover, for each type on each day.

One file may hold three wards for some years, and another the whole city for others. Each distinct extent is a ground.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from darkfigure.police.coverage import FileCoverage, Span
from extraction.incident_types import INCIDENT_TYPES
from geo.projection import Projection

WHOLE, UNCOVERED = 0, -1
NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Grounds:
    outlines: list[shapely.Geometry]  # in metres; the first is the whole window
    of_day: np.ndarray  # [type, day]: a position among them, or UNCOVERED

    @classmethod
    def of_files(
        cls, files: Sequence[FileCoverage], days: np.ndarray, window: shapely.Geometry, projection: Projection
    ) -> Grounds:
        def on(spans: Iterable[Span]) -> np.ndarray:
            flags = np.zeros(len(days), dtype=bool)
            for first, last in (np.array(list(spans), dtype="datetime64[D]").reshape(-1, 2) - days[0]).astype(int):
                flags[max(first, 0) : max(last + 1, 0)] = True
            return flags

        shape = len(INCIDENT_TYPES), len(days)
        covered: dict[str | None, np.ndarray] = defaultdict(lambda: np.zeros(shape, dtype=bool))
        for file in files:
            held = np.array([on(file.types[kind].spans) for kind in INCIDENT_TYPES])
            for part in file.parts:
                covered[part.area] |= held & on([part.span])
            covered[file.area] |= held & ~on(part.span for part in file.parts)

        # Number each combination of areas that is covered on some day.
        number, pieces = np.zeros(shape[0] * shape[1], dtype=np.int64), [list[shapely.Geometry]()]
        for text, flags in covered.items():
            piece = shapely.make_valid(projection.geometry_to_metres(shapely.from_wkt(text))) if text else window
            number, pairs = pd.factorize(2 * number + flags.ravel())
            pieces = [pieces[pair // 2] + [piece] * (pair % 2) for pair in pairs]
        outlines, renumbered = [window], []
        for some in pieces:
            outline = shapely.union_all(some).intersection(shapely.make_valid(window)).buffer(0)
            is_whole = outline.area >= NEARLY_ALL * window.area
            renumbered.append(UNCOVERED if outline.is_empty else WHOLE if is_whole else len(outlines))
            outlines += [outline] * (renumbered[-1] > WHOLE)
        return cls(outlines, np.array(renumbered)[number].reshape(shape))
