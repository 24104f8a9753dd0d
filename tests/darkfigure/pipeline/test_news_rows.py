import pytest

import darkfigure

pytestmark = pytest.mark.filterwarnings("ignore:No police row could be put on the map")

POLICE = "case,occurred,offense,address\n20-1,2020-03-01,Theft,100 BLOCK QUILL ST\n"
NEWS = (
    "id,date,type,address,Desk,description\n"
    "a,2020-03-04,Other,100 block of Quill St,Metro,A man was robbed at gunpoint on Tuesday night in the 300 block of "
    "Tallow Lane. Police are seeking the robber.\n"
    "b,2020-05-06,Theft,200 block of Wick Rd,Metro,The council will meet to talk about new benches and a summer fair.\n"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    (folder / "police.csv").write_text(POLICE)
    (folder / "news.csv").write_text(NEWS)
    darkfigure.build(folder / "study", police=[folder / "police.csv"], news=[folder / "news.csv"])
    return folder


def test_a_rows_prose_is_read_and_its_cells_stand_where_the_prose_shows_no_crime(folder):
    incidents = darkfigure.open(folder / "study").table("incidents")
    assert {("robbery", "Metro"), ("theft", "Metro")} <= set(zip(incidents["type"], incidents["Desk"], strict=True))


def test_a_police_file_given_as_news_leaves_the_study_as_it_was(folder):
    def held():
        return {path: path.read_bytes() for path in (folder / "study").rglob("*") if path.is_file()}

    before = held()
    with pytest.raises(darkfigure.InputError, match="looks like police records"):
        darkfigure.build(folder / "study", news=[folder / "police.csv"])
    assert held() == before
