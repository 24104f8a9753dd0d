import pytest

from darkfigure.exports.catalogue import export_table
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from darkfigure.views.filing import filed_differently, how_it_was_filed, readable_incidents
from tests.reviewing import DAY, now, of, small_study

# What the story tells, the offence recorded, and how the two agree.
CASES = [
    ("carjacking", "Motor Vehicle Theft", "other_type"),
    ("carjacking", "Motor Vehicle Theft", "other_type"),
    ("carjacking", "Robbery", "same_type"),
    ("rape", "Injured Person", "catch_all"),
    ("rape", "Fondling", "other_subtype"),
    ("burglary", "Aggravated Assault; Burglary", "among_charges"),
    ("burglary", "Burglary", "same_type"),
]
PLACES = [f"{block}21 {street} St" for street in ("Alder", "Ivy") for block in (2, 7, 12, 17)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    news = [(DAY, told, place) for (told, _, _), place in zip(CASES, PLACES, strict=False)]
    police = [(f"{DAY} 09:30", offence, place) for (_, offence, _), place in zip(CASES, PLACES, strict=False)]
    study = small_study(tmp_path_factory.mktemp("filing"), [*news, (DAY, "robbery", "1021 Elder St")], police)
    for row in range(len(CASES)):
        reviewing.link(now(study), of(study, f"n{row + 1}")["id"], row)
    return now(study)


def test_each_matched_incident_is_set_beside_its_offence(study):
    rows = export_table(study, "filed_incidents", Filters()).sort_values("record")
    assert rows[["offence", "filed"]].to_numpy().tolist() == [[offence, filed] for _, offence, filed in CASES]
    assert readable_incidents(rows)["Address"].iloc[0] == "200 block of Alder St"


def test_the_table_leads_with_the_commonest_difference_and_names_its_rows(study):
    pairs = export_table(study, "filing", Filters())
    finding = how_it_was_filed(pairs)
    assert finding.sentence.startswith("Of the 7 news incidents with a police record, 4 (57%) were filed as something")
    assert finding.table.iloc[0].tolist() == ["Robbery (carjacking)", "Motor Vehicle Theft", "As another type", 2, 67]
    assert set(pairs["ids"][0]) == {of(study, name)["id"] for name in ("n1", "n2")}
    assert finding.chart.to_dict()
    assert "first 2 of 6 lines" in how_it_was_filed(pairs, most=2).cautions[-1]


def test_a_report_lists_only_the_incidents_that_differ(study):
    (finding,) = filed_differently(export_table(study, "filed_incidents", Filters()), most=9)
    assert sorted(finding.table["Record"]) == ["R00001", "R00002", "R00004", "R00005"]
    assert filed_differently(export_table(study, "filed_incidents", Filters(types=("burglary",))), most=9) == []


def test_filters_apply_to_the_story_and_not_to_the_record(study):
    assert export_table(study, "filing", Filters(types=("robbery",)))["incidents"].tolist() == [2, 1]
    assert how_it_was_filed(export_table(study, "filing", Filters(types=("vehicle_theft",)))).too_few
    assert "none was filed as" in how_it_was_filed(export_table(study, "filing", Filters(types=("burglary",)))).sentence
