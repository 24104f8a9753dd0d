import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geo.addresses.address import Address, Street, from_stored_forms, stored_form
from geo.addresses.parser import parse_address, parse_street

SPELLINGS = {
    "3600 block of N Alder Ave": [
        "036XX N ALDER AVE",
        "in the 3600 block of North Alder Avenue",
        "3600-block of N. Alder Ave.",
        "3600 BLK N ALDER AV",
        "3600-3699 N Alder Ave",
        "3600 - 3621 BLOCK OF N ALDER AVENUE",
        "N. Alder Ave., 3600 block, 10:28 p.m.",
        "3,600 block of\nNorth Alder\r\nAvenue in Marlow",
        "36 hundred block of N Alder Ave",
        "3600 and 3700 blocks of N Alder Ave",
    ],
    "0 block of Alder St": [
        "0000X ALDER ST",
        "unit block of Alder Street",
        "the first block of Alder St.",
        "Alder St., 1-99 block",
        "Alder St., unit block",
        "XX ALDER ST",
    ],
    "400 block of Alder St N": ["Alder St. N., 400 block", "4XX ALDER ST N", "400 block Alder Street, North"],
    "159 Quarry Ln": [
        "159 Quarry Lane, Apt. 4",
        "159 QUARRY LN #4B",
        "159B Quarry Ln",
        "159 1/2 Quarry Lane",
        "159 B QUARRY LN",
        "159 QUARRY LN 4B",
        "159 Quarry Lane West Marlow CT 06101",
        "159 Quarry Ln St Marlow",
        "Apt 4, 159 Quarry Lane",
        "Marlow Diner, 159 Quarry Lane",
        "MARLOW DINER 159 QUARRY LN SUITE 200",
        "159-161 Quarry Lane",
    ],
    "Alder St & Birch St": [
        "Alder and Birch streets",
        "ALDER ST/BIRCH ST",
        "ALDER ST \\ BIRCH ST",
        "Alder St. at Birch St.",
        "Alder Street, near Birch Street",
        "ALDER ST @ BIRCH ST",
        "the corner of Alder & Birch Sts.",
        "Alder Street just north of Birch Street",
        "ALDER ST & BIRCH ST\nMARLOW  MA 02125\nUNITED",
    ],
    "Alder St between 4th St and 5th St": ["on Alder Street between Fourth and 5th streets"],
    "14th St NW & U St NW": ["14th and U streets NW", "14 ST NW / U ST N.W."],
    "63rd & Birch": ["63rd and Birch"],
    "10 1/2 St NW": ["10 1/2 ST NW", "10½ Street Northwest", "10th 1/2 St. N.W."],
    "600 10 1/2 St NW": ["600 10 1/2 ST NW"],
    "7 1/2 St SW & Birch St": ["7 1/2 ST SW/BIRCH ST"],
    "2450 N St NW": ["2450 N ST NW", "2450 N Street, N.W."],
    "South St": ["South Street"],
    "100 W North Ave": ["100 West North Avenue"],
    "W North": ["West North"],
    "Avenue L": ["Avenue L", "Ave. L"],
    "100 S Avenue N": ["100 S AVENUE N", "100 South Avenue N"],
    "21st Pl": ["Twenty-first Place", "021ST PL", "21 PL"],
    "W 42nd St": ["W 42 ST", "West 42d Street"],
    "12 Court St": ["12 Court Street"],
    "100 Saint Alder Pl": ["100 ST ALDER PL", "100 Saint Alder Place"],
    "100 S Saint Alder": ["100 S. St. Alder"],
    "Route 29": ["Route 29", "U.S. 29", "US Hwy 29", "Rt. 29", "State Route 29", "northbound Highway 29"],
    "4100 Route 29 N": ["4100 US-29 North"],
    "Route 250 Byp": ["250 BYPASS", "U.S. 250 Bypass"],
    "I-64": ["Interstate 64", "I-64 MILE MARKER 12", "I64"],
    "Route 5 & Route 301": ["Route 5 and Route 301"],
    "8 Mile Rd": ["Eight Mile Road", "8 Mile Rd"],
    "S Martin Luther King Dr": ["S DR MARTIN LUTHER KING JR DR", "South Martin Luther King, Jr. Drive", "S. MLK Dr."],
    "Alder St Ext": ["Alder Street Extended", "ALDER EXT ST"],
    "5th Street Station Pkwy": ["5TH ST STATION PARKWAY"],
    "2106 W 4750 South": ["2106 W. 4750 South", "2106 West 4750 S"],
    "1300 block of N Birch": ["1300th block of North Birch"],
    "200 15th St NW": ["200 (cons) 15TH ST NW", "200 of 15th St. NW"],
    "600 7 1/2 St": ["600 71/2 ST", "600 7-1/2 St"],
    "I-39 & Alder Rd": ["Interstate 39/90 near Alder Road"],
    "400 block of E 71st St": ["400 East block of 71st Street", "400 block of East 71st Street on the South Side"],
    "975 Broadway": ["Marlow Diner 975 Broadway"],
    "Alder St & N Birch St": ["ALDER ST / 117 N BIRCH ST"],
    "100 block of Alder St": ["100 BLOCK 117 ALDER ST"],
    "Pena Blvd": ["Peña Boulevard"],
    "S 31st St": ["S31st St", "S31ST ST", "S31 ST", "South 31stSt", "South Thirty-\nfirst Street", "S 31 STREET"],
    "125th St": ["One Hundred Twenty-Fifth Street"],
    "800 block of Garnet Ave": [
        "800blk Garnet Ave",
        "800BLOCK OF GARNET AV",
        "800 b/o Garnet Ave.",
        "800b/o Garnet Ave.",
        "800 block of Gar-\nnet Ave-\r\nnue",
        "800 block of Gar\xadnet Avenue",
    ],
    "Heron Pl SE": ["Heron Place, Southeast", "Heron Pl., S.E.", "Heron Place, South East", "Heron Pl S. E."],
    "212 Tanner St": [
        "212 and 214 Tanner Street",
        "212, 214 and 220 Tanner St.",
        "212 & 214 TANNER ST",
        "Larch Annex at 212 Tanner St",
        "212 Tanner St; Larch Hall",
    ],
    "12th St & 13th St": ["12 and 13 streets"],
    "Tanner Blvd & Larch Way": [
        "TANNER BL WEST LARCH WY",
        "TANNER BL N/O LARCH WY",
        "Tanner Blvd. N of Larch Way",
        "Tanner Boulevard, northeast of Larch Way",
        "0 TANNER BLVD / LARCH WAY",
        "TANNER BLVD UNDER LARCH WAY",
        "I/O TANNER BLVD & LARCH WAY",
    ],
    "Tanner St between Larch Ave and Heron Ave": [
        "Tanner Street from Larch Avenue to Heron Avenue",
        "TANNER ST B/T LARCH AV & HERON AV",
    ],
    "700 South & 200 East": ["700 South and 200 East", "700 S 200 E", "700 S / 200 E", "700 S. 200 East, Marlow"],
    "Alder St & 2100 South": ["Alder Street and 2100 South", "ALDER ST / 2100 S"],
    "745 S 200 East": ["745 S 200 E", "745 South 200 East"],
    "700 S Alder St": ["700 S ALDER ST"],
    "15210 Quarry Rd": ["N71 W15210 Quarry Road", "N71W15210 QUARRY RD", "W15210 Quarry Rd."],
    "4410 County Road K": ["N4410 County Highway K", "4410 CTH K"],
    "Route 210": ["the 210 Freeway", "210 FWY", "Loop 210", "210 Loop", "SR-210", "Beltway 210"],
    "210 Loop Rd": ["210 Loop Road"],
    "Route 210 & Alder St": ["210 Freeway at Alder Street"],
    "Noodle Express": ["NOODLE EXPRESS"],
    "Avenue Of Pines": ["Avenue of the Pines"],
}


@pytest.mark.parametrize(("label", "text"), [(label, text) for label, texts in SPELLINGS.items() for text in texts])
def test_spellings(label, text):
    address = parse_address(text)
    assert address.label(exact=True) == label
    assert parse_address(label).label(exact=True) == label


@pytest.mark.parametrize(
    "text", ["", " ,", "UNKNOWN", "100 REDACTED", "N/A", "-78.48195", "1200", "Apt 4", "500 block"]
)
def test_no_address(text):
    assert parse_address(text) is None


@pytest.mark.parametrize(
    ("text", "number", "last"),
    [
        ("700 - 921 BLOCK OF ALDER STREET NE", 700, 921),
        ("700 879  BLOCK OF ALDER STREET NE", 700, 879),
        ("700 779  BLOCK OF ALDER STREET NE", 700, None),
        ("700-1099 ALDER ST NE", 700, 1099),
        ("700 - 1200 Block of Alder St NE", 700, 1200),
        ("700 and 800 blocks of Alder Street NE", 700, 800),
        ("Alder St. NE, 1-100 block", 1, None),
        ("104-20 Alder St NE", 10420, None),
    ],
)
def test_a_range_keeps_its_end_only_beyond_the_first_hundred(text, number, last):
    address = parse_address(text)
    assert (address.number, address.last_number, address.street.label()) == (number, last, "Alder St NE")
    assert from_stored_forms([stored_form(address)]) == [address]


def test_a_form_stored_without_a_range_still_decodes():
    assert from_stored_forms(['[12,false,["ALDER","ST","",""],[]]']) == [parse_address("12 Alder St")]


def test_a_block_and_its_cross_streets_are_one_address():
    address = parse_address("2300 block of Alder Street, between Birch and Cedar avenues")
    assert (address.number, [street.label() for street in address.cross]) == (2300, ["Birch Ave", "Cedar Ave"])


def test_a_hyphenated_number_names_its_cross_street():
    assert parse_address("104-20 Alder Blvd") == Address(10420, False, Street("ALDER", "BLVD"), (Street("104TH"),))


def test_parts():
    assert parse_address("2450 N ST NW") == Address(2450, False, Street("N", "ST", "", "NW"))
    assert parse_street("Salt & Pepper Rd") == Street("SALT AND PEPPER", "RD")


WORDS = "N|South|St|ave|block|of|and|&|/|1/2|between|,|#|Apt|Route|I-|12|4187|36XX|5th|streets|Alder|L|ext|\n"
WORDS = WORDS.split("|")


@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join)))
def test_any_text_gives_a_whole_address_or_none(text):
    address = parse_address(text)
    assert address is None or all(street.name for street in (address.street, *address.cross))


@given(st.lists(st.sampled_from([word for word in WORDS if word not in ("Route", "I-")]), max_size=9).map(" ".join))
def test_labels_never_hold_a_house_number(text):
    address = parse_address(text)
    assert address is None or "4187" not in address.label()


@given(
    st.integers(1, 99999) | st.just(700),
    st.sampled_from(["S 200 E", "SOUTH", "ALDER ST", "N 5TH AVE", "ST NW", "1/2 ST", "MILE RD", "BLOCK OF ELM"]),
)
def test_the_quick_path_agrees_with_the_full_one(number, street):
    text = f"{number} {street}"
    assert parse_address(text) == parse_address(re.sub(" ", "  ", text.lower()))


def test_a_dash_after_the_suffix_breaks_no_word():
    assert parse_address("656 Alder Avenue- where") == parse_address("656 Al- der Avenue")
