"""A geographic file as columns of text beside shapes in WGS84."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

_SAMPLE_ROWS = 300
_GROUPING_POINT = re.compile(r"\.(?=\d{3}$)")
_WHOLE_NUMBER = re.compile(r"\D{0,2}?(\d{1,3}(?:[, \xa0]\d{3})\b|\d{1,6}(?!\d))(?:-(\d\d)\b)?")


@dataclass(frozen=True, eq=False)
class Layer:
    """`column` fetches a heading's cells, so that only the columns in use are ever unpacked."""

    name: str
    headings: list[str]
    column: Callable[[str], list[str]]
    shapes: np.ndarray
    sample_of: Callable[[str, list[int]], list[str]]

    def named(self, pattern: str) -> list[str]:
        """The headings in which the pattern occurs, once they are in lower case with only letters and digits."""
        return [heading for heading in self.headings if re.search(pattern, squash(heading))]

    def sample(self, heading: str) -> list[str]:
        """Cells from across the whole file."""
        step = max(1, len(self.shapes) // _SAMPLE_ROWS)
        return self.sample_of(heading, list(range(0, len(self.shapes), step)))

    def share(self, heading: str, test: Callable[[str], object]) -> float:
        """The share of a column's filled cells that pass the test."""
        cells = [cell for cell in self.sample(heading) if cell]
        return sum(bool(test(cell)) for cell in cells) / len(cells) if cells else 0.0

    def house_numbers(self, heading: str) -> list[int | None]:
        cells = self.column(heading)
        # "1.800" groups thousands, unless the whole column is written like "120.000".
        if not all(cell.endswith(".000") for cell in cells if cell):
            cells = [_GROUPING_POINT.sub("", cell) if "." in cell else cell for cell in cells]
        return [house_number(cell) for cell in cells]

    @cached_property
    def dimensions(self) -> np.ndarray:
        """0 for a point, 1 for a line, 2 for an area and -1 for a row with no shape."""
        return np.where(shapely.is_empty(self.shapes), -1, shapely.get_dimensions(self.shapes))

    def points(self) -> list[tuple[int, float, float]]:
        """Row, longitude and latitude of each point, and of the middle of each area (a parcel, a building)."""
        rows = np.flatnonzero((self.dimensions == 0) | (self.dimensions == 2))
        centres = shapely.centroid(self.shapes[rows])
        return list(zip(rows.tolist(), shapely.get_x(centres).tolist(), shapely.get_y(centres).tolist(), strict=True))


def squash(heading: str) -> str:
    return re.sub(r"[^a-z0-9]", "", heading.lower())


def house_number(cell: str) -> int | None:
    """The number in "120", "120.0", "120A", "1,200" or, as in Queens, "104-20"."""
    if cell.isascii() and cell.isdigit() and len(cell) <= 6:
        return int(cell)
    found = None if cell.startswith("-") else _WHOLE_NUMBER.match(cell)
    return int(re.sub(r"\D", "", found[1]) + (found[2] or "")) if found else None
