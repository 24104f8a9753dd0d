import io
import zipfile

import pandas as pd
import pytest

from darkfigure.errors import InputError
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.police.preview import preview_police
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police
from darkfigure.study.built import BuiltStudy
from darkfigure.study.record_columns import file_rows

APRIL = pd.DataFrame(
    {
        "Case": ["21-401", "21-402", "21-403"],
        "Date": ["04/02/2021", "04/15/2021", "04/28/2021"],
        "Offense": ["Robbery", "Burglary", "Arson"],
        "Address": ["100 Alder St", "200 Birch Ave", "300 Cedar Rd"],
        "Beat": "A",
    }
)
MAY = pd.DataFrame(
    {
        "Occurrence Date": ["05/03/2021", "05/04/2021"],
        "NIBRS Description": ["Shoplifting", "Simple assault"],
        "Block Range": ["400", "500"],
        "Street Name": ["Dogwood", "Elder"],
        "Street Type": ["Plaza", "Ter"],
    }
)
ADDRESSES = [*APRIL["Address"], "400 Dogwood Plaza", "500 Elder Ter"]


def saved(name, frame):
    if not isinstance(frame, pd.DataFrame):
        return frame
    if name.endswith(".csv"):
        return frame.to_csv(index=False)
    frame.to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


def pack(folder, members):
    with zipfile.ZipFile(path := folder / "months.zip", "w") as archive:
        for name, frame in members.items():
            archive.writestr(name, saved(name, frame))
    return path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "xls"])
def test_every_month_is_read_whatever_its_layout(tmp_path, suffix):
    path = pack(tmp_path, {f"april.{suffix}": APRIL, f"may.{suffix}": MAY})
    police = read_police(path, Layout())
    assert (police.rows["address"].to_pylist(), police.skipped) == (ADDRESSES, {})
    assert [day.month for day in police.rows["date"].to_pylist()] == [4, 4, 4, 5, 5]
    assert preview_police(path, Layout(), city="").row_count == 5


def test_one_renamed_column_is_not_read_as_empty(tmp_path):
    later = APRIL.rename(columns={"Address": "Location"}).assign(Case=["21-501", "21-502", "21-503"])
    police = read_police(pack(tmp_path, {"a.csv": APRIL, "b.csv": later}), Layout())
    assert police.rows["address"].to_pylist() == [*APRIL["Address"]] * 2


def test_a_correction_applies_to_the_months_that_have_the_column(tmp_path):
    path = pack(tmp_path, {"april.csv": APRIL.assign(Filed="Fraud"), "may.csv": MAY})
    offences = read_police(path, Layout(offence="Filed", detail="")).rows["offence"].to_pylist()
    assert offences == ["Fraud"] * 3 + [*MAY["NIBRS Description"]]
    with pytest.raises(InputError, match='no column "Field"'):
        read_police(path, Layout(offence="Field"))


def test_what_holds_no_new_records_is_counted_or_named(tmp_path):
    members = {
        "april.csv": APRIL,
        "outcomes.csv": APRIL[["Case", "Date", "Address"]],
        "copy.csv": APRIL.drop(columns="Beat"),
        "beats.csv": pd.DataFrame({"Beat": ["A"], "Name": ["Harbour"]}),
        "june.7z": b"packed",
        "__MACOSX/._april.csv": b"\0\5",
    }
    police = read_police(pack(tmp_path, members), Layout())
    assert len(police.rows) == 3
    assert {why.split()[1]: count for why, count in police.skipped.items()} == {
        "outcomes.csv,": 3,
        "copy.csv,": 3,
        "beats.csv,": 1,
    }
    assert ["june.7z" in warning for warning in police.warnings] == [True]


def test_a_damaged_month_is_named(tmp_path):
    with pytest.raises(InputError, match=r"may\.xlsx is damaged, cut short"):
        read_police(pack(tmp_path, {"april.csv": APRIL, "may.xlsx": saved("may.xlsx", MAY)[:900]}), Layout())


def test_review_finds_a_record_in_any_layout(tmp_path):
    build_study(tmp_path / "study", Changes(police=[pack(tmp_path, {"april.csv": APRIL, "may.csv": MAY})]))
    study = BuiltStudy.open(tmp_path / "study")
    assert [file_rows(study, row) for row in (1, 4)] == [[APRIL.iloc[1].to_dict()], [MAY.iloc[1].to_dict()]]
