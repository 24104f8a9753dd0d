import pytest

from darkfigure.errors import InputError
from darkfigure.readers.weather import read_weather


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
        "Year,Month,Day,heat,rain\n2020,1,13,3.5 °C,0 mm\n2020,1,14,M,1.5 mm\n",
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
