"""The police records to set beside a story, and why each was or was not linked."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from darkfigure.incidents.merging import family_of
from darkfigure.linking.comparison import NEARBY_M, PlaceLevel
from darkfigure.linking.explanation import Link, describe, why_not_linked
from darkfigure.reviews.attaching import keys_of
from darkfigure.reviews.verdicts import Correction
from darkfigure.schema import Columns
from darkfigure.statuses import MATCHED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.hidden_buildings import POINT
from darkfigure.study.withholding import NOTHING_HIDDEN
from geo.projection import metres_between

_FEWEST_SHOWN = 4
_MOST_DAYS = 31
_DISTRICT_M = 1000
_RULED_OUT = "A reviewer ruled it out."
_DAY = np.timedelta64(1, "D")


def incident_days(incident: pd.Series) -> tuple[np.datetime64, np.datetime64] | None:
    """The days to look through: those that the story allows, at most its last month; or else the day that it ran."""
    published = incident["published"] if len(str(incident["published"])) == len("2000-01-01") else None
    first, last, published = pd.to_datetime([incident["date_from"], incident["date_to"], published]).to_numpy("M8[D]")
    last = published if np.isnat(last) else last
    if np.isnat(last):
        return None
    return last if np.isnat(first) else max(first, last - _MOST_DAYS * _DAY), last


def nearest_records(study: BuiltStudy, incident_id: str, *, only: Sequence[int] = ()) -> pd.DataFrame:
    """Indexed by their rows: its own record first, then those that were weighed, then the closest of those days.

    `only` asks for these rows instead. `holder` is the id of another incident that has the record, or "".
    """
    incident, links = study.incident(incident_id), study.links()
    cases = study.results.records["case_number"].to_numpy()
    weighed = links[links["incident"] == incident.name]
    evidence = _by_row(weighed)
    by_case = {cases[row]: row for row in evidence}
    own = [by_case.get(cases[row], row) for row in incident["record_rows"]]
    rows = list(only) or list(dict.fromkeys([*own, *evidence]))
    if len(rows) < _FEWEST_SHOWN and not only:
        rows += _closest(study, incident, but=cases[rows])[: _FEWEST_SHOWN - len(rows)]
    verdicts = study.reviewed.attached.get(incident.name, ())
    if unweighed := [row for row in rows if row not in evidence]:
        from darkfigure.pipeline.relinking import compare

        evidence |= _by_row(compare(study.results, incident.name, Correction.of(verdicts), unweighed))
    records = _read(study, rows).assign(metres=lambda found: _metres(incident, found))
    taken = {case: holder for case, holder in _holders(study).items() if holder != incident_id}
    ruled_out = {key for verdict in verdicts for key in verdict.ruled_out}
    words = []
    for (row, record), key in zip(records.iterrows(), keys_of(study.results.records, rows), strict=True):
        link = evidence.get(row)
        is_linked = incident["status"] == MATCHED and cases[row] == cases[own[0]]
        why = why_not_linked(link, taken=record["case_number"] in taken) if link else "The story has no date."
        if key in ruled_out and row not in own:
            why = _RULED_OUT
        words.append((is_linked, describe(link) if link else "", "" if is_linked else why, taken.get(cases[row], "")))
    return records.join(pd.DataFrame(words, index=records.index, columns=["linked", "evidence", "why_not", "holder"]))


def rejected_records(study: BuiltStudy, incidents: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    """For incidents with no record, indexed as they are: the record that came nearest, and `why_not`.

    That is the likeliest one that was weighed, or else the closest of those days, of a like type if there is one.
    Distances are between blocks, so that none tells where on its block a house is. Unless `exact`, a hidden
    building counts as lying at the point that is shown, for even the choice of a record would point to it.
    """
    links = study.links()[study.links()["incident"].isin(incidents.index)]
    hidden = NOTHING_HIDDEN if exact else study.withholding.hidden
    links = links[~hidden.touches(links)]
    if exact:
        incidents = incidents.assign(**study.reviewed.incidents.loc[incidents.index, POINT])
    best = links.sort_values("odds", ascending=False, kind="stable").drop_duplicates("incident")
    weighed = {pair["incident"]: _as_link(pair) for pair in best.to_dict("records")}
    records, holders = study.results.records, _holders(study)
    blocks, found = _Blocks(records, hidden.records), {}
    for number, incident in incidents.iterrows():
        if link := weighed.get(number) or blocks.closest(incident):
            if incident["precision"] != "street":
                link = link._replace(metres=blocks.metres(incident, np.array([link.row]))[0])
            elif number not in weighed:  # the middle of a street says nothing of how far a record lies
                link = link._replace(metres=np.nan, place=PlaceLevel.UNMEASURED)
            if (number in hidden.incidents.index or link.row in hidden.records.index) and link.metres <= _DISTRICT_M:
                link = link._replace(place=PlaceLevel.UNMEASURED)
            why = why_not_linked(link, taken=blocks.cases[link.row] in holders)
            ruled_out = {key for verdict in study.reviewed.attached.get(number, ()) for key in verdict.ruled_out}
            if ruled_out and keys_of(records, [link.row])[0] in ruled_out:
                why = _RULED_OUT
            if not exact and (incident["withheld"] or study.withholding.hides_hour([link.row])[0]):
                link = link._replace(minutes_later=np.nan)  # the other's hour is shown, and would give this one's
            found[number] = link.row, f"It is {describe(link)}. {why}"
    # A column at a time, so that a list need not read all that a large file holds.
    rows, names = [row for row, _ in found.values()], ("id", "date", "offence", "address", "exact_address")
    nearest = pd.DataFrame({name: records[name].take(rows).array for name in names}, index=list(found))
    return nearest.assign(row=np.array(rows, dtype=np.int64), why_not=[why for _, why in found.values()])


class _Blocks:
    """The records by day and block, for a look that is quick enough for every row of a list and needs no linker."""

    def __init__(self, records: Columns, hidden: pd.DataFrame) -> None:
        self.cases, self._types = records["case_number"].to_numpy(), records["type"]
        self._longitude, self._latitude = (records[axis].to_numpy(copy=True) for axis in POINT)
        self._longitude[hidden.index], self._latitude[hidden.index] = hidden[POINT].to_numpy().T
        self._longitude[records["masked"].to_numpy()] = np.nan
        self._days = records["date"].to_numpy().astype("M8[D]")
        self._order = np.argsort(self._days, kind="stable")
        self._sorted = self._days[self._order]

    def metres(self, incident: pd.Series, rows: np.ndarray) -> np.ndarray:
        return metres_between(self._longitude[rows], self._latitude[rows], incident["longitude"], incident["latitude"])

    def closest(self, incident: pd.Series) -> Link | None:
        if not (days := incident_days(incident)):
            return None
        rows = self._order[slice(*np.searchsorted(self._sorted, [days[0] - _DAY, days[1] + 2 * _DAY]))]
        if not len(rows):
            return None
        types, metres = self._types.take(rows).astype("str"), self.metres(incident, rows)
        is_akin = types.map(family_of).to_numpy() == family_of(incident["type"])
        at = np.lexsort((metres, ~is_akin))[0]
        day = self._days[rows[at]]
        place = PlaceLevel.NEARBY if metres[at] <= NEARBY_M else PlaceLevel.IN_THE_AREA
        return Link(
            row=rows[at],
            case=self.cases[rows[at]],
            place=PlaceLevel.UNMEASURED
            if np.isnan(metres[at])
            else PlaceLevel.ELSEWHERE
            if metres[at] > _DISTRICT_M
            else place,
            metres=metres[at],
            days_later=(day - np.clip(day, *days)) / _DAY,
            minutes_later=np.nan,
            kind="same" if types.iloc[at] == incident["type"] else "akin" if is_akin[at] else "other",
            to_the_day=days[0] == days[1],
            other_day=False,
            by_publication=False,
            quoted=False,
            details_differ=False,
            probability=0.0,
        )


def _as_link(pair: dict) -> Link:
    return Link(*(pair[name] for name in Link._fields))


def _by_row(links: pd.DataFrame) -> dict[int, Link]:
    return {pair["row"]: _as_link(pair) for pair in links.to_dict("records")}


def _read(study: BuiltStudy, rows: list[int] | np.ndarray) -> pd.DataFrame:
    return study.records().take(np.array(rows, dtype=np.int64))


def _metres(incident: pd.Series, records: pd.DataFrame) -> np.ndarray:
    here = incident["exact_longitude"], incident["exact_latitude"]
    apart = metres_between(records["exact_longitude"].to_numpy(), records["exact_latitude"].to_numpy(), *here)
    return np.where(records["masked"], np.nan, apart)


def _closest(study: BuiltStudy, incident: pd.Series, *, but: np.ndarray) -> list[int]:
    """Nearest first; where distance is unknown, those of its type and its day first."""
    if not (days := incident_days(incident)):
        return []
    dates = study.results.records["date"].to_numpy()
    found = _read(study, np.flatnonzero((dates >= days[0] - _DAY) & (dates < days[1] + 2 * _DAY)))
    found = found.assign(metres=_metres(incident, found), unlike=found["type"] != incident["type"])
    found = found.assign(other_day=~found["date"].between(days[0], days[1] + _DAY, inclusive="left"))
    found = found[~found["case_number"].isin(but)].sort_values(["metres", "unlike", "other_day", "date"])
    return found.drop_duplicates("case_number").index[:_FEWEST_SHOWN].tolist()


def _holders(study: BuiltStudy) -> dict[int, str]:
    """For each case that is linked, its incident's id."""
    matched = study.reviewed.incidents[study.reviewed.incidents["status"] == MATCHED]
    cases = study.results.records["case_number"].to_numpy()[[rows[0] for rows in matched["record_rows"]]]
    return dict(zip(cases.tolist(), matched["id"], strict=True))
