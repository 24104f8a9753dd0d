"""The sample study, built from its input files on first use and kept with the user's data."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from darkfigure.app_files import app_root
from darkfigure.files import code_fingerprint, fingerprint, write_whole

DATA_VARIABLE = "DARKFIGURE_DATA"
CITY = "Quillhaven"


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or platformdirs.user_data_path("darkfigure", appauthor=False))


def sample_study(progress: Callable[[float, str], None] = lambda share, doing: None) -> Path:
    study, files = data_folder() / "sample", app_root() / "data" / "sample"
    stamp, installed = data_folder() / "sample.stamp", (code_fingerprint() + fingerprint(files)).hex()
    if not ((study / "current").is_file() and stamp.is_file() and stamp.read_text() == installed):
        from darkfigure.pipeline.build import build_study
        from darkfigure.pipeline.changes import Changes

        # The sample's own files are replaced, not added to; its reviews stay.
        for held in (study / "inputs").glob("*/*"):
            if (files / held.name).is_file():
                write_whole(held, (files / held.name).read_bytes())
        changes = Changes(
            police=[files / "police.csv", files / "campus-log.csv"],
            news=[files / "news.jsonl", files / "alerts.jsonl"],
            streets=[files / "streets.geojson"],
            boundary=files / "boundary.geojson",
            areas=files / "areas.geojson",
            places=files / "places.csv",
            weather=files / "weather.csv",
            city=CITY,
        )
        build_study(study, changes, progress=progress, wait_seconds=600)
        write_whole(stamp, installed.encode())
    return study
