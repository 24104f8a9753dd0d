"""The type, subtype, weapon and victims of a scene, from the shipped models. None of these is a training sentence."""

import pytest

from extraction.article import Article, Victim
from extraction.extractor import Extractor
from extraction.scenes.account import Report
from extraction.scenes.boilerplate import Boilerplate
from extraction.scenes.document import Document
from extraction.scenes.victims import Person, distinct, people_in

PLACE = "300 block of Pell Street"
HELPLINES = (
    "\n\nIf you have been raped, help is available from the sexual assault hotline. Survivors of sexual violence may "
    "talk to a confidential advocate. Sexual assault is never the fault of the survivor."
)


@pytest.fixture(scope="module")
def scenes():
    extractor = Extractor.load()

    def read(text, title=""):
        (found,) = extractor.extract([Article("a", title, "2021-06-16", text.replace("@", PLACE))])
        return [mention for mention in found.mentions if mention.role == "incident"]

    return read


@pytest.mark.parametrize(
    ("told", "wanted"),
    [
        ("Police are investigating a robbery Monday in the @.", "robbery"),
        ("Police said a student was attacked Monday in the @.", "assault"),
        ("Someone broke into a house in the @ on Monday and took a television, police said.", "burglary"),
    ],
)
def test_a_footer_changes_nothing(scenes, told, wanted):
    (bare,), (with_footer,) = scenes(told), scenes(told + HELPLINES)
    assert (with_footer.type, with_footer.subtype) == (wanted, bare.subtype)
    assert with_footer.type_probability == pytest.approx(bare.type_probability, abs=0.02)


@pytest.mark.parametrize(
    ("offence", "wanted"),
    [("Fondling", "sexual"), ("Auto Theft", "vehicle_theft"), ("Arson", "arson"), ("Strong Arm Robbery", "robbery")],
)
def test_a_headline_or_labelled_line_gives_the_type(scenes, offence, wanted):
    told = "Police were told of an incident that occurred Monday night in the @."
    assert [scene.type for scene in scenes(told, f"Warning: {offence}")] == [wanted]
    assert [scene.type for scene in scenes(f"Offense: {offence}\nCase: 8812\nStatus: Open\nShift: Night\n{told}")] == [
        wanted
    ]


@pytest.mark.parametrize("entry", ["Offense: {}\nLocation: {}\n", "Location: {1}\nOffense: {0}\n"])
def test_each_entry_of_a_log_has_its_own_offence_line(entry):
    text = entry.format("Arson", "12 Pell Street") + entry.format("Theft", "14 Gull Street")
    spans = [(text.index(number), text.index(number) + 14) for number in ("12", "14")]
    document = Document(Article("a", "", None, text), text, spans)
    report = Report(document, *Boilerplate().find([document]))
    assert [report.offence(place) for place in report.places] == [["arson"], ["theft"]]


@pytest.mark.parametrize(
    ("told", "wanted"),
    [
        ("A jogger was raped Monday in the @, police said.", "rape"),
        ("Police are investigating a criminal sexual assault Monday in the @.", "rape"),
        ("A man groped a shopper Monday in the @, police said.", "fondling"),
        ("A man exposed himself to a mail carrier Monday in the @, police said.", "exposure"),
        ("A nurse was sexually assaulted Monday in the @, police said.", None),
        ("A teacher was carjacked Monday in the @, police said.", "carjacking"),
        ("A teacher was robbed Monday in the @, police said.", None),
    ],
)
def test_subtypes(scenes, told, wanted):
    assert [scene.subtype for scene in scenes(told)] == [wanted]


@pytest.mark.parametrize(
    ("told", "wanted"),
    [
        ("A cook was shot in the hip Monday in the @, police said.", ("shooting", "gun", True)),
        ("Police are investigating a shooting in the @.", ("shooting", "gun", None)),
        ("A cook was stabbed Monday in the @, police said.", ("stabbing", "knife", True)),
        ("A cook was punched and kicked Monday in the @, police said.", ("unarmed", "none", False)),
        ("A cook was hit with a crowbar in an attack Monday in the @, police said.", ("armed", "other", False)),
        ("A cook was assaulted Monday in the @, police said.", (None, None, None)),
        ("A cook was robbed at gunpoint Monday in the @, police said.", (None, "gun", False)),
        ("Shots were fired Monday in the @, but no one was hurt.", (None, "gun", False)),
        ("Police are investigating a fatal shooting in the @.", ("shooting", "gun", True)),
    ],
)
def test_weapons_and_hits(scenes, told, wanted):
    assert [(scene.subtype, scene.weapon, scene.hit) for scene in scenes(told)] == [wanted]


def test_a_suspect_is_no_victim(scenes):
    (scene,) = scenes(
        "A woman was shot Monday in the @. The 34-year-old was taken to a hospital. "
        "Police arrested a 51-year-old man and charged him with assault."
    )
    assert scene.victims == [Victim(34, "f")]


def test_each_scene_of_a_round_up_has_its_own_victim_and_outcome(scenes):
    killing, wounding = scenes(
        "One person was killed and another wounded in shootings Monday.\n\n"
        "A 44-year-old man was shot in the @. He died at a hospital.\n\n"
        "Later, a 19-year-old woman was shot in the 900 block of Gull Road. She is in good condition."
    )
    assert (killing.victims, wounding.victims) == ([Victim(44, "m")], [Victim(19, "f")])
    assert killing.death_probability > 0.8 > 0.2 > wounding.death_probability


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a 23-year-old Marlow man", [(23, "m")]),
        ("Pia Lorne, 41, and a boy", [(41, None), (None, "m")]),
        ("a nine-month-old girl", [(0, "f")]),
        ("a 22-month-old girl", [(1, "f")]),
        ("aged 20 to 25 years old", []),
        ("on Monday, 12 people left", []),
    ],
)
def test_people(text, wanted):
    assert [(person.age, person.sex) for person in people_in(text, 0, len(text))] == wanted


def test_one_victim_named_twice_is_counted_once():
    people = [Person(0, 1, None, "m"), Person(2, 3, 23, None), Person(4, 5, 23, "m"), Person(6, 7, 30, "f")]
    assert distinct(people) == [Victim(23, "m"), Victim(30, "f")]


@pytest.mark.parametrize(
    ("told", "wanted"),
    [
        ("A stray bullet wounded a 6-year-old girl Monday in the @.", "assault"),
        ("A cook was shot in the foot Monday in the @, near where his uncle was killed. He will recover.", "assault"),
        ("Two cooks stood in the @ on Monday when a man opened fire. One was hit in the back and died.", "homicide"),
        ("Someone smashed the window of a van Monday in the @ and took a toolbox.", "theft"),
        ("Someone pried open the door of a bakery Monday in the @ and stole the till.", "burglary"),
    ],
)
def test_the_outcome_decides_the_type(scenes, told, wanted):
    assert [scene.type for scene in scenes(told)] == [wanted]
