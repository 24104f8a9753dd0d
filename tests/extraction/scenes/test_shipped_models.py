"""The shipped scene models on kinds of story that once gave a false row. None of these is a training sentence."""

import pytest

from extraction.article import Article
from extraction.extractor import Extractor


@pytest.fixture(scope="module")
def mentions():
    extractor = Extractor.load()
    return lambda text: extractor.extract([Article("a", "", "2021-06-16", text)])[0].mentions  # a Wednesday


@pytest.mark.parametrize(
    "text",
    [
        'A florist opened Monday at 212 Pell Street.\n\n"The paperwork almost killed me," she said.',
        "A stolen van was recovered Monday in the 300 block of Pell Street, police said.",
        "Burglaries fell in May, police said.\n\nThe figures are posted at police headquarters, 212 Pell Street.",
    ],
)
def test_no_scene(mentions, text):
    assert [mention.role != "incident" for mention in mentions(text)] == [True]


@pytest.mark.parametrize(
    ("told", "wanted"),
    [
        ("Shots were fired Monday in @, but no one was hurt.", "weapons"),
        ("A man is accused of attempted murder for shooting a neighbor Monday in @.", "assault"),
        ("A gunman held up a shop Monday in @ and fled with cash.", "robbery"),
        ("A laptop was stolen from a car Monday in @, police said.", "theft"),
        ("A car was stolen Monday in @, police said.", "vehicle_theft"),
        ("A fire Monday in @ was deliberately set, police said.", "arson"),
    ],
)
def test_types(mentions, told, wanted):
    assert [mention.type for mention in mentions(told.replace("@", "the 300 block of Pell Street"))] == [wanted]


@pytest.mark.parametrize(
    "text",
    [
        "A man was sentenced Monday for a robbery in the 300 block of Pell Street.",
        "A woman reported Monday that she was raped in 2015 in the 300 block of Pell Street.",
    ],
)
def test_a_sequel_does_not_date_the_crime(mentions, text):
    assert [(mention.role, mention.date) for mention in mentions(text)] == [("incident", None)]


@pytest.mark.parametrize("dateline", ["", "MARLOW — "])
def test_the_town_after_an_address_is_the_scenes(mentions, dateline):
    (scene,) = mentions(f"{dateline}A man was robbed Monday in the 300 block of Pell Street in Harwick, police said.")
    assert scene.town == "Harwick"


def test_an_entry_may_list_streets_and_takes_nothing_from_another(mentions):
    found = mentions(
        "Reports from the Marlow, Tarn and Harwick police.\nTHEFTS/BREAK-INS\n"
        "Pell Rd., Osprey Ct., Fenner Ave. and Gull Lane, June 3 to 5. Coins were stolen from unlocked vehicles.\n"
        "Osprey and Gull drives, 2 a.m. June 7. A radio was stolen from a truck. It was found in Eastwick."
    )
    assert [(m.type, str(m.date), m.town) for m in found[:4]] == [("theft", "2021-06-03", None)] * 4
    assert [(m.text, str(m.date)) for m in found[4:]] == [("Osprey and Gull drives", "2021-06-07")]


def test_an_acronym_is_no_town(mentions):
    (scene,) = mentions("A student was robbed Monday in the 300 block of Pell Street in UTC, police said.")
    assert scene.town is None
