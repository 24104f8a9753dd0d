"""An invented grid town, with police rows and news given by each test."""

import csv
import datetime as dt
import json
import random

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy

STREETS = ["Alder", "Birch", "Cedar", "Dogwood", "Elder", "Fir", "Gorse", "Hazel", "Ivy", "Juniper"]
BLOCKS = 20
STEP = 0.0016  # about 180 m north, 120 m east
WEST, SOUTH = -87.0, 47.5
CITY = "Marlow"


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def write_streets(folder):
    """The named streets run east; numbered avenues cross them at every block."""

    def line(name, start, end, block):
        properties = {"Street": name, "Block": str(block)}
        points = [[WEST + x * STEP, SOUTH + y * STEP] for x, y in (start, end)]
        return {"type": "Feature", "properties": properties, "geometry": {"type": "LineString", "coordinates": points}}

    lines = [
        line(f"{name} St", (x, y), (x + 1, y), (x + 1) * 100) for y, name in enumerate(STREETS) for x in range(BLOCKS)
    ]
    lines += [line(f"{x + 1}th Ave", (x, y), (x, y + 1), (y + 1) * 100) for x in range(3, BLOCKS) for y in range(9)]
    path = folder / "streets.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": lines}))
    return path


def background(offences=("Larceny", "Burglary", "Aggravated Assault", "Rape", "Homicide", "Robbery"), count=900):
    """Steady records for 2018 to 2021, none in June 2020's second week, which tests use."""
    chance = random.Random(1)
    rows = []
    while len(rows) < count:
        day = dt.date(2018, 1, 1) + dt.timedelta(chance.randrange(1461))
        block, street = chance.randrange(1, BLOCKS + 1) * 100, chance.choice(STREETS)
        if not dt.date(2020, 6, 7) <= day <= dt.date(2020, 6, 15) and (street != "Elder" or abs(block - 1000) > 200):
            rows.append((f"{day} {chance.randrange(24):02}:10", chance.choice(offences), f"{block} block {street} St"))
    return rows


def write_police(folder, rows, name="police.csv"):
    numbered = [(f"R{number:05}", *row) for number, row in enumerate(rows, start=1)]
    return write_csv(folder / name, ["Case Number", "Date Occurred", "Offense", "Address"], numbered)


def write_news(folder, rows, name="news.csv"):
    """Rows of a date, a type, an address and perhaps a town."""
    numbered = [(f"{name[0]}{number}", *(*row, CITY)[:4]) for number, row in enumerate(rows, start=1)]
    return write_csv(folder / name, ["id", "date", "type", "address", "city"], numbered)


def build(folder, *, news, police=(), rest=None, **changes):
    """The test's own police rows come first, so their ids are R00001 and up."""
    changes = {"streets": [write_streets(folder)], "city": CITY} | changes
    rows = [*police, *(background() if rest is None else rest)]
    build_study(
        folder / "study", Changes(police=[write_police(folder, rows)], news=[write_news(folder, news)], **changes)
    )
    return BuiltStudy.open(folder / "study")


def outcomes(study):
    """Each news row's incident, by the row's id."""
    return {name: incident for _, incident in study.incidents().iterrows() for name in incident["articles"]}
