"""The one parser of streets and addresses, for news, police and street files alike."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from geo.addresses.address import BLOCK_NUMBERS, Address, Street
from geo.addresses.street_words import (
    CARDINALS,
    CLOSING_SUFFIXES,
    COMMON_SUFFIXES,
    DIRECTION_WORDS,
    DIRECTIONS,
    EXTENSIONS,
    NAME_WORDS,
    ORDINALS,
    PLURAL_SUFFIXES,
    SUFFIX_WORDS,
    SUFFIXES,
    TENS,
    ordinal,
)

MARTIN_LUTHER_KING = "MARTIN LUTHER KING"
_MAX_CHARACTERS = 300

_MARKS = str.maketrans(
    {"½": " 1/2", "–": "-", "—": "-", "‑": "-", "\\": "/", ";": ",", "(": ",", ")": ",", "'": "", "’": "", "`": ""}
)
# After a whole suffix, a dash ends the address and breaks no word.
_WHOLE_SUFFIX = "|".join(SUFFIX_WORDS[short].title() for short in sorted(COMMON_SUFFIXES))
_CLOSING_DASH = re.compile(rf"(?<=\w )({_WHOLE_SUFFIX})-\s+(?!(?:and|or|at|near|between)\b)(?=[a-z])")
_BROKEN_WORD = re.compile(r"(?<=[a-z])(?:-\s+(?!(?:and|or|at|near|between|block)\b)|\xad\s*)(?=[a-z])")
_ASIDE = re.compile(r"(?<=\d) \([A-Za-z ]*\) ")
_JOINED_HALF = re.compile(r"(?<=\d)-?1/2\b")
_THOUSANDS = re.compile(r"(?<![\d,])(\d{1,2}),(\d00\b)")
_DOTTED = re.compile(r"\b([NS])\. ?([EW])\b(?=\.? *(?:$|[,&/]|AND\b)|\.)(?!\.? (?:ST|STREET)\b)|\b(U)\. ?(S)\b")
_OTHER_MARKS = re.compile(r"[^A-Z0-9,&/@#+-]+")
_RUN_TOGETHER = re.compile(
    r"\b([NSEW]|[NS][EW]|NORTH|SOUTH|EAST|WEST)(?=\d+(?:ST|ND|RD|TH)|\d{1,3} (?:ST|AVE?|STREET|AVENUE|PL)\b)"
    r"|(?<=\d)(ST|ND|RD|TH)(?=(?:ST|AVE?|STREET|AVENUE|PL)\b)|\b(\d{3,})(?=[A-Z]{4})"
)
_SHORTHAND = {
    "B/O": "BLOCK OF",
    "I/O": "INTERSECTION OF",
    "F/O": "FRONT OF",
    "B/T": "BETWEEN",
    "B/W": "BETWEEN",
} | {f"{side}/O": f"{DIRECTION_WORDS[side]} OF" for side in "NSEW"}
_SHORTHANDS = re.compile(rf"(?<![A-Z/])(?:{'|'.join(_SHORTHAND)})(?= (?!ST\b|STREET\b))")
_KING = re.compile(
    r"\b(?:(?:REV|REVEREND|DR|DOCTOR) )*(?:M ?L ?K(?:ING)?|MARTIN (?:LUTHER |L )?KING)(?: JR| JUNIOR)?\b"
)
_ROUTE = re.compile(
    r"(?:(?P<interstate>I|IH|INTERSTATE(?: HIGHWAY| HWY)?)"
    r"|(?P<county>(?:COUNTY|CO) (?:ROAD|RD|ROUTE|HIGHWAY|HWY)|CR)"
    r"|(?P<forest>(?:NFS|FS|FOREST(?: SERVICE)?) (?:ROAD|RD))"
    r"|(?P<farm>FM|FARM TO MARKET(?: ROAD| RD)?)"
    r"|(?:(?:US|STATE|ST|[A-Z]{2}) )?(?:ROUTE|RTE|RT|HIGHWAY|HWY)|STATE (?:ROAD|RD|LOOP)"
    r"|LOOP|BELTWAY|SPUR|US|SR|SH|STH|USH"
    r"|VA|MD|NC|SC|GA|TX|CA|NY|NJ|PA|OH|IL|WI|MN|MO|TN|KY|AZ|NM|IN|AL|AR|LA|MS|OK|KS|IA|WV|WA|UT|NV|NH|VT"
    r") ?(?P<number>\d{1,4}[A-DF-MO-RT-V]?)(?P<rest>[NSEW]?(?: .*)?)"
)
_LETTERED_ROUTE = re.compile(
    r"(?P<county>(?:COUNTY|CO|CTY) (?:ROAD|RD|HIGHWAY|HWY)|CTH|HIGHWAY|HWY)"
    r" (?P<number>[A-DF-MO-RT-VX-Z]{1,2})(?P<rest>)"
)
_ROUTE_ENDING = r"(?:BYPASS|BYP|FREEWAY|FRWY|FWY|LOOP(?=$| [NSEW]\b| F))\b"
_NUMBER_FIRST_ROUTE = re.compile(rf"(?P<number>\d{{1,3}})(?P<rest> {_ROUTE_ENDING}.*)")
# Utah's streets: "900 South", "W 4700 South".
_SIDE = r"(?:NORTH|SOUTH|EAST|WEST|[NSEW])\b"
_GRID = re.compile(rf"(\d{{2,4}}[05]) ({_SIDE})(?: ST| STREET)?")
_GRID_CORNER = re.compile(rf"(\d+00 {_SIDE}) (\d+00 {_SIDE})(?= ?,|$)")
_GRID_STREET = re.compile(rf"\d{{1,3}}00 {_SIDE}(?:$| ?[,&/@]| (?:AND|AT|NEAR|BETWEEN) )")
# Wisconsin's house numbers: "N84 W15787", "N1234". The last part counts along the street.
_LETTERED_NUMBER = re.compile(r"(?:[NSEW]\d{1,3} ?-?[NSEW] ?|[NSEW])(?=\d{3,5} \w+ \w|\d{4,5} \w)")
_TOWN_STARTS = frozenset({"NORTH", "SOUTH", "EAST", "WEST"})
_TRAVEL = frozenset({"NB", "SB", "EB", "WB", "NORTHBOUND", "SOUTHBOUND", "EASTBOUND", "WESTBOUND"})
_NUMBERED = re.compile(r"(\d{1,3})(?:ST|ND|RD|TH|D)?")

# Whole addresses.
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
    r"(?P<hundred>[ -]HUNDRED)?"
    rf"(?:(?: ?- ?| TO | THRU | (?:AND |& )?(?=\d+ {_BLOCK}\b)|/(?=\d{{3}}))(?P<last>\d{{1,6}})\b)?"
)
_BLOCK_FIRST = re.compile(
    rf"{_NUMBER}(?:S|TH)?(?P<side> (?:{_DIRECTION}))?[ -]*{_BLOCK}\b(?: OF| ON)?[ ,]*(?P<rest>.*)"
)
_BLOCK_LAST = re.compile(rf"(?P<rest>.+?)[ ,]+(?:IN )?(?:THE )?{_NUMBER}[ -]*{_BLOCK}\b(?! OF).*")
_HOUSE = re.compile(rf"{_NUMBER}(?:(?P<joined>[NSEW])|-?[A-Z]| 1/2)?,? (?P<rest>.+)")
_MORE_HOUSES = re.compile(
    rf"^(\d+)(?:(?:,|,? AND| ?&) ?\d+)+(?= (?!(?:{_SUFFIX}|{'|'.join(PLURAL_SUFFIXES)}|{_DIRECTION}|{_BLOCK})$|"
    rf"(?:{_SUFFIX}|{_BLOCK})\b)\w)"
)
_NUMBERED_STREET = re.compile(
    rf"\d{{1,3}}(?: 1/2)? (?:(?:ST|STREET|AVE?|AVENUE|PL|PLACE|RD|ROAD|TER|TERRACE|CT|DR|TH|TH ST|{_ROUTE_ENDING})"
    rf"(?: (?:{_DIRECTION}))?(?:$| ?[,&/@]| (?:AND|AT|NEAR|BETWEEN) )|MILE\b|[&/@]|AND )"
)
_NUMBER_INSIDE = re.compile(
    rf"(?<=[ ,])\d+[A-Z]? (?:{_BLOCK} |(?:[A-Z0-9]+ ){{1,4}}(?:{_SUFFIX})\b"
    rf"|(?!(?:{_SUFFIX}|{_DIRECTION})$)[A-Z ]{{4,}}$)"
)
_STRAY_LETTER = re.compile(rf"[ABCFGH] (?=(?!(?:{_SUFFIX})\b)\w{{3,}}.* (?:{_SUFFIX})\b)")
_KEPT_COMMA = re.compile(
    rf" ?, ?(?=(?:{_DIRECTION}) ?(?:$|,|AND |AT |&)"
    rf"|(?:JR|NEAR|AT|BETWEEN|OFF|JUST|(?:{_DIRECTION}) (?:OF|{_SIDE}$))\b)"
)
_TOWN = re.compile(r" (?:IN|FROM|ON THE) (?!\d{1,3}$).*")
_SHARED_ROUTE = re.compile(r"\b((?:I|INTERSTATE|US|HWY|HIGHWAY|ROUTE)[ -]?\d+)(?:/\d+\b)+")
_BETWEEN = re.compile(r" (?:BETWEEN|BETW|BTWN|BTW|BET) ")
_FROM_TO = re.compile(r" FROM (.+) TO ")
# "Alder St west Birch Av": the side may be the second street's own or mean "west of", so it is dropped.
_SIDE_AS_CROSSING = re.compile(
    rf"(?<=\w) ({'|'.join(word for word, short in SUFFIXES.items() if short in CLOSING_SUFFIXES | {'WAY'})})"
    rf" (?:NORTH|SOUTH|EAST|WEST) (?=(?!(?:OF|AND|AT|NEAR|OFF|JUST|BETWEEN|SERVICE|FRONTAGE) )"
    rf"(?:\w+ ){{1,3}}(?:{_SUFFIX})$|\d+(?:ST|ND|RD|TH)$)"
)
_CROSSING = re.compile(
    r" ?(?:&+|@|\+|(?<!\b1)/+|/+(?!2\b)) ?"
    rf"| (?:(?:JUST )?(?:(?:{_DIRECTION}|OFF) OF|OFF)|AND|AT|NEAR|CLOSE TO|UNDER|OVER|BY(?! PASS))"
    r"(?: (?:THE|ITS) (?:INTERSECTION|CORNER) (?:OF|WITH))? "
)


class _Numbers(NamedTuple):
    first: int | None = None
    is_block: bool = False
    last: int | None = None
    cross: tuple[Street, ...] = ()  # the street that a number names, as "104-20" does 104th


def parse_address(text: str) -> Address | None:
    """Read an address in any common spelling; None if the text names no street. Never raises."""
    if (plain := _PLAIN.fullmatch(text)) and (street := _street_after_number(plain[3])):
        masked = len(plain[2])
        return Address(int(plain[1]) * 10**masked, masked > 0 or plain.start(3) > plain.end(2) + 1, street)
    return _parse(text)


@lru_cache(maxsize=2**16)
def parse_street(text: str) -> Street | None:
    """Read text that is known to be one street with no house number, such as a street file's name column."""
    return _read_street(clean(text).replace("&", " AND ").replace(",", " "))


def grid_address(street: Street, cross: Street) -> Address | None:
    """A corner of Utah's grid as a block: Alder Street at 700 South is the 700 block of South Alder Street."""
    if grid := _GRID.fullmatch(cross.name):
        return Address(int(grid[1]), True, street._replace(before=DIRECTIONS[grid[2]]))
    return None


def clean(text: str) -> str:
    """Upper-case ASCII with single spaces and only the marks that mean something in an address."""
    text = text[:_MAX_CHARACTERS]
    if "-" in text:
        text = _CLOSING_DASH.sub(r"\1, ", text)
    text = _ASIDE.sub(" ", _BROKEN_WORD.sub("", text)).translate(_MARKS)
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = _THOUSANDS.sub(r"\1\2", text.upper())
    if "1/2" in text:
        text = _JOINED_HALF.sub(" 1/2", text)
    if "." in text:
        text = _DOTTED.sub(r"\1\2\3\4", text)
    text = _RUN_TOGETHER.sub(r"\g<0> ", _OTHER_MARKS.sub(" ", text).strip())
    return (
        _SHORTHANDS.sub(lambda short: " " + _SHORTHAND[short[0]], text).replace("  ", " ").lstrip()
        if "/" in text
        else text
    )


@lru_cache(maxsize=2**16)
def _street_after_number(text: str) -> Street | None:
    """A police file has far fewer streets than addresses, so each is read once, behind a stand-in number."""
    for number in (1, 100):  # a round number may be part of a grid street's name
        address = _parse(f"{number} {text}")
        if not address or address != Address(number, False, address.street):
            return None
    return address and address.street


def _parse(text: str) -> Address | None:
    text = clean(text)
    if _WITHHELD.search(text):
        return None
    text = " ".join(_UNIT.sub(",", text).split())
    if lead := _LEAD.match(text):
        text = text[lead.end() :]
    numbers, rest = _split_number(text)
    streets = _streets(rest)
    if not streets:
        return None
    # Some files give every crossing the number 0.
    if len(streets) == 2 and text.startswith("0") and not numbers.first:
        numbers = _Numbers()
    return Address(numbers.first, numbers.is_block, streets[0], streets[1:] or numbers.cross, numbers.last)


def _split_number(text: str) -> tuple[_Numbers, str]:
    if found := _BLOCK_FIRST.fullmatch(text) or _BLOCK_LAST.fullmatch(text):
        return _numbers(found, is_block=True), f"{found.groupdict().get('side') or ''} {found['rest']}"
    if corner := _GRID_CORNER.match(text):
        return _Numbers(), f"{corner[1]} & {corner[2]}"
    if lettered := _LETTERED_NUMBER.match(text):
        text = text[lettered.end() :]
    text = _MORE_HOUSES.sub(r"\1", text)
    if _NUMBERED_STREET.match(text) or _GRID_STREET.match(text):
        return _Numbers(), text
    if found := _HOUSE.fullmatch(text):
        rest = found["rest"].removeprefix("- ").removeprefix("OF ")
        rest = rest[2:] if _STRAY_LETTER.match(rest) else rest
        return _numbers(found, is_block=False), f"{found['joined'] or ''} {rest}".strip()
    # A business may stand before its address.
    inside = _NUMBER_INSIDE.search(text)
    if inside and not (_NUMBERED_STREET.match(text, inside.start()) or _GRID_STREET.match(text, inside.start())):
        head = text[: inside.start()] + inside[0].partition(" ")[0]
        first, *others = _CROSSING.split(head)
        is_crossing = others and (not others[-1].isdigit() or _is_surely_street(first))
        if not (is_crossing or _BETWEEN.search(head) or _ROUTE.fullmatch(head.replace("-", " "))):
            return _split_number(text[inside.start() :])
    return _Numbers(), text


def _is_surely_street(cleaned: str) -> bool:
    street = _read_street(cleaned)
    return street is not None and bool(street.suffix or any(map(str.isdigit, street.name)))


def _is_hyphenated(found: re.Match[str]) -> bool:
    """Whether this is one number written as in Queens ("104-20"), and not a range."""
    digits, last = found["digits"], found["last"]
    if not digits or not last or len(last) != 2 or len(digits) > 3:
        return False
    return not (int(digits) < 2 and last in ("98", "99")) and not digits.endswith("00")


def _numbers(found: re.Match[str], *, is_block: bool) -> _Numbers:
    if not found["digits"]:
        return _Numbers(0, True)
    if _is_hyphenated(found):
        return _Numbers(int(found["digits"] + found["last"]), is_block, cross=(Street(ordinal(int(found["digits"]))),))
    first = int(found["digits"]) * 10 ** (2 if found["hundred"] else len(found["masked"] or ""))
    last = int(found["last"] or 0)
    # "1-100 block" is one block, but "400-500 block" is two.
    spans_blocks = first // BLOCK_NUMBERS < (last - first % BLOCK_NUMBERS % 2) // BLOCK_NUMBERS
    is_range = last % BLOCK_NUMBERS >= 98 or (spans_blocks and first % BLOCK_NUMBERS < 2)
    return _Numbers(first, is_block or is_range or bool(found["masked"]), last if spans_blocks else None)


def _streets(text: str) -> tuple[Street, ...]:
    text = _KEPT_COMMA.sub(" ", text).strip(" ,").partition(",")[0]
    text = _FROM_TO.sub(r" BETWEEN \1 AND ", _SHARED_ROUTE.sub(r"\1", text))
    text = _SIDE_AS_CROSSING.sub(r" \1 & ", _TOWN.sub("", _POSTAL.sub("", text)))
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
    streets = [street for part in _CROSSING.split(" ".join(words)) if (street := _read_street(part))]
    if shared and streets:
        last = streets[-1]
        return [
            one if one.suffix else one._replace(suffix=last.suffix, after=one.after or last.after) for one in streets
        ]
    return streets


def _read_street(cleaned: str) -> Street | None:
    words = [word for word in _KING.sub(MARTIN_LUTHER_KING, cleaned).replace("-", " ").split() if word not in _TRAVEL]
    words = [word for word in words[:-1] if word != "THE"] + words[-1:]
    if not words:
        return None
    if special := _route_or_letter(words, before=""):
        return special
    if words[0] in DIRECTIONS and (special := _route_or_letter(words[1:], before=DIRECTIONS[words[0]])):
        return special
    words, suffix, after = _split_ending(words)
    if len(words) > 2 and words[0].isdigit() and words[1] in DIRECTIONS:
        del words[0]
    before = ""
    if len(words) > 1 and words[0] in DIRECTIONS:
        before = DIRECTIONS[words.pop(0)]
    name = _name(words)
    return Street(name, suffix, before, after) if name else None


def _route_or_letter(words: list[str], *, before: str) -> Street | None:
    """Streets whose kind comes first: "Route 29", "I-64", "Avenue L"."""
    text = " ".join(words)
    if route := _ROUTE.fullmatch(text) or _NUMBER_FIRST_ROUTE.fullmatch(text) or _LETTERED_ROUTE.fullmatch(text):
        parts, rest = route.groupdict(), route["rest"].split()
        kinds = {"interstate": "I-", "county": "COUNTY ROAD ", "farm": "FM ", "forest": "FOREST ROAD "}
        kind = next((kind for group, kind in kinds.items() if parts.get(group)), "ROUTE ")
        suffix = "BYP" if {"BYP", "BYPASS"} & set(rest) else ""
        after = next((DIRECTIONS[word] for word in rest[:2] if word in DIRECTIONS), "")
        return Street(kind + route["number"], suffix, before, after)
    if (grid := _GRID.fullmatch(text)) and (before or grid[1].endswith("00")):
        return Street(f"{grid[1]} {DIRECTION_WORDS[DIRECTIONS[grid[2]]]}", "", before)
    if len(words) < 2 or SUFFIXES.get(words[0]) not in ("AVE", "ALY"):
        return None
    lettered = len(words[1]) == 1 and not (before and words[1] in DIRECTIONS and words[0] != "AVENUE")
    if (lettered or (words[1].isdigit() and len(words[1]) < 3)) and not any(word in SUFFIXES for word in words[2:]):
        after = DIRECTIONS.get(words[2], "") if len(words) == 3 else ""
        return Street(f"{SUFFIX_WORDS[SUFFIXES[words[0]]]} {words[1]}", "", before, after)
    return None


def _split_ending(words: list[str]) -> tuple[list[str], str, str]:
    """Return the words up to the suffix, the suffix and the direction after it. A town or unit beyond is dropped."""
    extended = any(word in EXTENSIONS for word in words[1:])
    words = words[:1] + [word for word in words[1:] if word not in EXTENSIONS]
    places = [place for place in range(1, len(words)) if words[place] in SUFFIXES and not _is_saint(words, place)]
    suffix, tail = "", []
    if places:
        place = places[-1]
        suffix, tail = SUFFIXES[words[place]], words[place + 1 :]
        if suffix in CLOSING_SUFFIXES or all(word in DIRECTIONS or not word.isalpha() for word in tail):
            words = words[:place]
            if len(words) > 1 and SUFFIXES.get(words[-1]) == suffix:
                words.pop()
        else:
            suffix, tail = "", []
    if not suffix:
        while len(words) > 1 and _is_unit(words[-1]) and words[-2] not in DIRECTIONS and words[-2].isalpha():
            words.pop()
        # In "W North" the last word is the name.
        if len(words) > 1 and words[-1] in DIRECTIONS and not (len(words) == 2 and words[0] in DIRECTIONS):
            tail = [words.pop()]
    if len(tail) == 2 and "".join(DIRECTIONS.get(word, "?") for word in tail) in DIRECTION_WORDS:
        tail = ["".join(DIRECTIONS[word] for word in tail)]
    # In "Main St West Chester" the direction belongs to the town.
    after = DIRECTIONS.get(tail[0], "") if tail and (len(tail) == 1 or tail[0] not in _TOWN_STARTS) else ""
    if not after and len(words) > 1 and words[-1] in DIRECTION_WORDS and words[-2] not in DIRECTIONS:
        after = words.pop()
    return words, f"{suffix} EXT".strip() if extended else suffix, after


def _is_unit(word: str) -> bool:
    return not word.isalpha() and not word.endswith(("ST", "ND", "RD", "TH"))


def _is_saint(words: list[str], place: int) -> bool:
    """Whether "ST" starts a name, as in "N St Louis" or "Main St St Paul"."""
    following = words[place + 1] if place + 1 < len(words) else ""
    if words[place] != "ST" or len(following) < 3 or not following.isalpha() or following in DIRECTIONS:
        return False
    return (place == 1 and words[0] in DIRECTIONS) or (place > 1 and words[place - 1] in SUFFIXES)


def _name(words: list[str]) -> str:
    name: list[str] = []
    for place, word in enumerate(words):
        following = words[place + 1] if place + 1 < len(words) else ""
        if word in ORDINALS:
            tens = TENS[name.pop()] if name and name[-1] in TENS else 0
            if name[-1:] == ["HUNDRED"] and name[:-1] in ([], ["ONE"], ["TWO"]):
                tens, name = tens + 100 * CARDINALS.get(name[0], 1), []
            word = ordinal(tens + ORDINALS[word])
        elif following == "MILE":
            word = str(CARDINALS.get(word, word))
        elif word.isdigit() and following.isalpha() and following not in (*SUFFIXES, "ND", "TH"):
            # A house number, as in "Alder St / 117 Birch St".
            continue
        elif numbered := _NUMBERED.fullmatch(word):
            word = str(int(numbered[1])) if following == "1/2" else ordinal(int(numbered[1]))
        elif word in ("ST", "ND", "RD", "TH") and name and name[-1][0].isdigit() and not following:
            continue
        elif word in SUFFIXES and not (word == "ST" and following and (not name or name[-1].isalpha())):
            word = SUFFIX_WORDS[SUFFIXES[word]] if name else word
        elif not word.isalpha() and word != "1/2":
            # Any other number in a name may be a house's or a flat's.
            continue
        elif len(words) > 1:
            word = NAME_WORDS.get(word, word)
        name.append(word)
    return " ".join(name)
