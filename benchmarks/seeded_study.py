"""A built study of a seeded police file, some of whose rows made the news."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.police_file import write_police_file
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes

NEWS_INCIDENTS = 1500
_TOLD = {"Date": "date", "Block": "address", "Primary Type": "type"}


def build_seeded_study(folder: Path, *, rows: int) -> Path:
    police, news = write_seeded_files(folder, rows=rows)
    build_study(folder / "study", Changes(police=[police], news=[news]))
    return folder / "study"


def write_seeded_files(folder: Path, *, rows: int) -> tuple[Path, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    police = write_police_file(folder / "police.csv", rows)
    news = pd.read_csv(police, usecols=list(_TOLD)).sample(min(NEWS_INCIDENTS, rows), random_state=7)
    # Every tenth story is moved in time, and so has no record.
    moved = pd.to_timedelta((np.arange(len(news)) % 10 == 0) * 100, "D")
    news["Date"] = (pd.to_datetime(news["Date"], format="%m/%d/%Y %I:%M:%S %p") - moved).dt.date
    news.rename(columns=_TOLD).assign(source="Seeded Courier").to_csv(folder / "news.csv", index_label="id")
    return police, folder / "news.csv"


if __name__ == "__main__":
    write_seeded_files(Path(sys.argv[1]), rows=int(sys.argv[2]))
