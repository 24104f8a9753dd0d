"""The study at a glance: its counts, what became of the news incidents, and both sources by year."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import altair as alt
import numpy as np
import pandas as pd

from darkfigure.days import day_in_words, day_number
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, STATUS_LABELS, STATUS_MEANINGS, UNCLEAR, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import SUBTYPE_NAMES, Filters
from darkfigure.views.finding import Finding, counted, listed, type_names, usual_years
from darkfigure.views.finding import year_span as in_runs
from darkfigure.views.maps import incident_map, status_layers, street_layers
from darkfigure.views.patterns.grounds import WHOLE
from darkfigure.views.patterns.selection import FEWEST_PLACED
from darkfigure.views.patterns.sources import terrain_of
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from geo.maps.layers import Layer, MapView
from geo.maps.palette import NEUTRAL, NEWS, POLICE

_SOURCES = {"News incidents": NEWS, "Police cases": POLICE}
_SOURCE_COLOURS = alt.Scale(domain=list(_SOURCES), range=list(_SOURCES.values()))
_COVERED, _PARTLY_COVERED, _UNCOVERED = "Covered", "Partly covered", "Not covered by the police files"
_STEADY = "Of types held every year"
_FEW_COVERED = 0.25
_MOST_GAPS_NAMED = 3
_DAYS_OF_SLACK = 20  # a file's first and last records may fall some days inside the year that it covers
_NO_PROOF = "“No record found” means none in these files. It does not prove that nobody told the police."
_OUTCOMES = {
    MATCHED: "with a police record",
    POSSIBLE: "with a possible record",
    UNREPORTED: "with no record found",
    NOT_COVERED: "outside what the police files cover",
    UNCLEAR: "too vague to check",
}


@dataclass(frozen=True)
class Headline:
    label: str
    count: int
    meaning: str


def year_span(study: BuiltStudy) -> tuple[int, int]:
    """The first and last year of either source but for strays, or (0, 0) where nothing is dated."""
    counts = (np.bincount(frame["year"].fillna(0).to_numpy(dtype=int)) for frame in (study.cases(), study.incidents()))
    ends = {*(end for each in counts for end in usual_years(each)), *study.covered_years()} - {0}
    return min(ends, default=0), max(ends, default=0)


def subtypes_present(study: BuiltStudy) -> list[str]:
    present = {*study.cases()["subtype"].unique(), *study.incidents()["subtype"].unique()}
    return [kind for kind in SUBTYPE_NAMES if kind in present]


def types_present(study: BuiltStudy) -> list[str]:
    present = {*study.cases()["type"].unique(), *study.incidents()["type"].unique()}
    return [kind for kind in TYPE_LABELS if kind in present]


def headlines(study: BuiltStudy, filters: Filters) -> list[Headline]:
    statuses = filters.apply(study.incidents())["status"]
    return [
        Headline(
            "Police cases", int(filters.mask(study.cases()).sum()), "A case counts once, however many rows it has."
        ),
        Headline("News incidents", len(statuses), "Several stories of one incident count once."),
        *(
            Headline(STATUS_LABELS[status], int((statuses == status).sum()), STATUS_MEANINGS[status])
            for status in (MATCHED, POSSIBLE, UNREPORTED)
        ),
    ]


def describe_filters(filters: Filters) -> str:
    years = "–".join(map(str, dict.fromkeys(filters.years))) if filters.years else "All years"
    types = ", ".join(TYPE_LABELS[kind] for kind in filters.types) or "All types"
    return " · ".join([years, types, *_finer_filters(filters)])


def describe_map(study: BuiltStudy, filters: Filters, view: MapView) -> str:
    """What a map must say once it has left the page: its city, years and types, and any other filter."""
    if view.subject:
        return " · ".join([study.name, view.subject, *_finer_filters(filters)])
    years = filters.years or year_span(study)
    return f"{study.name} · {describe_filters(replace(filters, years=years if any(years) else None))}"


def _finer_filters(filters: Filters) -> list[str]:
    ends = (("from", filters.first_day), ("to", filters.last_day))
    days = " ".join(f"{word} {day_in_words(day_number(day))}" for word, day in ends if day)
    sources = listed(filters.sources)
    subtypes = ", ".join(SUBTYPE_NAMES[kind] for kind in filters.subtypes)
    parts = (subtypes, days and f"Days {days}", ", ".join(filters.areas), sources and f"News from {sources}")
    return [part for part in parts if part]


def poor_overlap(study: BuiltStudy, filters: Filters) -> str | None:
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


def outcomes(study: BuiltStudy, filters: Filters, *, exact: bool = False) -> Finding:
    title, incidents = "Incidents in the news", filters.apply(study.incidents())
    if incidents.empty:
        return Finding(title, "There are no news incidents under these filters.", too_few=True)
    counts = incidents["status"].value_counts()
    parts = [f"{counts[status]:,} {words}" for status, words in _OUTCOMES.items() if counts.get(status)]
    sentence = f"The news tells of {counted(len(incidents), 'incident')}: {listed(parts)}."
    streets, along = street_layers(study, incidents, exact=exact)
    layers: list[Layer] = [*streets, *status_layers(incidents, exact=exact)]
    if along:
        sentence += f" The map draws the whole street for {along:,} whose place on it is not known."
    elsewhere = incidents["elsewhere"].astype(bool)[~incidents["mappable"]]
    lacking = {"from other towns": elsewhere.sum(), "that could not be placed": (~elsewhere).sum() - along}
    if not along and not incidents["mappable"].any():
        sentence += " None of them could be put on a map. If your study has no street file, add one on the Data page."
    elif missed := [f"{count:,} {why}" for why, count in lacking.items() if count > 0]:
        sentence += f" {'It' if along else 'The map'} leaves out {listed(missed)}."
    view = incident_map(study, filters, layers, incidents)
    return Finding(title, sentence, map=view, cautions=(_NO_PROOF,) if counts.get(UNREPORTED) else ())


def incidents_by_year(study: BuiltStudy, filters: Filters) -> Finding:
    frames = dict(zip(_SOURCES, (study.incidents(), study.cases()), strict=True))
    counts = pd.DataFrame(
        {name: _count_by_year(rows, filters.mask(rows)) for name, rows in frames.items() if len(rows)}
    ).sort_index()
    if counts.empty:
        return Finding("Year by year", "Neither source has anything under these filters.", too_few=True)
    first, last = _charted_years(study, filters, counts.index)
    table = counts.reindex(range(first, last + 1)).fillna(0).astype(int).rename_axis("Year").reset_index()
    table["Coverage"], table["Lacking"] = zip(*_coverage_by_year(study, filters, table["Year"]), strict=True)
    sentence = "Each source has its own scale. " * (counts.shape[1] > 1) + (
        "The police files do not cover the shaded years in full, so a rise or fall there may not be real."
        if (table["Coverage"] != _COVERED).any()
        else "The police files cover all of these years."
    )
    if len(passing := _passing_types(study, filters, table["Year"])):
        cases = study.cases()
        steady = _count_by_year(cases, filters.mask(cases) & ~cases["type"].isin(passing).to_numpy())
        table[_STEADY] = steady.reindex(table["Year"], fill_value=0).to_numpy()
        sentence += " The pale part of a bar is of types that the files hold only in some years."
    partial = table[table["Coverage"] == _PARTLY_COVERED].groupby("Lacking")["Year"]
    gaps = sorted(partial, key=lambda group: -len(group[1]))[:_MOST_GAPS_NAMED]
    gaps.sort(key=lambda group: group[1].min())
    cautions = [" ".join(f"For {in_runs(years.to_numpy())} the files lack {lack}." for lack, years in gaps)] * bool(
        gaps
    )
    strays = counts.drop(table["Year"], errors="ignore")
    if len(strays):
        rows = [counted(int(count), str(name).lower()[:-1]) for name, count in strays.sum().items() if count]
        cautions.append(
            f"The chart leaves out {listed(rows)} with a stray date, in {in_runs(strays.index.to_numpy())}."
        )
    return Finding("Year by year", sentence, chart=_year_bars(table), cautions=tuple(cautions))


def _passing_types(study: BuiltStudy, filters: Filters, years: pd.Series) -> list[str]:
    """Those that the files cover in some of their years, where other types are covered in all."""
    held = {kind: study.covered_years([kind]) & set(years) for kind in filters.types or INCIDENT_TYPES}
    every = set().union(*held.values())
    return [kind for kind, own in held.items() if own and own != every] if every in held.values() else []


def _charted_years(study: BuiltStudy, filters: Filters, years: pd.Index) -> tuple[int, int]:
    first, last = year_span(study)
    usual = years[(years >= first) & (years <= last)]
    shown = usual if len(usual) else years
    return filters.years or (int(shown.min()), int(shown.max()))


def share_placed(study: BuiltStudy, filters: Filters) -> Finding:
    title, incidents, cases = "Share placed on the map", study.incidents(), study.cases()
    if filters.areas:
        return Finding(title, "Only what can be placed has an area, so this share cannot be told for one.")
    # A story from another town is not a failure to place.
    kept = (filters.mask(incidents) & ~incidents["elsewhere"].to_numpy(dtype=bool), filters.mask(cases))
    tables, phrases, cautions = [], [], []
    for name, rows, keep in zip(_SOURCES, (incidents, cases), kept, strict=True):
        if not keep.any():
            continue
        placed = keep & rows["mappable"].to_numpy(dtype=bool)
        table = pd.DataFrame({"Rows": _count_by_year(rows, keep), "Placed": _count_by_year(rows, placed)}).fillna(0)
        tables.append(
            table.assign(Share=table["Placed"] / table["Rows"], Source=name).rename_axis("Year").reset_index()
        )
        phrases.append(f"{placed.sum() / keep.sum():.1%} of {'local ' * (rows is incidents)}{name.lower()}")
        if placed.sum() < FEWEST_PLACED * keep.sum():
            cautions.append(f"Under {FEWEST_PLACED:.0%} of {name.lower()} are placed, so their maps may mislead.")
    if not tables:
        return Finding(title, "There is nothing to place under these filters.", too_few=True)
    sentence = (
        f"{' and '.join(phrases)} are placed to within a block or two. The dashed line marks {FEWEST_PLACED:.0%}."
    )
    table = pd.concat(tables)
    if len(table):
        table = table[table["Year"].between(*_charted_years(study, filters, pd.Index(table["Year"])))]
    return Finding(title, sentence, chart=_share_lines(table), cautions=tuple(cautions))


def _coverage_by_year(study: BuiltStudy, filters: Filters, years: pd.Series) -> Iterator[tuple[str, str]]:
    """How far the files cover each year, and what they lack then that they hold at other times."""
    terrain = terrain_of(study, filters)
    calendar, ground = terrain.police.calendar, terrain.grounds.of_day
    wanted = np.isin(INCIDENT_TYPES, filters.types or INCIDENT_TYPES)
    kinds = np.flatnonzero(wanted & calendar.covered.any(axis=1))
    year_of_day = calendar.years
    for year in years:
        days = ground[kinds][:, year_of_day == year]
        covered = (days >= WHOLE).sum(axis=1)
        some_type = (days >= WHOLE).any(axis=0).sum()
        if not some_type:
            yield _UNCOVERED, ""
            continue
        absent = kinds[covered < some_type / 2]
        lacks = ["part of the year"] * bool(
            covered[covered >= some_type / 2].min(initial=some_type) < 365 - _DAYS_OF_SLACK
        )
        lacks += ["part of the area"] * bool((days > WHOLE).any(axis=0).sum() > _DAYS_OF_SLACK)
        lacks += [type_names([kind]) for kind in absent] if len(absent) <= 3 else [f"{len(absent)} types of incident"]
        yield _PARTLY_COVERED if lacks else _COVERED, listed(lacks)


def _count_by_year(rows: pd.DataFrame, keep: object) -> pd.Series:
    """How many of the rows that the mask keeps fall in each year. One column is copied, not the frame."""
    return rows["year"][keep].dropna().astype("int16").value_counts().sort_index()


def _year_axis(years: pd.Series) -> alt.X:
    span = list(range(int(years.min()), int(years.max()) + 1)) if len(years) else []
    step = next((step for step in (1, 2, 5, 10) if len(span) <= 11 * step), 25)
    axis = alt.Axis(labelAngle=0, values=[year for year in span if year % step == 0], ticks=False, labelPadding=6)
    return alt.X("Year:O", title=None, axis=axis, scale=alt.Scale(domain=span, paddingInner=0))


def _year_bars(table: pd.DataFrame) -> alt.VConcatChart:
    base = alt.Chart(table, height=165).encode(_year_axis(table["Year"]))
    shades = alt.Scale(domain=[_UNCOVERED, _PARTLY_COVERED], range=[f"{NEUTRAL}40", f"{NEUTRAL}1c"])
    legend = alt.Legend(orient="bottom", title=None, labelLimit=300, direction="vertical", symbolType="square")
    shading = (
        base.transform_filter(alt.datum.Coverage != _COVERED)
        .mark_rect()
        .encode(
            alt.Color("Coverage:N", scale=shades, legend=legend if (table["Coverage"] != _COVERED).any() else None),
            tooltip=["Year:O", "Coverage:N", "Lacking:N"],
        )
    )

    def bars(name: str, column: str, opacity: float = 1) -> alt.Chart:
        return base.mark_bar(color=_SOURCES[name], opacity=opacity, width=alt.RelativeBandSize(0.72)).encode(
            alt.Y(f"{column}:Q", title=None, axis=alt.Axis(tickCount=4, tickMinStep=1, format=",d", minExtent=40)),
            tooltip=["Year:O", alt.Tooltip(f"{column}:Q", format=","), "Coverage:N", "Lacking:N"],
        )

    news, police = _SOURCES
    layers = {news: [bars(news, news)], police: [bars(police, police)]}
    if _STEADY in table:
        layers[police] = [bars(police, police, opacity=0.4), bars(police, _STEADY)]
    charts = (
        alt.layer(shading.properties(title=alt.Title(name, anchor="start", fontSize=13)), *own)
        for name, own in layers.items()
        if name in table
    )
    return alt.vconcat(*charts, autosize={"type": "fit-x", "contains": "padding"})


def _share_lines(table: pd.DataFrame) -> alt.TopLevelMixin:
    lines = (
        alt.Chart(table)
        .mark_line(point=True)
        .encode(
            _year_axis(table["Year"]),
            alt.Y("Share:Q", title=None, axis=alt.Axis(format="%", tickCount=5), scale=alt.Scale(domain=[0, 1])),
            alt.Color("Source:N", scale=_SOURCE_COLOURS, legend=alt.Legend(orient="bottom", title=None)),
            tooltip=["Source:N", "Year:O", "Rows:Q", "Placed:Q", alt.Tooltip("Share:Q", format=".1%")],
        )
    )
    enough = alt.Chart().mark_rule(strokeDash=[5, 4], color=NEUTRAL).encode(y=alt.datum(FEWEST_PLACED))
    return alt.layer(enough, lines, data=table.head(1), height=290)
