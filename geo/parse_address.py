"""The one address parser, for news, police and street files alike."""

import re
from functools import lru_cache

from geo.address import Address, Street
from geo.parse_street import clean, is_route, read_street
from geo.street_words import DIRECTIONS, PLURAL_SUFFIXES, SUFFIXES

_DIRECTION = "|".join(DIRECTIONS)
_SUFFIX = "|".join(SUFFIXES)
_BLOCK = r"(?:BLOCKS?|BLKS?|BLCK|BK)"

_PLAIN = re.compile(r"([0-9]{1,5})(X{0,3}) (?:BLOCK (?:OF )?|BLK (?:OF )?)?([A-Z0-9 ]{1,80})")
_WITHHELD = re.compile(
    r"\b(?:UNKNOWN|REDACTED|WITHHELD|CONFIDENTIAL|UNDISCLOSED|PRIVACY|RESTRICTED|SUPPRESSED|HOMELESS"
    r"|NO (?:LOCATION|ADDRESS|FIXED)|NOT (?:AVAILABLE|GIVEN|LISTED|DISCLOSED|PROVIDED|APPLICABLE))\b"
    r"|^(?:\d+ )?(?:N/?A|NULL|NONE|NAN|UNK|X+(?: X+)*|TBD|OTHER|VARIOUS)$"
)
_LEAD = re.compile(
    r"(?:(?:THE|ON|AT|IN|OR|NEAR|OFF|OF|ALONG|AROUND|OUTSIDE"
    r"|(?:INTERSECTION|CORNER|AREA|VICINITY|FRONT|REAR) OF) |[ ,@&/#+-])*"
)
_UNIT = re.compile(
    r"(?:#|\b(?:APT|APARTMENT|UNIT(?! ?-? ?BL)|SUITE|STE|ROOM|RM|BLDG|FLOOR|TRLR"
    r"|(?:LOT|FL|BUILDING|SPC)(?= \w?\d| \w\b))\b)"
    r" ?#? ?[A-Z0-9-]*|\b\d+(?:ST|ND|RD|TH) (?:FLOOR|FL)\b|\b(?:MILE MARKER|MM|EXIT|P ?O BOX) \d+"
)
_POSTAL = re.compile(
    rf"(?<=[A-Z])(?: (?!(?:ST|RD|DR|LN|PL|AV|{_DIRECTION})\b)[A-Z]{{2}})? \d{{5}}(?:-\d{{4}})?\b(?! {_BLOCK})"
)
_NUMBER = (
    r"(?:(?P<first>UNIT|FIRST|1ST|ZERO)(?=[ -]+BL)|(?P<digits>\d{1,6})(?P<masked>X{1,3})?|(?P<unit>XX))"
    r"(?P<hundred>[ -]HUNDRED)?(?:(?: ?- ?| TO | AND (?=\d+ BL)|/(?=\d{3}))(?P<last>\d{1,6})\b)?"
)
_BLOCK_FIRST = re.compile(
    rf"{_NUMBER}(?:S|TH)?(?P<side> (?:{_DIRECTION}))?[ -]*{_BLOCK}\b(?: OF| ON)?[ ,]*(?P<rest>.*)"
)
_BLOCK_LAST = re.compile(rf"(?P<rest>.+?)[ ,]+(?:IN )?(?:THE )?{_NUMBER}[ -]*{_BLOCK}\b(?! OF).*")
_HOUSE = re.compile(rf"{_NUMBER}(?:(?P<joined>[NSEW])|-?[A-Z]| 1/2)?,? (?P<rest>.+)")
_NUMBERED_STREET = re.compile(
    rf"\d{{1,3}}(?: 1/2)? (?:(?:ST|STREET|AVE?|AVENUE|PL|PLACE|RD|ROAD|TER|TERRACE|CT|DR|TH|BYP|BYPASS|TH ST)"
    rf"(?: (?:{_DIRECTION}))?(?:$| ?[,&/@]| (?:AND|AT|NEAR|BETWEEN) )|MILE\b|[&/@]|AND )"
)
_NUMBER_INSIDE = re.compile(
    rf"(?<=[ ,])\d+[A-Z]? (?:{_BLOCK} |(?:[A-Z0-9]+ ){{1,4}}(?:{_SUFFIX})\b"
    rf"|(?!(?:{_SUFFIX}|{_DIRECTION})$)[A-Z ]{{4,}}$)"
)
_STRAY_LETTER = re.compile(rf"[ABCFGH] (?=(?!(?:{_SUFFIX})\b)\w{{3,}}.* (?:{_SUFFIX})\b)")
_KEPT_COMMA = re.compile(
    rf" ?, ?(?=(?:{_DIRECTION}) ?(?:$|,|AND |AT |&)|(?:JR|NEAR|AT|BETWEEN|OFF|JUST|(?:NORTH|SOUTH|EAST|WEST) OF)\b)"
)
_TOWN = re.compile(r" (?:IN|FROM|ON THE) (?!\d{1,3}$).*")
_SHARED_ROUTE = re.compile(r"\b((?:I|INTERSTATE|US|HWY|HIGHWAY|ROUTE)[ -]?\d+)(?:/\d+\b)+")
_BETWEEN = re.compile(r" (?:BETWEEN|BTWN|BTW|BET) ")
_CROSSING = re.compile(
    r" ?(?:&+|@|\+|(?<!\b1)/+|/+(?!2\b)) ?"
    r"| (?:(?:JUST )?(?:NORTH|SOUTH|EAST|WEST|OFF) OF|(?:JUST )?OFF|AND|AT|NEAR|BY(?! PASS))"
    r"(?: (?:THE|ITS) (?:INTERSECTION|CORNER) (?:OF|WITH))? "
)


def parse_address(text: str) -> Address | None:
    """Read an address in any common spelling; None if the text names no street. Never raises."""
    if (plain := _PLAIN.fullmatch(text)) and (street := _street_after_number(plain[3])):
        masked = len(plain[2])
        return Address(int(plain[1]) * 10**masked, masked > 0 or plain.start(3) > plain.end(2) + 1, street)
    return _parse(text)


@lru_cache(maxsize=2**16)
def _street_after_number(text: str) -> Street | None:
    """A police file has far fewer streets than addresses, so each is read once, behind a stand-in number."""
    address = _parse(f"1 {text}")
    is_plain = address and address.number == 1 and not address.is_block and not address.cross
    return address.street if address and is_plain else None


def _parse(text: str) -> Address | None:
    text = clean(text)
    if _WITHHELD.search(text):
        return None
    text = " ".join(_UNIT.sub(",", text).split())
    if lead := _LEAD.match(text):
        text = text[lead.end() :]
    number, is_block, rest = _split_number(text)
    streets = _streets(rest)
    return Address(number, is_block, streets[0], streets[1:]) if streets else None


def _split_number(text: str) -> tuple[int | None, bool, str]:
    if found := _BLOCK_FIRST.fullmatch(text) or _BLOCK_LAST.fullmatch(text):
        return _number(found), True, f"{found.groupdict().get('side') or ''} {found['rest']}"
    if _NUMBERED_STREET.match(text):
        return None, False, text
    if found := _HOUSE.fullmatch(text):
        rest = found["rest"].removeprefix("- ").removeprefix("OF ")
        rest = rest[2:] if _STRAY_LETTER.match(rest) else rest
        is_range = (found["last"] or "").endswith(("98", "99")) and not _is_hyphenated(found)
        is_block = is_range or bool(found["masked"] or found["unit"])
        return _number(found), is_block, f"{found['joined'] or ''} {rest}".strip()
    # A business may stand before its address.
    if (inside := _NUMBER_INSIDE.search(text)) and not _NUMBERED_STREET.match(text, inside.start()):
        head = text[: inside.start()] + inside[0].partition(" ")[0]
        if not (_CROSSING.search(head) or _BETWEEN.search(head) or is_route(head)):
            return _split_number(text[inside.start() :])
    return None, False, text


def _is_hyphenated(found: re.Match[str]) -> bool:
    """Whether this is one number written as in Queens ("104-20"), and not a range."""
    digits, last = found["digits"], found["last"]
    if not digits or not last or len(last) != 2 or len(digits) > 3:
        return False
    return not (int(digits) < 2 and last in ("98", "99")) and not digits.endswith("00")


def _number(found: re.Match[str]) -> int:
    if not found["digits"]:
        return 0
    if _is_hyphenated(found):
        return int(found["digits"] + found["last"])
    return int(found["digits"]) * 10 ** (2 if found["hundred"] else len(found["masked"] or ""))


def _streets(text: str) -> tuple[Street, ...]:
    text = _KEPT_COMMA.sub(" ", text).strip(" ,").partition(",")[0]
    text = _TOWN.sub("", _POSTAL.sub("", _SHARED_ROUTE.sub(r"\1", text)))
    main, *stretch = _BETWEEN.split(text, maxsplit=1)
    crossing = _listed_streets(main)
    ends = _listed_streets(stretch[0]) if stretch and crossing else []
    return (crossing[0], *ends[:2]) if ends else tuple(crossing[:2])


def _listed_streets(text: str) -> list[Street]:
    """Read "Alder and Birch streets", where the last one's suffix serves for all."""
    words = text.split()
    plural = next((place for place in range(len(words) - 1, 1, -1) if words[place] in PLURAL_SUFFIXES), None)
    shared = plural is not None and _CROSSING.search(text) is not None
    if shared and plural:
        words[plural] = PLURAL_SUFFIXES[words[plural]]
    streets = [street for part in _CROSSING.split(" ".join(words)) if (street := read_street(part))]
    if shared and streets:
        last = streets[-1]
        return [
            one if one.suffix else one._replace(suffix=last.suffix, after=one.after or last.after) for one in streets
        ]
    return streets
