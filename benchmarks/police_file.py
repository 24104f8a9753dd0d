"""A seeded police file of any length, in the 22 columns of Chicago's, with about as many distinct values."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_OFFENCES = [
    ("0820", "THEFT", "$500 AND UNDER", "06", 21),
    ("0486", "BATTERY", "DOMESTIC BATTERY SIMPLE", "08B", 18),
    ("1310", "CRIMINAL DAMAGE", "TO PROPERTY", "14", 12),
    ("1811", "NARCOTICS", "POSSESSION OF CANNABIS", "18", 10),
    ("0560", "ASSAULT", "SIMPLE", "08A", 7),
    ("2820", "OTHER OFFENSE", "TELEPHONE THREAT", "26", 6),
    ("0610", "BURGLARY", "FORCIBLE ENTRY", "05", 6),
    ("0910", "MOTOR VEHICLE THEFT", "AUTOMOBILE", "07", 5),
    ("1150", "DECEPTIVE PRACTICE", "CREDIT CARD FRAUD", "11", 5),
    ("031A", "ROBBERY", "ARMED: HANDGUN", "03", 4),
    ("143A", "WEAPONS VIOLATION", "UNLAWFUL POSSESSION OF HANDGUN", "15", 2),
    ("0281", "CRIM SEXUAL ASSAULT", "NON-AGGRAVATED", "02", 0.8),
    ("0110", "HOMICIDE", "FIRST DEGREE MURDER", "01A", 0.2),
]
_PREMISES = ["STREET", "RESIDENCE", "APARTMENT", "SIDEWALK", "ALLEY", "SCHOOL, PUBLIC, BUILDING", "RESTAURANT"]
_SYLLABLES = ["AL", "BER", "COR", "DUN", "EL", "FEN", "GAR", "HOL", "IS", "KEL", "LOR", "MAR", "NOR", "PEL", "QUIL"]
_ENDINGS = ["BY", "DALE", "FORD", "HAM", "LEY", "MERE", "STEAD", "TON", "WICK", "WOOD", "WORTH", "COMBE", "FIELD"]
_STREETS, _BLOCKS, _SPOTS_A_BLOCK = 390, 90, 20
_CHUNK_ROWS = 250_000
_YEARS = 20


def write_police_file(path: Path, rows: int, *, seed: int = 1) -> Path:
    random = np.random.default_rng(seed)
    busyness = random.lognormal(0, 1, _STREETS * _BLOCKS)
    chunks = (
        _chunk(random, np.arange(start, min(rows, start + _CHUNK_ROWS)), rows, busyness / busyness.sum())
        for start in range(0, rows, _CHUNK_ROWS)
    )
    with path.open("w", newline="") as file:
        for number, chunk in enumerate(chunks):
            chunk.to_csv(file, header=number == 0, index=False)
    return path


def _block_names() -> np.ndarray:
    names = [first + ending for first in _SYLLABLES for ending in _ENDINGS]
    streets = [f"N {name} AVE" for name in names] + [f"W {name} ST" for name in names]
    return np.array([f"{block:03}XX {street}" for street in streets for block in range(_BLOCKS)], object)


def _stamps(seconds: np.ndarray) -> pd.Series:
    moments = pa.array(np.datetime64("2001-01-01", "s") + seconds)
    return pc.strftime(moments, "%m/%d/%Y %I:%M:%S %p").to_pandas()


def _chunk(random: np.random.Generator, rows: np.ndarray, total: int, busyness: np.ndarray) -> pd.DataFrame:
    size = len(rows)
    block = random.choice(len(busyness), size, p=busyness)
    street, hundred = divmod(block, _BLOCKS)
    along = (hundred + random.integers(0, _SPOTS_A_BLOCK, size) / _SPOTS_A_BLOCK) * 200
    across = street % (_STREETS // 2) * 92.0
    north, east = np.where(street < _STREETS // 2, [along, across], [across, along])
    missing = np.where(random.random(size) < 0.01, np.nan, 0)
    latitude = pd.Series(41.75 + north / 111_111 + missing).round(9)
    longitude = pd.Series(-87.6 - east / 82_777 + missing).round(9)
    seconds = (rows * (_YEARS * 365) // total * 1440 + random.integers(0, 1440, size)) * 60
    weights = np.array([offence[-1] for offence in _OFFENCES])
    offences = np.array(_OFFENCES, object)[random.choice(len(weights), size, p=weights / weights.sum())]
    district = (north // 3600 * 5 + east // 3600).astype(int) + 1
    return pd.DataFrame(
        {
            "ID": 2_000_000 + rows,
            "Case Number": "HX" + pd.Series(100_000 + rows - (random.random(size) < 0.001)).astype(str),
            "Date": _stamps(seconds),
            "Block": _block_names()[block],
            **dict(zip(("IUCR", "Primary Type", "Description"), offences.T, strict=False)),
            "Location Description": random.choice(_PREMISES, size),
            "Arrest": np.where(random.random(size) < 0.25, "true", "false"),
            "Domestic": np.where(random.random(size) < 0.15, "true", "false"),
            "Beat": district * 100 + hundred % 30,
            "District": district,
            "Ward": street % 50 + 1,
            "Community Area": street % 77 + 1,
            "FBI Code": offences[:, 3],
            "X Coordinate": pd.Series(1_185_000 - east * 3.28 + missing).round().astype("Int64"),
            "Y Coordinate": pd.Series(1_852_000 + north * 3.28 + missing).round().astype("Int64"),
            "Year": 2001 + seconds // (86_400 * 365),
            "Updated On": _stamps(seconds // 86_400 * 86_400 + 7 * 86_400 + 56_000),
            "Latitude": latitude,
            "Longitude": longitude,
            "Location": "(" + latitude.astype(str) + ", " + longitude.astype(str) + ")",
        }
    )


if __name__ == "__main__":
    write_police_file(Path(sys.argv[1]), int(sys.argv[2]))
