"""A seeded study of a grid city, whose records gather in a few districts and a share of which made the news."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from darkfigure.build.changes import Changes
from darkfigure.build.study import build_study

OFFENCES = ("Theft", "Assault", "Burglary", "Robbery", "Vandalism", "Motor Vehicle Theft", "Arson", "Weapons Violation")
NEWS_INCIDENTS = 1500
_WEST, _SOUTH, _BLOCK_DEGREES = -87.5, 47.4, 0.0018


def build_grid_city(folder: Path, *, rows: int, streets: int) -> Path:
    """`streets` run each way, so there are twice its square of blocks."""
    random = np.random.default_rng(7)
    street, block, avenue = (values.ravel() for values in np.indices((streets, streets, 2)))
    x, y = np.where(avenue, street, block + 0.5), np.where(avenue, block + 0.5, street)
    names = [
        f"{number + 1}00 BLOCK {_name(of)} {'AVE' if up else 'ST'}"
        for of, number, up in zip(street, block, avenue, strict=True)
    ]
    blocks = pd.DataFrame(
        {"address": names, "latitude": _SOUTH + y * _BLOCK_DEGREES, "longitude": _WEST + x * _BLOCK_DEGREES}
    )
    districts = random.uniform(0, streets, (8, 2))
    weights = 0.1 + sum(
        np.exp(-((x - east) ** 2 + (y - north) ** 2) / (streets / 10) ** 2) for east, north in districts
    )

    police = blocks.sample(rows, replace=True, weights=weights, random_state=random, ignore_index=True).round(5)
    police["date"] = np.datetime64("2012-01-01T00:00") + np.sort(random.integers(0, 13 * 365 * 24 * 60, rows))
    police["offense"] = random.choice(OFFENCES, rows)
    news = police.sample(min(NEWS_INCIDENTS, rows), random_state=random).rename(columns={"offense": "type"})
    # Every tenth story is moved in time, and so has no record.
    news["date"] = (news["date"] - pd.to_timedelta((np.arange(len(news)) % 10 == 0) * 100, "D")).dt.date

    folder.mkdir(parents=True, exist_ok=True)
    police.to_csv(folder / "police.csv", index_label="id")
    news.to_csv(folder / "news.csv", index_label="id")
    edge = streets * _BLOCK_DEGREES
    (folder / "boundary.geojson").write_text(
        shapely.to_geojson(shapely.box(_WEST, _SOUTH, _WEST + edge, _SOUTH + edge))
    )
    files = Changes(police=[folder / "police.csv"], news=[folder / "news.csv"], boundary=folder / "boundary.geojson")
    build_study(folder / "study", files)
    return folder / "study"


def _name(number: int) -> str:
    syllables = ("BAR", "KEL", "DOM", "FIN", "GUST", "HAW", "LOX", "MIR", "NUP", "PEZ", "ROTH", "SIV")
    return syllables[number % 12] + syllables[number // 12 % 12]
