from darkfigure.views.patterns.streets import street_of


def test_a_kind_of_place_is_no_street():
    assert street_of("A named place") is None and street_of("Quill Place").label() == "Quill Pl"
