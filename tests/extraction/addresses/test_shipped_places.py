"""What the shipped models make of addresses, named places and their roles."""

import pytest

from extraction.article import Article
from extraction.extractor import Extractor
from extraction.places.study_names import NO_NAMES, StudyNames
from extraction.text import tidy
from geo.addresses.parser import parse_address


@pytest.fixture(scope="module")
def extractor():
    return Extractor.load()


@pytest.fixture(scope="module")
def scenes(extractor):
    def read(text, title="", names=NO_NAMES):
        (found,) = extractor.extract([Article("a", title, "2019-03-08", text)], names)
        return [one.text for one in (*found.mentions, *found.places) if one.role == "incident"]

    return read


@pytest.mark.parametrize(
    ("marked", "label"),
    [
        ("A man was stabbed in the [2300 block of Fenner Street, SE] on Monday.", "2300 block of Fenner St SE"),
        ("Carjacking in the [400blk of Osprey Ave] at 2210 hrs.", "400 block of Osprey Ave"),
        ("A stabbing occurred in the [3100 B/O Fenner Rd] on Monday.", "3100 block of Fenner Rd"),
        ("Thieves entered [22 and 24 Osprey Lane] on Monday.", "22 Osprey Ln"),
        ("A man was robbed on [Fenner Road just south of Osprey Drive] on Monday.", "Fenner Rd & Osprey Dr"),
        (
            "A man was shot in the [5200 block of Pell Road], between Osprey and Fenner streets.",
            "5200 block of Pell Rd",
        ),
        ("A man was shot near [1350 S. 300 West] on Monday.", "1350 S 300 West"),
        ("A man was robbed at [W156 N11340 Fenner Road] on Monday.", "11340 Fenner Rd"),
        ("A man was robbed on [Fen-\nner Street] on Monday.", "Fenner St"),
        ("A robbery occurred at [Fenner St/Osprey Ave] today. The suspect fled N/B Pell St.", "Fenner St & Osprey Ave"),
        ("Offense: Robbery\nLocation: [Fenner and Osprey]\nTime: 9 p.m.", "Fenner & Osprey"),
    ],
)
def test_each_form_of_address_is_one_scene(scenes, marked, label):
    written = marked.partition("[")[2].partition("]")[0]
    assert scenes(marked.replace("[", "").replace("]", "")) == [written]
    assert parse_address(tidy(written)).label(exact=True) == label


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Type: Burglary\nBuilding: Fenner Hall\nDetails: A thief entered an office.", ["Fenner Hall"]),
        ("A woman was fondled in Osprey Library on Monday. She went to Pell Memorial Hospital.", ["Osprey Library"]),
        ("A man was robbed in Fenner Park on Monday. Officers arrested a suspect at Osprey Station.", ["Fenner Park"]),
        ("A student was robbed on Pell Road on Monday.\nCampus Police\n40 Fenner Street\n555-0199", ["Pell Road"]),
        ("Mourners held a vigil in Fenner Park for a man who was killed on Pell Road.", ["Pell Road"]),
    ],
)
def test_only_the_crimes_own_place_is_a_scene(scenes, text, wanted):
    assert scenes(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "The stabbing happened at Dorran's house on Monday night. Lew Dorran, 41, is in hospital.",
        "A neighbor began shooting at Ines Calloway on Monday, police said. Calloway, 33, was hit in the arm.",
        "A woman was beaten and robbed inside Tamsin's third-floor apartment on Monday. Tamsin said she knew the man.",
    ],
)
def test_a_victim_or_a_home_that_bears_their_name_is_no_place(scenes, text):
    assert scenes(text) == []


def test_a_business_that_bears_a_name_is_a_place(scenes):
    assert scenes("A man was stabbed at Dorran's bar on Monday night, police said.") == ["Dorran's bar"]


def test_a_listing_is_no_scene(scenes):
    text = "The noodles are made by hand, and the broth takes two days.\n212 Fenner Street, (555) 010-0123"
    assert scenes(text, "A noodle bar opens downtown") == []


def test_a_street_with_no_suffix_is_found_if_the_study_knows_it(scenes):
    names = StudyNames(streets=frozenset({"WEXFORD"}))
    assert scenes("A student was attacked on Wexford last night.", names=names) == ["Wexford"]


def test_a_streets_bare_name_is_not_short_for_a_place(scenes):
    text = "A student was robbed at Wexford last night."
    assert scenes(text, names=StudyNames(places=("Wexford Annex",))) == ["Wexford"]
    assert scenes(text, names=StudyNames(places=("Wexford Annex",), streets=frozenset({"WEXFORD"}))) == []


@pytest.mark.parametrize("deed", ["A sophomore was drugged", "A man secretly filmed a lecturer", "A nurse was stalked"])
def test_offences_that_crime_news_seldom_tells_have_a_scene(scenes, deed):
    assert scenes(f"{deed} inside the Fenner Center on Monday, police said.") == ["Fenner Center"]


def test_the_place_models_keep_their_true_valued_features(extractor):
    assert "before address True" in extractor.place_names.rows["facts"]
    assert "address of the spot [True]" in extractor.place_roles.rows["name"]


def test_a_street_with_no_suffix_is_found_if_the_story_gives_it_in_full(extractor):
    text = "Wexford Avenue has few lamps. Students say that they hurry along Wexford after dark."
    (found,) = extractor.extract([Article("a", "", None, text)])
    assert [one.text for one in found.mentions] == ["Wexford Avenue", "Wexford"]
