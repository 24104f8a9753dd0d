"""Compare incidents with records by levels, and say how often the file would give such a record by chance."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from darkfigure.incidents.scenes import Incident
from darkfigure.linking.candidates import LATE_DAYS, NARROW_DAYS, Searches
from darkfigure.linking.record_index import CELL_M, COVER_NAME, KINDS, MINOR, NO_DAY, VAGUE, Ints, RecordIndex
from extraction.incident_types import INCIDENT_TYPES
from geo.addresses.similarity import DOUBTFUL, MISSPELT

# Studies store these numbers, so new levels go at the end.
PlaceLevel = IntEnum(
    "PlaceLevel",
    "SAME_BLOCK SAME_CORNER NEXT_BLOCK NEARBY ON_THE_STREET FEW_BLOCKS_ALONG LOOKALIKE IN_THE_AREA IN_THE_DISTRICT "
    "FAR_ALONG UNKNOWN ELSEWHERE SAME_NAME OTHER_STREET UNMEASURED OTHER_CORNER",
    start=0,
)

# Each comparison's levels. The first of "hour" and those below it means that one side does not say, and has no weight.
LEVELS = {
    "place": [level.name.lower() for level in PlaceLevel],
    "day": """
        same day_before day_after days_before days_after weeks_before weeks_after long_before long_after reported_late
        undated_record fresh this_week this_month this_year older
    """.split(),
    "type": "same death_differs akin vague other".split(),
    "hour": "unknown minutes hour hours later earlier just_before_story before_story after_story".split(),
    "type_doubt": "unknown other_type".split(),
    "place_doubt": "unknown other_place other_force".split(),
    "subtype": "unknown same differs".split(),
    "weapon": "unknown same differs".split(),
    "victim_age": "unknown same differs".split(),
    "victim_sex": "unknown same differs".split(),
    "case_number": "unknown quoted".split(),
}

_CORNER_M, NEARBY_M, _AREA_M, _DISTRICT_M = 130, 280, 600, 1200
_FROM_A_STREET_M = 90
_BLOCK_SQUARE_KM = 0.03
_SAME_NIGHT_MINUTES = 180
_SURE_TYPE = 0.75
_SAME_NUMBER_DAYS = 400  # forces and years reuse numbers

# The ground on which a chance record would stand at each level, where that is more than its own site.
_SQUARE_KM = {
    PlaceLevel.SAME_CORNER: 0.05,
    PlaceLevel.NEXT_BLOCK: 0.06,
    PlaceLevel.NEARBY: 0.2,
    PlaceLevel.FEW_BLOCKS_ALONG: 0.1,
    PlaceLevel.LOOKALIKE: 0.06,
    PlaceLevel.IN_THE_AREA: 0.9,
    PlaceLevel.IN_THE_DISTRICT: 3.4,
}
_ANYWHERE = [PlaceLevel.UNKNOWN, PlaceLevel.ELSEWHERE, PlaceLevel.OTHER_STREET, PlaceLevel.UNMEASURED]
_FAR = [PlaceLevel.IN_THE_DISTRICT, PlaceLevel.FAR_ALONG, PlaceLevel.ELSEWHERE, PlaceLevel.OTHER_STREET]
UNCONFIRMED_PLACES = {*_FAR, *_ANYWHERE}

# How police often file each type, other than as itself.
_FILED_AS = {
    "homicide": ("weapons", "robbery"),
    "assault": ("weapons", "robbery", "sexual"),
    "weapons": ("assault", "vandalism", "homicide", "robbery", MINOR),
    "sexual": ("assault", MINOR, "burglary", "robbery"),
    "robbery": ("assault", "theft", "vehicle_theft", "burglary", "homicide", MINOR, "weapons"),
    "burglary": ("theft", "vandalism", "robbery"),
    "theft": ("burglary", "vehicle_theft", "robbery", "vandalism"),
    "vehicle_theft": ("theft", "robbery"),
    "vandalism": ("burglary", "theft", "arson", "weapons"),
    "arson": ("vandalism",),
}


def _type_level(told: str, filed: str) -> str:
    if told == filed or (told, filed) in (("assault", MINOR), ("other", COVER_NAME)):
        return "same"
    if {told, filed} == {"homicide", "assault"}:
        return "death_differs"
    if filed in _FILED_AS.get(told, ()):
        return "akin"
    return "vague" if filed == VAGUE or told == "other" else "other"


_TYPE_LEVELS = np.array(
    [[LEVELS["type"].index(_type_level(told, filed)) for filed in KINDS] for told in INCIDENT_TYPES]
)
_SAME_TYPE, _USUAL_REFILING, _AKIN_TYPE, _VAGUE_TYPE, _OTHER_TYPE = range(len(LEVELS["type"]))


def compare(searches: Searches, index: RecordIndex, search: Ints, row: Ints) -> pd.DataFrame:
    """A row for each pair, with its level in each comparison.

    `chance` is the number of records that would agree so far by coincidence, divided by the search's prior.
    """
    incident, told = searches.incident[search], searches.type[search]
    kind = _TYPE_LEVELS[told, index.kind[row]]
    refiled = np.where(index.kind[row] == KINDS.index(COVER_NAME), _USUAL_REFILING, _AKIN_TYPE)
    kind = np.where((index.hides[row] >> told) & 1, np.minimum(kind, refiled), kind)
    kind = np.where((index.charges[row] >> told) & 1 & (kind >= _AKIN_TYPE), _SAME_TYPE, kind)
    place, metres, similarity, street_metres = _compare_places(searches, index, search, row)
    day, days, gap, minutes = _compare_days(searches, index, search, row)
    hour, share_of_day = _compare_hours(searches, index, search, row, minutes)
    numbered = (searches.block[search] >= 0) & (index.block[row] >= 0)
    chance = _records_there(index, row, place, street_metres, of_kind=kind != _OTHER_TYPE, numbered=numbered)
    chance = chance * np.minimum(index.share_a_day(row) * days, 1) * share_of_day / searches.prior[search]

    unsure = np.array([one.type_probability < _SURE_TYPE for one in searches.incidents], dtype=bool)[incident]
    levels = {"place": place, "day": day, "type": kind, "hour": hour, "type_doubt": unsure & (kind != _SAME_TYPE)}
    levels["place_doubt"] = _doubt_places(searches, index, search, row, place)
    for name, (level, share) in _compare_details(searches.incidents, index, incident, row, kind).items():
        levels[name], chance = level, chance * share
    rows = max(1, len(index.day))
    quoted = np.isin(incident * rows + row, searches.quoted[0] * rows + searches.quoted[1])
    levels["case_number"] = quoted & (~(np.abs(gap) > _SAME_NUMBER_DAYS) | (place != PlaceLevel.ELSEWHERE))
    one_day = (searches.first_day == searches.last_day)[search] & (index.last_day[row] - index.day[row] < 2)
    evidence = {"metres": metres, "street_similarity": np.maximum(similarity, 0), "days_later": gap}
    evidence |= {"minutes_later": np.where(np.abs(gap) <= 1, minutes, np.nan), "to_the_day": one_day, "chance": chance}
    evidence |= {"other_day": searches.other_day[search], "by_publication": searches.undated[search]}
    levels = {name: level.astype(np.int8) for name, level in levels.items()}
    return pd.DataFrame({"incident": incident, "row": row, "case": index.case[row]} | levels | evidence, copy=False)


def _first_true(comparison: str, conditions: dict[str, NDArray], otherwise: str) -> Ints:
    names = LEVELS[comparison]
    return np.select(list(conditions.values()), [names.index(name) for name in conditions], names.index(otherwise))


def _first_span(
    comparison: str, spans: dict[str, tuple[NDArray, Any]], otherwise: str, span: int
) -> tuple[Ints, NDArray]:
    tests = {name: test for name, (test, _) in spans.items()}
    return _first_true(comparison, tests, otherwise), np.select(
        list(tests.values()), [own for _, own in spans.values()], span
    )


def _compare_places(searches: Searches, index: RecordIndex, search: Ints, row: Ints) -> tuple[NDArray, ...]:
    metres = np.hypot(searches.x[search] - index.x[row], searches.y[search] - index.y[row])
    # A park or a long block reaches some way from its point.
    edge = metres - np.clip(searches.radius[search] - _CORNER_M, 0, None)
    own = searches.streets[search]
    to_street, to_cross = (searches.similarity(own, recorded[row]) for recorded in (index.street, index.cross))
    similarity = np.maximum(to_street, to_cross)
    same_street, unmeasured, specific = similarity >= MISSPELT, np.isnan(metres), searches.specific[search]
    numbered = (searches.block[search] >= 0) & (index.block[row] >= 0)
    apart = np.maximum(searches.block[search] - index.last_block[row], index.block[row] - searches.last_block[search])
    blocks = np.where(numbered, np.maximum(apart, 0) // 100, np.nan)
    by_street = (own[:, 0] >= 0) & (index.street[row] >= 0)
    by_name = (searches.name[search] >= 0) & (index.name[row] >= 0)
    from_street, street_metres = searches.metres_from_street(search, row)
    beside = (from_street <= _FROM_A_STREET_M) & ~(numbered & same_street)
    levels = {
        "unknown": index.placeless[row],
        "same_name": by_name & (searches.name[search] == index.name[row]),
        "same_block": (same_street & (blocks == 0))
        | ((own[:, 1] >= 0) & (np.minimum(to_street, to_cross) >= MISSPELT)),
        "same_corner": ~numbered & ~by_name & (edge <= np.where(similarity >= DOUBTFUL, NEARBY_M, _CORNER_M)),
        "next_block": (same_street & (blocks == 1)) | (edge <= _CORNER_M),
        "other_corner": same_street & unmeasured & (own[:, 1] >= 0) & (index.cross[row] >= 0),
        "on_the_street": (same_street & ~numbered & (unmeasured | ~specific)) | beside,
        "nearby": edge <= NEARBY_M,
        "few_blocks_along": same_street & ((blocks <= 4) | (edge <= _AREA_M)),
        "lookalike": ((similarity >= 0) & (blocks == 0))
        | (same_street & (blocks % 10 == 0))
        | ((similarity >= DOUBTFUL) & ~numbered & unmeasured)
        | (unmeasured & searches.nested(search, row)),
        "in_the_area": (edge <= _AREA_M) | (from_street <= NEARBY_M),
        "in_the_district": edge <= _DISTRICT_M,
        "far_along": same_street,
        "elsewhere": ~unmeasured | np.isfinite(from_street),
        "other_street": by_street | by_name,
    }
    return _first_true("place", levels, "unmeasured"), metres, similarity, street_metres


def _doubt_places(searches: Searches, index: RecordIndex, search: Ints, row: Ints, place: Ints) -> Ints:
    """A far record is likelier if the story's place is unsure, and less so if another force logs that very place."""
    name = searches.name[search]
    logged_elsewhere = (name >= 0) & (index.files_naming[name] & index.files[row] == 0)
    # Only a measured distance counts, since one force's files for other years may give the place by its address.
    doubts = {
        "other_force": logged_elsewhere & np.isin(place, [PlaceLevel.IN_THE_DISTRICT, PlaceLevel.ELSEWHERE]),
        "other_place": searches.doubtful[search] & np.isin(place, _FAR),
    }
    return _first_true("place_doubt", doubts, "unknown")


def _records_there(
    index: RecordIndex, row: Ints, place: Ints, street_metres: NDArray, *, of_kind: NDArray, numbered: NDArray
) -> NDArray:
    """How many of the file's records, of this one's kind, stand at this level to a story's place."""

    def count(group: str) -> NDArray:
        own = index.counts(group, True)[row]
        return own if of_kind.all() else np.where(of_kind, own, index.counts(group, False)[row])

    site, on_a_street = count("site"), index.street[row] >= 0
    a_square_km = np.where(index.cell[row] >= 0, count("cell") / (CELL_M / 1000) ** 2, site / _BLOCK_SQUARE_KM)
    # The record itself is no sign that its site is a busy one, so it counts as what a usual site around it holds.
    usual = np.where(index.cell[row] >= 0, a_square_km * 2 * _BLOCK_SQUARE_KM, count("files") / index.sites)
    site = site - 1 + np.minimum(usual, 1)
    square_km = np.array([_SQUARE_KM.get(level, 0) for level in PlaceLevel])[place]
    width_m = 2 * np.where(place == PlaceLevel.ON_THE_STREET, _FROM_A_STREET_M, NEARBY_M)
    along = np.isin(place, [PlaceLevel.ON_THE_STREET, PlaceLevel.FAR_ALONG, PlaceLevel.OTHER_CORNER])
    along |= (place == PlaceLevel.LOOKALIKE) & ~numbered
    near = np.maximum(site, a_square_km * np.maximum(square_km, street_metres * width_m / 1e6 * ~(along & on_a_street)))
    near = np.maximum(near, count("street") * (along & on_a_street))
    # Where a file hides most places of a kind, a record is seldom found at its story's place: that makes it say less.
    shown = 1 - index.placeless_share[index.kind[row]] * (place != PlaceLevel.UNKNOWN)
    return np.where(np.isin(place, _ANYWHERE), count("files"), near) / shown


def _compare_days(searches: Searches, index: RecordIndex, search: Ints, row: Ints) -> tuple[NDArray, ...]:
    """The level, how many days it spans, and the days and minutes by which the record is later."""
    first, last, undated = searches.first_day[search], searches.last_day[search], searches.undated[search]
    day, last_day, reported = index.day[row], index.last_day[row], index.reported_day[row]
    gap = np.maximum(day - last, 0) + np.minimum(last_day - first, 0)
    timed = (searches.minute[search] >= 0) & (index.minute[row] >= 0)
    minutes = (day - np.where(first == last, first, day)) * 1440 + index.minute[row] - searches.minute[search]
    minutes = np.where(timed, minutes - np.clip(minutes, -index.minutes_long[row], 0), np.nan)
    is_same = ((first == last) & (np.abs(minutes) <= _SAME_NIGHT_MINUTES)) | ((reported >= first) & (reported <= last))
    gap = np.where(is_same & ~undated, 0, gap)
    age = np.where(undated & (gap == 0), last - np.minimum(last_day, last), -1)
    late_report = (searches.type[search] == KINDS.index("sexual")) & index.dated_by_report[row]
    width = last - first + 1 + np.minimum(last_day - day, NARROW_DAYS)
    spans: dict[str, tuple[NDArray, Any]] = {
        "undated_record": (day == NO_DAY, index.days_held),
        "older": (age > 365, 9 * 365),
        "this_year": (age > 30, 335),
        "this_month": (age > 7, 23),
        "this_week": (age > 1, 6),
        "fresh": (age >= 0, 2),
        "same": (gap == 0, width),
        "reported_late": ((gap > 1) & late_report, 2 * gap),
        "day_before": (gap == -1, width),
        "day_after": (gap == 1, width),
        "days_before": ((gap < 0) & (gap >= -LATE_DAYS), width + LATE_DAYS - 2),
        "days_after": ((gap > 0) & (gap <= LATE_DAYS), width + LATE_DAYS - 2),
        "weeks_before": ((gap < 0) & (gap >= -NARROW_DAYS), width + NARROW_DAYS - LATE_DAYS),
        "weeks_after": ((gap > 0) & (gap <= NARROW_DAYS), width + NARROW_DAYS - LATE_DAYS),
        "long_before": (gap < 0, np.maximum(365, -2 * gap)),
    }
    level, days = _first_span("day", spans, "long_after", 365)
    return level, days, np.where(day == NO_DAY, np.nan, np.where(undated, day - last, gap)), minutes


def _compare_hours(
    searches: Searches, index: RecordIndex, search: Ints, row: Ints, minutes: NDArray
) -> tuple[Ints, NDArray]:
    """The level, and the share of a day that it spans. A story may give the right hour and the wrong day."""
    on_the_clock = np.abs((minutes + 720) % 1440 - 720)
    long = np.minimum(index.minutes_long[row], 1440)
    posted = searches.published_minute[search]
    known = (posted >= 0) & (index.minute[row] >= 0) & (np.abs(index.day[row] - searches.last_day[search]) <= 1)
    ahead = np.where(known, (searches.last_day[search] - index.day[row]) * 1440 + posted - index.minute[row], np.nan)
    # A record's date may be a copy of the day of its report, unless it gives a later day for that.
    not_yet = (index.day[row] > searches.published[search]) & (index.reported_day[row] > index.day[row])
    spans: dict[str, tuple[NDArray, Any]] = {
        "minutes": (on_the_clock <= 20, 40 + long),
        "hour": (on_the_clock <= 60, 80 + long),
        "hours": (on_the_clock <= _SAME_NIGHT_MINUTES, 240 + long),
        "later": (minutes > 0, 720),
        "earlier": (minutes < 0, 720),
        "just_before_story": ((ahead >= -15) & (ahead <= 120), 135),
        "before_story": (ahead > 0, 1440),
        "after_story": ((ahead < 0) | not_yet, 1440),
    }
    level, span = _first_span("hour", spans, "unknown", 1440)
    return level, np.minimum(span / 1440, 1)


def _compare_details(
    incidents: Sequence[Incident], index: RecordIndex, incident: Ints, row: Ints, kind: Ints
) -> dict[str, tuple[Ints, NDArray]]:
    """For each detail that both sides give, the level, and the share of such records that would be at that level."""

    unknown = np.zeros(len(row), dtype=np.int64), np.ones(len(row))

    def levelled(name: str, same: NDArray, known: NDArray) -> tuple[Ints, NDArray]:
        codes, _, share = index.values(name)
        known = known & (codes[row] >= 0)
        return np.where(known, 2 - same, 0), np.where(known & same, share[row], 1)

    def among(name: str, told: Sequence[set]) -> tuple[Ints, NDArray]:
        codes, code_of, _ = index.values(name)
        if not code_of:
            return unknown
        bits = np.array([sum(1 << code_of[value] for value in own if value in code_of) for own in told], dtype=np.int64)
        same = (bits[incident] >> np.maximum(codes[row], 0)) & 1 == 1
        return levelled(name, same, np.array(list(map(bool, told)), dtype=bool)[incident])

    victims = [[victim for scene in one.scenes for victim in scene.victims] for one in incidents]
    details = {
        "subtype": among("subtype", [{one.subtype} - {None} for one in incidents]),
        "weapon": among("weapon", [{one.weapon} - {None} for one in incidents]),
        "victim_sex": among("victim_sex", [{victim.sex for victim in own} - {None} for own in victims]),
    }
    level, share = details["subtype"]
    details["subtype"] = level * (kind < _AKIN_TYPE), np.where(kind < _AKIN_TYPE, share, 1)
    # A shooting is always by gun, so the two must not count twice.
    level, share = details["weapon"]
    details["weapon"] = level * (details["subtype"][0] == 0), np.where(details["subtype"][0] == 0, share, 1)

    if not index.values("victim_youngest")[1]:
        return details | {"victim_age": unknown}
    ages = [[victim.age for victim in own if victim.age is not None][:4] for own in victims]
    told = np.array([own + [np.nan] * (4 - len(own)) for own in ages], dtype=float).reshape(-1, 4)[incident]
    low, high = (
        index.columns[f"victim_{end}"].take(row).to_numpy(float, na_value=np.nan) for end in ("youngest", "oldest")
    )
    fits = ((told >= low[:, None] - 1) & ~(told > high[:, None] + 1)).any(axis=1)
    return details | {"victim_age": levelled("victim_youngest", fits, ~np.isnan(told[:, 0]))}
