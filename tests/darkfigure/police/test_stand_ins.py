import pytest

DESK = ["Lost Property", "Warrant Service", "Fraud", "Simple Assault"]
MALL = ["Shoplifting", "Shoplifting", "Larceny", "Lost Property"]
HOUSING = ["Simple Assault", "Narcotics", "Simple Assault", "Vandalism"]
BUSY = {"address": "600 block of Market St", "latitude": 40.05, "longitude": -80.05}


def with_a_busy_block(town, offences):
    return town(300) + [row | BUSY | {"offence": offences[n % 4]} for n, row in enumerate(town(40, start=300))]


def test_a_station_is_flagged_and_still_placed(assemble, town):
    records = assemble(with_a_busy_block(town, DESK))
    assert [(place.label, place.rows) for place in records.stand_ins] == [("600 block of Market St", 40)]
    last = records.table.to_pylist()[-1]
    assert (last["stand_in"], last["masked"], last["mappable"]) == (True, True, False)
    assert last["exact_latitude"] == 40.05


@pytest.mark.parametrize("offences", [MALL, HOUSING])
def test_a_place_that_is_merely_busy_is_not(assemble, town, offences):
    assert assemble(with_a_busy_block(town, offences)).stand_ins == []


def test_the_user_has_the_last_word(assemble, town):
    verdicts = {"600 block of Market St": False, "100 block of alder st": True}
    records = assemble(with_a_busy_block(town, DESK), stand_ins=verdicts)
    assert [place.applied for place in records.stand_ins] == [False, True]
    assert records.table["stand_in"].to_pylist() == [True] + [False] * 339


@pytest.mark.parametrize("columns", [("address",), ("address", "district")])
def test_one_point_a_precinct(assemble, town, columns):
    rapes = [
        row | {"offence": "Rape", "latitude": 40 + row["district"] / 99, "longitude": -80.0}
        for row in town(30, start=300)
    ]
    rows = [{name: value for name, value in row.items() if name not in columns} for row in town(300) + rapes]
    assert assemble(rows).table["stand_in"].to_pylist() == [False] * 300 + [True] * 30


def test_a_place_that_collects_one_type(assemble, town):
    rapes = [row | {"offence": "Rape"} | (BUSY if n < 8 else {}) for n, row in enumerate(town(20, start=300))]
    found = assemble(town(300) + rapes).stand_ins
    assert [(place.label, place.rows) for place in found] == [("Sexual violence at 600 block of Market St", 8)]


def test_rapes_at_their_own_blocks_are_no_stand_ins(assemble, town):
    assert assemble(town(300) + [row | {"offence": "Rape"} for row in town(30, start=300)]).stand_ins == []


@pytest.mark.parametrize(("latitude", "longitude"), [(0, 0), (-1, -1), (36.6, -91.7)])
def test_a_false_point_gives_way_to_the_address(assemble, town, latitude, longitude):
    rows, point = town(40), {"latitude": latitude, "longitude": longitude}
    records = assemble([*rows, rows[0] | point, rows[0] | point | {"address": "OFFSET TO PROTECT PRIVACY"}])
    by_address, withheld = records.table.to_pylist()[-2:]
    assert records.stand_ins[0].rows == 2
    assert (by_address["masked"], by_address["latitude"]) == (False, pytest.approx(40.1, abs=0.001))
    assert (withheld["stand_in"], withheld["masked"], withheld["mappable"]) == (True, True, False)


def test_a_point_given_to_many_streets_is_dropped(assemble, town):
    rows = town(100)
    records = assemble(rows + [row | {"latitude": 40.15, "longitude": -80.15} for row in rows[:12]])
    assert "10 different streets" in records.stand_ins[0].reason
    assert "placed by their addresses" in records.stand_ins[0].reason
    assert records.table["latitude"][100].as_py() == pytest.approx(40.1, abs=0.001)
