import sys

import pytest

from darkfigure.ui.data.jobs import JOBS


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("DARKFIGURE_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("DARKFIGURE_DATA", str(tmp_path / "data"))
    # AppTest leaves its script as `__main__`, which later tests' worker processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    yield
    for job in JOBS.all():
        JOBS.forget(job.study)
