import pytest

from darkfigure.errors import InputError
from darkfigure.ui.data.draft import Draft
from tests import grid_town
from tests.reviewing import DAY, rebuilt, small_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    rows = [("t1", DAY, "Wren Library", "theft", "The Candle"), ("t2", DAY, "Gorse", "arson", "https://example.org/2")]
    table = grid_town.write_csv(folder / "table.csv", ["id", "date", "address", "type", "source"], rows)
    return rebuilt(small_study(folder), news=[table])


def test_a_source_column_names_the_outlet_unless_it_holds_a_link(study):
    found = grid_town.outcomes(study)
    assert [list(found[name]["sources"]) for name in ("t1", "t2")] == [["The Candle"], ["table.csv"]]


def test_a_lone_name_is_a_building_or_a_street_and_never_both(study):
    building, street = (grid_town.outcomes(study)[name] for name in ("t1", "t2"))
    assert building["address"] == "Wren Library" and "street" not in building["reason"]
    assert (street["address"], street["precision"]) == ("Gorse", "street")


def test_removing_a_file_leaves_its_namesake_of_another_kind(tmp_path):
    namesake = grid_town.write_news(tmp_path, [(DAY, "theft", "700 Fir St")], "other.csv")
    study = small_study(tmp_path)
    study = rebuilt(study, news=[namesake.replace(tmp_path / "police.csv")])
    with pytest.raises(InputError, match=r"police/police\.csv or news/police\.csv"):
        rebuilt(study, remove=["police.csv"])
    draft = Draft(study.path)
    draft.remove(draft.of_kind("news")[-1])
    study = rebuilt(study, remove=draft.changes().remove)
    assert [path.name for path in sorted(study.path.glob("inputs/*/*.csv"))] == ["news.csv", "police.csv"]
    assert [entry.file for entry in study.settings.police] == ["police.csv"]
    with pytest.raises(InputError, match="no news file named"):
        rebuilt(study, remove=["news/police.csv"])
