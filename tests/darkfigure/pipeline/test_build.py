import errno
import shutil
import subprocess
import sys

import pytest

from darkfigure.errors import InputError
from darkfigure.pipeline import link_stage, news_stage, police_stage
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.store.folder import StudyFolder
from darkfigure.store.settings import STUDY_FORMAT
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from tests.grid_town import background, build, outcomes, write_news, write_police

ROBBERY = ("2020-06-10", "robbery", "1012 Elder St")
BURGLARY = ("2020-06-12", "burglary", "300 Ivy St")

# Dies without clean-up at the given one of the steps by which a build makes its work lasting.
DYING_BUILD = """
import os, sys
from pathlib import Path
from darkfigure.pipeline.changes import Changes
from darkfigure.pipeline.build import build_study

steps, replace = iter(range(1, 100)), os.replace
def dying_replace(*paths):
    if next(steps) == int(sys.argv[3]):
        os._exit(9)
    replace(*paths)
os.replace = dying_replace
build_study(Path(sys.argv[1]), Changes(news=[Path(sys.argv[2])]))
"""


@pytest.fixture
def study(tmp_path):
    study = build(tmp_path, news=[ROBBERY])
    reviewing.add_note(study, study.incidents()["id"].iloc[0], note="asked the desk")
    return BuiltStudy.open(study.path)


def notes(path):
    return {name: incident["note"] for name, incident in outcomes(BuiltStudy.open(path)).items()}


def test_a_build_killed_at_any_step_loses_nothing(study, tmp_path):
    more = write_news(tmp_path, [BURGLARY], "more.csv")
    for step in range(1, 20):
        copy = shutil.copytree(study.path, tmp_path / f"copy{step}")
        status = subprocess.run([sys.executable, "-c", DYING_BUILD, copy, more, str(step)], check=False).returncode
        if not status:
            break
        assert (status, notes(copy)) == (9, {"n1": "asked the desk"})
        build_study(copy, Changes(news=[more]))
        assert notes(copy) == {"n1": "asked the desk", "m1": ""}
        assert [entry.file for entry in BuiltStudy.open(copy).settings.news] == ["news.csv", "more.csv"]
        assert not list(copy.rglob(".unfinished-*"))
    assert step > 4


def test_a_full_disk_changes_nothing(study, tmp_path, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(link_stage, "write_results", no_space)
    settings = (study.path / "study.toml").read_text()
    with pytest.raises(OSError, match="No space"):
        build_study(study.path, Changes(news=[write_news(tmp_path, [BURGLARY], "more.csv")]))
    assert BuiltStudy.open(study.path).version == study.version
    assert (study.path / "study.toml").read_text() == settings
    assert [path.name for path in (study.path / "inputs" / "news").iterdir()] == ["news.csv"]


def test_a_second_build_is_refused_while_one_runs(study):
    with StudyFolder(study.path).locked(), pytest.raises(InputError, match="Another build"):
        build_study(study.path)


def test_adding_news_redoes_nothing_else(study, tmp_path, monkeypatch):
    read, write = [], news_stage.write_news_part
    monkeypatch.setattr(news_stage, "write_news_part", lambda *a, **k: (read.append(a[1]), write(*a, **k)))
    monkeypatch.setattr(police_stage, "assemble_records", None)
    build_study(study.path, Changes(news=[write_news(tmp_path, [BURGLARY], "more.csv")]))
    assert read == ["more.csv"]


def test_a_build_that_changes_nothing_links_nothing_until_a_verdict_can_teach_it(study, monkeypatch):
    linked, merge = [], link_stage.merge_scenes
    monkeypatch.setattr(link_stage, "merge_scenes", lambda scenes: linked.append(scenes) or merge(scenes))
    build_study(study.path)
    assert (linked, notes(study.path)) == ([], {"n1": "asked the desk"})
    reviewing.no_record(BuiltStudy.open(study.path), study.incidents()["id"].iloc[0])
    build_study(study.path)
    assert len(linked) == 1


def test_the_same_file_counts_once_and_a_namesake_overwrites_nothing(study, tmp_path):
    assert build_study(study.path, Changes(news=[tmp_path / "news.csv"])).news.articles == 1
    summary = build_study(study.path, Changes(news=[write_news(tmp_path, [ROBBERY, BURGLARY])]))
    assert [entry.file for entry in summary.settings.news] == ["news.csv", "news-2.csv"]
    assert (summary.news.articles, summary.news.repeats, summary.news.incidents) == (3, 1, 2)


def test_a_removed_file_leaves_no_trace(study, tmp_path):
    build_study(study.path, Changes(news=[write_news(tmp_path, [BURGLARY], "more.csv")]))
    summary = build_study(study.path, Changes(remove=["more.csv"]))
    assert len(list((study.path / "results").iterdir())) == 1
    assert [part.name for part in (study.path / "parts").glob("news-*")] == summary.news_parts
    assert not (study.path / "inputs" / "news" / "more.csv").exists()
    with pytest.raises(InputError, match=r"It holds: police\.csv"):
        build_study(study.path, Changes(remove=["more.csv"]))


def test_a_study_can_be_moved(study, tmp_path):
    moved = study.path.rename(tmp_path / "elsewhere")
    for original in tmp_path.glob("*.*"):
        original.unlink()
    build_study(moved)
    assert notes(moved) == {"n1": "asked the desk"}


def test_edited_settings_take_effect(study):
    with (study.path / "study.toml").open("a") as settings:
        settings.write('\n[offence_types]\n"Robbery" = "other"\n')
    build_study(study.path)
    assert BuiltStudy.open(study.path).incidents()["status"].tolist() == ["not_covered"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f"format = {STUDY_FORMAT}", "format = 99", "study has format 99"),
        ("city =", "citty =", "citty"),
        (f"format = {STUDY_FORMAT}", "format = ", "cannot be read"),
        ('"news.csv"', '"../../../news.csv"', "outside its own folder"),
    ],
)
def test_bad_settings_are_refused_by_name(study, old, new, message):
    path = study.path / "study.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        build_study(study.path)


def test_results_of_a_newer_format_are_refused(study, tmp_path):
    copy = shutil.copytree(study.path, tmp_path / "newer")
    path = copy / "results" / study.build_version / "summary.json"
    path.write_text(path.read_text().replace(f'"format":{STUDY_FORMAT}', '"format":99', 1))
    with pytest.raises(InputError, match="newer has format 99"):
        BuiltStudy.open(copy)


def test_a_link_out_of_the_study_is_not_followed(study, tmp_path):
    held = study.path / "inputs" / "news" / "news.csv"
    held.unlink()
    held.symlink_to(tmp_path / "news.csv")
    with pytest.raises(InputError, match="outside its own folder"):
        build_study(study.path)


def test_a_folder_of_other_files_is_not_adopted(tmp_path):
    (tmp_path / "results").mkdir()
    with pytest.raises(InputError, match="not a study"):
        build_study(tmp_path, Changes(police=[write_police(tmp_path, background())]))


def test_either_side_may_be_missing(tmp_path):
    build_study(tmp_path / "a", Changes(police=[write_police(tmp_path, background())]))
    assert (len(BuiltStudy.open(tmp_path / "a").cases()), len(BuiltStudy.open(tmp_path / "a").incidents())) == (900, 0)
    build_study(tmp_path / "b", Changes(news=[write_news(tmp_path, [ROBBERY])]))
    assert BuiltStudy.open(tmp_path / "b").incidents()["status"].tolist() == ["not_covered"]
