"""`darkfigure dashboard`."""

import os
import runpy
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from darkfigure.app_files import STUDY_VARIABLE, app_root


def dashboard(
    study: Annotated[Path | None, typer.Argument(help="A built study. Without one, the sample opens.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")] = None,
) -> None:
    """Open the dashboard in a browser."""
    if study:
        from darkfigure.store.known_paths import remember_path
        from darkfigure.study.built import BuiltStudy

        folder = BuiltStudy.open(study.resolve()).path
        os.environ[STUDY_VARIABLE] = str(folder)
        with suppress(OSError):  # it is only for the list under "Open a study"
            remember_path(folder)
    # The safe defaults are in .streamlit/config.toml beside the script, so `streamlit run` has them too.
    sys.argv = ["streamlit", "run", str(app_root() / "dashboard.py"), *([f"--server.port={port}"] if port else [])]
    runpy.run_module("streamlit", run_name="__main__")
