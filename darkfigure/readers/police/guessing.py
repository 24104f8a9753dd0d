"""Fill in what a layout leaves unset: which columns say what happened, when and where, by their names and values."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import msgspec
import numpy as np
import pyarrow as pa

from darkfigure.errors import InputError
from darkfigure.readers.columns import is_missing, parse_numbers, read_flag
from darkfigure.readers.dates import parse_clock_column, read_either_way
from darkfigure.readers.offence_names import classify_offence, weapon_in
from darkfigure.readers.police.coordinates import POINT_PATTERN
from darkfigure.readers.police.layout import ROLE_LABELS, Layout
from darkfigure.readers.police.victims import read_ages, read_fatal, read_sex
from extraction.dates.spellings import month_number
from geo.addresses.parser import parse_address
from geo.addresses.street_words import DIRECTIONS, SUFFIXES

_SAMPLE_ROWS = 2000
_TESTED_VALUES = 150
_VICTIM = r"complainant|victim|\bvict?\b|decedent"
_OTHER_PERSON = r"suspect|\bsusp\b|\bperp|arrestee|offender|defendant|subject|shooter|officer|badge|witness|owner"
# Columns about a person are never the incident's place, date or id.
_ABOUT_A_PERSON = rf"{_VICTIM}|{_OTHER_PERSON}|\bhome\b|homeadd|\bmail|birth|\bdob\b|residen(t|ce) ?(add|st|ci)"
_FEWEST_FLAGGED_TYPES = 3

_OFFENCE_NAMES = {
    r"locat|premis|\bprem\b|place|weapon|status|dispos|outcome|resolution|narrat|synops|summary|comment|\bnotes?\b"
    r"|modus|\bmo\b|property|bias|hate|against|report type|attempt|atpt|clear|\bunit\b|agency( name)?$"
    r"|\blaw cat|famil|addr|street|block": -9,
    r"primary ty|type of (incident|crime|offen)|^(offen[cs]e|crime)s?$|\bofns desc|crm cd desc": 3,
    r"call|problem|\bcad\b|initial": 1,
    r"\bsub|detail|secondary": 1.2,
    r"nibrs|\bi?ucr|\bibr\b|fbi": 2,
    r"offen[cs]|\bofns|crime|\bcrm\b|incident ?(type|cat|desc|class)|classif|nature|\bmci\b": 2.5,
    r"categ|charge|violation|statute|penal code|(code|law) section|^(event |case )?type$|incident|\bclass\b": 2,
    r"desc|type|event|title|activity": 1,
}
_DETAIL_NAMES = {r"\bsub": 1, r"desc|detail|secondary|offen[cs]e|type|statute": 1.3}
_NUMBER = r"(\bno\b|no$|num|nbr|\bnr\b|id\b|\bref|\bkey\b)"
_CASE_NAMES = {
    rf"case.*{_NUMBER}|^case$|^ccn$|^dr( no)?$|^dc key$|^rd( no)?$|^go( no| number)?$": 3,
    r"(incide?nt|report|complaint|cmplnt|occurrence|crime|\binc|file)\w* ?(\bno\b|num|nbr|\bnr\b|ref)|incidentno": 2.5,
    rf"(incide?nt|report|complaint|cmplnt|occurrence|crime|\binc\b|event).*{_NUMBER}|^(incident|report|complaint)$": 2,
    rf"(call|cad).*{_NUMBER}|^offen[cs]e (no|num)|^ref(erence)?( no| number)?$": 1,
    r"object|\brow\b|record|^id$|geo|tract|\b(street|st|house)(no|num)": 0,
    r" (no|number|id|item)$": 0.5,
}
_ROW_NAMES = {
    r"^(object ?id|fid|oid|index|row|row (no|num\w*)|column 1|unnamed 0|cartodb id|esri oid)( 1)?$": 0.1,
    r"^(id|row id|uid|uuid|guid|unique (id|key))$": 4,
    rf"(offen[cs]e|record|service|unique|\bpd).*{_NUMBER}": 3,
}

# The moments that a file may date, in the order in which names are tried.
_MOMENTS = {
    "updated": r"updat|modif|chang|edit|upload|\bload|refresh|\bas ?of\b|extract|publish|\betl\b",
    "other": r"clear|clos|court|dispos|approv|arriv|on ?scene|en ?route|status|outcome|\bmap\b|book|releas|\bclsd",
    "end": r"\bend(?!anger)|end(date|time)|\bto\b|to(date|time)|(date|time)to\b|thru|through|\blast\b|latest|until"
    r"|(date|time) 2\b",
    "occurred": r"occ|start|from|\bfr\b|begin|\bbeg\b|first|earliest|commit",
    "reported": r"report|rpt|\brep\b|\brept|call|receiv|notif|\bcad\b|\bfiled",
    "entered": r"creat|dispatch|enter|entry|record|\blog|arrest",
    "incident": r"incident|\binc\b|offen[cs]e|crime|event",
}
_PREFERENCE = {"occurred": 5, "incident": 4.5, "": 4, "reported": 2.5, "entered": 1.5}
_DATE_WORD = r"date|\bdat\b|\bdt|dt\b|time|stamp|occ|report|when|\bday\b|month|period|start|\bend\b"
_TIME_WORD = r"time|\btm\b|\btod\b|hour|\bhrs?\b"

_CROSS_STREET = r"cross|\bx ?st|(street|st|road) (name )?(2|b)$|intersecting"
_ADDRESS_NAMES = {
    rf"{_CROSS_STREET}|email|\bip\b": -9,
    r"type|categ|premis(?!.*add)|\bcode\b|\bcd\b|group|census": -1.5,
    r"city|\bstate\b|zip|postal|\bapt\b|apartment|\bunit\b": -1.5,
    r"addr|\badd\b|block|\bblk|hundred": 1.2,
    r"street|\bst (name|nm)|\bstr?name|\broad\b|intersection": 1,
    r"desc": -0.5,
    r"location|\bloc\b|where|building|\bplace\b|\bsite\b|venue": 0.6,
    r"^title \d$": 0.1,  # a line with no label over a record in a PDF
}
_KINDS_OF_PLACE = (
    r"(street|sidewalk|alley|residen\w+|apartment|house|parking( lot)?|other|inside|outside|(on|off|non).?campus"
    r"|public property|highway|restaurant|commercial|front of|opposite of|rear of|vehicle)\b\D*"
)
_DIRECTION = rf"[NS]\.?[EW]\.?|({'|'.join(DIRECTIONS)})\.?"
_STREET_TYPE = rf"({'|'.join(SUFFIXES)})\.?"
_HOUSE_NUMBER = r"\d[\d,.\s]*(e\+?\d+)?x*[a-z]?(\s*(-|to)\s*\d+)?( (block|blk|bl)\.?( of)?)?|x+|unit( block| blk)?"
_NUMBER_NAME = (
    r"block|\bblk|hundred|(house|street|\bst|\bstr|addr\w*|civic|building) ?(n[obur]|range)|address$|^number$"
)
_AXIS_NAMES = (
    (r"\blon\b|\blng\b|longit|long?$|\blong\b|easting", r"\blat\b|latit|\blatt|[a-z]{3}lat$|northing"),
    (r"\bx\b|xcoord|xblock|(coord|geo|point|map)x", r"\by\b|ycoord|yblock|(coord|geo|point|map)y"),
)
_DISTRICTS = {r"council|school|superv|vot|transit": 0, r"precinct|\bpct\b": 2, r"district|division": 1}

_TOWN_AFTER_ADDRESS = re.compile(r"[,\n] ?([A-Za-z][A-Za-z .]{2,30}),? ([A-Z]{2})(?: \d{5}|\n|$)")
# Choosing one way to give an address or a point sets aside the guesses for the other ways.
_ALTERNATIVES = (
    (("address",), ("number", "direction", "street", "street_type", "direction_after")),
    (("latitude", "longitude"), ("point",), ("x", "y")),
    (("date",), ("year", "month", "day")),
    (("time",), ("hour", "minute")),
)


def name_in_words(name: str) -> str:
    """In lower case: "DateReported" and "DATE_REPORTED" are both "date reported"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)", " ", name)
    return " ".join(re.findall(r"[a-z]+|\d+", spaced.lower().replace("#", " no ")))


class Profile:
    def __init__(self, name: str, cells: list[str]) -> None:
        self.name = name
        self.words = name_in_words(name)
        self.cells = cells
        self.values = [cell for cell in cells if not is_missing(cell)]
        self.filled = len(self.values) / max(len(cells), 1)
        self.distinct = len(set(self.values))
        self.uniqueness = self.distinct / max(len(self.values), 1)
        self.tested = self.values[:: len(self.values) // _TESTED_VALUES + 1]

    def named(self, pattern: str) -> bool:
        return re.search(pattern, self.words) is not None

    def name_score(self, scores: Mapping[str, float]) -> float:
        """The score of the first pattern that fits the name."""
        return next((score for pattern, score in scores.items() if self.named(pattern)), 0)

    def share(self, test: Callable[[str], object] | str) -> float:
        """The share of the values that pass a test or fit a pattern whole."""
        check = re.compile(test, re.IGNORECASE | re.DOTALL).fullmatch if isinstance(test, str) else test
        return sum(bool(check(value)) for value in self.tested) / max(len(self.tested), 1)

    @cached_property
    def is_flag(self) -> bool:
        return self.distinct <= 10 and self.share(lambda cell: read_flag(cell) is not None) > 0.95

    @cached_property
    def numbers(self) -> np.ndarray:
        """The values as numbers; empty unless most of them are."""
        numbers = parse_numbers(pa.array(self.values, pa.string()))
        readable = numbers[~np.isnan(numbers)]
        return readable if len(readable) > 0.7 * len(numbers) else readable[:0]

    def counts_within(self, lowest: int, highest: int) -> bool:
        numbers = self.numbers
        return len(numbers) > 0 and np.mean((numbers >= lowest) & (numbers <= highest) & (numbers % 1 == 0)) > 0.95


def profile_columns(head: pa.Table, *, leave_out: str = _ABOUT_A_PERSON) -> list[Profile]:
    rows = head.take(np.arange(0, head.num_rows, head.num_rows // _SAMPLE_ROWS + 1))
    profiles = (Profile(name, rows[name].to_pylist()) for name in rows.column_names if name != "geometry_wkb")
    return [profile for profile in profiles if not profile.named(leave_out)]


def best(profiles: Iterable[Profile], score: Callable[[Profile], float]) -> Profile | None:
    """The first column with the highest score, if that is above zero."""
    scored = [(score(profile), profile) for profile in profiles]
    top = max(scored, key=lambda pair: pair[0], default=None)
    return top[1] if top and top[0] > 0 else None


def guess_columns(head: pa.Table, layout: Layout, *, file_name: str) -> Layout:
    """The layout with a column, or "", in every role."""
    chosen = layout.columns()
    for role, name in [*chosen.items(), *(("offence", name) for name in layout.more_offences or ())]:
        if name not in head.column_names:
            raise InputError(
                f'{file_name} has no column "{name}" ({ROLE_LABELS[role].lower()}). '
                f"Choose one of: {', '.join(head.column_names)}."
            )
    with_victims = profile_columns(head, leave_out=_OTHER_PERSON)
    profiles = [profile for profile in with_victims if not profile.named(_ABOUT_A_PERSON)]
    flags = _offence_flags(profiles)
    guesses = _guess_when(profiles, chosen_date="" if layout.year else layout.date)
    guesses |= _guess_harm([profile for profile in with_victims if profile not in flags], file_name)
    guesses |= _guess_what([profile for profile in profiles if profile not in guesses.values()])
    guesses |= _guess_where([profile for profile in profiles if profile not in guesses.values()])
    for ways in _ALTERNATIVES:
        if any(role in chosen for way in ways for role in way):
            guesses |= {role: None for way in ways if not chosen.keys() & set(way) for role in way}
    if layout.file_type and not layout.offence:
        guesses["offence"] = None
    if layout.offence == "" or not (layout.offence or guesses["offence"]):
        guesses["detail"] = None
    if layout.more_offences is None:
        main = next((profile for profile in profiles if profile.name == layout.offence), None)
        main = main or (guesses["offence"] if layout.offence is None else None)
        more = _numbered_like(main, profiles) if main else [] if layout.file_type else flags
        layout = msgspec.structs.replace(layout, more_offences=tuple(profile.name for profile in more))
    if guesses["detail"] and guesses["detail"].name in (layout.more_offences or ()):
        guesses["detail"] = None
    unset = (role for role in ROLE_LABELS if getattr(layout, role) is None)
    return msgspec.structs.replace(
        layout, **{role: guess.name if (guess := guesses.get(role)) else "" for role in unset}
    )


def guess_town(head: pa.Table) -> str:
    """The commonest town that the file names, in columns of its own or after its addresses: "DALLAS, TX"."""
    profiles = profile_columns(head)

    def commonest(pattern: str) -> str:
        named = (profile.values for profile in profiles if profile.named(rf"^(\w+ )?({pattern})( name)?$"))
        return Counter(next(filter(None, named), [""])).most_common(1)[0][0]

    if town := commonest("city|town|municipality"):
        return ", ".join(filter(None, [town, commonest("state|province")]))
    found = (_TOWN_AFTER_ADDRESS.search(value[:200]) for profile in profiles for value in profile.tested)
    return Counter([f"{match[1]}, {match[2]}" for match in found if match] or [""]).most_common(1)[0][0]


def _guess_what(profiles: list[Profile]) -> dict[str, Profile | None]:
    offence = best(profiles, _offence_score)
    detail = None
    if offence:
        others = [profile for profile in profiles if profile is not offence and _offence_score(profile) > 0]
        detail = best(
            others,
            lambda p: (
                p.distinct + 2 >= 0.8 * offence.distinct
                and p.cells != offence.cells
                and not p.named("call|problem|code")
                and _recognised(p) > 0.2
                and p.name_score(_DETAIL_NAMES) * p.distinct
            ),
        )
    return {"offence": offence, "detail": detail, **_identifiers([p for p in profiles if p not in (offence, detail)])}


def _offence_flags(profiles: list[Profile]) -> list[Profile]:
    """The yes-or-no columns that are each named for an offence, if there are enough to be a list of them."""
    kinds = {profile: kind for profile in profiles if profile.is_flag and (kind := classify_offence(profile.words))}
    crimes = {profile: kind.type for profile, kind in kinds.items() if kind.type != "other"}
    return list(crimes) if len(set(crimes.values())) >= _FEWEST_FLAGGED_TYPES else []


def _numbered_like(offence: Profile, profiles: list[Profile]) -> list[Profile]:
    """The columns "Charge 2" and "Charge 3" that go with "Charge 1". Any that is as full is a level of it."""
    stem = re.sub(r" ?\d+", "", offence.words)
    return [p for p in profiles if p.filled < offence.filled and re.sub(r" ?\d+", "", p.words) == stem]


def _guess_harm(profiles: list[Profile], file_name: str) -> dict[str, Profile | None]:
    def weapon_score(profile: Profile) -> float:
        if profile.is_flag:
            return 0.1 * (weapon_in(profile.words) is not None and not profile.named("recover|seiz|stolen|victims"))
        named = profile.named(r"weap|wpn|method|\bforce\b|\bmeans\b|cause|firearm")
        return named * profile.share(weapon_in) * (profile.distinct < 200)

    def fatal_score(profile: Profile) -> float:
        if profile.is_flag:
            return profile.named(r"(?<!non )(?<!non)fatal|murder|homicide|killed|deceased|death|\bdied|\bdead")
        if profile.named(r"condition|injur|outcome|fatal"):
            return any(map(read_fatal, set(profile.values))) * (profile.distinct < 20) * 0.5
        return profile.share(r"(non\W?)?fatal") > 0.9

    fatal = best(profiles, fatal_score)
    # A bare "Age" is the victim's only in a table of victims; elsewhere it may be that of someone arrested.
    of_victims = fatal or re.search(r"victim|shoot|homicide|murder", file_name.lower())
    bare = r"|^(age|sex|gender)( group| range)?$" if of_victims else ""
    theirs = [profile for profile in profiles if profile.named(_VICTIM + bare)]
    return {
        "weapon": best(profiles, weapon_score),
        "fatal": fatal,
        "victim_age": best(theirs, lambda p: p.named(r"\bage|age$") * p.filled * p.share(lambda c: read_ages(c)[1])),
        "victim_sex": best(theirs, lambda p: p.named(r"sex|gender") * p.share(read_sex)),
    }


def _recognised(profile: Profile) -> float:
    return profile.share(lambda text: classify_offence(text) is not None)


def _offence_score(profile: Profile) -> float:
    name = profile.name_score(_OFFENCE_NAMES)
    if name < 0 or not profile.values or profile.share(r"y|n|yes|no|true|false") > 0.5:
        return 0
    # Free text can name people and houses, so it never serves as the offence.
    if profile.uniqueness > 0.6 and profile.share(r"(\S+\s+){9,}.*|(\S+\s+){3,}\S*[a-z]\.") > 0.4:
        return 0
    in_words = profile.share(r".*[a-z]{3}.*") > 0.5
    if not in_words and not profile.named(r"nibrs|\bucr|\bibr\b|offen[cs]e|statute|charge|penal|violation|section"):
        return 0
    recognised = _recognised(profile)
    if recognised < (0.7 if not in_words else 0.5 if name == 0 else 0.1 if name < 2 else 0):
        return 0
    if recognised < 0.1 and profile.share(r".*\d{4}.*") > 0.5:
        return 0
    broad = profile.share(r"(crimes? against )?(persons?|property|society|violent|other)( crimes?)?")
    return (name + 3 * recognised - 3 * broad) * profile.filled * (1 if in_words else 0.6)


def _identifiers(profiles: list[Profile]) -> dict[str, Profile | None]:
    codes = [
        profile
        for profile in profiles
        if profile.uniqueness > 0.25
        and profile.filled > 0.3
        and profile.share(r"(?=.*\d)\S+( \S+)?") > 0.8
        and not profile.named(r"code|\bcd\b|type|street|house|block|beat|district|phone|area|address")
    ]
    case = best(codes, lambda profile: _case_score(profile) * profile.filled)

    def row_score(profile: Profile) -> float:
        score = profile.name_score(_ROW_NAMES) * (profile.uniqueness > 0.95)
        # A row number means nothing to the police, so any real id is better.
        if score and ((profile.words != "id" and _counts_rows(profile)) or profile.name in ("_id", ":id")):
            return 0.1
        return score or (profile is case)

    return {"id": best(codes, row_score), "case": case}


def _case_score(profile: Profile) -> float:
    score = profile.name_score(_CASE_NAMES)
    # A wrong case column would merge different incidents, so a doubtful name needs telling values.
    return 0 if score < 1 and (profile.uniqueness < 0.95 or _counts_rows(profile)) else score


def _counts_rows(profile: Profile) -> bool:
    steps = np.diff(np.sort(profile.numbers))
    return len(steps) > 0 and np.median(steps) < 30 and np.median(profile.numbers) < 1e7


def moment_of(profile: Profile) -> str:
    return next((moment for moment, pattern in _MOMENTS.items() if profile.named(pattern)), "")


def _guess_when(profiles: list[Profile], *, chosen_date: str | None) -> dict[str, Profile | None]:
    quality = {profile: score for profile in profiles if (score := _date_quality(profile))}

    def dated(*moments: str) -> Profile | None:
        return best(quality, lambda profile: quality[profile] * (moment_of(profile) in moments))

    date = best(quality, lambda profile: quality[profile] * _preference(profile))
    parts = _date_parts(profiles)
    if chosen_date is not None:
        date = next((profile for profile in profiles if profile.name == chosen_date), None)
    elif date and parts["day"] and (quality[date] < 0.5 or _preference(parts["day"]) > _preference(date) + 1.5):
        date = None
    found = {} if date else parts
    anchor = date or parts["day"]
    moment = moment_of(anchor) if anchor else ""
    reported, end = dated("reported"), dated("end")
    others = [profile for profile in profiles if profile not in quality]
    return {
        **found,
        **_time_of(moment, others, reported_apart=bool(reported) and moment != "reported"),
        "date": date,
        "date_end": end if end is not date else None,
        "time_end": _time_of("end", others, reported_apart=True)["time"],
        "reported": reported if moment != "reported" else None,
        "updated": dated("updated"),
    }


def _preference(profile: Profile) -> float:
    return _PREFERENCE.get(moment_of(profile), 0)


def _date_quality(profile: Profile) -> float:
    """Above zero for a column of dates; higher for fuller and finer ones."""
    named = profile.named(_DATE_WORD)
    if profile.share(r".*\d.*") < 0.5 or profile.share(r"\d{1,4}([.,]\d+)?") > 0.5:
        return 0
    if profile.named(r"\b(no|num|number|nbr|id)$") or (not named and profile.share(r"[\d.,]+|\d+-\d+") > 0.5):
        return 0
    if len(profile.numbers) and not profile.named(r"date|\bdat\b|dt\b|time|stamp|occ|month"):
        return 0
    dates = read_either_way(profile.tested)
    readable = ~np.isnat(dates.start)
    if max(readable.mean(), 1 - np.isnat(read_either_way(profile.tested, "dmy").start).mean()) < 0.5:
        return 0
    whole_months = np.mean(~np.isnat(dates.end) & ~dates.has_time) > 0.9
    fineness = 0.3 if whole_months else 1 + 0.02 * dates.has_time.any() - 0.03 * dates.marked_utc.any()
    return float(fineness * (1 if named else 0.5) * min(1, 0.2 + profile.filled))


def _date_parts(profiles: list[Profile]) -> dict[str, Profile | None]:
    def part(pattern: str, lowest: int, highest: int) -> Profile | None:
        def fits(profile: Profile) -> bool:
            return profile.counts_within(lowest, highest) or (highest == 12 and profile.share(month_number) > 0.9)

        named = (p for p in profiles if p.named(pattern) and not p.named(r"week|dow|doy|day of (the )?year|fiscal"))
        return best(named, lambda profile: fits(profile) * _preference(profile))

    year = part(r"year|\byr\b|yyyy", 1901, 2099)
    month = part(r"month|\bmo\b|\bmon\b|\bmm\b", 1, 12) if year else None
    return {"year": year, "month": month, "day": part(r"day|\bdd\b|\bdom\b", 1, 31) if month else None}


def _time_of(moment: str, profiles: list[Profile], *, reported_apart: bool) -> dict[str, Profile | None]:
    """The time columns that go with the date of a moment."""

    def closeness(profile: Profile) -> float:
        own = moment_of(profile)
        if own == moment:
            return 3
        if moment == "end" or own in ("end", "updated", "other") or (own == "reported" and reported_apart):
            return 0
        return 1 if own in ("reported", "entered") else 2

    def is_clock(profile: Profile) -> bool:
        if profile.named(r"respons|elapsed|duration|zone|travel|total") or profile.counts_within(0, 24):
            return False
        named = profile.named(_TIME_WORD) or profile.share(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?") > 0.9
        return named and bool(profile.tested) and bool(np.mean(parse_clock_column(profile.tested) >= 0) > 0.6)

    time = best(profiles, lambda profile: closeness(profile) and is_clock(profile) * closeness(profile))
    if time:
        return {"time": time}
    hour = best(profiles, lambda p: p.named(_TIME_WORD) and p.counts_within(0, 24) and closeness(p))
    minute = best(profiles, lambda p: p.named(r"minute|\bmin\b") and p.counts_within(0, 59) and closeness(p))
    return {"time": None, "hour": hour, "minute": minute if hour else None}


def _guess_where(profiles: list[Profile]) -> dict[str, Profile | None]:
    return {
        **_address(profiles),
        **guess_coordinates(profiles),
        "district": best(profiles, lambda p: (1 < p.distinct < 150) * p.name_score(_DISTRICTS)),
        "premises": best(
            profiles,
            lambda p: (
                p.named(r"premis|\bprem\b|(location|place|loc) (type|desc|cat)|type of (location|place)")
                and not len(p.numbers)
                and p.share(_is_street_address) < 0.3
                and p.distinct
            ),
        ),
    }


def _is_street_address(text: str) -> bool:
    if len(text) > 150 or not re.search("[A-Za-z]{2}", text) or re.search(r"\d:\d\d", text):
        return False
    address = parse_address(text)
    return bool(address and (address.street.suffix or (address.number is not None and address.street.before)))


def _address_score(profile: Profile) -> float:
    if profile.share(r"(?!point\b).*[a-z]{2}.*") < 0.5 or profile.share(_STREET_TYPE + "|" + _DIRECTION) > 0.5:
        return 0
    name = profile.name_score(_ADDRESS_NAMES)
    streets = profile.share(_is_street_address)
    if (name <= 0 and streets < 0.7) or (streets < 0.3 and profile.share(_KINDS_OF_PLACE) > 0.4):
        return 0
    return (name + 2 * streets + profile.share(r"\d+x*\s.*|.* (&|/|and|at) .*")) * (0.3 + profile.filled)


def _address(profiles: list[Profile]) -> dict[str, Profile | None]:
    main = best(profiles, _address_score)
    if main is None:
        return {}
    others = [profile for profile in profiles if profile is not main]
    cross = best(
        others,
        lambda p: p.named(_CROSS_STREET) and p.share(r".*[a-z]{3}.*") > 0.5 > p.share(_STREET_TYPE),
    )
    if main.share(r"\d+x*\s+(?!1/2|(st|ave?)\b)\S.*") > 0.4:
        return {"address": main, "cross_street": cross}
    number = best(
        others,
        lambda p: (
            p.named(_NUMBER_NAME)
            and not p.named(r"census|group|\b[xy]\b|[xy]block|\bid\b")
            and p.share(r"\d{7,}") < 0.5
            and p.share(_HOUSE_NUMBER) > 0.7
        ),
    )
    others = [profile for profile in others if not profile.named(r"cross|intersecting")]
    street_type = best(others, lambda p: p.named(r"type|suf|sfx") and p.distinct > 0 and p.share(_STREET_TYPE) > 0.7)
    directions = [p for p in others if p.named(r"dir|pre|suf|sfx|post|quad") and p.share(_DIRECTION) > 0.8]
    after = best(directions, lambda p: p.named(r"suf|sfx|post|quad"))
    before = best(directions, lambda p: p is not after and not p.named("precinct|travel"))
    if not (number or street_type or before or after):
        return {"address": main, "cross_street": cross}
    return {
        "number": number,
        "direction": before,
        "street": main,
        "street_type": street_type,
        "direction_after": after,
        "cross_street": cross,
    }


def guess_coordinates(profiles: list[Profile]) -> dict[str, Profile | None]:
    def axis(name: str, *, degrees: bool) -> Profile | None:
        named = (profile for profile in profiles if _axis_named(profile) == name)
        return best(named, lambda profile: _coordinate_score(profile, degrees=degrees))

    longitude, latitude = axis("x", degrees=True), axis("y", degrees=True)
    if longitude and latitude and longitude.values:
        return {"longitude": longitude, "latitude": latitude}
    if point := best(profiles, lambda p: (p.share(f".*?(?:{POINT_PATTERN}).*") > 0.5) * p.filled):
        return {"point": point}
    x, y = axis("x", degrees=False), axis("y", degrees=False)
    if x and y:
        return {"x": x, "y": y}
    if not (longitude and latitude):
        # Unnamed degrees lie within one city and have many decimals. Which is which is settled on reading.
        unnamed = [p for p in profiles if p.share(r"-?\d{1,3}\.\d{3,}") > 0.8 and len(p.numbers) and _within_a_city(p)]
        latitude, longitude = unnamed if len(unnamed) == 2 else (None, None)
    return {"longitude": longitude, "latitude": latitude} if longitude and latitude else {}


def _axis_named(profile: Profile) -> str:
    """Words outrank letters: "LATITUDE_X" is a latitude."""
    for x_name, y_name in _AXIS_NAMES:
        if (is_x := profile.named(x_name)) != profile.named(y_name):
            return "x" if is_x else "y"
    return ""


def _within_a_city(profile: Profile) -> bool:
    low, high = np.quantile(profile.numbers, [0.2, 0.8])
    return bool(high - low < 0.5 and abs(low) > 1)


def _coordinate_score(profile: Profile, *, degrees: bool) -> float:
    numbers = np.abs(profile.numbers[(profile.numbers != 0) & (profile.numbers != -1)])
    if not len(numbers):
        # The first rows of a large file may all lack coordinates.
        return 0.01 * (degrees and profile.named(r"^(lat|latitude|lon|long|lng|longitude)$"))
    in_degrees = np.median(numbers) <= 180
    fits = in_degrees and np.any(numbers % 1) if degrees else not in_degrees
    return fits * len(numbers) / len(profile.cells) * (1.05 if profile.named("geometry") else 1)
