"""Take house and apartment numbers out of free text: headlines, links, notes and the other columns of a news table."""

import re
from collections.abc import Collection, Iterable
from urllib.parse import unquote

from geo.addresses.address import BLOCK_NUMBERS
from geo.addresses.street_words import CLOSING_SUFFIXES, SUFFIXES

WITHHELD = "(text withheld)"

_GAP = r"[\s_+.,/–-]+"
_SUFFIX = f"(?:{'|'.join(SUFFIXES)}|broadway)"
_CLOSING = "|".join(word for word, short in SUFFIXES.items() if short in CLOSING_SUFFIXES)
_COUNTED = r"block|blk|in|on|at|near|of|and|to|years?|shot|killed|dead|hurt|injured|wounded|people|[ap]\.?m"
_NAME_WORD = rf"(?!(?:{_COUNTED})(?![^\W_]))(?:[^\W_]|['’]){{1,30}}"
_OTHER_HOUSES = r"(?:[a-z]?\s?(?:&|and|or|to)\s?\d{1,6}){0,3}(?:-?[a-z]|\s?½|[\s-]1/2)?"
_BEFORE_A_STREET = re.compile(
    rf"{_OTHER_HOUSES}{_GAP}(?:{_NAME_WORD}{_GAP}){{1,5}}?{_SUFFIX}(?![a-z])"
    rf"|{_OTHER_HOUSES}{_GAP}(?:(?:[ns]?[ew]|[ns]|(?:north|south)(?:east|west)?|east|west){_GAP}[^\W_]|broadway"
    rf"|(?:avenue|ave|highway|hwy|route|via|calle|camino|rue){_GAP}[^\W_])"
    rf"|(?:[a-z]{{3,30}})(?:{_CLOSING})(?![a-z])",  # run together, as in file names
    re.IGNORECASE,
)
# "at 1221 Alder", with no suffix, and "Alder St 1221" or "Alder St, No. 1221".
_LEADS_TO_A_HOUSE = re.compile(r"\b(?:at|outside|inside|behind|near|address:?)\s\Z", re.IGNORECASE)
_BEFORE_A_NAME = re.compile(rf"(?i:[a-d]?)\s(?=[A-Z])(?i:{_NAME_WORD})")
_AFTER_A_STREET = re.compile(
    rf"(?:\b(?:house|door) (?:number|no\.?)|\b(?:{_CLOSING})\.?,? (?:number|no\.?))\s?\Z",
    re.IGNORECASE,
)
_LOOK_BACK = 20
_YEARS = range(1900, 2100)
_NUMBER = re.compile(
    r"(?<![0-9])(?:[0-9]{1,2},[0-9]{3}(?![0-9])|[0-9]{1,6}(?![0-9]|XX|(?:st|nd|rd|th)(?![a-z])))", re.IGNORECASE
)
_IS_A_BLOCK = re.compile(rf"{_GAP}(?:block|blk)", re.IGNORECASE)
_UNIT_NAME = r"(?:[a-z]{0,2}-?\d[a-z\d]{0,6}(?:-[a-z\d]{1,3}(?![a-z\d]))?|(?-i:[A-Z])(?![\w'’]))"
_NOT_A_CASE = "".join(f"(?<!{word})(?<!{word} )" for word in "case report incident event record file cad".split())
_UNIT = re.compile(
    r"(?:,?\s?(?<![a-z])(?:(?:apt|ste|rm)s?(?![a-z])\.?|(?:apartment|unit|suite|room|flat)s?(?![a-z])(?:\.(?!\s))?)"
    r"(?:[\s#_+:-]|%20|%23|number|no\.?){0,5}"
    # A case number is long, or says what it is.
    rf"|,?\s?{_NOT_A_CASE}(?<!&)#\s?(?![\d-]{{5}}|[a-z]{{2}}\d{{4}}))"
    rf"(?P<unit>{_UNIT_NAME})",
    re.IGNORECASE,
)
_POINT = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d\d(?=\d{2})|,\d\d(?=\d{3})))\d+|(\d°\s?\d\d?['′])\s?[\d.]+[\"″]?")
_DIGIT = re.compile(r"\d")


def hide_house_numbers(text: str, known: Collection[int] = ()) -> str:
    """Turn "1221 Alder St" into "12XX Alder St". `known` house numbers are hidden wherever they stand."""
    text = hide_units(text)
    if not _DIGIT.search(text):
        return text

    def hide(number: re.Match[str]) -> str:
        value = int(number[0].replace(",", ""))
        is_block = not value % BLOCK_NUMBERS and _IS_A_BLOCK.match(number.string, number.end())
        return (
            f"{value // BLOCK_NUMBERS or ''}XX" if not is_block and (value in known or _is_house(number)) else number[0]
        )

    return _NUMBER.sub(hide, _POINT.sub(r"\1\2", text))


def _is_house(number: re.Match[str]) -> bool:
    text, start, end = number.string, number.start(), number.end()
    if len(number[0]) == 1 and " 1/2" in text[max(0, start - 3) : end + 2]:
        return text.startswith(" 1/2", end) and bool(_BEFORE_A_STREET.match(text, end))
    if _BEFORE_A_STREET.match(text, end) or _AFTER_A_STREET.search(text, max(0, start - _LOOK_BACK), start):
        return True
    if _LEADS_TO_A_HOUSE.search(text, max(0, start - _LOOK_BACK), start) and _BEFORE_A_NAME.match(text, end):
        return True
    return bool(_IS_A_BLOCK.match(text, end)) and len(number[0]) > 2  # as in "the 1221 block of"


def headings_in_words(headings: Iterable[str]) -> str:
    """For a message. In a file with no header they are its first record."""
    return hide_house_numbers(", ".join(headings)[:400])


def hide_units(text: str) -> str:
    return _UNIT.sub("", text)


def mark_units(text: str) -> str:
    """For what a person wrote, where a silent gap could change the sense."""
    return _UNIT.sub(lambda found: found[0].removesuffix(found["unit"]) + "(withheld)", text)


def blank_units(text: str) -> str:
    """Write X over apartment numbers, so that offsets into the text still hold."""
    return _UNIT.sub(lambda found: found[0].removesuffix(found["unit"]) + "X" * len(found["unit"]), text)


def safe_link(url: str, known: Collection[int] = ()) -> str:
    """The link, or only its site where its path spells out an address. What follows # may quote the story."""
    url = url.partition("#")[0]
    site, path = re.fullmatch(r"((?:\w+://)?[^/?]*)(.*)", url, re.DOTALL).groups()  # type: ignore[union-attr]
    parts = re.split(r"[/?&=]", unquote(path))
    telling = [number for number in known if number >= BLOCK_NUMBERS and number not in _YEARS]
    is_safe = all(hide_house_numbers(part, [*telling, *_before_a_word(part, known)]) == part for part in parts)
    return url if is_safe else site


def hide_in_name(name: str, known: Collection[int] = ()) -> str:
    """An article's id may be its link or its file's name, and either may spell out an address."""
    return safe_link(name, known) if "://" in name else hide_house_numbers(name, _before_a_word(name, known))


def _before_a_word(text: str, known: Collection[int]) -> list[int]:
    """Dates and story numbers fill links and ids, so a known number counts there only where a word follows it."""
    return [number for number in known if re.search(rf"(?<!\d){number}[\s_+.-]?(?:[a-z]|\d+[a-z]{{2}})", text, re.I)]
