"""How make gets a usable .venv. Nothing is installed into it here."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import needed_program

MAKEFILE = Path(__file__).parents[1] / "Makefile"


def make(folder, python):
    command = [needed_program("make"), "-f", MAKEFILE, ".venv/pyvenv.cfg", f"PYTHON={python}"]
    return subprocess.run(command, cwd=folder, env=os.environ | {"MAKEFLAGS": ""}, capture_output=True, text=True)


def old_python(path):
    """This Python, which says that it is 3.9."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pretend = "import sys; sys.version_info = (3, 9); $2"
    path.write_text(f'#!/bin/sh\n[ "$1" = -c ] && exec "{sys.executable}" -c "{pretend}"\necho Python 3.9.6\n')
    path.chmod(0o755)
    return path


def test_an_old_python_is_told_what_is_needed_and_makes_nothing(tmp_path):
    done = make(tmp_path, old_python(tmp_path / "python"))
    assert done.returncode and "needs Python 3.11 or later, and found Python 3.9.6" in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.parametrize("fault", ["old", "no pip"])
def test_a_wrong_venv_is_made_again_and_a_right_one_is_kept(tmp_path, fault):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    if fault == "old":
        (tmp_path / ".venv/bin/python").unlink()
        old_python(tmp_path / ".venv/bin/python")
    (stamp := tmp_path / ".venv/installed").touch()
    assert make(tmp_path, sys.executable).returncode == 0
    assert not stamp.exists() and (tmp_path / ".venv/bin/pip").exists()
    stamp.touch()
    assert make(tmp_path, "no-such-python").returncode == 0 and stamp.exists()
