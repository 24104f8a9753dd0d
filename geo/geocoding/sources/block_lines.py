"""A line for each hundred-block."""

import re

from geo.addresses.address import BLOCK_NUMBERS
from geo.geocoding.sources.centrelines import named_lines
from geo.geocoding.sources.layer import Layer, house_number
from geo.geocoding.street_data import Range, StreetData


def read(layer: Layer) -> StreetData | None:
    # A census block's number is not a multiple of a hundred.
    headings = [heading for heading in layer.named("block|blk|hundred") if layer.share(heading, _is_hundred) > 0.8]
    if not headings:
        return None
    blocks = [_block(cell) for cell in layer.column(headings[0])]
    ranges = [
        Range(street, block, block, layer.shapes[row], directed=False)
        for row, street in named_lines(layer)
        if (block := blocks[row]) is not None
    ]
    return StreetData(ranges=ranges)


def _block(cell: str) -> int | None:
    return house_number(re.sub(r"(?<=\d) ?-.*", "", cell.upper().replace("X", "0")))


def _is_hundred(cell: str) -> bool:
    block = _block(cell)
    return block is not None and block % BLOCK_NUMBERS == 0
