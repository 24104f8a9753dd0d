"""Find a layer's street names, whole or split over columns, by headings and values."""

from functools import cache, lru_cache

from geo.address import Street
from geo.parse_address import parse_address
from geo.parse_street import parse_street
from geo.sources.layer import Layer
from geo.street_words import DIRECTIONS, SUFFIXES

_STREET_HEADING = r"street|road|full|stna?m|strna?m|rdna?m|^stn$|^fename$"
_NAME_HEADING = rf"{_STREET_HEADING}|name|label"
_OTHER_STREET = r"from|^to|cross|^[ft]st|alt|alias|old|prev|owner|mail|city|town|muni|county|place|subdiv"
_BEFORE = r"pre.*dir|dir.*pre|prefix$|prd$|^(st|str|street|road|fe)?dir(ection|p)?$"
_AFTER = r"(post?|suf|sfx).*dir|dir.*(post|suf|sfx)|quad|pod$|fedirs"
_SUFFIX = r"typ|suf|sfx|sts$"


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
