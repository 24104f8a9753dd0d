"""The house numbers that one story gives away, so that its headline and link can be shown without them."""

import re
from collections.abc import Iterable

from extraction.article import Article
from geo.address import Address

_NUMBERS_IN_FRONT = re.compile(r"\d{1,6}(?:\s?(?:[-–/&,]|and|or|to)\s?\d{1,6}\b)+")
_NUMBER_AND_WORD = re.compile(r"(?<!\d)(\d{2,6})(?=[a-d]?[\s_+-](\w+?)(?:\b|_))", re.IGNORECASE)


def house_numbers(addresses: Iterable[tuple[str, Address | None]], article: Article) -> list[int]:
    """`addresses` are the story's, as written and as parsed."""
    houses: set[int] = set()
    names: set[str] = set()
    for written, address in addresses:
        if not address:
            continue
        names.update(street.name.partition(" ")[0] for street in (address.street, *address.cross))
        if address.number is not None and not address.is_block:
            houses.add(address.number)
            if several := _NUMBERS_IN_FRONT.match(written):  # as in "535-537 Alder St"
                houses.update(map(int, re.findall(r"\d+", several[0])))
    # A headline may say "537 Alder" though its story gives only the block.
    labelled = _NUMBER_AND_WORD.findall(f"{article.title} {article.url} {article.id}")
    return sorted(houses | {int(number) for number, word in labelled if word.upper() in names})
