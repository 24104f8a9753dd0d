"""Lines with the house numbers at their ends: the Census's ADDRFEAT and edges, and most cities' centrelines."""

import re

from geo.geocoding.sources.centrelines import named_lines
from geo.geocoding.sources.layer import Layer, squash
from geo.geocoding.street_data import Range, StreetData

_FILLER = re.compile(r"address|addr|add|adr|house|number|range|num|hn")
_SIDES = {"left": "left|lft|lf|lt|l", "right": "right|rght|rgt|rt|r", "odd": "odd", "even": "even", "both": ""}
# Only "from" and "to" promise that the numbers follow the line's own direction.
_ENDS = {True: ("from|frm|fr|f|start|begin|beg", "to|t|end"), False: ("low|lo|min", "high|hi|max")}


def read(layer: Layer) -> StreetData | None:
    ranges = []
    for directed, ends in _ENDS.items():
        for side in _SIDES.values():
            start, end = (_column(layer, side, words) for words in ends)
            if not (start and end):
                continue
            starts, finishes = layer.house_numbers(start), layer.house_numbers(end)
            for row, street in named_lines(layer):
                first, last = starts[row], finishes[row]
                # 0 to 0 is the usual way to say that a side has no houses.
                if first is not None and last is not None and (first or last):
                    if not (first and last) and max(first, last) >= 200:
                        first = last = max(first, last)
                    ranges.append(Range(street, first, last, layer.shapes[row], directed))
    return StreetData(ranges=ranges) if ranges else None


def _column(layer: Layer, side: str, end: str) -> str | None:
    for heading in layer.headings:
        name = _FILLER.sub("", squash(heading))
        if re.fullmatch(f"({side})({end})|({end})({side})", name) and layer.share(heading, _is_number) > 0.6:
            return heading
    return None


def _is_number(cell: str) -> bool:
    # "5TH ST" under FROM is a cross street, and 0.37 is a milepost.
    return re.fullmatch(r"-1|[A-Z]?[\d, ]+(-\d+|[.,]0+|\.\d{3}|[A-Z])?", cell) is not None
