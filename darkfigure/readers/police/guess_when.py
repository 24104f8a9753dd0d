"""Which columns say when an incident happened."""

from contextlib import suppress

import numpy as np

from darkfigure.readers.columns import Column
from darkfigure.readers.date_spellings import DateOrder, month_number
from darkfigure.readers.dates import AmbiguousDatesError, Dates, parse_dates
from darkfigure.readers.police.clock_column import parse_clock_column
from darkfigure.readers.police.profile import Profile, best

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


def moment_of(profile: Profile) -> str:
    return next((moment for moment, pattern in _MOMENTS.items() if profile.named(pattern)), "")


def guess_when(profiles: list[Profile], *, chosen_date: str | None) -> dict[str, Profile | None]:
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


def read_either_way(cells: Column | list[str], order: DateOrder = "mdy") -> Dates:
    """Dates for a purpose where the order of day and month does not matter."""
    with suppress(AmbiguousDatesError):
        return parse_dates(cells)
    return parse_dates(cells, order=order)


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
