"""Map tiles, from a stand-in on loopback to which the browser's requests for OpenStreetMap are handed."""

import io
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import grid_town
from tests.reviewing import small_study

TILE_COLOUR = (40, 200, 40)


class Tiles(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "image/png")
        self.end_headers()
        Image.new("RGB", (256, 256), TILE_COLOUR).save(tile := io.BytesIO(), "png")
        self.wfile.write(tile.getvalue())

    def log_message(self, *words):
        pass


@pytest.fixture
def tile_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def tile_of_the_town(zoom):
    east = (grid_town.WEST + 10 * grid_town.STEP + 180) / 360
    south = (1 - math.asinh(math.tan(math.radians(grid_town.SOUTH + 4 * grid_town.STEP))) / math.pi) / 2
    return f"/{zoom}/{int(east * 2**zoom)}/{int(south * 2**zoom)}.png"


def test_map_tiles_of_the_town_show_under_its_incidents_with_their_credit(serve, new_visitor, tile_server, tmp_path):
    def hand_over(route):
        stand_in = f"http://127.0.0.1:{tile_server.server_port}{urlsplit(route.request.url).path}"
        route.fulfill(response=route.fetch(url=stand_in))

    visitor = new_visitor(serve(small_study(tmp_path).path))
    visitor.page.route("https://tile.openstreetmap.org/**", hand_over)
    visitor.open("unreported")
    visitor.map()
    assert tile_server.asked == []

    visitor.page.get_by_text("OpenStreetMap tiles").click()
    visitor.page.frame_locator("iframe").locator("img.leaflet-tile-loaded").first.wait_for()
    visitor.settle()
    frame = visitor.map()
    frame.wait_for_function(
        "[...document.querySelectorAll('img.leaflet-tile')]"
        ".every((tile) => tile.naturalWidth === 256 && getComputedStyle(tile).opacity === '1')"
    )
    assert tile_of_the_town(int(tile_server.asked[-1].split("/")[1])) in tile_server.asked
    expect(frame.locator(".leaflet-control-attribution").first).to_contain_text("OpenStreetMap")
    picture = Image.open(io.BytesIO(frame.locator(".leaflet-container").first.screenshot())).convert("RGB")
    red, green, _ = np.asarray(picture).astype(int).transpose(2, 0, 1)
    assert (green > red + 10).mean() > 0.8  # the tiles
    assert (red > green + 50).sum() > 20  # the dot of the incident with no record
    visitor.page.unroute_all(behavior="ignoreErrors")
