"""Fill the plan with side streets, cut every street at its junctions, and number the blocks."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

import numpy as np
import shapely
from shapely import LineString, Point, Polygon, affinity
from shapely.ops import polygonize, substring

from data.sample_town import plan
from data.sample_town.plan import Neighbourhood

_SHORTEST_BLOCK = 90
_SHORTEST_DEAD_END = 70


@dataclass(frozen=True)
class Segment:
    street: str
    line: LineString
    first: int  # its lowest and highest even house numbers
    last: int
    cross: str | None  # the street that meets it at its start
    area: Neighbourhood

    @property
    def block(self) -> int:
        return self.first // 100 * 100

    @property
    def middle(self) -> Point:
        return self.line.interpolate(0.5, normalized=True)


def neighbourhood_shapes() -> dict[Neighbourhood, Polygon]:
    """The cells between river and main roads; one that the plan does not name joins a neighbour on its bank."""
    cuts = shapely.union_all([plan.OUTLINE.exterior, plan.RIVER_LINE, *plan.MAIN_ROADS.values()])
    cells: dict[Neighbourhood, list[Polygon]] = {area: [] for area in plan.NEIGHBOURHOODS}
    for cell in polygonize(cuts):
        if plan.OUTLINE.contains(centre := cell.point_on_surface()):
            same_bank = [area for area in cells if not LineString([centre, area.inside]).crosses(plan.RIVER_LINE)]
            cells[min(same_bank or cells, key=lambda area: cell.distance(Point(area.inside)))].append(cell)
    return {area: shapely.union_all(parts) for area, parts in cells.items()}


def lay_streets(random: Random) -> list[Segment]:
    shapes = neighbourhood_shapes()
    streets = {name: _longest(line & plan.OUTLINE) for name, line in plan.MAIN_ROADS.items()}
    for name, side in ("Tarnside Dr", 85), ("Towpath Rd", -85):
        streets[name] = _longest(shapely.line_merge(plan.RIVER_LINE.offset_curve(side) & plan.OUTLINE.buffer(-120)))
    campus_edge = plan.CAMPUS.buffer(12).exterior
    streets["Vellum Cir"] = substring(LineString(campus_edge), 0, 0.999, normalized=True)
    closed = shapely.union_all([plan.RIVER_LINE.buffer(84), *(park.buffer(11) for park in plan.PARKS.values())])
    for area, shape in shapes.items():
        # A metre of overshoot makes each side street truly cross the road at which it ends.
        streets |= _side_streets(area, (shape.buffer(1) & plan.OUTLINE.buffer(-45)) - closed, random)
    return [segment for name in streets for segment in _cut(name, streets, shapes)]


def _side_streets(area: Neighbourhood, ground: Polygon, random: Random) -> dict[str, LineString]:
    along = np.arange(-1800.0, 1800.0, 25.0)
    phase = random.uniform(0, 6)
    lines: list[tuple[LineString, int]] = []
    for turn, spacing in enumerate(area.spacing):
        for offset in np.arange(-1500 + random.uniform(0, spacing), 1500, spacing):
            sway = area.bend * (np.sin(along / 150 + offset / 420 + phase) + np.sin(along / 370 - offset / 300))
            line = LineString(np.column_stack([along, offset + random.uniform(-12, 12) + sway]))
            line = affinity.translate(affinity.rotate(line, area.angle + 90 * turn, origin=(0, 0)), *area.inside)
            line = _longest(line & ground)
            if area.bend > 15 and line.length > 450 and random.random() < 0.45:
                line = substring(line, *random.choice([(0, 0.7), (0.3, 1)]), normalized=True)
            if line.length > 130 and not _hugs_edge(line, ground):
                lines.append((line, turn))
    suffixes = (["Ln", "Way", "Rd"], ["Dr", "Ter", "Ct"]) if area.bend > 25 else (["St"], ["Ave", "St", "Pl"])
    lines.sort(key=lambda pair: -pair[0].length)
    named = zip(area.streets.split(), lines, strict=False)
    return {f"{name} {random.choice(suffixes[turn])}": line for name, (line, turn) in named}


def _hugs_edge(line: LineString, ground: Polygon) -> bool:
    return (line & ground.boundary.buffer(45)).length > max(0.5 * line.length, 120)


def _longest(lines: shapely.Geometry) -> LineString:
    return max(shapely.get_parts(lines), key=lambda part: part.length, default=LineString())


def _cut(name: str, streets: dict[str, LineString], shapes: dict[Neighbourhood, Polygon]) -> list[Segment]:
    line = streets[name]
    stops: list[tuple[float, Point, str | None]] = [
        (line.project(point), point, other)
        for other in streets
        if other != name and line.intersects(streets[other])
        for point in shapely.get_parts(line & streets[other])
    ]
    if not stops:
        return []
    is_ring = Point(line.coords[0]).distance(Point(line.coords[-1])) < 5
    for end in 0, line.length:
        if is_ring or all(abs(stop[0] - end) > _SHORTEST_DEAD_END for stop in stops):
            stops.append((end, line.interpolate(end), None))
    pieces = [pair for pair in pairwise(sorted(stops, key=lambda stop: stop[0])) if pair[1][0] - pair[0][0] > 0.5]
    hundreds: list[int] = []
    hundred, block_start = 100, 0.0
    for (start, _, _), _ in pieces:
        if hundreds and start - block_start >= _SHORTEST_BLOCK:
            hundred, block_start = hundred + 100, start
        hundreds.append(hundred)
    segments = []
    for index, ((start, start_point, cross), (end, end_point, _)) in enumerate(pieces):
        piece = LineString([start_point, *substring(line, start, end).coords[1:-1], end_point]).simplify(1.5)
        # The pieces of one block share its house numbers.
        share = 100 // hundreds.count(hundreds[index]) // 2 * 2
        first = hundreds[index] + share * (index - hundreds.index(hundreds[index]))
        area = min(shapes, key=lambda area: shapes[area].distance(piece.centroid))
        segments.append(Segment(name, piece, first, first + share - 2, cross, area))
    return segments
