import pandas as pd
import pytest

from darkfigure.police.records import assemble_records
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police
from geo.geocoding.street_index import StreetIndex


@pytest.fixture
def assemble(tmp_path):
    """`assemble(rows, ...)` takes each file as a list of dicts."""

    def assemble(*files, offence_types=None, stand_ins=None):
        tables = {}
        for number, rows in enumerate(files):
            pd.DataFrame(rows).to_csv(path := tmp_path / f"export{number}.csv", index=False)
            tables[path.name] = read_police(path, Layout())
        return assemble_records(tables, StreetIndex(), offence_types=offence_types or {}, stand_ins=stand_ins)

    return assemble


@pytest.fixture
def town():
    """`town(count)` gives rows with a day and a block each."""

    def town(count, *, start=0):
        streets = ["Alder", "Birch", "Cedar", "Garnet", "Quarry", "Marlow", "Tarn", "Vetch", "Wren", "Yarrow"]
        offences = ["Burglary", "Simple Assault", "Larceny", "Vandalism", "Robbery", "Larceny", "Narcotics"]
        return [
            {
                "case_number": f"2015{row + 1:05}",
                "date": pd.Timestamp("2015-01-01 08:00") + pd.Timedelta(days=row, minutes=row * 7 % 600),
                "offence": offences[row % 7],
                "address": f"{row // 10 + 1}00 block of {streets[row % 10]} St",
                "latitude": 40.1 + row // 10 * 0.002,
                "longitude": -80.1 - row % 10 * 0.003,
                "district": row % 5,
            }
            for row in range(start, start + count)
        ]

    return town
