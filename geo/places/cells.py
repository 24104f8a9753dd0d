"""A police file's location, which may hold a place's name, an address, or both in either order."""

import re
from typing import NamedTuple

from geo.addresses.address import Address
from geo.addresses.parser import parse_address
from geo.addresses.street_words import DIRECTIONS, SUFFIXES
from geo.places import words as kinds
from geo.places.words import KIND_WORDS, is_designator, is_vague, kind_ending, kind_in, name_words

# "Founders Plaza" and "Panda Express" are names, whatever the address parser makes of them.
_STREET_ENDINGS = frozenset(word for word in SUFFIXES if not kind_ending(name_words(word)))
_SUFFIX = "|".join(sorted(_STREET_ENDINGS))
_DIRECTION = "|".join(DIRECTIONS)
_PART = re.compile(r"([;(|:\n]|\)|,|\s-+\s?|-+\s|\s@\s?|\sat\s|\s/\s)", re.IGNORECASE)
_ADDRESS_INSIDE = re.compile(
    rf"(?<=[a-z\d][ -])\d{{1,6}}X* (?:BLO?C?K\b|(?:[a-z\d.']*[a-z.] ){{1,4}}(?:{_SUFFIX})\b)", re.IGNORECASE
)
_AFTER_STREET = re.compile(rf"\S+ .*?\b(?:{_SUFFIX})\b\.?(?: (?:{_DIRECTION})\b)? (?=[a-z]{{2}})", re.IGNORECASE)
_ROOM = re.compile(
    r"(?:\b(?:apt|apartment|room|rm|suite|ste|floor|fl|level|space|bed)\b\.? ?#? ?(?:\w{0,2}-?\d|[a-z]\b)"
    r"|\b\d+(?:st|nd|rd|th) (?:floor|fl|level)\b).*|\b(?<!lot )(?<!building )(?<!bldg )[a-z]?\d{3,}.*|# ?\w*\d\w\w.*",
    re.IGNORECASE,
)
_LEAD = re.compile(
    r"(?:(?:at|in|on|near|ifo|inside|outside|behind|(?:\w+ )?(?:front|rear|side|corner|area) of|of)\s+)*", re.IGNORECASE
)
_STATE = re.compile(r"\s*(?:[A-Z]{2}|[A-Za-z ]*\d{5}(?:-\d{4})?)\s*")
_TOWN_LIKE = frozenset(["park", "village", "beach", "grove", "station", "college", "lake", "creek", "garden", "green"])
_HAVE_ROOMS = frozenset(["hall", "house", "library", "center", "tower", "apartments", "apts", "commons", "annex"])
_LONGEST_NAME = 120


class Whereabouts(NamedTuple):
    name: str  # "" for none
    address: Address | None


def read_location(text: str) -> Whereabouts:
    if text.isdecimal():  # a house whose street is missing; read as a numbered street, it would be published
        return Whereabouts("", None)
    if text[:1].isdigit() and text.rpartition(" ")[2].upper() in _STREET_ENDINGS and not _PART.search(text):
        return Whereabouts("", parse_address(text))
    pieces = _PART.split(text[:400])
    parts = [one for mark, part in zip(["", *pieces[1::2]], pieces[::2], strict=True) for one in _cut(mark, part)]
    streets = [at for at, (_, part) in enumerate(parts) if _is_an_address(part)]
    if not streets:
        names = [name for _, part in parts if not is_vague(name_words(name := plain_name(part)))]
        name = next((name for name in names if kind_in(name_words(name))), names[0] if names else "")
        if not kind_in(name_words(name)) and ((address := parse_address(text)) is None or address.cross):
            return Whereabouts("", address)  # "Offset for privacy", or "Alder at Birch"
        return Whereabouts(name, None)
    for at, (mark, part) in enumerate(parts):
        following = parts[at + 1][1] if at + 1 < len(parts) else ""
        if at not in streets and _names_the_spot(
            mark, part, following, beside=parts[streets[0]], leads=at < streets[0]
        ):
            rest = "".join(mark + part for mark, part in parts[streets[0] : at if at > streets[0] else None])
            return Whereabouts(plain_name(part), parse_address(rest.removeprefix(parts[streets[0]][0])))
    return Whereabouts("", parse_address(text))


def plain_name(written: str) -> str:
    """Without a room's number, and only once where an export has run two columns together."""
    words = _ROOM.sub("", _LEAD.sub("", written.strip()[:_LONGEST_NAME], 1)).split()
    if len(words) > 2 and words[-1][0].isdigit() and len(words[-1]) > 1 and words[-2].lower() in _HAVE_ROOMS:
        words.pop()
    lower = [word.lower() for word in words]
    again = (at for at in range(1, len(words)) if lower[at : at + min(at, 2)] == lower[: min(at, 2)])
    return " ".join(words[: next(again, None)]).strip(" ,-/#&")


def _cut(mark: str, part: str) -> list[tuple[str, str]]:
    """Part a name from an address where only a space lies between them."""
    part = part.strip()
    if not part[:1].isdigit() and (inside := _ADDRESS_INSIDE.search(part)):
        if not _is_an_address(before := part[: inside.start()].strip(" -")):
            return [(mark, before), (" ", part[inside.start() :])]
    elif part[:1].isdigit() and (street := _AFTER_STREET.match(part)):
        rest = part[street.end() :]
        if kind_in(name_words(rest)) and not _is_an_address(rest) and not rest.lower().startswith(("and ", "near ")):
            return [(mark, street[0]), (",", rest)]
    return [(mark, part)] if part else []


def _is_an_address(part: str) -> bool:
    address = parse_address(part)
    if address is None:
        return False
    kind = kind_in(name_words(plain_name(part)))
    if address.number is not None and (part[0].isdigit() or address.is_block or not kind):
        return bool(address.street.suffix or address.is_block or address.number > 24 or not kind)
    if address.cross:
        return bool(address.street.suffix) or kind in (None, "a park", kinds.GROUNDS)
    words = re.findall(r"\w+", part.upper())
    last = next((word for word in reversed(words) if word not in DIRECTIONS), "")
    if last in _STREET_ENDINGS or (words[0] in DIRECTIONS and len(words[0]) < 3 and not kind_ending(name_words(last))):
        return True
    is_route = any(map(str.isdigit, address.street.name)) and not kind
    return is_route or (not kind and bool(address.street.suffix))


def _names_the_spot(mark: str, part: str, following: str, *, beside: tuple[str, str], leads: bool) -> bool:
    """Whether a part is a name, and not the town, a flat, a cross street or a remark."""
    words = name_words(plain_name(part))
    if is_vague(words) or all(is_designator(word) or word in ("unit", "building", "lot") for word in words):
        return False
    if kind_in(words) and not (mark == "," and (words[-1] in _TOWN_LIKE or _STATE.fullmatch(following))):
        return not _STATE.fullmatch(part) and (mark != "," or not KIND_WORDS.isdisjoint(words[-2:]))
    if leads:
        return beside[1][:1].isdigit()
    return mark.strip() in ("(", ";", "-") and any(len(word) > 3 and word.isalpha() for word in words)
