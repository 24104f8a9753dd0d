import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.grid_town import background, write_news, write_police, write_streets


def darkfigure(*words):
    return subprocess.run([sys.executable, "-m", "darkfigure", *map(str, words)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    news = write_news(folder, [("2020-06-10", "robbery", "1012 Elder St"), ("2013-06-10", "robbery", "300 Ivy St")])
    files = "--news", news, "--police", write_police(folder, background()), "--streets", write_streets(folder)
    return folder / "study", darkfigure("build", folder / "study", "--city", "Marlow", *files)


def test_build_ends_with_a_summary_on_standard_error(built):
    _, done = built
    assert (done.returncode, done.stdout) == (0, "")
    assert "900 rows read, 0 skipped" in done.stderr
    assert "No record found: 1; Not covered: 1" in done.stderr


def test_a_saved_csv_has_the_mark_that_excel_needs_and_standard_output_has_not(built, tmp_path):
    darkfigure("export", built[0], "incidents", "--output", tmp_path / "list.csv")
    printed = darkfigure("export", built[0], "incidents").stdout
    assert printed.startswith('"id"') and (tmp_path / "list.csv").read_text("utf-8") == f"\ufeff{printed}"


def test_standard_output_is_utf_8_whatever_the_systems_encoding():
    command = [sys.executable, "-m", "darkfigure", "export", "--help"]
    printed = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "utf-16"}, capture_output=True).stdout
    assert printed.startswith(b"Usage:")


def test_export_gives_blocks_unless_asked(built):
    def addresses(*options):
        lines = darkfigure("export", built[0], "incidents", "--format", "jsonl", *options).stdout.splitlines()
        return [json.loads(line)["address"] for line in lines]

    assert addresses("--year", "2019-2020", "--type", "Robbery") == ["1000 block of Elder St"]
    assert addresses("--exact-addresses") == ["300 Ivy St", "1012 Elder St"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["export", "{study}", "nothing"], "no table named 'nothing'"),
        (["export", "{study}", "police", "--year", "2020-2015"], "a year or a range"),
        (["export", "{study}/inputs", "police"], "is not a study"),
        (["build", "{study}", "--news", "absent.jsonl"], "absent.jsonl is not a file"),
        (["build", "{study}-empty"], "needs a police file or a news file"),
    ],
)
def test_bad_input_gets_a_message(built, words, message):
    done = darkfigure(*(word.format(study=built[0]) for word in words))
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["study.toml", "reviews.sqlite", "current", "parts/../inputs/police/police.csv"])
def test_output_never_falls_on_a_studys_own_files(built, name):
    target = built[0] / name
    before = target.exists() and target.read_bytes()
    command = ["report", built[0]] if name == "current" else ["export", built[0], "incidents"]
    done = darkfigure(*command, "--output", target)
    assert done.returncode == 1 and "for itself" in done.stderr
    assert (target.exists() and target.read_bytes()) == before


def test_builds_and_exports_say_that_the_reviews_are_gone(built, tmp_path):
    study = shutil.copytree(built[0], tmp_path / "study")
    (study / "reviews.sqlite").write_bytes(b"")
    for words in ["build", study], ["export", study, "incidents", "--output", study / "list.csv"]:
        done = darkfigure(*words)
        assert done.returncode == 0 and "reviews.sqlite, is empty" in done.stderr
