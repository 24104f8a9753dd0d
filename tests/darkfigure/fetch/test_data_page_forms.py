"""The Data page's forms that reach a server, against stand-ins on loopback."""

import sys
from functools import partial

import pytest
from streamlit.testing.v1 import AppTest

from darkfigure.fetch import city
from darkfigure.store.preferences import load_preferences
from darkfigure.ui.data.draft import Draft
from darkfigure.ui.data.jobs import JOBS
from tests.darkfigure.fetch.test_city import census, files  # noqa: F401 (fixtures)


def new_study():
    from darkfigure.ui.data.editor import edit_study
    from darkfigure.ui.data.progress import show_jobs

    show_jobs("Data")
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
    if jobs := JOBS.all():
        assert all(job.ended.wait(300) for job in jobs)
        page.run()
    assert not page.exception
    return [error.value.replace("\\", "") for error in page.error]


def test_a_link_is_fetched_only_on_the_click_and_a_failure_leaves_nothing(page, serve, tmp_path):
    asked = []
    table = b"date,type,address\n2020-01-31,Theft,100 Alder St\n"
    url = serve(lambda path, _: asked.append(path) or (table if path == "/log.csv" else (404, b"", {})))
    page.text_input("fetch link").set_value(f"{url}/log.csv").run()
    assert not asked
    assert "did not finish" in submit(page, "Fetch records", box="A link", text=f"{url}/gone.csv")[0]
    assert not list(tmp_path.glob("new-study/inputs/unbuilt/*"))
    assert submit(page, "Fetch records", box="A link", text=f"{url}/log.csv") == []
    assert [file.path.read_bytes() for file in Draft().of_kind("police")] == [table]


def test_a_citys_streets_join_the_draft_and_spare_the_users_own_boundary(page, census, monkeypatch):  # noqa: F811
    monkeypatch.setattr(city, "fetch_city", partial(city.fetch_city, server=census))
    button = "Fetch streets and boundary for this city"
    assert "Type the city first" in submit(page, button)[0]
    assert submit(page, button, box="City", text="Marlow, CT") == []
    assert [(file.kind, file.path.is_file()) for file in Draft().files] == [("streets", True), ("boundary", True)]
    Draft().add_upload("boundary", "campus.geojson", b"{}")
    submit(page, button)
    assert [file.path.name for file in Draft().of_kind("boundary")] == ["campus.geojson"]


def test_the_geocoder_is_switched_on_and_off(page, serve):
    url = serve(lambda *_: [])
    assert "not a geocoder's address" in submit(page, "Switch it on", box="Its address", text="nonsense")[0]
    assert load_preferences().geocoder is None
    submit(page, "Switch it on", box="Its address", text=url)
    assert load_preferences().geocoder.url == url
    submit(page, "Switch online geocoding off")
    assert load_preferences().geocoder is None
