"""A reader joins the default outputs on points, addresses and ids, and looks for the building of a sexual offence."""

import pandas as pd
import pytest

from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.study import adding, reviewing
from darkfigure.study.filters import Filters
from geo.projection import metres_between
from tests import grid_town
from tests.grid_town import SOUTH, STEP, WEST
from tests.reviewing import now, of, rebuilt, write_stories

POINT = ["longitude", "latitude"]
HALLS = {"Ashby": (3, 2), "Brindle": (4, 3), "Corliss": (5, 2), "Dunlin": (6, 3), "Eskew": (5, 4)}
PLACES = [
    *((f"{name} Hall", "residence hall", "", WEST + x * STEP, SOUTH + y * STEP) for name, (x, y) in HALLS.items()),
    ("Farrow Hall", "residence hall", "410 Birch St", "", ""),
    ("Gannet Library", "library", "", WEST + 18.5 * STEP, SOUTH + 8.4 * STEP),
]
NAMES = [place[0] for place in PLACES]
POLICE = [
    ("2020-06-10 02:00", "Rape", "Ashby Hall"),  # n1's
    ("2020-06-08 02:00", "Rape", "Farrow Hall"),  # n2's, which gives only the block
    ("2020-06-12 02:00", "Rape", "500 block Cedar St"),  # n3's, though only the story names the hall
    ("2020-06-14 02:00", "Rape", "Gannet Library"),
    ("2019-03-03 02:00", "Rape", "410 Birch St"),  # Farrow Hall, by its number alone
    ("2020-06-10 09:00", "Larceny", "Ashby Hall"),
    ("2021-02-08 09:00", "Larceny", "Dunlin Hall"),  # shortly before n4, which has no record
    *((f"2019-0{month}-11 12:00", "Larceny", name) for month, name in enumerate(NAMES, start=1)),
]
NEWS = [
    ("2020-06-10", "rape", "Ashby Hall"),
    ("2020-06-08", "rape", "400 block of Birch St"),
    ("2020-06-12", "rape", "Corliss Hall"),
    ("2021-02-10", "rape", "Dunlin Hall"),
    ("2021-04-20", "rape", "Farrow Hall"),
    ("2021-05-20", "rape", "1500 block of Gorse St"),  # a reviewer types its place
    ("2021-07-20", "rape", "1300 block of Fir St"),
    *((f"2019-0{month}-11", "theft", name) for month, name in enumerate(NAMES, start=1)),
]
AT_BUILDINGS = ["n1", "n2", "n3", "n4", "n5"]
STORY = {"id": "s1", "text": "A woman was raped on Tuesday. She was with Ines Tarrow Lane, a friend, police said."}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("halls")
    places = grid_town.write_csv(folder / "places.csv", ["name", "category", "address", "lon", "lat"], PLACES)
    return grid_town.build(folder, news=NEWS, police=POLICE, places=places)


def table(study, name, *, exact=False, **filters):
    return export_table(now(study), name, Filters(**filters), exact)


def hidden_rows(study, *, exact=False):
    incidents, police = (table(study, name, exact=exact) for name in ("incidents", "police"))
    incidents = incidents[incidents["articles"].str[0].isin(AT_BUILDINGS)]
    return pd.concat([incidents, police[:5]]).astype({"address": "str"})


def test_no_point_or_address_is_shared_with_a_row_of_another_crime(study):
    others = pd.concat([table(study, name, types=("theft",)) for name in ("incidents", "police")])
    assert {"Ashby Hall", "Farrow Hall, 400 block of Birch St"} <= set(others["address"])
    hidden = hidden_rows(study)
    assert len(hidden) == 10 and hidden["latitude"].notna().all()
    assert hidden.merge(others, on=POINT).empty
    assert set(hidden["address"].str.lower()) == {"a residence hall", "a named place"}


def test_the_halls_share_one_point_that_still_counts_on_maps(study):
    shown, exact = hidden_rows(study), hidden_rows(study, exact=True)
    halls = shown[shown["address"].str.lower() == "a residence hall"]
    assert len(halls) == 9 and len(halls[POINT].drop_duplicates()) == 1
    assert metres_between(*shown[POINT].to_numpy().T, *exact[POINT].to_numpy().T).max() < 710
    assert set(shown["precision"]) == {"shared"} and "shared" not in set(exact["precision"])
    cases = now(study).cases()[:5]
    assert cases["mappable"].all() and cases[POINT].to_numpy().tolist() == shown[POINT][5:].to_numpy().tolist()


def test_no_link_or_nearest_record_leads_to_a_row_that_names_the_building(study):
    ids = [of(study, name)["id"] for name in AT_BUILDINGS]
    links, exact = (table(study, "links", exact=exact).set_index("incident") for exact in (False, True))
    assert "R00006" in set(exact["record"][exact.index.isin(ids)])
    links = links[links.index.isin(ids)]
    assert {"R00001", "R00002", "R00003"} <= set(links["record"]) and "R00006" not in set(links["record"])
    assert links[["place", "metres", "odds"]].isna().all(axis=None)
    assert not hidden_rows(study)["reason"].str.contains("block|corner|away|street").any()
    why = table(study, "unreported").set_index("id")["nearest_record_why_not"][of(study, "n4")["id"]]
    assert "same named place" not in why and " m away" not in why


def test_the_addresses_table_does_not_count_them_at_their_block(study):
    shown, exact = (table(study, "addresses", exact=exact, types=("sexual",))["address"] for exact in (False, True))
    assert "400 block of Birch St" in set(exact) - set(shown)


def test_a_sexual_offence_at_no_building_keeps_its_block(study):
    assert of(study, "n7")[["address", "precision"]].tolist() == ["1300 block of Fir St", "block"]


@pytest.mark.parametrize("typed", ["Farrow Hall", "12 Ines Tarrow Way", "Gorse St & Ines Tarrow"])
def test_a_name_that_a_reviewer_types_is_withheld(study, typed):
    verdict = reviewing.correct(now(study), of(study, "n6")["id"], address=typed, as_typed=True)
    try:
        assert not [name for name in TABLES if name != "labels" and "Tarrow" in table(study, name).to_csv()]
        row = of(study, "n6")
        assert typed not in NAMES or row[["address", *POINT]].equals(of(study, "n1")[["address", *POINT]])
    finally:
        reviewing.undo(now(study), verdict)


def test_a_name_that_a_reviewer_marks_or_types_for_a_story_is_withheld(tmp_path):
    placed = {
        "id": "s2",
        "text": "A woman was raped about 2 a.m. Monday in the 1100 block of Gorse Street, police said.",
    }
    study = rebuilt(grid_town.build(tmp_path, news=NEWS[-1:]), news=[write_stories(tmp_path, [STORY, placed])])
    article = study.articles().index[study.articles()["id"] == "s1"][0]
    (span,) = adding.spans_with(study, article, "Ines Tarrow Lane")
    adding.add_incident(study, article, span, type="sexual")
    reviewing.correct(now(study), of(study, "s2")["id"], address="12 Ada Tarrow Way", as_typed=True)
    assert table(study, "incidents", exact=True)["address"].str.contains("Tarrow").sum() == 2
    assert not [name for name in TABLES if name != "labels" and "Tarrow" in table(study, name).to_csv()]
