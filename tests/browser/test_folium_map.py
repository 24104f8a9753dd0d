"""A saved map from the Python interface, with a user's own additions."""

import folium
from playwright.sync_api import expect

import darkfigure
from darkfigure.study.sample import sample_study


def test_markers_popups_and_the_layer_control_work_with_no_network(new_visitor, tmp_path):
    made = darkfigure.open(sample_study()).map("density")
    folium.Marker([47.6, -87.21], popup="Our newsroom").add_to(made)
    folium.Marker([47.6005, -87.2105], icon=folium.Icon(color="lightred")).add_to(made.panels[1])
    folium.LayerControl().add_to(made)
    made.fit_bounds([[47.599, -87.211], [47.601, -87.209]], max_zoom=16)
    made.save(tmp_path / "map.html")
    page = new_visitor().page
    page.goto((tmp_path / "map.html").as_uri())
    page.locator(".map-view[data-drawn]").wait_for()
    assert page.evaluate("document.querySelector('.map-view').maps.map((map) => map.getZoom())") == [16, 16]
    assert page.locator("img.leaflet-marker-icon").evaluate("(pin) => pin.naturalWidth") > 0
    page.locator("img.leaflet-marker-icon").click()
    expect(page.locator(".leaflet-popup")).to_contain_text("Our newsroom")
    assert page.locator(".leaflet-popup-content").bounding_box()["height"] < 50  # not a letter to a line
    expect(page.locator(".leaflet-surface-pane img")).to_have_count(2)
    expect(page.locator(".dot")).to_have_css("background-color", "rgb(255, 0, 0)")
    page.locator(".leaflet-control-layers").hover()
    page.get_by_label("Share of the source's own total").uncheck()
    expect(page.locator(".leaflet-surface-pane img")).to_have_count(1)
