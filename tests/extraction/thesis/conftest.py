import pytest

from extraction.labels import read_labelled_file
from tests.invented_labels import labelled_rows, write_rows


@pytest.fixture(scope="session")
def invented_passages(tmp_path_factory):
    return read_labelled_file(write_rows(tmp_path_factory.mktemp("labels") / "a.jsonl", labelled_rows(12))).passages
