"""A geographic file as columns of text beside shapes in WGS84, and the columns that name its streets."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
import shapely

from geo.addresses.address import Street
from geo.addresses.parser import parse_address, parse_street
from geo.addresses.street_words import DIRECTIONS, SUFFIXES

_SAMPLE_ROWS = 300
_GROUPING_POINT = re.compile(r"\.(?=\d{3}$)")
_WHOLE_NUMBER = re.compile(r"\D{0,2}?(\d{1,3}(?:[, \xa0]\d{3})\b|\d{1,6}(?!\d))(?:-(\d\d)\b)?")

_STREET_HEADING = r"street|road|full|stna?m|strna?m|rdna?m|^stn$|^fename$"
_NAME_HEADING = rf"{_STREET_HEADING}|name|label"
_OTHER_STREET = r"from|^to|cross|^[ft]st|alt|alias|old|prev|owner|mail|city|town|muni|county|place|subdiv"
_BEFORE = r"pre.*dir|dir.*pre|prefix$|prd$|^(st|str|street|road|fe)?dir(ection|p)?$"
_AFTER = r"(post?|suf|sfx).*dir|dir.*(post|suf|sfx)|quad|pod$|fedirs"
_SUFFIX = r"typ|suf|sfx|sts$"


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


@lru_cache(maxsize=1)
def streets_of(layer: Layer) -> list[Street | None] | None:
    """Each row's street, or None if no column holds streets."""
    before, after = _part(layer, _BEFORE, DIRECTIONS), _part(layer, _AFTER, DIRECTIONS)
    suffix = _part(layer, _SUFFIX, SUFFIXES)
    scores = {heading: _score(layer, heading) for heading in layer.headings if heading not in (before, after, suffix)}
    name = max(scores, key=scores.__getitem__, default=None)
    if name is None or scores[name] < 0.5:
        return None
    if suffix_share(layer, name) > 0.5:
        suffix = None
    blank = [""] * len(layer.shapes)
    columns = [layer.column(heading) if heading else blank for heading in (before, name, suffix, after)]
    return list(map(cache(_street), *columns))


def suffix_share(layer: Layer, heading: str) -> float:
    """The share of a column that reads as a street with a suffix, and with no house number or second street."""

    def is_street(cell: str) -> bool:
        address = parse_address(cell)
        return bool(address and address.street.suffix and address.number is None and not address.cross)

    return layer.share(heading, is_street)


def _score(layer: Layer, heading: str) -> float:
    cells = layer.sample(heading)
    if layer.share(heading, lambda cell: not cell.replace(".", "").isdigit() and len(cell) > 1) < 0.3:
        return 0.0
    if layer.share(heading, lambda cell: (one := parse_address(cell)) and (one.cross or one.number is not None)) > 0.6:
        return 0.0
    hint = 0.3 * (heading in layer.named(_STREET_HEADING)) + 0.45 * (heading in layer.named(_NAME_HEADING))
    variety = min(len(set(cells)) / min(len(cells), 20), 1)
    filled = sum(map(bool, cells)) / len(cells)
    score = (hint + 0.7 * suffix_share(layer, heading)) * (0.9 + 0.1 * filled) + 0.15 * variety
    is_other = heading in layer.named(_OTHER_STREET) or heading in layer.named(r"class|typ|id$|fcc|surf")
    return score - 0.5 * is_other


def _part(layer: Layer, pattern: str, words: dict[str, str]) -> str | None:
    for heading in layer.named(pattern):
        if layer.share(heading, lambda cell: cell.upper().strip(". ") in words) >= 0.6:
            return heading
    return None


def _street(before: str, name: str, suffix: str, after: str) -> Street | None:
    street = parse_street(f"{name} {suffix}") if name else None
    if street is None:
        return None
    before, after = (DIRECTIONS.get(part.upper().strip(". "), "") for part in (before, after))
    if before and street.before not in ("", before):
        # The first word belongs to the name: W, NORTH SHORE, AVE.
        street = parse_street(f"{before} {name} {suffix}") or street
    return street._replace(before=before or street.before, after=after or street.after)
