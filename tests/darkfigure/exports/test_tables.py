import csv
import io
import json

import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.exports.formats import MEDIA_TYPES, to_bytes
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from extraction.labels import read_labelled_file
from tests import grid_town
from tests.reviewing import DAY, NEWS, POLICE, now, of, rebuilt, small_study, write_stories

SENTENCE = "A woman was robbed at gunpoint about 9 p.m. Wednesday at 1147 Gorse Street, Apt. 93K, police said."
STORIES = [
    {
        "id": "https://paper.example/robbed-at-1147-gorse",
        "url": "https://paper.example/robbed-at-1147-gorse-apt-93K",
        "title": "=CMD() Robbery at 1147 Gorse, Apt. 93K",
        "source": "Notes from 1147 Gorse St",
        "text": f"{SENTENCE} The suspect lives at 1563 Hazel Street.",
    },
    {"id": "b", "text": "A bicycle was stolen Wednesday in the 200 block of Fir Street, police said."},
]
TABLE_ROW = {
    "id": "t1",
    "date": "2020-06-14",
    "type": "burglary",
    "address": "879 Elder St Apt 93K",
    "city": "Marlow",
    "Apt No": "93K",
    "Home of suspect": "1563 Hazel",
    "geo_point": "47.506417, -86.985913",
    "remark": "Next to 879, see https://paper.example/879-elder-st",
    "what was said": "The window was forced while the family was at a wedding.",
    "Status": "open",
    "reporter": "desk 4",
}
EXACT_ONLY = ["1147", "1563", "879", "1021", "1733", "47.5064", "at gunpoint", "wedding"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    police = [*POLICE, (f"{DAY} 11:00", "Larceny at 1733 Ivy St Apt 93K", "1733 Ivy St Apt 93K")]
    news = [*NEWS, (DAY, "theft", "Cedar St"), (DAY, "theft", "9100 block of Cedar St"), (DAY, "theft", "Yew Rd")]
    table = grid_town.write_csv(folder / "879 Elder St.csv", TABLE_ROW, [TABLE_ROW.values()])
    study = rebuilt(small_study(folder, news, police), news=[write_stories(folder, STORIES), table])
    reviewing.correct(study, of(study, STORIES[0]["id"])["id"], type="assault", note="1147 is by 1563, unit 93K")
    reviewing.reject(study, of(study, "b")["id"])
    return now(study)


def rows_in(content, format):
    if format == "csv":
        return len(list(csv.DictReader(io.StringIO(content.decode()))))
    if format == "xlsx":
        return (
            CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).height
            - 1
        )
    return len(json.loads(content)["features"] if format == "geojson" else [*map(json.loads, content.splitlines())])


def words(table):
    """All that a table says, apart from the numbers and hashes that are worked out."""
    ids = ["reference", "incident", *(["id"] if "reason" in table else [])]
    return to_bytes(table.select_dtypes(exclude="number").drop(columns=ids, errors="ignore"), "jsonl").decode()


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("filters", [Filters(), Filters((2020, 2020), ("burglary",)), Filters((1950, 1950))])
def test_every_table_in_every_format(study, name, filters):
    table = export_table(study, name, filters, exact=name == "labels")
    is_empty = table["incidents"].sum() == 0 if name == "estimates" else table.empty
    assert is_empty == (filters.years == (1950, 1950) or (name == "labels" and bool(filters.types)))
    assert {rows_in(to_bytes(table, format), format) for format in MEDIA_TYPES} == {len(table)}


@pytest.mark.parametrize("name", [name for name in TABLES if name != "labels"])
def test_no_house_point_or_sentence_by_default(study, name):
    table = export_table(study, name, Filters())
    said = words(
        table.drop(columns=["id", "case", "record"], errors="ignore") if name in ("police", "links") else table
    )
    assert [secret for secret in [*EXACT_ONLY, "93K"] if secret in said] == []


@pytest.mark.parametrize("name", TABLES)
def test_no_unit_even_with_exact_addresses(study, name):
    assert b"93K" not in to_bytes(export_table(study, name, Filters(), exact=True), "jsonl")


def test_exact_addresses_lift_the_rest(study):
    said = "".join(words(export_table(study, name, Filters(), exact=True)) for name in ("incidents", "police"))
    assert [secret for secret in EXACT_ONLY if secret not in said] == []


def test_default_points_are_those_of_the_block(study):
    hidden, exact = (export_table(study, "incidents", Filters(), exact).set_index("id") for exact in (False, True))
    incident = of(study, "n1")
    assert hidden.at[incident["id"], "longitude"] == incident["longitude"]
    assert exact.at[incident["id"], "longitude"] == incident["exact_longitude"]


def test_a_news_tables_harmless_columns_carry_through(study):
    row = export_table(study, "incidents", Filters()).set_index("id").loc[of(study, "t1")["id"]]
    assert row[["reporter", "Status (news)"]].tolist() == ["desk 4", "open"]
    assert "Home of suspect" not in row


def test_addresses_are_exact_rough_or_absent_at_any_date(study):
    table = export_table(study, "addresses", Filters())
    here = table[table["other_town"] == ""].set_index("address")
    cases = study.cases()["address"].astype("str")
    on_birch = cases.str.endswith("Birch St").sum()
    in_2011 = here.loc["500 block of Birch St", ["match", "block", "records", "street_records"]]
    assert in_2011.tolist() == ["exact", 500, (cases == "500 block of Birch St").sum(), on_birch]
    assert here.loc[["Cedar St", "9100 block of Cedar St", "Yew Rd"], "match"].tolist() == ["rough", "rough", "absent"]
    assert here.loc["Yew Rd", ["role", "topic"]].tolist() == ["incident", "theft"]
    assert table[table["other_town"] == "Farwick"]["match"].tolist() == ["absent"]
    assert table["match_rate"].iloc[0] == pytest.approx(table["match"].isin(["exact", "rough"]).mean(), abs=1e-4)


def test_labels_need_exact_addresses_and_are_read_by_training(study, tmp_path):
    with pytest.raises(InputError, match="--exact-addresses"):
        export_table(study, "labels", Filters())
    result = CliRunner().invoke(make_app(("export",)), ["export", str(study.path), "labels", "--exact-addresses"])
    (tmp_path / "labels.jsonl").write_text(result.stdout)
    corrected, rejected = read_labelled_file(tmp_path / "labels.jsonl").passages
    (scene,) = corrected.labels
    assert corrected.article.text[scene.start : scene.end] == "1147 Gorse Street"
    assert (scene.role, scene.types, scene.date) == ("incident", ("assault",), DAY)
    assert "Hazel" not in corrected.article.text[corrected.start : corrected.end]
    assert [label.role for label in rejected.labels] == ["other"]
    mentions = json.loads(result.stdout.splitlines()[0])["mentions"]
    assert [(one["number"], one["reviewed"]) for one in mentions] == [(1147, True)]
