"""The Data page's forms that reach a server, against stand-ins on loopback."""

import sys
import zipfile
from functools import partial

import pytest
from streamlit.testing.v1 import AppTest

from darkfigure.fetch import census
from darkfigure.store.preferences import load_preferences
from darkfigure.ui.data.draft import Draft


def new_study():
    from darkfigure.ui.data.editor import edit_study

    edit_study(None)


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("DARKFIGURE_CONFIG", str(tmp_path))
    monkeypatch.setenv("DARKFIGURE_DATA", str(tmp_path))
    # AppTest leaves its script as `__main__`, which later tests' worker processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    return AppTest.from_function(new_study, default_timeout=60).run()


def submit(page, button, *, box="", text=""):
    if box:
        next(one for one in page.text_input if box in one.label).set_value(text)
    next(one for one in page.button if one.label == button).click().run()
    assert not page.exception
    return [error.value.replace("\\", "") for error in page.error]


def test_a_countys_streets_join_the_draft(page, serve, tmp_path, monkeypatch):
    with zipfile.ZipFile(streets := tmp_path / "streets.zip", "w") as archive:
        archive.writestr("streets.shp", "x")
    url = serve(lambda path, _: streets.read_bytes() if "06999" in path else (404, b"", {}))
    monkeypatch.setattr(census, "fetch_streets", partial(census.fetch_streets, server=url))
    assert "no streets for county 99999" in submit(page, "Fetch streets", box="FIPS", text="99999")[0]
    assert submit(page, "Fetch streets", box="FIPS", text="06999") == []
    (file,) = Draft().of_kind("streets")
    assert file.path.read_bytes() == streets.read_bytes()


def test_the_geocoder_is_switched_on_and_off(page, serve):
    url = serve(lambda *_: [])
    assert "not a geocoder's address" in submit(page, "Switch it on", box="Its address", text="nonsense")[0]
    assert load_preferences().geocoder is None
    submit(page, "Switch it on", box="Its address", text=url)
    assert load_preferences().geocoder.url == url
    submit(page, "Switch online geocoding off")
    assert load_preferences().geocoder is None
