"""Records and previews give blocks, unless exact addresses are asked for."""

import pandas as pd
import pytest

from darkfigure.police.preview import preview_police
from darkfigure.readers.police.layout import Layout

HOUSE = {"date": "2020-01-31", "offence": "Rape", "latitude": 40.123456, "longitude": -80.123456}
ADDRESSES = [
    "1234 ALDER ST APT 77",
    "1234 Alder St, 77",
    "1234 Alder St #77",
    "Apt 77, 1234 Alder St",
    "1234-77 ALDER ST",
    "1234 ALDER ST UNIT 77 MARLOW VA 22902",
    "Barton Hall, Room 77",
    "Barton Hall Rm 77",
    "Barton Hall 77",
    "Barton Hall (1234 Alder St)",
    "Barton Hall - 1234 Alder St",
    "Barton Hall 1234 Alder St",
    "In front of 1234 Alder St",
    "Alder St 1234",
    "Alder St / 1234 Birch St",
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_no_house_number_or_unit_in_the_default_address(assemble, town, address):
    record = assemble([*town(10), HOUSE | {"address": address}]).table.to_pylist()[-1]
    assert "1234" not in record["address"]
    assert "77" not in record["address"] + record["exact_address"]


@pytest.mark.parametrize("place", [{}, {"address": "1234 Alder St"}, {"address": "1200 block of Alder St"}])
def test_the_default_point_is_near_the_house_and_tells_no_more(assemble, place):
    record, moved = (
        assemble([HOUSE | place | {"latitude": latitude}] * 3).table.to_pylist()[0] for latitude in (40.123456, 40.1235)
    )
    assert record["exact_latitude"] == 40.123456
    assert record["latitude"] == moved["latitude"] == pytest.approx(40.123456, abs=0.0005)


def test_a_preview_shows_no_house_unit_or_unused_column(tmp_path):
    pd.DataFrame([HOUSE | {"address": ADDRESSES[0], "officer": "Secret"}]).to_csv(path := tmp_path / "log.csv")
    shown = preview_police(path, Layout(), city="").rows.to_string()
    assert "1200 block of Alder St" in shown
    assert not any(secret in shown for secret in ("1234", "77", "Secret"))


def test_a_preview_gives_no_point_for_the_building_of_a_sexual_offence(tmp_path):
    rows = [HOUSE | {"address": "Quill Hall", "offence": offence} for offence in ("Theft", "Burglary; Rape")]
    pd.DataFrame(rows).to_csv(path := tmp_path / "log.csv", index=False)
    assert list(map(bool, preview_police(path, Layout(), city="").rows["Near"])) == [True, False]


def test_a_preview_tells_a_few_old_cases_from_the_files_own_period(tmp_path):
    days = ["1988-02-03", *(f"2022-{month:02}-{day}" for month in range(3, 10) for day in range(13, 28))]
    pd.DataFrame({"date": days, "offense": "Theft"}).to_csv(path := tmp_path / "log.csv", index=False)
    period = preview_police(path, Layout(), city="").period
    assert period == "3 February 1988 to 27 September 2022, nearly all since March 2022"


def test_a_preview_gives_no_hour_for_a_sexual_offence(tmp_path):
    rows = [HOUSE | {"date": "2020-01-31 16:12", "offence": offence} for offence in ("Theft", "Burglary; Rape")]
    pd.DataFrame(rows).to_csv(path := tmp_path / "log.csv", index=False)
    assert preview_police(path, Layout(), city="").rows["Local date"].tolist() == ["31 Jan 2020, 16:12", "31 Jan 2020"]
