"""Take house and apartment numbers out of free text: headlines, links, notes and the other columns of a news table."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from geo.address import BLOCK_NUMBERS
from geo.street_words import SUFFIXES

_GAP = r"[\s_+.-]+"
_NOT_A_NAME = r"(?!(?:block|blk|in|on|at|near|of|and|years?|shot|killed|dead|hurt|injured|wounded)(?![a-z]))"
_BEFORE_A_STREET = re.compile(
    rf"[a-d]?{_GAP}(?:1/2{_GAP})?(?:{_NOT_A_NAME}[a-z0-9'’]+{_GAP}){{1,4}}?(?:{'|'.join(SUFFIXES)}|broadway)(?![a-z])"
    rf"|[a-d]?{_GAP}(?:(?:[nsew]|north|south|east|west){_GAP}[a-z0-9]|broadway)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,6}(?![0-9]|st|nd|rd|th)", re.IGNORECASE)
_IS_A_BLOCK = re.compile(rf"{_GAP}(?:block|blk)", re.IGNORECASE)
_UNIT = re.compile(
    r",?\s*(?:\b(?:apt|apartment|unit|suite|ste|room|flat)\b\.?[\s#_-]*|#\s*)[a-z]?-?\d[\w-]*", re.IGNORECASE
)
_POINT = re.compile(r"(-?\d{1,3}\.\d\d)\d{2,}")
_DIGIT = re.compile(r"\d")


def hide_house_numbers(text: str, known: Collection[int] = ()) -> str:
    """Turn "1221 Alder St" into "12XX Alder St". `known` house numbers are hidden wherever they stand."""
    if not _DIGIT.search(text):
        return text

    def hide(number: re.Match[str]) -> str:
        value = int(number[0])
        is_house = value in known or _BEFORE_A_STREET.match(text, number.end())
        return (
            f"{value // BLOCK_NUMBERS or ''}XX" if is_house and not _IS_A_BLOCK.match(text, number.end()) else number[0]
        )

    return _POINT.sub(r"\1", hide_units(_NUMBER.sub(hide, text)))


def hide_units(text: str) -> str:
    return _UNIT.sub("", text)


def safe_link(url: str, known: Collection[int] = ()) -> str:
    """The link, or only its site where its path spells out an address."""
    site, path = re.fullmatch(r"((?:\w+://)?[^/]*)(.*)", url, re.DOTALL).groups()  # type: ignore[union-attr]
    # Dates and story numbers fill most paths, so a known number counts only where a word follows it.
    words = unquote(path).partition("#")[0]
    telling = [number for number in known if re.search(rf"(?<!\d){number}[\s_+-][a-z]", words, re.IGNORECASE)]
    return url if hide_house_numbers(words, telling) == words else site
