"""The police records to set beside a story, and why each was or was not linked."""

import numpy as np
import pandas as pd

from darkfigure.linking.explanation import Link, describe, why_not_linked
from darkfigure.reviews.attaching import keys_of
from darkfigure.reviews.verdicts import Correction
from darkfigure.statuses import MATCHED
from darkfigure.study.built import BuiltStudy
from geo.projection import metres_between

_FEWEST_SHOWN = 4
_MOST_DAYS = 31
_DAY = np.timedelta64(1, "D")


def incident_days(incident: pd.Series) -> tuple[np.datetime64, np.datetime64] | None:
    """The days to look through: those that the story allows, at most its last month; or else the day that it ran."""
    published = incident["published"] if len(str(incident["published"])) == len("2000-01-01") else None
    first, last, published = pd.to_datetime([incident["date_from"], incident["date_to"], published]).to_numpy("M8[D]")
    last = published if np.isnat(last) else last
    if np.isnat(last):
        return None
    return last if np.isnat(first) else max(first, last - _MOST_DAYS * _DAY), last


def nearest_records(study: BuiltStudy, incident_id: str) -> pd.DataFrame:
    """Indexed by their rows: its own record first, then those that were weighed, then the closest of those days."""
    incident, links = study.incident(incident_id), study.links()
    cases = study.results.records["case_number"].to_numpy()
    weighed = links[links["incident"] == incident.name]
    evidence = _by_row(weighed)
    by_case = {cases[row]: row for row in evidence}
    own = [by_case.get(cases[row], row) for row in incident["record_rows"]]
    rows = list(dict.fromkeys([*own, *evidence]))
    if len(rows) < _FEWEST_SHOWN:
        rows += _closest(study, incident, but=cases[rows])[: _FEWEST_SHOWN - len(rows)]
    verdicts = study.reviewed.attached.get(incident.name, ())
    if unweighed := [row for row in rows if row not in evidence]:
        from darkfigure.pipeline.relinking import compare

        evidence |= _by_row(compare(study.results, incident.name, Correction.of(verdicts), unweighed))
    records = _read(study, rows).assign(metres=lambda found: _metres(incident, found))
    taken = _cases_of_others(study, incident)
    ruled_out = {key for verdict in verdicts for key in verdict.ruled_out}
    words = []
    for (row, record), key in zip(records.iterrows(), keys_of(study.results.records, rows), strict=True):
        link = evidence.get(row)
        is_linked = incident["status"] == MATCHED and row == own[0]
        why = why_not_linked(link, taken=record["case_number"] in taken) if link else "The story has no date."
        if key in ruled_out and row not in own:
            why = "A reviewer ruled it out."
        words.append((is_linked, describe(link) if link else "", "" if is_linked else why))
    return records.join(pd.DataFrame(words, index=records.index, columns=["linked", "evidence", "why_not"]))


def _by_row(links: pd.DataFrame) -> dict[int, Link]:
    return {pair["row"]: Link(*(pair[name] for name in Link._fields)) for pair in links.to_dict("records")}


def _read(study: BuiltStudy, rows: list[int] | np.ndarray) -> pd.DataFrame:
    return study.records().take(np.array(rows, dtype=np.int64))


def _metres(incident: pd.Series, records: pd.DataFrame) -> np.ndarray:
    here = incident["exact_longitude"], incident["exact_latitude"]
    apart = metres_between(records["exact_longitude"].to_numpy(), records["exact_latitude"].to_numpy(), *here)
    return np.where(records["masked"], np.nan, apart)


def _closest(study: BuiltStudy, incident: pd.Series, *, but: np.ndarray) -> list[int]:
    """Nearest first; where distance is unknown, those of its type first."""
    if not (days := incident_days(incident)):
        return []
    dates = study.results.records["date"].to_numpy()
    found = _read(study, np.flatnonzero((dates >= days[0] - _DAY) & (dates < days[1] + 2 * _DAY)))
    found = found.assign(metres=_metres(incident, found), unlike=found["type"] != incident["type"])
    found = found[~found["case_number"].isin(but)].sort_values(["metres", "unlike", "date"])
    return found.drop_duplicates("case_number").index[:_FEWEST_SHOWN].tolist()


def _cases_of_others(study: BuiltStudy, incident: pd.Series) -> set[int]:
    every = study.reviewed.incidents
    held = every["record_rows"][(every["status"] == MATCHED) & (every.index != incident.name)]
    return set(study.results.records["case_number"].to_numpy()[[rows[0] for rows in held]].tolist())
