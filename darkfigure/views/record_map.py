"""The police records on a map of their own."""

from darkfigure.filters import Filters
from darkfigure.study import Study
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.drawing import markers
from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.sources import terrain_of
from geo.maps.layers import MapView, Panel


def record_map(study: Study, filters: Filters) -> Finding:
    """What a study with no news yet shows in place of its outcomes."""
    title, records = "Police records", Selection.of(terrain_of(study).police, filters)
    if not len(records):
        return Finding(title, records.too_few(needed=1), too_few=True)
    view = MapView([Panel(records.title, [markers(records)])])
    return Finding(title, "Click a number to zoom in, and a block to see what is there.", map=view)
