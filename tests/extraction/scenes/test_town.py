"""The town, force and case numbers of a scene, from the shipped models. None of these is a training sentence."""

import pytest

from extraction.article import Article, CaseNumber
from extraction.extractor import Extractor
from extraction.scenes.case import quoted_numbers


@pytest.fixture(scope="module")
def scenes():
    extractor = Extractor.load()

    def read(text, title=""):
        article = Article("a", title, "2021-06-16", text.replace("@", "in the 300 block of Pell Street"))
        return [mention for mention in extractor.extract([article])[0].mentions if mention.role == "incident"]

    return read


@pytest.mark.parametrize(
    ("title", "text", "town"),
    [
        ("", "A nurse from Dayton was stabbed in Tucson on Monday. Officers there found her @.", "Tucson"),
        ("", "A Peoria man was fatally shot Monday in north suburban Skokie.\nOfficers found him @.", "Skokie"),
        ("Waynesboro robbery leaves clerk shaken", "A gunman robbed a shop Monday @.", "Waynesboro"),
        ("", "SALEM, Ore. — A cook was shot Monday @.", "Salem, OR"),
        ("", "A cook was shot Monday @, Owasso police said.", "Owasso"),
        ("Loudoun County crime log", "THEFTS\nPell St., 300 block, June 4. A rake was stolen.", "Loudoun County"),
        ("", "A cook was shot Monday @, police said. The shooting happened in a different county.", "another county"),
    ],
)
def test_a_town_is_read_wherever_the_story_gives_it(scenes, title, text, town):
    assert [scene.town for scene in scenes(text, title)] == [town]


@pytest.mark.parametrize(
    "rest",
    [
        ". State troopers have the case.",
        ". Metropolitan police want witnesses to call.",
        ", Juniper Run Apartments.",
        " in Shopmart.",
        ". County police have the case.",
        ".\nDale Fennick (police photo)",
        ".\nTips:\nWUPD (555) 010-0177",
        ". The Crime Busters police hotline takes tips.",
        ". He was treated at a hospital in Evanston.",
        ". The victim, Dale Jackson of Dolton, was not hurt.",
    ],
)
def test_other_names_are_not_the_scenes_town(scenes, rest):
    assert [scene.town for scene in scenes(f"A cook was robbed Monday @{rest}")] == [None]


def test_the_force_is_the_one_with_the_case(scenes):
    (scene,) = scenes("Owasso police are investigating a robbery Monday @. Tulsa County deputies helped to search.")
    assert scene.force == "Owasso police"


def test_each_scene_has_its_own_case_number_with_its_force(scenes):
    found = scenes(
        "A cook was robbed Monday @. Owasso police case #21-4410.\n"
        "A florist was stabbed Tuesday in the 900 block of Gull Road. Report number 21-4522."
    )
    assert [scene.case_numbers for scene in found] == [
        [CaseNumber("21-4410", "Owasso police")],
        [CaseNumber("21-4522")],
    ]


def test_a_long_roundup_gives_each_scene_its_own_number_and_a_force_named_near_it(scenes):
    forces = [f"{first}{last} police" for first in ("Tarn", "Pell", "Gull", "Orr") for last in "abcdefghij"]
    found = scenes(
        "\n".join(
            f"A cook was robbed Monday in the {at + 1}00 block of Pell Street, {force} said. Case #21-44{at:02}."
            for at, force in enumerate(forces)
        )
    )
    assert [[case.number for case in scene.case_numbers] for scene in found] == [[f"21-44{at:02}"] for at in range(40)]
    assert all(abs(forces.index(scene.force) - at) < 20 for at, scene in enumerate(found))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("CCN: 21-044-123", ["21-044-123"]),
        ("(RD# JE204417)", ["JE204417"]),
        ("cases 2021-4410 and 2021-4411", ["2021-4410", "2021-4411"]),
        ("To report 555-010-0177", []),
        ("Incident: 6-14-2021", []),
        ("court case 21-CF-1042", []),
    ],
)
def test_quoted_numbers(text, numbers):
    assert [one.number for one in quoted_numbers(text)] == numbers
