"""One street's name, from text that `clean` has made plain."""

import re
import unicodedata
from functools import lru_cache

from geo.address import Street
from geo.street_words import (
    CARDINALS,
    CLOSING_SUFFIXES,
    DIRECTION_WORDS,
    DIRECTIONS,
    EXTENSIONS,
    NAME_WORDS,
    ORDINALS,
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
_ASIDE = re.compile(r"(?<=\d) \([A-Za-z ]*\) ")
_JOINED_HALF = re.compile(r"(?<=\d)-?1/2\b")
_THOUSANDS = re.compile(r"(?<![\d,])(\d{1,2}),(\d00\b)")
_DOTTED = re.compile(r"\b([NS])\. ?([EW])\b(?=\.? *(?:$|[,&/]|AND\b)|\.)(?!\.? (?:ST|STREET)\b)|\b(U)\. ?(S)\b")
_OTHER_MARKS = re.compile(r"[^A-Z0-9,&/@#+-]+")
_KING = re.compile(
    r"\b(?:(?:REV|REVEREND|DR|DOCTOR) )*(?:M ?L ?K(?:ING)?|MARTIN (?:LUTHER |L )?KING)(?: JR| JUNIOR)?\b"
)
_ROUTE = re.compile(
    r"(?:(?P<interstate>I|IH|INTERSTATE(?: HIGHWAY| HWY)?)"
    r"|(?P<county>(?:COUNTY|CO) (?:ROAD|RD|ROUTE|HIGHWAY|HWY)|CR)"
    r"|(?P<forest>(?:NFS|FS|FOREST(?: SERVICE)?) (?:ROAD|RD))"
    r"|(?P<farm>FM|FARM TO MARKET(?: ROAD| RD)?)"
    r"|(?:(?:US|STATE|ST|[A-Z]{2}) )?(?:ROUTE|RTE|RT|HIGHWAY|HWY)|STATE (?:ROAD|RD)|US|SR|SH|STH|USH"
    r"|VA|MD|NC|SC|GA|TX|CA|NY|NJ|PA|OH|IL|WI|MN|MO|TN|KY|AZ|NM|IN|AL|AR|LA|MS|OK|KS|IA|WV|WA|UT|NV|NH|VT"
    r") ?(?P<number>\d{1,4}[A-DF-MO-RT-V]?)(?P<rest>[NSEW]?(?: .*)?)"
)
_BYPASS = re.compile(r"(?P<number>\d{1,3})(?P<rest> (?:BYPASS|BYP)\b.*)")
# Utah's streets: "W 4700 South".
_GRID = re.compile(r"(\d{2,4}[05]) ([NSEW]|NORTH|SOUTH|EAST|WEST)(?: ST| STREET)?")
_TOWN_STARTS = frozenset({"NORTH", "SOUTH", "EAST", "WEST"})
_TRAVEL = frozenset({"NB", "SB", "EB", "WB", "NORTHBOUND", "SOUTHBOUND", "EASTBOUND", "WESTBOUND"})
_NUMBERED = re.compile(r"(\d{1,3})(?:ST|ND|RD|TH|D)?")


def clean(text: str) -> str:
    """Upper-case ASCII with single spaces and only the marks that mean something in an address."""
    text = _ASIDE.sub(" ", text[:_MAX_CHARACTERS]).translate(_MARKS)
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = _THOUSANDS.sub(r"\1\2", text.upper())
    if "1/2" in text:
        text = _JOINED_HALF.sub(" 1/2", text)
    if "." in text:
        text = _DOTTED.sub(r"\1\2\3\4", text)
    return _OTHER_MARKS.sub(" ", text).strip()


@lru_cache(maxsize=2**16)
def parse_street(text: str) -> Street | None:
    """Read text that is known to be one street with no house number, such as a street file's name column."""
    return read_street(clean(text).replace("&", " AND ").replace(",", " "))


def read_street(cleaned: str) -> Street | None:
    words = [word for word in _KING.sub(MARTIN_LUTHER_KING, cleaned).replace("-", " ").split() if word not in _TRAVEL]
    if len(words) > 1 and words[0] == "THE":
        del words[0]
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


def is_route(cleaned: str) -> bool:
    return _ROUTE.fullmatch(cleaned.replace("-", " ")) is not None


def _route_or_letter(words: list[str], *, before: str) -> Street | None:
    """Streets whose kind comes first: "Route 29", "I-64", "Avenue L"."""
    text = " ".join(words)
    if route := _ROUTE.fullmatch(text) or _BYPASS.fullmatch(text):
        parts, rest = route.groupdict(), route["rest"].split()
        kinds = {"interstate": "I-", "county": "COUNTY ROAD ", "farm": "FM ", "forest": "FOREST ROAD "}
        kind = next((kind for group, kind in kinds.items() if parts.get(group)), "ROUTE ")
        suffix = "BYP" if {"BYP", "BYPASS"} & set(rest) else ""
        after = next((DIRECTIONS[word] for word in rest[:2] if word in DIRECTIONS), "")
        return Street(kind + route["number"], suffix, before, after)
    if grid := _GRID.fullmatch(text) if before else None:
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
