import json
import os

import pytest

from darkfigure.errors import InputError
from darkfigure.exports.catalogue import export_table
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from tests.grid_town import background, build, outcomes, write_csv, write_news

ROBBERY = ("2020-06-10", "robbery", "1012 Elder St")
BURGLARY = ("2020-06-12", "burglary", "300 Ivy St")
LATIN_1 = os.fsdecode(b"caf\xe9")


def exported(folder, *news, table="articles"):
    build_study(folder / "study", Changes(news=news))
    return export_table(BuiltStudy.open(folder / "study"), table, Filters())


@pytest.mark.parametrize("where", ["outside 535-537 Elder Street", "in the 500 block of Elder Street"])
def test_a_headline_hides_a_house_that_its_story_does_not_spell_out(tmp_path, where):
    story = {"title": "537 Elder is scene of 12 shots", "text": f"A man was shot on Friday {where}, police said."}
    (tmp_path / "news.jsonl").write_text(json.dumps(story))
    assert exported(tmp_path, tmp_path / "news.jsonl")["headline"].tolist() == ["5XX Elder is scene of 12 shots"]


def test_an_opening_sentence_is_not_taken_for_a_headline(tmp_path):
    (tmp_path / "shed.txt").write_text("A shed was set on fire on Elder Street, police said.\n\nNobody was hurt.")
    assert exported(tmp_path, tmp_path / "shed.txt")["headline"].tolist() == ["shed"]


def test_a_news_table_keeps_its_officers_to_itself(tmp_path):
    header = ["date", "type", "address", "Reporting Officer", "Officer Involved"]
    table = exported(tmp_path, write_csv(tmp_path / "news.csv", header, [(*ROBBERY, "X", "no")]), table="incidents")
    assert [name for name in table if "Officer" in name] == ["Officer Involved"]


def test_a_house_number_with_no_street_is_not_published(tmp_path):
    study = build(tmp_path, news=[ROBBERY], police=[("2020-06-01 10:00", "Rape", "537")])
    assert export_table(study, "police", Filters())["address"].iloc[0] == ""


def test_records_all_dated_the_first_stand_for_their_month(tmp_path):
    rest = [(f"{day[:7]}-01", *rest) for day, *rest in background(count=200)]
    study = build(tmp_path, news=[("2020-06-20", *ROBBERY[1:])], police=[("2020-06-01", *ROBBERY[1:])], rest=rest)
    assert outcomes(study)["n1"]["status"] == "matched"


def test_names_that_are_not_utf_8(tmp_path):
    (tmp_path / "more").mkdir()
    write_news(tmp_path / "more", [ROBBERY]).rename(tmp_path / "more" / f"{LATIN_1}.csv")
    news = write_news(tmp_path, [ROBBERY, ROBBERY]).rename(tmp_path / f"{LATIN_1}.csv")
    summary = build_study(tmp_path / "study", Changes(news=[news, tmp_path / "more"], city=LATIN_1))
    assert [(file.file, file.articles) for file in summary.news.files] == [("caf%E9.csv", 2), ("more", 1)]
    with pytest.raises(InputError, match="Rename the folder"):
        build_study(tmp_path / LATIN_1, Changes(news=[news]))


def test_a_build_on_damaged_parts_names_the_cure(tmp_path):
    study = build(tmp_path, news=[ROBBERY])
    for file in (study.path / "parts").glob("*/*.*"):
        file.write_text("junk")
    with pytest.raises(InputError, match="Delete its folder `parts`"):
        build_study(study.path)


@pytest.mark.parametrize("day", ["2020-06-10", "6/10/2020 14:30", "2020-06-10T14:30:00"])
def test_a_police_file_with_no_header_does_not_lose_its_first_record(tmp_path, day):
    police = write_csv(tmp_path / "police.csv", (day, *ROBBERY[1:]), [("2020-06-20", "theft", "300 Ivy St")])
    with pytest.raises(InputError, match="not a header"):
        build_study(tmp_path / "study", Changes(police=[police]))


def test_messages_give_no_house_number(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "1012 Elder St.txt").write_text("Shed burns\n\nIt burnt on Friday, police said.")
    summary = build_study(tmp_path / "study", Changes(news=[tmp_path / "more"]))
    assert next(summary.warnings()).startswith("more/10XX Elder St.txt")
    with pytest.raises(InputError, match="10XX Elder St"):
        build_study(tmp_path / "study", Changes(boundary=write_csv(tmp_path / "rows.csv", ROBBERY, [BURGLARY])))


def test_a_mapped_street_is_no_misspelling_of_a_recorded_one(tmp_path):
    rest = [(day, offence, "300 block Eldar St") for day, offence, _ in background(count=20)]
    table = export_table(build(tmp_path, news=[ROBBERY], rest=rest), "addresses", Filters())
    assert table["match"].tolist() == ["absent"]
