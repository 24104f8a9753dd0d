"""`darkfigure dashboard`."""

import os
import runpy
import sys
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
        from darkfigure.study.built import BuiltStudy

        os.environ[STUDY_VARIABLE] = str(BuiltStudy.open(study.resolve()).path)
    # The safe defaults are in .streamlit/config.toml beside the script, so `streamlit run` has them too.
    sys.argv = ["streamlit", "run", str(app_root() / "dashboard.py"), *([f"--server.port={port}"] if port else [])]
    runpy.run_module("streamlit", run_name="__main__")
