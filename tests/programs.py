"""Other programs that tests drive."""

import os
import shutil

import pytest


def needed_program(*names):
    """The first that is on PATH. With none, the test is skipped, except in CI, where it fails."""
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    stop = pytest.fail if os.environ.get("DARKFIGURE_REQUIRE_PROGRAMS") else pytest.skip
    return stop(f"None of {', '.join(names)} is on PATH.")
