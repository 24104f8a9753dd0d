"""Write a police file and short stories of some of its rows: `python -m benchmarks.seeded_city FOLDER ROWS STORIES`."""

import json
import sys
from pathlib import Path

import pandas as pd

from benchmarks.police_file import write_police_file

_TOLD = {
    "ROBBERY": "Two men held up a courier and took her bag",
    "BURGLARY": "Burglars forced the back door of a shop",
    "MOTOR VEHICLE THEFT": "A parked van was stolen",
    "HOMICIDE": "A gunman killed a man",
}


def write_city(folder: Path, rows: int, stories: int) -> None:
    folder.mkdir(parents=True)
    police = pd.read_csv(
        write_police_file(folder / "police.csv", rows), usecols=["ID", "Date", "Block", "Primary Type"]
    )
    told = police[police["Primary Type"].isin(_TOLD)].sample(stories, random_state=7)
    moments = pd.to_datetime(told["Date"], format="%m/%d/%Y %I:%M:%S %p")
    with (folder / "news.jsonl").open("w", encoding="utf8") as file:
        for name, block, offence, moment in zip(told["ID"], told["Block"], told["Primary Type"], moments, strict=True):
            hundred, street = block.split(" ", 1)
            place = f"the {int(hundred.replace('X', '0'))} block of {street.title()}"
            text = f"{_TOLD[offence]} in {place} on {moment:%A at %I:%M %p}, according to the police."
            published = f"{moment + pd.Timedelta(days=2):%Y-%m-%d}"
            print(json.dumps({"id": f"story-{name}", "published": published, "text": text}), file=file)


if __name__ == "__main__":
    write_city(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
