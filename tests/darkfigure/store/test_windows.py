"""Builds and exports under the rules that Windows has for files, which are laid here on any system."""

import os
import zipfile
from pathlib import Path

import filelock
import pandas as pd
import psutil
import pytest

from darkfigure import files
from darkfigure.commands.options import opened_output
from darkfigure.errors import InputError
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from tests.grid_town import CITY, background, write_csv, write_news, write_police

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="Only Linux tells which files are mapped into memory.")


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    """What is open or mapped cannot be deleted, replaced or moved, nor can its folder. A lock leaves no file."""

    def guarded(act):
        def guard(*paths, dir_fd=None):
            folder = Path(f"/proc/self/fd/{dir_fd}") if dir_fd else Path()
            process = psutil.Process()
            held = [Path(one.path) for one in (*process.open_files(), *process.memory_maps())]
            for path in ((folder / path).resolve() for path in paths):
                if any(one.is_relative_to(path) for one in held):
                    raise PermissionError(13, "The file is being used by another process", str(path))
            act(*(folder / path for path in paths))

        return guard

    def release(lock, *options, **named):
        usual_release(lock, *options, **named)
        Path(lock.lock_file).unlink(missing_ok=True)

    for name in "replace", "rename", "unlink":
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    usual_release = filelock.FileLock.release
    monkeypatch.setattr(filelock.FileLock, "release", release)
    monkeypatch.setattr(files, "_PAUSES", (0, 0))


def zipped(path):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        archive.write(path, path.name)
    return path.with_suffix(".zip")


def as_parquet(path):
    pd.read_csv(path).to_parquet(path.with_suffix(".parquet"))
    return path.with_suffix(".parquet")


@pytest.mark.parametrize("saved", [Path, zipped, as_parquet])
def test_a_failed_first_build_names_its_cause_and_leaves_the_folder_usable(tmp_path, saved):
    wrong = saved(write_csv(tmp_path / "pets.csv", ["name", "colour"], [("Rex", "brown"), ("Tib", "grey")]))
    with pytest.raises(InputError, match="pets"):
        build_study(tmp_path / "study", Changes(police=[wrong], city=CITY))
    (tmp_path / "study" / "desktop.ini").touch()
    build_study(tmp_path / "study", Changes(police=[saved(write_police(tmp_path, background(count=50)))], city=CITY))
    assert not list((tmp_path / "study").glob(f"{files.SCRATCH_PREFIX}*"))


def test_an_open_study_is_rebuilt_and_a_removed_file_is_gone(tmp_path):
    study, police = tmp_path / "study", zipped(write_police(tmp_path, background(count=50)))
    news = zipped(as_parquet(write_news(tmp_path, [("2020-06-10", "robbery", "1012 Elder St")])))
    build_study(study, Changes(police=[police], news=[news], city=CITY))
    opened = BuiltStudy.open(study)
    assert len(opened.incidents()) == 1
    build_study(study, Changes(police=[write_police(tmp_path, background(count=60), "new.csv")], remove=[police.name]))
    assert [path.name for path in study.glob("inputs/police/*")] == ["new.csv"]
    assert len(list(study.glob("parts/police-*"))) == len(list(study.glob("results/*"))) == 1


def test_a_folder_that_is_in_use_is_left_whole_for_a_later_build_to_reuse(tmp_path, caplog):
    (part := tmp_path / "part").mkdir()
    (part / "summary.json").touch()
    with (part / "rows.arrow").open("wb"):
        files.delete(part)
    assert len(list(part.iterdir())) == 2 and "was not deleted" in caplog.text
    files.delete(part)
    assert not list(tmp_path.iterdir())


def test_a_write_waits_for_a_reader_to_finish(tmp_path, monkeypatch):
    with (tmp_path / "current").open("wb") as reader:
        monkeypatch.setattr("time.sleep", lambda seconds: reader.close())
        files.write_whole(tmp_path / "current", b"new")
    assert (tmp_path / "current").read_bytes() == b"new"


def test_an_export_over_an_open_spreadsheet_says_to_close_it(tmp_path):
    (sheet := tmp_path / "list.csv").write_bytes(b"old")
    with sheet.open("rb"), pytest.raises(InputError, match=r"list\.csv.*close it"), opened_output(sheet) as file:
        file.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
