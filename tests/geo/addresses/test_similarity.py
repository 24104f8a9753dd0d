import pytest
from hypothesis import given
from hypothesis import strategies as st

from geo.addresses.address import Street
from geo.addresses.parser import parse_street
from geo.addresses.similarity import street_similarity


@pytest.mark.parametrize(
    ("a", "b", "low", "high"),
    [
        ("Fourth Street NW", "4TH ST NW", 1, 1),
        ("Alder St N", "North Alder Street", 1, 1),
        ("La Quarry St", "LAQUARRY ST", 1, 1),
        ("Alder", "N ALDER AVE", 0.9, 0.97),
        ("North Shore Avenue", "W NORTH SHORE AVE", 0.9, 0.97),
        ("Old Trail", "OLD TRAIL DR", 0.9, 0.97),
        ("King Drive", "S DR MARTIN LUTHER KING JR DR", 0.9, 0.97),
        ("Adler", "N ALDER AVE", 0.8, 0.89),
        ("Alder St Ext", "Alder St", 0.8, 0.89),
        ("Alder Road", "Alder Avenue", 0.6, 0.79),
        ("Oak St", "Oakmont St", 0.6, 0.79),
        ("Old Stonequarry Rd", "Stonequarry Rd", 0.6, 0.79),
        ("North Elm St", "North Oak St", 0, 0.3),
        ("14TH ST NW", "15TH ST NW", 0, 0),
        ("10TH ST", "10 1/2 ST", 0, 0),
        ("E MAIN ST", "W MAIN ST", 0, 0),
        ("Avenue L", "Avenue M", 0, 0),
        ("K St", "L St", 0, 0),
    ],
)
def test_scale(a, b, low, high):
    assert low <= street_similarity(parse_street(a), parse_street(b)) <= high


streets = st.builds(
    Street,
    st.text("ABK 1", min_size=1, max_size=8),
    st.sampled_from(["", "ST", "RD", "ST EXT", "EXT"]),
    st.sampled_from(["", "N", "S"]),
    st.sampled_from(["", "N", "SW"]),
)


@given(streets, streets)
def test_symmetric_and_bounded(a, b):
    assert 0 <= street_similarity(a, b) == street_similarity(b, a) <= 1
    assert street_similarity(a, a) == 1
