"""A study's own streets, water and boundary as the ground of its maps."""

from darkfigure.study import Study
from geo.maps.basemap import Basemap, make_basemap

_WORLD = (-180.0, -60.0, 180.0, 75.0)


def study_basemap(study: Study) -> Basemap:
    lines, window = study.street_lines(), study.window()
    streets, water, parks = (lines[lines["kind"] == kind] for kind in ("street", "water", "park"))
    return make_basemap(
        _WORLD if window is None else window.bounds,
        streets=streets["geometry"].to_numpy(),
        names=streets["name"].tolist(),
        water=water["geometry"].to_numpy(),
        parks=parks["geometry"].to_numpy(),
        boundary=study.boundary(),
    )
