import io
import json
import re
from dataclasses import replace
from itertools import combinations

import folium
import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image

from geo.maps.geojson import map_geojson
from geo.maps.html import folium_map, map_page
from geo.maps.layers import MAX_VERTICES, MapView, Panel, Points, Scale, Shape, Shapes, make_basemap, mercator, resample
from geo.maps.png import map_figure, map_png
from geo.projection import metres_between

HOSTILE = r"</script>{{7*7}} $\broken{$"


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
    figure = map_figure(view, basemap, title="By year", subtitle="Marlow · 2010–2018 · " + "Sexual violence, " * 9)
    figure.draw_without_rendering()
    texts = [*figure.subfigs[0].texts, *(axes._left_title for axes in figure.subfigs[1].axes)]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert max(box.x1 for box in boxes) <= figure.bbox.x1
    assert texts[1].get_text().startswith("Marlow · 2010–2018") and "2017–2018" in texts[-1].get_text()


def test_dots_of_several_layers_on_one_block_are_all_seen_in_a_picture(basemap):
    rows = pd.DataFrame({"longitude": [10.0], "latitude": [50.0], "address": "Quill St"})
    view = MapView([Panel("", [Points(name, rows, colour=name) for name in ("red", "green", "blue")])])
    figure = map_figure(view, basemap, title="")
    figure.draw_without_rendering()
    axes = figure.subfigs[1].axes[0]
    dots = axes.collections[-1]
    places = axes.transData.transform(dots.get_offsets()) * 72 / figure.dpi
    assert min(np.hypot(*(one - other)) for one, other in combinations(places, 2)) > np.sqrt(dots.get_sizes()[0]) / 2


def test_the_credit_goes_with_the_page_and_the_picture(view, basemap, unpack):
    credited = make_basemap(basemap.bounds, credits=["© Quill Survey", "Tarn Maps"])
    packed = re.search(r'pageBasemap = unpack\("([^"]+)"', map_page(view, credited))[1]
    texts = [text.get_text() for part in map_figure(view, credited, title="").subfigs for text in part.texts]
    assert unpack(packed)["credit"] == texts[-1] == "© Quill Survey · Tarn Maps"
