import pytest
from msgspec.structs import replace

from darkfigure.study import reviewing
from tests import grid_town
from tests.reviewing import DAY, NEWS, POLICE, now, of, rebuilt, with_police, write_stories


def without_ids(folder, rows, name):
    return grid_town.write_csv(folder / name, ["Date Occurred", "Offense", "Address"], rows)


def test_verdicts_survive_when_rows_move_and_ids_change(study, tmp_path):
    reviewing.confirm(study, of(study, "n3")["id"])
    reviewing.no_record(study, of(study, "n2")["id"])
    reviewing.reject(study, of(study, "n1")["id"])
    rebuilt(study, news=[grid_town.write_news(tmp_path, [("2019-01-01", "theft", "700 Fir St")], "older.csv")])
    study = with_police(study, [("2019-05-05 10:00", "Larceny", "100 block Fir St"), *POLICE])
    assert of(study, "n3")[["status", "records"]].tolist() == ["matched", ["R00003"]]
    assert of(study, "n2")[["status", "reviewed"]].tolist() == ["unreported", True]
    assert "n1" not in grid_town.outcomes(study)
    assert study.reviewed.detached == []


@pytest.mark.parametrize("write", [grid_town.write_police, without_ids])
def test_a_later_record_reopens_no_record_even_under_an_id_that_was_ruled_out(study, write):
    study = with_police(study, POLICE, write=write)
    reviewing.no_record(study, of(study, "n1")["id"])
    assert of(study, "n1")[["status", "reviewed"]].tolist() == ["unreported", True]
    study = with_police(study, [(f"{DAY} 20:00", "Robbery", "1000 block Elder St"), *POLICE], write=write)
    incident = of(study, "n1")
    assert incident[["status", "reviewed"]].tolist() == ["possible", False]
    assert list(incident["record_rows"]) == [0] and "had not seen" in incident["reason"]


def test_a_link_follows_an_amended_record(study):
    reviewing.confirm(study, of(study, "n3")["id"])
    study = with_police(study, [POLICE[0], ("2020-06-12 21:15", "Sexual Battery", "200 block Ivy St"), POLICE[2]])
    assert of(study, "n3")[["status", "records"]].tolist() == ["matched", ["R00002"]]


def test_a_link_whose_record_left_is_listed_and_keeps_the_row_off_the_list(study):
    reviewing.confirm(study, of(study, "n3")["id"], note="Checked by phone")
    study = with_police(study, POLICE[:1])
    assert of(study, "n3")[["status", "exact_note"]].tolist() == ["possible", "Checked by phone"]
    assert ["R00002" in why for _, why in study.reviewed.detached] == [True]
    reviewing.no_record(study, of(study, "n3")["id"])
    assert of(study, "n3")["status"] == "unreported"


def test_a_verdict_whose_story_left_is_listed_and_returns_with_it(study, tmp_path):
    reviewing.reject(study, of(study, "n1")["id"])
    study = rebuilt(study, remove=["news.csv"])
    assert [verdict.about for verdict, _ in study.reviewed.detached] == [f"Robbery, 1000 block of Elder St, {DAY}"]
    study = rebuilt(study, news=[grid_town.write_news(tmp_path, NEWS)])
    assert len(study.reviewed.rejected) == 1 and not study.reviewed.detached


def test_a_click_from_before_a_rebuild_falls_on_what_was_shown(study, tmp_path):
    shown = of(study, "n3")
    others = grid_town.write_news(tmp_path, [("2019-01-01", "theft", "700 Fir St")], "older.csv")
    rebuilt(study, news=[others], edit=lambda settings: replace(settings, news=settings.news[::-1]))
    assert of(study, "n3").name != shown.name
    reviewing.confirm(study, shown["id"])
    assert now(study).incidents().query("reviewed")["articles"].tolist() == [["n3"]]


ROBBERY = "A man was robbed at gunpoint about 9 p.m. Wednesday in the 1000 block of Gorse Street, police said."


@pytest.mark.parametrize(("repeat", "stays_rejected"), [(False, True), (True, False)])
def test_a_rejected_repeat_does_not_take_a_new_story_with_it(study, tmp_path, repeat, stays_rejected):
    study = rebuilt(study, news=[write_stories(tmp_path, [{"id": "a", "text": ROBBERY}])])
    reviewing.reject(study, of(study, "a")["id"], repeat=repeat)
    study = rebuilt(
        study, news=[write_stories(tmp_path, [{"id": "b", "text": f"{ROBBERY} He was unhurt."}], "b.jsonl")]
    )
    assert ("b" not in grid_town.outcomes(study)) == stays_rejected
    assert len(study.reviewed.detached) == (not stays_rejected)


def test_one_text_printed_on_two_days_is_two_things_to_review(study, tmp_path):
    copies = [{"id": "a", "text": ROBBERY}, {"id": "b", "text": ROBBERY, "published": "2019-03-07"}]
    study = rebuilt(study, news=[write_stories(tmp_path, copies)])
    first, second = (of(study, name) for name in "ab")
    reviewing.add_note(study, second["id"], note="The second")
    assert of(study, "b")["note"] == "The second"
    assert (of(study, "a")["note"] == "") == (first["id"] != second["id"])
