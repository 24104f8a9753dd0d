"""Unbuilt changes outlast a reload and a restart, and a build outlasts the page that started it."""

import os

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from benchmarks.browser import serving, serving_dashboard
from tests.browser.test_data_page import drop
from tests.reviewing import now, small_study, write_stories

expect.set_options(timeout=60_000)

# The dashboard, with builds that stop part of the way for as long as the test holds a lock.
HELD_DASHBOARD = """
import os
from filelock import FileLock
from darkfigure.commands.cli import main
from darkfigure.pipeline import build

def held(*args, progress, build_study=build.build_study):
    def report(share, doing):
        progress(share, "Held by the test")
        with FileLock(os.environ["GATE"]):
            pass

    return build_study(*args, progress=report)

build.build_study = held
main()
"""


@pytest.fixture
def gate(tmp_path, monkeypatch):
    (tmp_path / "held_dashboard.py").write_text(HELD_DASHBOARD)
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return FileLock(tmp_path / "gate")


def test_uploads_are_kept_and_a_build_runs_on(new_visitor, tmp_path, gate):
    study, home = small_study(tmp_path), tmp_path / "home"
    story = {"id": "new", "text": "A man was robbed Wednesday in the 700 block of Fir Street, police said."}
    with serving_dashboard(study.path, home=home) as url:
        visitor = new_visitor(url)
        visitor.open("data")
        drop(visitor, "news", write_stories(tmp_path, [story]))
        visitor.page.get_by_text("Add stories.jsonl to News").wait_for()
        visitor.open("data")
        expect(visitor.page.get_by_text("Add stories.jsonl to News")).to_be_visible()
        visitor.page.goto("about:blank")

    with serving("held_dashboard", "dashboard", study.path, port_option="--port", home=home) as url:
        visitor, other = new_visitor(url), new_visitor(url)
        page = visitor.page
        visitor.open("records")
        page.get_by_role("link", name="Unbuilt changes").click()
        expect(page.get_by_text("1 article, 2020-06-11")).to_be_visible()
        visitor.settle()
        with gate:
            page.get_by_role("button", name="Rebuild the study").click()
            page.get_by_text("Held by the test").wait_for()
            expect(page.get_by_text("Held by the test")).to_be_in_viewport()
            page.get_by_test_id("stSidebarNav").get_by_text("Records").click()
            expect(page.get_by_role("heading", name="Records")).to_be_visible()
            page.reload()
            other.page.goto(f"{url}/data")
            for tab in page, other.page:
                expect(tab.get_by_text("Building Marlow.")).to_be_visible()
            expect(other.page.get_by_text("Building Marlow is under way")).to_be_visible()
        for tab in visitor, other:
            tab.page.get_by_text("Marlow is built").wait_for()
            expect(tab.page.get_by_text("Marlow is built")).to_be_in_viewport()
            tab.settle()
        expect(page.get_by_role("link", name="Unbuilt changes")).to_have_count(0)
    assert "new" in now(study).articles()["id"].tolist()
