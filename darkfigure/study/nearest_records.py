"""The police records to set beside a story, and why each was or was not linked."""

import numpy as np
import pandas as pd

from darkfigure.linking.explanation import Link, describe, why_not_linked
from darkfigure.linking.weights import AKIN, KIND_LIKELIHOOD, KINDS, PlaceLevel
from darkfigure.reviews.attaching import keys_of
from darkfigure.statuses import MATCHED
from darkfigure.study.built import BuiltStudy
from geo.projection import metres_between

_COLUMNS = ["id", "date", "has_time", "type", "offence", "exact_address", "exact_latitude", "exact_longitude"]
_COLUMNS += ["masked", "stand_in", "case_number"]
_FEWEST_SHOWN = 4
_CLOSE_M = 250
_MOST_DAYS = 31
_DAY = np.timedelta64(1, "D")


def incident_days(incident: pd.Series) -> tuple[np.datetime64, np.datetime64] | None:
    """The days to look through: those that the story allows, at most its last month; or else the day that it ran."""
    known = (incident[name] for name in ("date_to", "published"))
    last = next((np.datetime64(day) for day in known if isinstance(day, str) and len(day) == 10), None)
    if last is None:
        return None
    first = np.datetime64(incident["date_from"]) if isinstance(incident["date_from"], str) else last
    return max(first, last - _MOST_DAYS * _DAY), last


def nearest_records(study: BuiltStudy, incident_id: str) -> pd.DataFrame:
    """Indexed by their rows: its own record first, then those that were weighed, then the closest of those days."""
    incident, links = study.incident(incident_id), study.links()
    cases = study.results.record_column("case_number").to_numpy()
    weighed = links[links["incident"] == incident.name]
    evidence = {pair["row"]: Link(*(pair[name] for name in Link._fields)) for pair in weighed.to_dict("records")}
    by_case = {cases[row]: row for row in evidence}
    own = [by_case.get(cases[row], row) for row in incident["record_rows"]]
    rows = list(dict.fromkeys([*own, *evidence]))
    if len(rows) < _FEWEST_SHOWN:
        rows += _closest(study, incident, but=cases[rows])[: _FEWEST_SHOWN - len(rows)]
    records = _read(study, rows).assign(metres=lambda found: _metres(incident, found))
    taken = _cases_of_others(study, incident)
    ruled_out = {key for verdict in study.reviewed.attached.get(incident.name, ()) for key in verdict.ruled_out}
    words = []
    for (row, record), key in zip(records.iterrows(), keys_of(study.results, rows), strict=True):
        link = evidence.get(row) or _plain_link(incident, record)
        is_linked = incident["status"] == MATCHED and row == own[0]
        why = why_not_linked(link, taken=record["case_number"] in taken)
        if key in ruled_out and row not in own:
            why = "A reviewer ruled it out."
        words.append((is_linked, describe(link), "" if is_linked else why))
    return records.join(pd.DataFrame(words, index=records.index, columns=["linked", "evidence", "why_not"]))


def _read(study: BuiltStudy, rows: list[int] | np.ndarray, columns: list[str] = _COLUMNS) -> pd.DataFrame:
    positions = np.array(rows, dtype=np.int64)
    return pd.DataFrame({name: study.results.record_column(name).take(positions) for name in columns})


def _metres(incident: pd.Series, records: pd.DataFrame) -> np.ndarray:
    here = incident["exact_longitude"], incident["exact_latitude"]
    apart = metres_between(records["exact_longitude"].to_numpy(), records["exact_latitude"].to_numpy(), *here)
    return np.where(records["masked"], np.nan, apart)


def _closest(study: BuiltStudy, incident: pd.Series, *, but: np.ndarray) -> list[int]:
    """Nearest first; where distance is unknown, those of its type first."""
    if not (days := incident_days(incident)):
        return []
    dates = study.results.record_column("date").to_numpy()
    found = _read(study, np.flatnonzero((dates >= days[0] - _DAY) & (dates < days[1] + 2 * _DAY)))
    found = found.assign(metres=_metres(incident, found), unlike=found["type"] != incident["type"])
    found = found[~found["case_number"].isin(but)].sort_values(["metres", "unlike", "date"])
    return found.drop_duplicates("case_number").index[:_FEWEST_SHOWN].tolist()


def _cases_of_others(study: BuiltStudy, incident: pd.Series) -> set[int]:
    every = study.reviewed.incidents
    held = every["record_rows"][(every["status"] == MATCHED) & (every.index != incident.name)]
    return set(study.results.record_column("case_number").to_numpy()[[rows[0] for rows in held]].tolist())


def _plain_link(incident: pd.Series, record: pd.Series) -> Link:
    """The evidence for a record that the linker did not weigh."""
    days, later = incident_days(incident), np.nan
    if days and pd.notna(record["date"]):
        day = np.datetime64(record["date"].date())
        later = (day - min(max(day, days[0]), days[1])) / _DAY
    if np.isnan(record["metres"]):
        place = PlaceLevel.UNKNOWN if record["masked"] else PlaceLevel.ELSEWHERE
    else:
        place = PlaceLevel.NEARBY if record["metres"] <= _CLOSE_M else PlaceLevel.IN_THE_DISTRICT
    is_akin = KIND_LIKELIHOOD[KINDS.index(incident["type"]), KINDS.index(record["type"])] >= AKIN
    return Link(
        row=record.name,
        case=record["case_number"],
        place=place,
        metres=record["metres"],
        days_later=later,
        minutes_later=np.nan,
        kind="same" if record["type"] == incident["type"] else "akin" if is_akin else "other",
        to_the_day=isinstance(incident["date"], str),
        odds=0.0,
        agrees=False,
        doubt=False,
    )
