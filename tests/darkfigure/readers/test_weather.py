import numpy as np
import pandas as pd
import pytest

from darkfigure.errors import InputError
from darkfigure.readers.weather import describe_measures, read_weather


def read(tmp_path, text):
    path = tmp_path / "weather.csv"
    path.write_text(text, encoding="utf-8")
    frame = read_weather(path)
    return frame.assign(date=frame["date"].dt.strftime("%Y-%m-%d")).fillna(-1).to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "date,heat,rain\n2020-01-13,3.5,0\n2020-01-14,,1.5\n",
        "Day;heat;rain\n14.01.2020;n/a;1,5\n\n13.01.2020;3,5;0\n",
        "STATION,NAME,LATITUDE,DATE,heat,heat_ATTRIBUTES,rain\n7,Mill,40,1/13/2020,3.5,1,T\n7,Mill,40,1/14/2020,-9999,2,1.5",
        "Year,Month,Day,heat,rain\n2020,1,13,3.5,0\n2020,1,14,M,1.5\n",
        "time,heat,rain\n2020-01-13T06:00,3,0\n2020-01-13T18:00,4,0\n2020-01-14T06:00,,1.5\n",
        "date,datatype,value\n2020-01-13,heat,3.5\n2020-01-13,rain,0\n2020-01-14,rain,1.5\n",
    ],
)
def test_layouts_give_the_same_days(tmp_path, text):
    assert read(tmp_path, text) == {"date": ["2020-01-13", "2020-01-14"], "heat": [3.5, -1], "rain": [0, 1.5]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("place,heat\nMill,3\nFord,4\n", "no column of days"),
        ("date,heat\n2020-01,3\n2020-02,4\n", "no column of days"),
        ("date,sky\n2020-01-13,grey\n2020-01-14,blue\n", "no column of numbers"),
    ],
)
def test_a_file_that_is_not_daily_weather_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_unit_in_the_cells_moves_to_the_heading(tmp_path):
    found = read(tmp_path, "date,heat,rain_mm\n2020-01-13,3.5 °C,0 mm\n2020-01-14,M,1.5 mm\n")
    assert found == {"date": ["2020-01-13", "2020-01-14"], "heat (°C)": [3.5, -1], "rain_mm": [0, 1.5]}


CELSIUS = 16 + 14 * np.sin(np.arange(730) / 58)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"TMAX": CELSIUS * 1.8 + 32, "PRCP": 0}, [("Highest temperature", "°F", 1), ("Rain", "inches", 1)]),
        ({"TMAX": CELSIUS, "SNOW": 0}, [("Highest temperature", "°C", 1), ("Snowfall", "mm", 1)]),
        ({"TMAX": CELSIUS * 10, "PRCP": 0}, [("Highest temperature", "°C", 0.1), ("Rain", "mm", 0.1)]),
        ({"low": CELSIUS, "temp": CELSIUS + 35}, [("Lowest temperature", "°F", 1), ("Mean temperature", "°F", 1)]),
        ({"temperature_2m_max (°C)": CELSIUS, "rain_in": 0}, [("Highest temperature", "°C", 1), ("Rain", "inches", 1)]),
        ({"temp": CELSIUS, "rain": 0}, [("Mean temperature", "°C", 1), ("Rain", "", 1)]),
        ({"temp": CELSIUS + 273, "humidity [%]": 50}, [("Mean temperature", "", 1), ("humidity", "%", 1)]),
        ({"PRCP": CELSIUS, "pollen": 0}, [("Rain", "", 1), ("pollen", "", 1)]),
    ],
)  # fmt: skip
def test_units_are_given_only_where_they_can_be_known(columns, expected):
    measures = describe_measures(pd.DataFrame(columns)).values()
    assert [(measure.label, measure.unit, measure.scale) for measure in measures] == expected
