import contextlib
import re
import shutil
import subprocess
import sys
import warnings
from datetime import date
from pathlib import Path

import folium
import geopandas
import pandas as pd
import pytest

import darkfigure
from darkfigure.app_files import app_root
from extraction.article import Mention

TEXT = "A woman was robbed in the 700 block of Folio Avenue on Monday, police said."
POLICE = "id,date,offense,address\n1,2020-03-01,Theft,100 BLOCK QUILL ST\n"


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """What the manual's examples leave behind, run in order."""
    folder, names = tmp_path_factory.mktemp("examples"), {}
    shutil.copytree(app_root() / "data/sample", folder / "data/sample")
    page = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
    with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
            exec(example, names)
    return names | {"folder": folder}


@pytest.fixture
def study(examples):
    return examples["study"]


def test_the_manuals_examples_do_what_it_says(examples):
    listed, records = examples["listed"], examples["records"]
    assert len(listed) and set(listed["type"]) <= {"robbery", "assault"} and listed["year"].between(2015, 2021).all()
    assert len(records) and set(records["date"].astype(str).str[:4]) == {"2019"}
    assert (examples["folder"] / "density.html").read_text("utf-8").count("Our newsroom") == 2
    assert "Quillhaven" in (examples["folder"] / "report.html").read_text("utf-8")
    assert examples["mentions"].iloc[0][["article", "text", "date"]].tolist() == [
        "a1",
        "12 Inkwell Road",
        date(2021, 3, 9),
    ]


def test_importing_the_package_loads_no_library():
    program = (
        "import sys; before = set(sys.modules); import darkfigure; "
        "print({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "{'darkfigure'}"


def test_tables_give_blocks_in_wgs84_unless_asked_for_houses(study):
    blocks, houses = study.table("incidents"), study.table("incidents", exact=True)
    assert blocks.crs == "EPSG:4326" and blocks.geometry.x.equals(blocks["longitude"].astype(float))
    assert blocks.geometry.isna().equals(blocks["latitude"].isna())
    assert (blocks["address"] != houses["address"]).any()
    assert not isinstance(study.table("articles"), geopandas.GeoDataFrame)
    assert study.table("police", years=1901).empty


@pytest.mark.parametrize("years", [(2016, 2018), [2016, 2018], range(2016, 2019), "2016-2018"])
def test_a_range_of_years_can_be_written_in_several_ways(study, years):
    assert set(study.table("incidents", years=years)["year"]) == {2016, 2017, 2018}


@pytest.mark.parametrize("kind", ["incidents", "unreported", "records", "density", "gaps", "by_year", "hot_spots"])
def test_each_map_is_a_folium_map_that_draws_itself(study, kind):
    made = study.map(kind)
    assert isinstance(made, folium.Map) and "<iframe" in made._repr_html_()


@pytest.mark.filterwarnings("ignore:.*no publication date")
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda study: study.table("nope"), "no table named"),
        (lambda study: study.table("police", years=(2018, 2016)), "a year or a range"),
        (lambda study: study.table("police", years=[2015, 2016, 2019]), "a year or a range"),
        (lambda study: study.map("nope"), "The maps are"),
        (lambda study: study.map("unreported", years=1901), "nothing to map"),
        (lambda study: study.report(study.path), "is a folder"),
        (lambda study: darkfigure.open(study.path / "nope"), "not a study"),
        (lambda study: darkfigure.build(study.path, police="nope.csv"), "nope.csv"),
        (lambda study: darkfigure.build(study.path, police=pd.DataFrame({"id": [1]})), "not a DataFrame"),
        (lambda study: darkfigure.build(study.path, date_order="ymd"), "date_order"),
        (lambda study: darkfigure.extract("nope.jsonl"), "no file or folder"),
        (lambda study: darkfigure.extract([TEXT, None]), "Item 1"),
        (lambda study: darkfigure.extract(TEXT, tagger="nope"), "nope"),
    ],
)
def test_a_mistake_is_an_input_error(study, mistake, message):
    with pytest.raises(darkfigure.InputError, match=message):
        mistake(study)


def test_a_build_warns_and_an_open_study_sees_the_next_one(tmp_path):
    (tmp_path / "one.csv").write_text(POLICE)
    (tmp_path / "two.csv").write_text(POLICE.replace("1,2020", "2,2021"))
    with pytest.warns(UserWarning) as notes:
        study = darkfigure.build(tmp_path / "study", police=tmp_path / "one.csv")
        darkfigure.build(tmp_path / "study", police=[str(tmp_path / "two.csv")])
    assert any("Add a street file" in str(note.message) and note.filename == __file__ for note in notes)
    assert "2 police cases" in repr(study)


def test_extract_takes_a_text_a_list_or_a_frame():
    with pytest.warns(UserWarning, match="no publication date"):
        alone, second = darkfigure.extract(TEXT), darkfigure.extract(["It rained all day.", f"  {TEXT}" * 9])
    assert list(alone) == ["article", *Mention.__struct_fields__, "named"] == list(darkfigure.extract([]))
    assert [TEXT[row.start : row.end] for row in alone.itertuples()] == ["700 block of Folio Avenue"]
    assert (set(second["article"]), second["start"][0]) == ({"1"}, alone["start"][0] + 2)
    frame = pd.DataFrame({"id": [7], "published": pd.to_datetime(["2022-06-08"]), "text": TEXT})
    assert darkfigure.extract(frame)[["article", "date"]].to_numpy().tolist() == [["7", date(2022, 6, 6)]]
