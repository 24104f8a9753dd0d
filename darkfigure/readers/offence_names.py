"""A police file's name for an offence, as one of our incident types."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
from rapidfuzz import fuzz, process

DETAIL_SEPARATOR = " | "
_OFTEN_MISSPELT = (
    *("assault", "burglary", "embezzlement", "harassment", "homicide", "larceny"),
    *("robbery", "shoplifting", "suspicious", "trespassing", "vandalism"),
)


class OffenceKind(msgspec.Struct, frozen=True):
    type: str
    may_hide: tuple[str, ...] = ()
    minor: bool = False
    broad: bool = False
    words: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()

    @property
    def vague(self) -> bool:
        """Whether the name says little about what happened, as against a definite crime that may prove worse."""
        return bool(self.may_hide) and (self.type in ("other", "weapons") or self.broad)


@lru_cache(maxsize=2**14)
def classify_offence(offence: str) -> OffenceKind | None:
    """None for a name that no rule knows."""
    name, _, detail = offence.partition(DETAIL_SEPARATOR)
    main, fine = _first_rule(name), _first_rule(detail)
    if main is None or not detail:
        return main or fine
    exceptions = _rules()[0][1]
    if fine is exceptions and main.type in ("sexual", "other", "weapons"):
        return fine
    if fine is None or not (main.broad or fine.type in ("sexual", "homicide")):
        whole = _first_rule(f"{name} {detail}")
        return (
            whole if whole and (whole.type == main.type or (whole.type, main.type) == ("theft", "burglary")) else main
        )
    if main.type == "other" or main.may_hide:
        return fine if fine.type != "other" or (main.type == "other" and not fine.broad) else main
    # "Battery | Aggravated: handgun" is an assault, though the detail alone names a weapon.
    whole = _first_rule(f"{name} {detail}")
    return whole if whole and whole.type not in ("other", "weapons") else main


def _first_rule(name: str) -> OffenceKind | None:
    words = " ".join(re.findall(r"[a-z]+|\d+", unicodedata.normalize("NFKC", name[:200]).lower().replace("&", " and ")))
    if not words:
        return None
    # A name that only says what it is not: "Sex offences (except rape)", "Larceny - not auto".
    words = re.sub(
        r"\b(except|excluding|not|no|non|other than) (rape|sex\w*|weapons?|auto|motor veh\w*|agg\w*)\b", "", words
    )
    code = re.split(r"\s*[-:]|(?<=\d[A-Z]) ", name.strip().upper())[0].zfill(3)
    return (
        _by_words(words)
        or next((kind for _, kind in _rules() if code in kind.codes), None)
        or _by_words(" ".join(map(_respell, words.split())))
    )


def _by_words(words: str) -> OffenceKind | None:
    return next((kind for pattern, kind in _rules() if pattern.search(words)), None)


def _respell(word: str) -> str:
    match = process.extractOne(word, _OFTEN_MISSPELT, scorer=fuzz.ratio, score_cutoff=85)
    return match[0] if match else word


@cache
def _rules() -> list[tuple[re.Pattern[str], OffenceKind]]:
    text = (files(__package__) / "offence_rules.toml").read_bytes()
    kinds = msgspec.toml.decode(text, type=dict[str, list[OffenceKind]])["rule"]
    return [(re.compile(rf"\b(?:{'|'.join(kind.words)})"), kind) for kind in kinds]
