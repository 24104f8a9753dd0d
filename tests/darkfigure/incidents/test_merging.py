from itertools import count

import pytest

from darkfigure.incidents.merging import merge_scenes
from darkfigure.incidents.scenes import Scene
from extraction.article import CaseNumber, Victim
from geo.addresses.parser import parse_address

_mentions = count(step=2)


def scene(article, address, day=100, type="assault", **fields):
    fields = {"day": day, "first_day": day, "last_day": day, "published": 101 if day is None else day + 1} | fields
    parsed = parse_address(address) if address else None
    return Scene(mention=next(_mentions), article=article, address=parsed, location=None, type=type, **fields)


def groups(*scenes):
    return sorted(sorted(scenes.index(one) for one in incident.scenes) for incident in merge_scenes(scenes))


def test_repeated_mentions_merge_and_a_round_up_splits():
    found = groups(
        scene(0, "400 block of Alder Street", minute=60),
        scene(0, "Alder Street"),
        scene(0, "500 block of Alder Street", minute=900),
        scene(0, "900 block of Birch Road", minute=1200),
    )
    assert found in ([[0, 1], [2], [3]], [[0], [1, 2], [3]])


def test_a_round_up_with_no_hours_splits_too():
    streets = "Alder", "Birch", "Cedar", "Dogwood"
    assert len(groups(*(scene(0, f"400 {name} St", scene_probability=0.8) for name in streets))) == 4


def test_a_second_place_in_a_story_is_no_second_incident():
    assert groups(scene(0, "400 Alder St"), scene(0, "600 Alder St", scene_probability=0.7)) == [[0, 1]]


def test_a_second_place_that_stays_apart_is_in_doubt():
    first, second = merge_scenes([scene(0, "400 Alder St"), scene(0, "90 Birch Rd", type="robbery")])
    assert first.repeat_probability == 0 < second.repeat_probability


def test_a_follow_up_joins_and_a_death_changes_the_type():
    stories = [scene(0, "412 Alder St"), scene(1, "400 block of Alder", type="homicide", published=104)]
    stories.append(scene(2, "400 block of Alder Street", day=None, type="homicide", published=130))
    (incident,) = merge_scenes(stories)
    assert (incident.type, incident.dated.day, incident.type_probability) == ("homicide", 100, 1.0)


def test_a_late_copy_joins_though_its_weekday_resolved_differently():
    assert groups(scene(0, "400 Alder St", passage=7), scene(1, "400 Alder St", day=107, passage=7)) == [[0, 1]]


@pytest.mark.parametrize("other", [{"day": 107}, {"type": "burglary", "minute": 1300}, {"day": 101, "minute": 700}])
def test_one_block_can_have_two_incidents(other):
    assert groups(scene(0, "400 Alder St", minute=60), scene(1, "400 Alder St", **other)) == [[0], [1]]


def test_a_shared_name_does_not_join_two_places():
    victim = frozenset({1})
    assert groups(scene(0, "400 Alder St", people=victim), scene(1, "90 Birch Rd", day=160, people=victim)) == [
        [0],
        [1],
    ]


@pytest.mark.parametrize(
    ("first", "second", "incidents"),
    [
        ({}, {}, 1),
        ({"victims": [Victim(19, "f")]}, {"victims": [Victim(19, "f")]}, 1),
        ({"victims": [Victim(19, "f")]}, {"victims": [Victim(23, "m")]}, 2),
        ({"case_numbers": [CaseNumber("24-0011")]}, {"case_numbers": [CaseNumber("24-0012")]}, 2),
        ({}, {"day": 130}, 2),
        ({}, {"day": None, "published": 140}, 2),
    ],
)
def test_different_victims_in_one_hall_are_different_incidents(first, second, incidents):
    told = (scene(at, "", type="sexual", place="Linnet Hall", **own) for at, own in enumerate([first, second]))
    assert len(groups(*told)) == incidents


def test_a_later_story_that_calls_the_report_unfounded_has_the_last_word():
    (incident,) = merge_scenes([scene(0, "400 Alder St"), scene(1, "400 Alder St", event="unfounded", published=105)])
    assert incident.event == "unfounded"
