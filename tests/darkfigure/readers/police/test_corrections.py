import pytest

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.readers.police.corrections import carried_layout
from darkfigure.readers.police.layout import Layout
from darkfigure.study.built import BuiltStudy
from tests.grid_town import background, write_csv

HEADER = ["Date", "Offense", "Address", "Scene"]
ROWS = [(day, offence, "1 Station Rd", scene) for day, offence, scene in sorted(background(count=90))]
CORRECTED = Layout(address="Scene")


@pytest.mark.parametrize(("remove", "records"), [((), 90), (["old.csv"], 60)])
def test_the_next_export_is_read_with_the_same_corrections(tmp_path, remove, records):
    old, new = write_csv(tmp_path / "old.csv", HEADER, ROWS[:60]), write_csv(tmp_path / "new.csv", HEADER, ROWS[30:])
    build_study(tmp_path / "study", Changes(police=[old], layouts={old: Layout(address="Address", date="Date")}))
    build_study(tmp_path / "study", Changes(police=[old], layouts={old: CORRECTED}))
    summary = build_study(tmp_path / "study", Changes(police=[new], remove=remove))
    assert summary.records.rows == records
    assert BuiltStudy.open(tmp_path / "study").settings.police[-1].layout == CORRECTED


def test_another_table_and_a_files_own_type_are_left_alone(tmp_path):
    old, same = (write_csv(tmp_path / name, HEADER, ROWS) for name in ("old.csv", "same.csv"))
    other = write_csv(tmp_path / "other.csv", ["Day", "Crime", "Block", "Scene"], ROWS)
    assert carried_layout(other, {old: CORRECTED}) == (Layout(), "")
    assert carried_layout(same, {old: Layout(address="Scene", file_type="arson")}) == (CORRECTED, "old.csv")


@pytest.mark.parametrize(("day", "order"), [("03/04/2021", "dmy"), ("03/24/2021", None)])
def test_a_date_order_is_carried_unless_the_dates_deny_it(tmp_path, day, order):
    old, new = (write_csv(tmp_path / name, HEADER, [(day, *ROWS[0][1:])]) for name in ("old.csv", "new.csv"))
    assert carried_layout(new, {old: Layout(date_order="dmy")})[0].date_order == order
