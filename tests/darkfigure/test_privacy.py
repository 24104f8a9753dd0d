import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from darkfigure.privacy import blank_units, hide_house_numbers, hide_in_name, hide_units, safe_link

numbers = st.integers(1, 99999).filter(lambda number: number % 100).map(str)
streets = st.sampled_from(
    [
        "Alder St",
        "N. Alder",
        "West 9th Street",
        "Old Quarry Mill Rd.",
        "O'Dell Ave",
        "Peña Blvd",
        "Broadway",
        "Avenue K",
    ]
)
tails = st.sampled_from(["", "B", "-A", " 1/2", "½", ","])
leads = st.sampled_from(["", "Man shot at ", "(", "Fire, ", "near:", "2 hurt on "])
units = st.builds(
    "{}{}".format,
    st.sampled_from(["Apt ", "Apt. ", "apt", "Apartment No. ", "Unit ", "unit #", "#", "# ", "Suite ", "Rm. "]),
    st.sampled_from(["7", "77B", "B77", "7-C", "Q", "7707"]),
).filter(lambda unit: unit not in ("aptQ", "aptB77"))
cases = st.sampled_from([str, str.upper, str.lower])


@given(leads, numbers, tails, streets, cases)
def test_a_house_number_is_hidden_in_any_sentence(lead, number, tail, street, case):
    hidden = hide_house_numbers(case(f"{lead}{number}{tail} {street} today"))
    assert hidden.startswith(case(lead) + f"{number[:-2]}XX")


@given(numbers, streets, st.sampled_from(["-", "_", "+", "%20"]))
def test_a_link_that_spells_an_address_keeps_only_its_site(number, street, gap):
    slug = gap.join(f"shot at {number} {street}".lower().replace(".", "").split())
    assert safe_link(f"https://paper.example/2020/06/{slug}.html") == "https://paper.example"


@given(units, st.sampled_from([", ", " "]))
def test_a_unit_is_hidden_even_where_houses_are_shown(unit, gap):
    text = f"at 12 Alder St{gap}{unit} on Monday"
    assert hide_units(text) == "at 12 Alder St on Monday"
    assert len(blank_units(text)) == len(text) and not re.search("[7Q]", blank_units(text))


@given(st.text(st.sampled_from("0123456789 -.,#/aptSt XN½°'&é\n")) | st.text(), st.sets(st.integers(0, 999)))
def test_any_text_is_accepted_and_blanking_keeps_offsets(text, known):
    assert len(hide_house_numbers(text, known)) <= 2 * len(text)
    assert text.startswith(safe_link(text, known))
    assert len(blank_units(text)) == len(text)


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("1221-1223 Alder St", "12XX-12XX Alder St"),
        ("1221 and 1223 Alder St", "12XX and 12XX Alder St"),
        ("1,221 Alder St", "12XX Alder St"),
        ("Shooting at 1221 Alder", "Shooting at 12XX Alder"),
        ("the 1221 block of Alder St", "the 12XX block of Alder St"),
        ("1221AlderSt.txt", "12XXAlderSt.txt"),
        ("house no. 1221", "house no. 12XX"),
        ("POINT (-87.01234 47.51234)", "POINT (-87.01 47.51)"),
        ("47,51234", "47,51"),
        ("47°30'44.4\"N", "47°30'N"),
    ],
)
def test_other_ways_to_give_a_place(text, hidden):
    assert hide_house_numbers(text) == hidden


@pytest.mark.parametrize(
    "text",
    [
        "3 shot in 1200 block of Alder St",
        "Man, 24, killed on 14th Street",
        "Robbed at 9 P.M. of $1,500",
        "O&#39;Dell trial opens",
        "See case #1234 and #2020-001234",
        "United States v. Steele",
        "Apartment fire on 2020-06-10",
    ],
)
def test_other_numbers_stay(text):
    assert hide_house_numbers(text) == text


def test_known_houses_are_hidden_without_their_street():
    assert hide_house_numbers("She lived in 1221", {1221}) == "She lived in 12XX"
    assert hide_in_name("2020-1221-alder", {1221}) == "2020-12XX-alder"
    assert safe_link("https://paper.example/map?no=1221", {1221}) == "https://paper.example"
    dated = "https://paper.example/2020/06/10/robbery"
    assert safe_link(f"{dated}#:~:text=She%20said", {10, 2020}) == dated


@pytest.mark.parametrize("piece", ["1 ", "1", " ", "apt ", "1 a ", "#", "1-", "1.", "1 and "])
def test_long_repetitive_text_takes_little_time(piece):
    started = time.process_time()
    hide_house_numbers("1" + piece * 10_000)
    assert time.process_time() - started < 2


@pytest.mark.parametrize("text", ["1221alderterrace.txt", "Alder Court, No. 1221"])
def test_every_common_suffix_shows_a_house(text):
    assert "1221" not in hide_house_numbers(text)
