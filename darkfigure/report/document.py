"""Gather a study's findings into one page. It gives blocks only, and quotes no sentence."""

import base64
from importlib.metadata import version
from pathlib import Path

import jinja2
import pandas as pd
import vl_convert
from altair import TopLevelMixin

from darkfigure.filters import Filters
from darkfigure.funnel import funnel_steps
from darkfigure.report.methods import input_rows, methods_paragraph, setting_rows
from darkfigure.study import Study
from darkfigure.views.analysis import analysis_findings
from darkfigure.views.counts import describe_filters, headlines
from darkfigure.views.coverage import coverage_table
from darkfigure.views.ground import study_basemap
from darkfigure.views.overview import incidents_by_year, outcomes, poor_overlap, share_placed
from darkfigure.views.unreported import unreported_list
from geo.maps import palette
from geo.maps.html import map_body, map_head, map_height

_CHART_CONFIG = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "view": {"continuousWidth": 760, "continuousHeight": 280, "discreteWidth": 760, "stroke": None},
    "axis": {
        "gridColor": "#e6e9ec",
        "domainColor": "#c5c9cc",
        "labelFontSize": 12,
        "titleFontSize": 12,
        "labelLimit": 260,
    },
    "legend": {"labelFontSize": 12},
    "range": {"category": list(palette.CATEGORIES)},
}


def write_report(study: Study, filters: Filters) -> str:
    sections = {
        "Overview": [view(study, filters) for view in (outcomes, incidents_by_year, share_placed)],
        "Coverage": [coverage_table(study)],
        "The list": [unreported_list(study, filters)],
        "Patterns": analysis_findings(study, filters),
    }
    # Text is passed to the template as data and escaped; it is never compiled as one.
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.globals |= {"map_body": map_body, "map_height": map_height, "chart_picture": _chart_picture}
    environment.filters["cell"] = _cell
    findings = [finding for section in sections.values() for finding in section]
    return environment.get_template("report.html").render(
        name=study.name,
        filters=describe_filters(filters),
        built=study.summary.built[:10],
        version=version("darkfigure"),
        overlap=poor_overlap(study, filters),
        headlines=headlines(study, filters),
        steps=funnel_steps(study, filters),
        sections=sections,
        findings=findings,
        map_head=map_head(study_basemap(study)),
        methods=methods_paragraph(study, filters),
        settings=setting_rows(study),
        inputs=input_rows(study),
    )


def _chart_picture(chart: TopLevelMixin) -> str:
    """An SVG in an image can run no script, whatever its labels hold."""
    picture = vl_convert.vegalite_to_svg(chart.to_dict() | {"config": _CHART_CONFIG}, allowed_base_urls=[])
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:,.6g}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
