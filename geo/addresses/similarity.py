"""How alike two streets are. Numbers and directions compare exactly; only the name is fuzzy.

| score       | meaning                                                                              |
| ----------- | ------------------------------------------------------------------------------------ |
| 1           | the same in every part (a direction may stand before or after)                       |
| 0.90 - 0.97 | the same name; one lacks the direction (x 0.97) or the suffix (x 0.96)               |
| 0.80 - 0.89 | a likely misspelling (one slip is 0.88), or a street against its extension           |
| 0.60 - 0.79 | doubtful: another suffix (x 0.75), part of the name (0.70), or a name somewhat alike |
| below 0.60  | another street; 0 where numbers, letters or stated directions conflict               |
"""

import re
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from geo.addresses.address import Street
from geo.addresses.parser import MARTIN_LUTHER_KING
from geo.addresses.street_words import DIRECTION_WORDS, SUFFIX_WORDS

SAME_NAME = 0.9
MISSPELT = 0.8
DOUBTFUL = 0.6

_MISSING_DIRECTION = 0.97
_MISSING_SUFFIX = 0.96
_EXTENSION = 0.86
_OTHER_SUFFIX = 0.75
_ONE_SLIP = 0.88
_PART_OF_NAME = 0.70

_EXACT_PARTS = re.compile(r"\d+|(?<=AVENUE )[A-Z]$")


@lru_cache(maxsize=2**17)
def street_similarity(a: Street, b: Street) -> float:
    """Score two streets from 0 to 1, on the scale in this module's description."""
    best = _similarity(a, b)
    if best < SAME_NAME:
        # Another reading counts only if it makes the names equal, or "North Elm" would be much like "North Oak".
        for one, other in ((a, b), (b, a)):
            for reading in readings(one)[1:]:
                if name_key(reading) == name_key(other):
                    best = max(best, _similarity(reading, other))
    return best


def is_short_form(short: Street, long: Street) -> bool:
    """Whether one is the other's last words, as "Wren St" is of "Ada J Wren St"."""
    return long.name.endswith(f" {short.name}") and _similarity(short._replace(name=long.name), long) >= SAME_NAME


def name_key(street: Street) -> str:
    """The name without its spaces, which sources disagree on ("La Salle", "Lake Shore")."""
    return street.name if street.name[:1].isdigit() else street.name.replace(" ", "")


def readings(street: Street) -> list[Street]:
    """The street as parsed, then with its direction or suffix as part of the name ("South Shore", "Old Trail")."""
    found = [street]
    if street.name[:1].isalpha():
        if street.before in DIRECTION_WORDS:
            found.append(street._replace(name=f"{DIRECTION_WORDS[street.before]} {street.name}", before=""))
        if street.suffix in SUFFIX_WORDS:
            found.append(street._replace(name=f"{street.name} {SUFFIX_WORDS[street.suffix]}", suffix=""))
    if street.name.startswith("I-"):
        # People say "the 10 Freeway" and "Highway 10" of an interstate too.
        found.append(street._replace(name=f"ROUTE {street.name[2:]}"))
    if street.name == "KING" and street.suffix in ("DR", "BLVD", ""):
        found.append(street._replace(name=MARTIN_LUTHER_KING))
    return found


def _similarity(a: Street, b: Street) -> float:
    directions = _direction_score(a, b)
    return directions and directions * _suffix_score(a.suffix, b.suffix) * _name_score(a, b)


def _direction_score(a: Street, b: Street) -> float:
    first, second = {a.before, a.after} - {""}, {b.before, b.after} - {""}
    if first == second:
        return 1.0
    return _MISSING_DIRECTION if first < second or second < first else 0.0


def _suffix_score(a: str, b: str) -> float:
    if a == b:
        return 1.0
    if "EXT" in a + b and {a.removesuffix("EXT").strip(), b.removesuffix("EXT").strip()} <= {a, b, ""}:
        return _EXTENSION
    return _OTHER_SUFFIX if a and b else _MISSING_SUFFIX


def _name_score(a: Street, b: Street) -> float:
    first, second = name_key(a), name_key(b)
    if first == second:
        return 1.0
    shortest = min(len(first), len(second))
    if shortest < 3 or _EXACT_PARTS.findall(a.name) != _EXACT_PARTS.findall(b.name):
        return 0.0
    if max(len(first), len(second)) >= 5 and OSA.distance(first, second, score_cutoff=1) == 1:
        return _ONE_SLIP
    score = min(_ONE_SLIP, 0.95 * fuzz.ratio(first, second) / 100)
    short, long = sorted((a.name, b.name), key=len)
    if long.startswith(short) or long.endswith(f" {short}"):
        # "Old Quarry Rd" is spelt much like "Quarry Rd" and is another street.
        return _PART_OF_NAME
    return score
