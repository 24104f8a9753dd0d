import io
import json
import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import folium
import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image

from geo import svg
from geo.maps.geojson import map_geojson
from geo.maps.html import folium_map, map_page
from geo.maps.layers import MAX_VERTICES, MapView, Panel, Points, Scale, Shape, Shapes, make_basemap, mercator, resample
from geo.maps.png import map_png, map_svg
from geo.projection import metres_between

HOSTILE = r"</script>{{7*7}} $\broken{$"


def text_boxes(element, x=0.0, y=0.0):
    """The words and the place on the page of each text that lies outside the panels."""
    for child in element:
        if child.tag.endswith("}g") and child.get("transform"):
            right, down = map(float, re.findall(r"[-\d.]+", child.get("transform")))
            yield from text_boxes(child, x + right, y + down)
        elif child.tag.endswith("}text"):
            size = float(child.get("font-size"))
            width = svg.text_width(child.text, size, bold="font-weight" in child.attrib)
            left = x + float(child.get("x")) - width / 2 * (child.get("text-anchor") == "middle")
            foot = y + float(child.get("y"))
            yield child.text, shapely.box(left, foot - size, left + width, foot)


@pytest.fixture
def view(hill):
    rows = pd.DataFrame({"longitude": [10.0, 10.0], "latitude": [50.0, 50.0], "address": HOSTILE})
    area = Shape(
        shapely.box(9.99, 49.99, 10, 50),
        HOSTILE,
        [HOSTILE],
        label=HOSTILE,
        value=np.float32(2),
        properties={"n": np.int8(3)},
    )
    blank = Shape(shapely.box(10, 50, 10.01, 50.01))
    layers = [Shapes(HOSTILE, [area, blank], scale=Scale(HOSTILE, 0, 4)), Points(HOSTILE, rows, colour="#123456")]
    return MapView([Panel(HOSTILE, layers), Panel("Hill", [hill])])


def test_a_surface_is_drawn_where_it_lies_even_far_from_the_centre(hill):
    positions, (west, south, east, north) = resample(hill, longest_side=640)
    weights = np.nan_to_num(positions)
    rows, columns = (np.average(index + 0.5, weights=weights) for index in np.indices(weights.shape))
    longitude = west + (east - west) * columns / weights.shape[1]
    northing = mercator(north) + (mercator(south) - mercator(north)) * rows / weights.shape[0]
    latitude = np.degrees(np.arctan(np.sinh(np.radians(northing))))
    assert metres_between(longitude, latitude, *hill.projection.to_degrees(15_000, 12_000)) < 10


def test_a_page_loads_nothing_and_holds_text_only_as_packed_data(view, basemap, unpack):
    page = map_page(view, basemap)
    assert not re.search(r"<(script|link)[^>]*(src|href)=", page)
    assert "7*7" not in page
    assert unpack(re.findall(r'"(H4sI[^"]+)"', page)[-1])["panels"][0]["layers"][1]["titles"] == [HOSTILE]
    assert map_page(view, basemap) == page


def test_a_folium_map_holds_real_layers_and_their_names_stay_text_in_a_layer_control(view, basemap):
    made = folium_map(view, basemap, caption=HOSTILE)
    kinds = [type(layer) for panel in made.panels for layer in panel._children.values()]
    assert {folium.GeoJson, folium.raster_layers.ImageOverlay} <= set(kinds)
    folium.LayerControl().add_to(made)
    page = made.get_root().render()
    assert "7*7" not in page and "/script\\u003e" not in page and "broken" in page
    assert not re.search(r"<(script|link)[^>]*(src|href)=", page)
    assert made.get_root().render().count("const pageBasemap") == 1


def test_a_picture_has_print_resolution_and_takes_dollar_signs_as_text(view, basemap):
    picture = Image.open(io.BytesIO(map_png(view, basemap, title=HOSTILE, caption=HOSTILE)))
    assert picture.width == 2700
    assert picture.info["dpi"][0] == pytest.approx(300, abs=0.1)
    assert np.asarray(picture)[:100].min() < 100  # the title's ink
    page = ElementTree.fromstring(map_svg(view, basemap, title=f"{HOSTILE}\x1b!"))
    assert next(text_boxes(page))[0] == f"{HOSTILE} !"


def test_a_picture_has_north_up_and_leaves_a_shapes_hole_empty(basemap):
    north_east = shapely.box(10, 50, 10.03, 50.02).difference(shapely.box(10.015, 50.01, 10.025, 50.015))
    view = MapView([Panel("", [Shapes("", [Shape(north_east)], colour="#ff0000", fill=1)])])
    red = (np.asarray(Image.open(io.BytesIO(map_png(view, basemap, title="")))) == (255, 0, 0, 255)).all(axis=2)
    rows, columns = np.nonzero(red)
    assert rows.max() < 0.51 * red.shape[0] and columns.min() > 0.49 * red.shape[1]
    assert red.sum() / (np.ptp(rows) * np.ptp(columns)) == pytest.approx(11 / 12, abs=0.02)


def test_geojson_holds_every_layer(view, hill):
    area, _, spot, *bands = json.loads(map_geojson(view))["features"]
    assert (area["properties"]["value"], area["properties"]["n"]) == (2, 3)
    assert (spot["geometry"]["coordinates"], spot["properties"]["count"]) == ([10, 50], 2)
    assert bands[-1]["properties"]["from"] == pytest.approx(0.9)
    peak = shapely.Point(*hill.projection.to_degrees(15_000, 12_000))
    assert shapely.geometry.shape(bands[-1]["geometry"]).contains(peak)


def test_a_streets_segments_join_and_a_huge_network_keeps_its_longest_streets():
    halves = [shapely.LineString([(0, 0), (1, 0)]), shapely.LineString([(1, 0), (2, 0)])]
    stubs = shapely.linestrings(np.random.default_rng(0).uniform(5, 6, (MAX_VERTICES // 20, 40, 2)) * 0.02)
    basemap = make_basemap((0, 0, 2, 1), streets=[*halves, *stubs], names=["Long St"] * 2 + [""] * len(stubs))
    assert (basemap.names[0], basemap.streets[0].wkt) == ("Long St", "LINESTRING (0 0, 2 0)")
    assert shapely.get_num_coordinates(basemap.streets).sum() <= MAX_VERTICES


@pytest.mark.parametrize("titles", [["68,569 police records, 2012–2025"], ["News incidents", "Police records"]])
def test_a_pictures_titles_neither_overprint_nor_leave_the_page(hill, basemap, titles):
    small = replace(hill, values=hill.values[::20, ::20])
    frames = [replace(small, frame=f"{year}–{year + 1} (16 months) · 11,869") for year in range(2010, 2018)]
    view = MapView([Panel(title, frames) for title in titles], paired=len(titles) == 2)
    subtitle = "Marlow · 2010–2018 · " + "Sexual violence, " * 9
    page = ElementTree.fromstring(map_svg(view, basemap, title="By year", subtitle=subtitle))
    texts, boxes = zip(*text_boxes(page), strict=True)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert shapely.box(0, 0, float(page.get("width")), float(page.get("height"))).contains(shapely.union_all(boxes))
    assert texts[1].startswith("Marlow · 2010–2018") and "2017–2018" in " ".join(texts)


def test_dots_of_several_layers_on_one_block_are_all_seen_in_a_picture(basemap):
    rows = pd.DataFrame({"longitude": [10.0], "latitude": [50.0], "address": "Quill St"})
    view = MapView([Panel("", [Points(name, rows, colour=name) for name in ("red", "green", "blue")])])
    circles = ElementTree.fromstring(map_svg(view, basemap, title="")).findall(".//{*}svg//{*}circle")
    dots = np.array([[float(circle.get(name)) for name in ("cx", "cy", "r")] for circle in circles])
    assert len(dots) == 3 and min(np.hypot(*(one - other)[:2]) for one, other in combinations(dots, 2)) > dots[0, 2]


def test_the_credit_goes_with_the_page_and_the_picture(view, basemap, unpack):
    credited = make_basemap(basemap.bounds, credits=["© Quill Survey", "Tarn Maps"])
    packed = re.search(r'pageBasemap = unpack\("([^"]+)"', map_page(view, credited))[1]
    texts = [text for text, _ in text_boxes(ElementTree.fromstring(map_svg(view, credited, title="")))]
    assert unpack(packed)["credit"] == texts[-1] == "© Quill Survey · Tarn Maps"
