import pytest

from extraction.errors import ExtractionError
from extraction.labels import read_labelled_file
from tests.invented_labels import write_rows

TEXT = "Café raid on Alder Street today"
GOOD = {"start": 13, "end": 25, "text": "Alder Street", "role": "incident", "types": ["theft"], "date": "2024-03-09"}


def test_a_file_may_hold_addresses_relevance_or_both(tmp_path):
    rows = [{"text": TEXT, "mentions": [GOOD], "relevance": "Central"}, {"text": "x", "relevance": "junk"}]
    labelled = read_labelled_file(write_rows(tmp_path / "a.jsonl", [*rows, {"id": 7, "text": "y", "mentions": []}]))
    assert labelled.articles == 3
    assert [len(passage.labels) for passage in labelled.passages] == [1, 0]
    assert [grade for _, grade in labelled.grades] == ["central", "junk"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"mentions": [GOOD | {"start": 14, "end": 26}]}, "run from 13 to 25: count characters, not bytes"),
        ({"mentions": [GOOD | {"text": "Birch Road"}]}, "not in the article"),
        ({"mentions": [{"start": 13, "end": 99}]}, "not within the text"),
        ({"mentions": [{"start": 13, "end": 24}]}, "edges of words"),
        ({"mentions": [{"start": "13", "end": 25}]}, "Expected `int`"),
        ({"mentions": [GOOD, {"start": 19, "end": 25}]}, "overlap"),
        ({"mentions": [GOOD | {"date": "03/09/2024"}]}, "not a day"),
        ({"mentions": [GOOD | {"role": "scene"}]}, "not a role"),
        ({"mentions": [GOOD | {"types": ["piracy"]}]}, "not a type"),
        ({"mentions": [GOOD], "end": 10}, "hold every mention"),
        ({"relevance": "yes"}, "not a relevance"),
        ({}, "neither"),
    ],
)
def test_a_bad_label_is_refused_with_its_line_and_its_fix(tmp_path, fields, message):
    path = write_rows(tmp_path / "a.jsonl", [{"text": TEXT, "mentions": [GOOD]}, {"text": TEXT, **fields}])
    with pytest.raises(ExtractionError, match=rf"a\.jsonl, line 2: .*{message}"):
        read_labelled_file(path)


def test_an_empty_file_is_refused(tmp_path):
    with pytest.raises(ExtractionError, match="no article"):
        read_labelled_file(write_rows(tmp_path / "a.jsonl", []))
