from darkfigure.incidents.clues import people_near
from extraction.article import Mention


def people(text):
    mention = Mention(start=0, end=1, text="", sentence_start=0, sentence_end=1, role="incident", scene_probability=1)
    return people_near(text, [mention])[0]


def test_people_are_those_named_with_an_age():
    assert people("Sample Q. Victim, 31, was hurt") == people("They named 31-year-old Sample Victim today") != []
    assert people("Chief Sample Officer said so") == []
