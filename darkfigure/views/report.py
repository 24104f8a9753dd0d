"""A study's findings and methods on one page. It gives blocks only, and quotes no sentence."""

import base64
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import jinja2
import msgspec
import pandas as pd
from altair import TopLevelMixin
from msgspec.structs import asdict, replace

from darkfigure.exports.filed_offences import count_pairs, filed_incidents
from darkfigure.privacy import hide_house_numbers, hide_in_name
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.audit import audit_finding
from darkfigure.views.chart_picture import chart_svg
from darkfigure.views.estimate import share_with_no_record
from darkfigure.views.filing import filed_differently, how_it_was_filed
from darkfigure.views.finding import Finding
from darkfigure.views.funnel import funnel_steps
from darkfigure.views.maps import study_basemap
from darkfigure.views.overview import (
    describe_filters,
    headlines,
    incidents_by_year,
    outcomes,
    poor_overlap,
    share_placed,
)
from darkfigure.views.patterns.areas import areas
from darkfigure.views.patterns.by_time import by_time, hours_of_the_week
from darkfigure.views.patterns.by_year import by_year, change_between_periods
from darkfigure.views.patterns.cluster_findings import clusters, hot_spots
from darkfigure.views.patterns.density_findings import coverage_ratio, density_pair, unreported_ratio
from darkfigure.views.patterns.factor_findings import place_factors, weather_factors
from darkfigure.views.patterns.pairs_by_year import pairs_by_year
from darkfigure.views.police_files import coverage_table
from darkfigure.views.unreported import unreported_list
from geo.maps.html import map_body, map_head, map_height


def write_report(study: BuiltStudy, filters: Filters) -> str:
    estimate = share_with_no_record(study, filters)
    filed = filed_incidents(study, filters, exact=False)
    sections = {
        "Overview": [estimate, *(view(study, filters) for view in (outcomes, incidents_by_year, share_placed))],
        "Coverage": [coverage_table(study)],
        "The list": [unreported_list(study, filters)],
        "Filing": [how_it_was_filed(count_pairs(filed), most=40), *filed_differently(filed, most=100)],
        "The check": [audit_finding(study)],
        "Patterns": analysis_findings(study, filters),
    }
    # Text is passed to the template as data and escaped; it is never compiled as one.
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.globals |= {"map_body": map_body, "map_height": map_height, "chart_picture": _chart_picture}
    environment.filters["cell"] = _cell
    findings = [finding for section in sections.values() for finding in section]
    basemap = study_basemap(study)
    return environment.get_template("report.html").render(
        name=study.name,
        filters=describe_filters(filters),
        built=study.summary.built[:10],
        version=version("darkfigure"),
        estimate=estimate.sentence,
        overlap=poor_overlap(study, filters),
        headlines=headlines(study, filters),
        steps=funnel_steps(study, filters),
        sections=sections,
        findings=findings,
        basemap=basemap,
        map_head=map_head(basemap),
        methods=_methods_paragraph(study, filters),
        settings=_setting_rows(study),
        inputs=[
            (file.role, hide_in_name(study.withholding.without_clippings(file.name)), file.sha256)
            for file in study.inputs()
        ],
    )


def analysis_findings(study: BuiltStudy, filters: Filters) -> list[Finding]:
    """Views that need a file which the study lacks are left out; those with too few points say so."""
    findings = [view(study, filters) for view in (density_pair, coverage_ratio, unreported_ratio)]
    findings += [
        pairs_by_year(study, filters),
        by_year(study, filters),
        by_year(study, filters, source="news"),
        change_between_periods(study, filters),
    ]
    findings += [by_time(study, filters, cycle=cycle) for cycle in ("time of day", "weekday or weekend", "season")]
    findings += [view(study, filters) for view in (hours_of_the_week, clusters, hot_spots)]
    optional = ((areas, study.areas()), (place_factors, study.places()), (weather_factors, study.weather()))
    return findings + [view(study, filters) for view, needed in optional if needed is not None]


def _methods_paragraph(study: BuiltStudy, filters: Filters) -> str:
    return " ".join(
        (
            f"Addresses were found in the news by the “{study.settings.tagger}” tagger, with "
            f"{'the study’s own' if study.settings.models else 'the shipped'} models, and each was given a role, a "
            "type and a date. Scenes of no crime were set aside, and those of one crime merged. Each incident was "
            "compared with the police records on place, day, hour, type, weapon, victims and case number, by a "
            "fitted model. It is listed as having no record only where the files cover its area, period and type, and "
            "a missing record is likelier than any other explanation. For the whole study:",
            *study.summary.lines(),
            f"Incidents with a reviewer’s verdict, which overrides the above: {study.incidents()['reviewed'].sum():,}.",
            f"This report is narrowed to: {describe_filters(filters)}. Places are given by block.",
        )
    )


def _setting_rows(study: BuiltStudy) -> list[tuple[str, str]]:
    """Every setting, defaults included, and then what was guessed where the settings were silent."""
    summary = study.summary
    guessed = {
        "as read": {
            "city": summary.news.city,
            "layout": {file.file: file.layout for file in summary.records.files},
            "stand-ins": [place.label for place in summary.records.stand_ins if place.applied],
        }
    }
    # A named place may be the building of a sexual offence.
    placed = {"count": str(len(study.settings.named_places))} if study.settings.named_places else {}
    rows = (*_flattened(replace(study.settings, named_places=placed), ""), *_flattened(guessed, ""))
    shown = study.withholding.without_clippings
    return [(hide_house_numbers(shown(name)), hide_house_numbers(shown(value))) for name, value in rows]


def _flattened(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, msgspec.Struct) and name:
        chosen = (
            f"{field} = {_text(part)}" for field, part in msgspec.to_builtins(value).items() if part not in ("", {})
        )
        yield name, "; ".join(chosen)
    elif isinstance(value, msgspec.Struct):
        yield from _flattened(asdict(value), name)
    elif isinstance(value, dict) and value:
        for key, part in value.items():
            yield from _flattened(part, f"{name} / {key}" if name else key)
    elif isinstance(value, tuple | list) and value:
        for part in value:
            yield from _flattened(part, name)
    else:
        yield name, "not set" if value in (None, "", (), [], {}) else str(value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _chart_picture(chart: TopLevelMixin) -> str:
    """An SVG in an image can run no script, whatever its labels hold."""
    return f"data:image/svg+xml;base64,{base64.b64encode(chart_svg(chart).encode()).decode()}"


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:,.6g}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
