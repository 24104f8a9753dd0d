import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest


@pytest.fixture
def serve(monkeypatch):
    """Start a loopback server. `answer(path, query)` gives a body, or (status, body, headers).

    A parameter that is given more than once is a list.
    """
    monkeypatch.setattr("darkfigure.fetch.client.FIRST_WAIT_SECONDS", 0)
    monkeypatch.setattr("geo.geocoding.online.FIRST_WAIT_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = {name: values if values[1:] else values[0] for name, values in parse_qs(url.query).items()}
                reply = answer(url.path, query)
                status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("darkfigure.fetch.portals.arcgis_hub.ARCGIS_ONLINE", f"{address}/online")
        return address

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
