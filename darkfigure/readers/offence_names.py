"""A police file's name for an offence, as our incident types, subtypes and weapons."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
from rapidfuzz import fuzz, process

from extraction.incident_types import INCIDENT_TYPES, SUBTYPES

DETAIL_SEPARATOR = " | "
CHARGE_SEPARATOR = "; "
ANY_TYPE = "*"
VIOLENT_TYPES = ("homicide", "sexual", "assault", "robbery", "weapons")
_MOST_SERIOUS_FIRST = (
    *("homicide", "sexual", "robbery", "assault", "burglary"),
    *("arson", "vehicle_theft", "theft", "weapons"),
)
_OFTEN_MISSPELT = (
    *("assault", "burglary", "embezzlement", "harassment", "homicide", "larceny"),
    *("robbery", "shoplifting", "suspicious", "trespassing", "vandalism"),
)
# "PC 211", "10851(a) VC", "243.4: PC", and "664/187" for an attempt.
_CODE_BOOK = r"(?:C?\.? ?[PV]\.?C\b\.?)"
_SECTION = re.compile(
    rf"(?<![\w.$/-])(?P<before>{_CODE_BOOK}[ -]?)?(?P<attempt>664 ?[/-] ?)?(?P<number>\d{{3,5}}(?:\.\d\d?)?)"
    rf"(?P<letter> ?[A-Z]\b(?![ &/]\w\b))?(?P<parts>(?: ?\(\w\))*)(?P<after>[ :]*{_CODE_BOOK})?(?!\w|[.,-]\d)",
    re.IGNORECASE,
)
_BETWEEN_CHARGES = re.compile(r"((?<![PV]C);|,|\s[/+]\s|\s\*+|\s(?=[\d./]{3,9}(?: ?\(\w\))*:))")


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


class _OffenceRule(msgspec.Struct, frozen=True):
    means: tuple[str, ...]
    words: tuple[str, ...]
    types: tuple[str, ...] = ()


class _Rules(msgspec.Struct, frozen=True):
    rule: list[OffenceKind]
    subtype: list[_OffenceRule]
    weapon: list[_OffenceRule]
    california: dict[str, str]


def seriousness(incident_type: str) -> int:
    """Lower is more serious, roughly as in the UCR's hierarchy."""
    return [*_MOST_SERIOUS_FIRST, *INCIDENT_TYPES].index(incident_type)


def classify_offence(offence: str) -> OffenceKind | None:
    """The most serious of its charges. None for a name that no rule knows."""
    return next(iter(charges_in(offence)), None)


@lru_cache(maxsize=2**14)
def charges_in(offence: str) -> tuple[OffenceKind, ...]:
    """The kind of each offence that a cell lists, the most serious first."""
    name, _, detail = offence.partition(DETAIL_SEPARATOR)
    whole, charges = _kind(name, detail), _split_charges(name)
    kinds = [kind for charge in charges if (kind := _kind(charge, ""))] if len(charges) > 1 else []
    kinds.sort(key=lambda kind: (seriousness(kind.type), ANY_TYPE not in kind.may_hide, not kind.may_hide, kind.minor))
    # The whole name may say more than its parts: "Assault, with a weapon".
    if whole and (not kinds or (whole.type != "other" and seriousness(whole.type) <= seriousness(kinds[0].type))):
        kinds.insert(0, whole)
    return tuple(kinds)


def weapon_in(words: str) -> str | None:
    """The weapon that an offence's name or a cell of a weapon column speaks of."""
    spelt = _spelt_out(words)
    return next((rule.means[0] for rule in _rules().weapon if _pattern(rule.words).search(spelt)), None)


@lru_cache(maxsize=2**14)
def possible_subtypes(offence: str, incident_type: str, weapon: str | None) -> tuple[str, ...]:
    """The subtypes that police would file under this name with this weapon."""
    spelt = _spelt_out(offence)
    rules = (rule for rule in _rules().subtype if incident_type in rule.types)
    named = next((rule.means for rule in rules if _pattern(rule.words).search(spelt)), SUBTYPES.get(incident_type, ()))
    if weapon is None or incident_type not in ("assault", "homicide"):
        return named
    used = {"gun": "shooting", "knife": "stabbing", "other": "armed", "none": "unarmed"}[weapon]
    # In an assault a weapon may only have been shown.
    fitting = (used, "armed") if incident_type == "assault" and weapon != "none" else (used,)
    return tuple(subtype for subtype in named if subtype in fitting) or fitting


def subtype_and_weapon(offence: str, incident_type: str, weapon_cell: str) -> tuple[str | None, str | None]:
    # The gun in "Theft of a firearm" is the loot.
    weapon = weapon_in(weapon_cell) or (weapon_in(offence) if incident_type in VIOLENT_TYPES else None)
    subtypes = possible_subtypes(f"{offence} {weapon_cell}", incident_type, weapon)
    subtype = subtypes[0] if len(subtypes) == 1 else None
    return subtype, weapon or ("none" if subtype == "unarmed" else None)


def _split_charges(name: str) -> list[str]:
    """Cut only between parts that are offences by themselves, so that "Theft, identity" stays whole."""
    first, *rest = _BETWEEN_CHARGES.split(name)
    charges = [first]
    for mark, part in zip(rest[::2], rest[1::2], strict=True):
        if _stands_alone(part, mark) and _stands_alone(charges[-1], mark):
            charges.append(part)
        else:
            charges[-1] += mark + part
    return charges


def _stands_alone(part: str, mark: str) -> bool:
    kind = _kind(part, "")
    return kind is not None and (mark != "," or kind.type != "other" or len(part.split()) > 1)


def _kind(name: str, detail: str) -> OffenceKind | None:
    main = _first_rule(name)
    # A number that is marked as a section of the law outranks the words, which are often cut short.
    if section := _section_in_words(name, marked_only=main is not None):
        name, detail, main = section, f"{name} {detail}", _first_rule(section)
    fine = _first_rule(detail)
    if main is None or not detail:
        return main or fine
    exceptions = _rules().rule[0]
    if fine is exceptions and main.type in ("sexual", "other", "weapons"):
        return fine
    whole = _first_rule(f"{name} {detail}")
    if fine is None or not (main.broad or fine.type in ("sexual", "homicide")):
        return (
            whole if whole and (whole.type == main.type or (whole.type, main.type) == ("theft", "burglary")) else main
        )
    if main.type == "other" or (main.may_hide and not section):
        return fine if fine.type != "other" or (main.type == "other" and not fine.broad) else main
    # "Battery | Aggravated: handgun" is an assault, though the detail alone names a weapon.
    return whole if whole and whole.type not in ("other", "weapons") else main


def _section_in_words(name: str, *, marked_only: bool) -> str:
    """What the first section of California's codes in a name stands for, or ""."""
    sections = _rules().california
    for found in _SECTION.finditer(name):
        if marked_only and not (found["before"] or found["after"] or found["parts"] or found["attempt"]):
            continue
        parts = [found["number"], *re.findall(r"\w", f"{found['letter'] or ''}{found['parts']}".lower())]
        keys = (" ".join(parts[:count]) for count in range(len(parts), 0, -1))
        if words := next(filter(None, map(sections.get, keys)), ""):
            return f"attempted {words}" if found["attempt"] else words
    return ""


def _spelt_out(name: str) -> str:
    sections = (_section_in_words(charge, marked_only=bool(_first_rule(charge))) for charge in _split_charges(name))
    return _plain_words(" ".join([name, *sections]))


def _plain_words(name: str) -> str:
    words = " ".join(re.findall(r"[a-z]+|\d+", unicodedata.normalize("NFKC", name[:500]).lower().replace("&", " and ")))
    # A name that only says what it is not: "Sex offences (except rape)", "Larceny - not auto".
    return re.sub(
        r"\b(except|excluding|not|no|non|other than) (a )?(rape|sex\w*|fire ?arm|gun|auto|motor veh\w*|agg\w*)\b"
        r"|\b(not|no|non|without) (a )?(?P<weapon>weapons?)\b",
        lambda found: "unarmed" if found["weapon"] else "",
        words,
    )


@lru_cache(maxsize=2**14)
def _first_rule(name: str) -> OffenceKind | None:
    words = _plain_words(name)
    if not words:
        return None
    code = re.split(r"\s*[-:]|(?<=\d[A-Z]) ", name.strip().upper())[0].zfill(3)
    code = "" if re.search(rf"\b{_CODE_BOOK}", name) else code
    return (
        _by_words(words)
        or next((kind for kind in _rules().rule if code in kind.codes), None)
        or _by_words(" ".join(map(_respell, words.split())))
    )


def _by_words(words: str) -> OffenceKind | None:
    return next((kind for kind in _rules().rule if _pattern(kind.words).search(words)), None)


def _respell(word: str) -> str:
    match = process.extractOne(word, _OFTEN_MISSPELT, scorer=fuzz.ratio, score_cutoff=85)
    return match[0] if match else word


@cache
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words)})")


@cache
def _rules() -> _Rules:
    return msgspec.toml.decode((files(__package__) / "offence_rules.toml").read_bytes(), type=_Rules)
