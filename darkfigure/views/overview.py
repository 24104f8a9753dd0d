"""The study at a glance: what became of the news incidents, both sources by year, and how much of each is placed."""

import datetime as dt

import pandas as pd

from darkfigure.coverage.model import union
from darkfigure.filters import Filters
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, UNCLEAR, UNREPORTED
from darkfigure.study import Study
from darkfigure.views.counts import count_by_year
from darkfigure.views.finding import Finding
from darkfigure.views.incident_map import status_layers
from darkfigure.views.overview_charts import (
    COVERED,
    ENOUGH_PLACED,
    PARTLY_COVERED,
    SOURCES,
    UNCOVERED,
    share_lines,
    year_bars,
)
from extraction.incident_types import INCIDENT_TYPES
from geo.maps.layers import MapView, Panel

_FEW_COVERED = 0.25
_NO_PROOF = "“No record found” means none in these files. It does not prove that nobody told the police."
_OUTCOMES = {
    MATCHED: "with a police record",
    POSSIBLE: "with a possible record",
    UNREPORTED: "with no record found",
    NOT_COVERED: "outside what the police files cover",
    UNCLEAR: "too vague to check",
}


def poor_overlap(study: Study, filters: Filters) -> str | None:
    """A plain statement of why little can be compared, or None where enough can."""
    news, records = study.summary.news, study.summary.records
    if not news.incidents:
        return "This study has no news incidents yet. Add news files on the Data page to compare them with the records."
    if not records.rows:
        return "This study has no police records yet. Add a police file on the Data page to check the news against it."
    incidents = filters.apply(study.incidents())
    covered = int((incidents["status"] != NOT_COVERED).sum())
    if covered >= _FEW_COVERED * len(incidents):
        return None
    in_time = incidents["year"].isin(study.covered_years(filters.types)).sum() >= _FEW_COVERED * len(incidents)
    return (
        f"The news and the police records barely overlap{'' if in_time else ' in time'}: the period, area and "
        f"types of the police files cover only {covered:,} of the {len(incidents):,} news incidents. "
        "Both are mapped, but the rest cannot be checked, and are never listed as having no record."
    )


def outcomes(study: Study, filters: Filters, *, exact: bool = False) -> Finding:
    title, incidents = "Incidents in the news", filters.apply(study.incidents())
    if incidents.empty:
        return Finding(title, "There are no news incidents of these years and types.", too_few=True)
    counts = incidents["status"].value_counts()
    parts = (f"{counts[status]:,} {words}" for status, words in _OUTCOMES.items() if counts.get(status))
    sentence = f"{len(incidents):,} in all: {', '.join(parts)}."
    elsewhere = incidents["elsewhere"].astype(bool)[~incidents["mappable"]]
    lacking = {"from other towns": elsewhere.sum(), "that could not be placed": (~elsewhere).sum()}
    layers = status_layers(incidents, exact=exact)
    if len(elsewhere):
        sentence += f" The map lacks {' and '.join(f'{count:,} {why}' for why, count in lacking.items() if count)}."
    cautions = (_NO_PROOF,) if counts.get(UNREPORTED) else ()
    return Finding(title, sentence, map=MapView([Panel("", layers)]) if layers else None, cautions=cautions)


def incidents_by_year(study: Study, filters: Filters) -> Finding:
    frames = dict(zip(SOURCES, (study.incidents(), study.cases()), strict=True))
    counts = pd.DataFrame({name: count_by_year(rows, filters.mask(rows)) for name, rows in frames.items() if len(rows)})
    if counts.empty:
        return Finding("Year by year", "Neither source has anything of these years and types.", too_few=True)
    first, last = filters.years or (counts.index.min(), counts.index.max())
    table = counts.reindex(range(first, last + 1)).fillna(0).astype(int).rename_axis("Year").reset_index()
    table["Coverage"] = _coverage_by_year(study, filters, table["Year"])
    sentence = "Each source has its own scale. " * (counts.shape[1] > 1) + (
        "Shaded years are those that the police files do not cover in full."
        if (table["Coverage"] != COVERED).any()
        else "The police files cover all of these years."
    )
    return Finding("Year by year", sentence, chart=year_bars(table))


def share_placed(study: Study, filters: Filters) -> Finding:
    title, incidents, cases = "Share placed on the map", study.incidents(), study.cases()
    # A story from another town is not a failure to place.
    kept = (filters.mask(incidents) & ~incidents["elsewhere"].to_numpy(dtype=bool), filters.mask(cases))
    tables, phrases, cautions = [], [], []
    for name, rows, keep in zip(SOURCES, (incidents, cases), kept, strict=True):
        if not keep.any():
            continue
        placed = keep & rows["mappable"].to_numpy(dtype=bool)
        table = pd.DataFrame({"Rows": count_by_year(rows, keep), "Placed": count_by_year(rows, placed)}).fillna(0)
        tables.append(
            table.assign(Share=table["Placed"] / table["Rows"], Source=name).rename_axis("Year").reset_index()
        )
        phrases.append(f"{placed.sum() / keep.sum():.1%} of {'local ' * (rows is incidents)}{name.lower()}")
        if placed.sum() < ENOUGH_PLACED * keep.sum():
            cautions.append(f"Under {ENOUGH_PLACED:.0%} of {name.lower()} are placed, so their maps may mislead.")
    if not tables:
        return Finding(title, "There is nothing to place in these years and types.", too_few=True)
    sentence = f"{' and '.join(phrases)} are placed well enough to map. The dashed line marks {ENOUGH_PLACED:.0%}."
    return Finding(title, sentence, chart=share_lines(pd.concat(tables)), cautions=tuple(cautions))


def _coverage_by_year(study: Study, filters: Filters, years: pd.Series) -> list[str]:
    spans = union(span for kind in filters.types or INCIDENT_TYPES for span in study.covered_spans(kind))

    def days(year: int) -> int:
        start, end = dt.date(year, 1, 1), dt.date(year, 12, 31)
        return sum(max(0, (min(last, end) - max(first, start)).days + 1) for first, last in spans)

    # A file's first and last records may fall some days inside the year that it covers.
    return [COVERED if count > 345 else PARTLY_COVERED if count else UNCOVERED for count in map(days, years)]
