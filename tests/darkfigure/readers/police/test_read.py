import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from darkfigure.errors import InputError
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="export.csv", city="", **layout):
        (tmp_path / name).write_text("\n".join(lines))
        return read_police(tmp_path / name, Layout(**layout), city=city)

    return read


def a_year_of_moments():
    dice = random.Random(1)
    hours = dice.choices(range(24), [4, 3, 2, 2, 1, 1, 1, 2] + [5] * 16, k=365)
    return [datetime(2021, 1, 1, hour, dice.randrange(60)) + timedelta(day) for day, hour in enumerate(hours)]


@pytest.mark.parametrize("really_utc", [True, False])
@pytest.mark.parametrize(("place", "city"), [("1 Alder St,47.6,-122.3", ""), ("1 Alder St,,", "Seattle, WA")])
def test_the_daily_rhythm_tells_whether_a_utc_mark_is_true(read, really_utc, place, city):
    local = a_year_of_moments()
    written = [at.replace(tzinfo=ZoneInfo("America/Los_Angeles")).astimezone(UTC) if really_utc else at for at in local]
    police = read("date,type,address,lat,lon", *(f"{at:%F %T}+00,Theft,{place}" for at in written), city=city)
    assert police.layout.utc is really_utc
    assert police.rows["date"].to_pylist() == local


def test_an_hour_column_gives_the_local_day_with_no_city(read):
    police = read("DateReported,HourReported,Offense,Street", "2019/09/27 01:14:00+00,2114,Theft,Alder St")
    assert police.rows["date"].to_pylist() == [datetime(2019, 9, 26, 21, 14)]
    assert police.rows["date_is_report"].to_pylist() == [True]


def test_the_user_can_overrule_the_clock(read):
    lines = "date,type,address", "2021-07-02 01:00,Theft,1 Alder St"
    assert read(*lines, utc=True, time_zone="America/Chicago").rows["date"][0].as_py() == datetime(2021, 7, 1, 20)
    with pytest.raises(InputError, match="not a time zone"):
        read(*lines, time_zone="Central")


@pytest.mark.parametrize(("column", "value"), [("Weekday", "Thursday"), ("Month", "2"), ("Updated", "25/02/2024")])
def test_another_column_may_settle_the_date_order(read, column, value):
    police = read(f"Date,Type,Address,{column}", f"01/02/2024,Theft,1 Alder St,{value}")
    assert police.rows["date"][0].as_py() == datetime(2024, 2, 1)


def test_so_may_a_run_of_full_days(read):
    lines = [f"0{day}/03/2024,Theft,1 Alder St" for day in (4, 5, 6)] * 10
    assert read("Date,Type,Address", *lines).layout.date_order == "dmy"


def test_otherwise_it_is_asked_for(read):
    with pytest.raises(InputError, match=r'export.csv, column "Date".*01/02/2024'):
        read("Date,Type,Address", "01/02/2024,Theft,1 Alder St")


def test_a_missing_date_falls_back_on_the_report(read):
    lines = "Occurred,Reported,Type,Address", "2024-01-05,2024-01-06,Theft,1 Alder St", ",2024-03-09,Theft,2 Alder St"
    assert read(*lines).rows.select(["date", "date_is_report"]).to_pylist()[1] == {
        "date": datetime(2024, 3, 9),
        "date_is_report": True,
    }


def test_projected_points_need_a_city_or_a_system(read):
    lines = "date,type,block,x,y", "2024-01-05,Theft,1XX ALDER ST,492000,5457000"
    assert "unknown system" in read(*lines).warnings[0]
    for police in (
        read(*lines, city="Vancouver, BC"),
        read(*lines, crs="EPSG:26910"),
        read(*lines, name="vancouver.csv"),
    ):
        assert police.layout.crs == "EPSG:26910"
        assert police.rows["latitude"][0].as_py() == pytest.approx(49.266, abs=0.001)


def test_a_file_with_no_offence_column_is_typed_by_its_name_or_the_user(read):
    lines = "date,lat,lon", "2024-01-05,41.1,-87.1"
    assert read(*lines, name="aggravated_assaults.csv").layout.file_type == "assault"
    assert read(*lines, file_type="arson").rows["offence"].to_pylist() == ["Arson"]
    assert "Choose a type" in read(*lines).warnings[0]


def test_people_and_narratives_are_never_read(read):
    lines = (
        f"2024-01-{day},Theft,{day} Alder St,Secret,Secret said that a bag was taken on day {day}."
        for day in range(10, 30)
    )
    assert "Secret" not in str(read("Date,Type,Address,Officer,Description", *lines).rows.to_pylist())


def test_totals_are_skipped_and_counted_and_undated_records_are_kept(read):
    rows = ["1,2024-01-05,Theft,1 Alder St"] * 3
    police = read("id,date,type,address", *rows, "4,soon,Arson,2 Alder St", "Total,,,", "4,,Total,")
    assert (police.rows.num_rows, sum(police.skipped.values())) == (4, 2)
    assert "1 of its rows" in police.warnings[0]


def test_a_chosen_column_wins_and_must_exist(read):
    lines = "date,seen,type,address", "2024-01-05,2024-02-06,Theft,1 Alder St"
    assert read(*lines, date="seen").rows["date"][0].as_py() == datetime(2024, 2, 6)
    with pytest.raises(InputError, match='no column "when"'):
        read(*lines, date="when")


def test_a_file_with_no_places_says_so_and_another_kind_of_table_is_refused(read):
    assert "No column of addresses" in read("date,type", "2024-01-05,Theft").warnings[0]
    with pytest.raises(InputError, match="found among date, rain"):
        read("date,rain", "2024-01-05,0.2")


@pytest.mark.parametrize(("city", "hour", "day"), [("Denver, CO", 19, 10), ("Sydney", 13, 11)])
def test_a_local_noon_or_midnight_written_in_utc_keeps_its_local_day(read, city, hour, day):
    lines = [f"2021-02-{10 + later} {hour}:00:00+00,Theft,1 Alder St" for later in range(12)]
    first = read("date,type,address", *lines, city=city).rows.to_pylist()[0]
    assert (first["date"], first["has_time"]) == (datetime(2021, 2, day), False)


def test_a_heap_of_rows_at_noon_is_a_filler_and_a_few_at_midnight_are_not(read):
    days = [datetime(2021, 3, 1) + timedelta(day) for day in range(30)]
    moments = [*a_year_of_moments(), *(day.replace(hour=12) for day in days), *days[:2]]
    rows = read("date,type,address", *(f"{at},Theft,1 Alder St" for at in moments)).rows.to_pylist()
    assert {f"{row['date']:%R}" for row in rows if not row["has_time"]} == {"12:00"}


def test_a_state_plane_in_feet_that_only_esri_lists(read):
    police = read("date,type,x,y", "2021-03-14,Theft,2765000,1065000", city="Kansas City, MO")
    assert (police.layout.crs, round(police.rows["latitude"][0].as_py(), 1)) == ("ESRI:102698", 39.1)


@pytest.mark.parametrize(
    "street", ["O’Pen\u0303a St", "<b>O&#39;Peña</b>&nbsp;St", "O'Peña St\0", "\x1b[32mO'Peña St\x1b[0m"]
)
def test_markup_and_typography_do_not_make_another_street(tmp_path, street):
    (path := tmp_path / "log.csv").write_text(f"date,offence,address\n2021-03-14,<i>Arson</i>,100 {street}\n", "utf-8")
    [row] = read_police(path, Layout()).rows.to_pylist()
    assert (row["offence"], row["address"]) == ("Arson", "100 O'Peña St")
