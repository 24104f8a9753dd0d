"""A path means the same in a command and in Python, and a mistyped one gets a message."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

import darkfigure
from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.files import user_path


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def test_a_tilde_is_the_home_folder_unless_it_is_part_of_a_name(tmp_path):
    Path("~old").mkdir()
    assert user_path("~/x.csv") == tmp_path / "x.csv"
    assert [user_path(name) for name in ("~old/x.csv", "~x.csv")] == [Path("~old/x.csv"), Path("~x.csv")]


@pytest.mark.parametrize("path", ["~tmp/x.csv", "a\0b.csv", "x" * 5000 + ".csv"], ids=["tilde", "null", "long"])
def test_an_impossible_path_is_an_input_error_in_python(path):
    for call in darkfigure.open, darkfigure.extract, lambda path: darkfigure.build("study", police=path):
        with pytest.raises(InputError):
            call(path)


def test_commands_read_a_tilde_that_the_shell_left(tmp_path):
    (tmp_path / "log.csv").write_text("date,type,address\n2020-01-31,Theft,100 Alder St\n")
    run = CliRunner().invoke
    assert run(make_app(), ["build", "~/study", "--police=~/log.csv"]).exit_code == 0
    assert (tmp_path / "study" / "current").is_file()
    refused = run(make_app(), ["export", "~/study", "police", "--output=~tmp/x.csv"])
    assert "write ~/tmp/x.csv" in str(refused.exception)
    assert not list(Path().iterdir())
