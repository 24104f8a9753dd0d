"""The findings that a report holds, in order, with default settings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from darkfigure.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.areas import areas
from darkfigure.views.patterns.by_time import by_time, hours_of_the_week
from darkfigure.views.patterns.by_year import by_year, change_between_periods
from darkfigure.views.patterns.clusters import clusters
from darkfigure.views.patterns.coverage_ratio import coverage_ratio, unreported_ratio
from darkfigure.views.patterns.density_pair import density_pair
from darkfigure.views.patterns.hot_spots import hot_spots
from darkfigure.views.patterns.place_factors import place_factors
from darkfigure.views.patterns.weather_factors import weather_factors

if TYPE_CHECKING:
    from darkfigure.study import Study


def analysis_findings(study: Study, filters: Filters) -> list[Finding]:
    """Views that need a file which the study lacks are left out; those with too few points say so."""
    findings = [view(study, filters) for view in (density_pair, coverage_ratio, unreported_ratio)]
    findings += [
        by_year(study, filters),
        by_year(study, filters, source="news"),
        change_between_periods(study, filters),
    ]
    findings += [by_time(study, filters, cycle=cycle) for cycle in ("time of day", "weekday or weekend", "season")]
    findings += [view(study, filters) for view in (hours_of_the_week, clusters, hot_spots)]
    optional = ((areas, study.areas()), (place_factors, study.places()), (weather_factors, study.weather()))
    return findings + [view(study, filters) for view, needed in optional if needed is not None]
