from itertools import count

import pytest

from darkfigure.incidents.clues import may_be_no_crime, neighbourhoods_in, people_near
from darkfigure.incidents.merging import merge_scenes
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.incidents.towns import Towns
from darkfigure.linking.status import Decision, withhold_repeats
from extraction.article import Mention
from geo.addresses.parser import parse_address

_mentions = count()


def scene(article, address, day=100, type="assault", **fields):
    fields = {"day": day, "first_day": day, "last_day": day, "published": 101 if day is None else day + 1} | fields
    return Scene(
        mention=next(_mentions), article=article, address=parse_address(address), location=None, type=type, **fields
    )


def groups(*scenes):
    return sorted(sorted(scenes.index(one) for one in incident.scenes) for incident in merge_scenes(scenes))


def test_repeated_mentions_merge_and_a_round_up_splits():
    found = groups(
        scene(0, "400 block of Alder Street", minute=60),
        scene(0, "Alder Street"),
        scene(0, "500 block of Alder Street", minute=900),
        scene(0, "900 block of Birch Road"),
    )
    assert found in ([[0, 1], [2], [3]], [[0], [1, 2], [3]])


def test_a_follow_up_joins_and_a_death_changes_the_type():
    stories = [scene(0, "412 Alder St"), scene(1, "400 block of Alder", type="homicide", published=104)]
    stories.append(scene(2, "400 block of Alder Street", day=None, type="homicide", published=700))
    (incident,) = merge_scenes(stories)
    assert (incident.type, incident.dated.day, incident.type_confidence) == ("homicide", 100, 1.0)


def test_a_late_copy_joins_though_its_weekday_resolved_differently():
    assert groups(scene(0, "400 Alder St", passage=7), scene(1, "400 Alder St", day=107, passage=7)) == [[0, 1]]


@pytest.mark.parametrize("other", [{"day": 107}, {"type": "burglary"}, {"minute": 1300}])
def test_one_block_can_have_two_incidents(other):
    assert groups(scene(0, "400 Alder St", minute=60), scene(1, "400 Alder St", **other)) == [[0], [1]]


def test_a_shared_name_does_not_join_two_places():
    victim = frozenset({1})
    assert groups(scene(0, "400 Alder St", people=victim), scene(1, "90 Birch Rd", people=victim)) == [[0], [1]]


def test_a_story_that_names_two_places_gives_one_row():
    incidents = [Incident([scene(0, "400 Alder St")]), Incident([scene(0, "90 Birch Rd", scene_probability=0.8)])]
    decisions = [Decision("unreported", ""), Decision("unreported", "")]
    withhold_repeats(incidents, decisions, among=len(incidents))
    assert [decision.status for decision in decisions] == ["unreported", "unclear"]

    decisions = [Decision("matched", "", (5,)), Decision("unreported", "")]
    withhold_repeats(incidents, decisions, among=len(incidents))
    assert (decisions[1].status, decisions[1].rows) == ("possible", (5,))


def test_a_name_whose_stories_find_their_records_is_part_of_the_town():
    towns = Towns("St. Marlow, VA")
    names = ["Saint Marlow", "Old Quarter", "Old Quarter", "Nibbleton"]
    incidents = [Incident([scene(0, "400 Alder St", town=name)]) for name in names]
    towns.learn(incidents, {1, 2})
    assert [towns.other_town(incident) for incident in incidents] == [None, None, None, "Nibbleton"]


def test_clues_are_people_with_an_age_and_names_called_neighbourhoods():
    def people(text):
        mention = Mention(
            start=0, end=1, text="", sentence_start=0, sentence_end=1, role="incident", scene_probability=1
        )
        return people_near(text, [mention])[0]

    assert people("Sample Q. Victim, 31, was hurt") == people("They named 31-year-old Sample Victim today") != []
    assert people("Chief Sample Officer said so") == []
    assert neighbourhoods_in("in the Old\nQuarter neighborhood, a quiet neighborhood") == ["Old Quarter"]


@pytest.mark.parametrize(
    ("text", "scenes", "doubtful"),
    [
        ("Officers searched a house on Alder Street. Nobody was in.", 5, True),
        ("A man was robbed on Alder Street. It proved a hoax.", 1, True),
        ("A man was robbed on Alder Street. Another call was a hoax.", 5, False),
        ("A man was robbed on Alder Street. Officers searched for hours.", 1, False),
    ],
)
def test_a_story_can_say_that_there_was_no_crime_at_a_place(text, scenes, doubtful):
    end = text.index(".")
    mention = Mention(start=0, end=1, text="", sentence_start=0, sentence_end=end, role="incident", scene_probability=1)
    assert may_be_no_crime(text, mention, scenes=scenes) is doubtful
