import json

import pytest
from typer.testing import CliRunner

from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from tests.invented_labels import labelled_rows, subject_row, write_rows


def run(*arguments):
    result = CliRunner().invoke(make_app(("train", "evaluate", "extract")), map(str, arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def whole_addresses(tmp_path, *arguments):
    run("evaluate", *arguments, "--output", tmp_path / "figures.json")
    return json.loads((tmp_path / "figures.json").read_text())[0]["taggers"]["crf"]["whole address"]


def test_training_learns_a_convention_that_the_shipped_models_lack(tmp_path):
    forms = ["{} Street underpass"]
    train = write_rows(tmp_path / "train.jsonl", labelled_rows(60, forms=forms))
    test = write_rows(tmp_path / "test.jsonl", labelled_rows(5, forms=forms, names=["Walnut", "Heron"]))
    said = run("train", train, "--output", tmp_path / "models").stderr
    assert "whole address    yours 1.00   shipped 0.00" in said
    assert whole_addresses(tmp_path, test, "--models", tmp_path / "models") == [10, 10, 10]
    assert whole_addresses(tmp_path, test)[0] == 0


def test_evaluate_prints_each_tagger_the_scenes_and_the_mistakes(tmp_path):
    rows = labelled_rows(3)
    missed = rows[0]["mentions"].pop()
    path = write_rows(tmp_path / "test.jsonl", rows)
    printed = run("evaluate", path, "--tagger", "crf", "--tagger", "regex", "--errors").stdout
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert {"crf: whole address 0.833 1.000 0.909 5", "type right 1.000 3", "day right 1.000 3"} <= set(lines)
    assert f"extra a0 {missed['start']}-{missed['end']} {missed['text']!r}" in lines
    assert any(line.startswith("regex: B") for line in lines)


def test_a_topic_of_ones_own_reaches_evaluate_and_extract(tmp_path):
    labelled = write_rows(tmp_path / "floods.jsonl", [subject_row("flood", n, relevance="central") for n in range(4)])
    news = write_rows(tmp_path / "news.jsonl", [subject_row(s, n) for s in ("sport", "school") for n in range(8)])
    models = tmp_path / "models"
    run("train", labelled, "--topic", "flood", "--unlabelled", news, "--cutoff", 480, "--output", models)
    rows = [subject_row("flood", 7, relevance="central"), subject_row("sport", 11, relevance="junk")]
    test = write_rows(tmp_path / "test.jsonl", rows)
    printed = " ".join(run("evaluate", test, "--models", models, "--topic", "flood").stdout.split())
    assert "flood: cutoff 480 1.000 1.000 1.000 1 scaled utility 1.000 (in use)" in printed
    lines = run("extract", test, "--models", models).stdout.splitlines()
    assert [json.loads(line)["central"] for line in lines] == [["flood"], []]
    with pytest.raises(InputError, match="no topic named 'flood'"):
        run("evaluate", test, "--topic", "flood")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tagger", "oracle"], "no tagger named"),
        (["--topic", "flood"], "at least 3"),
        (["--cutoff", "500"], "only with --topic"),
        (["--corpus", "somewhere"], "not both"),
    ],
)
def test_a_refused_training_leaves_nothing_behind(tmp_path, options, message):
    path = write_rows(tmp_path / "train.jsonl", labelled_rows(2))
    with pytest.raises(InputError, match=message):
        run("train", path, "--output", tmp_path / "models", *options)
    assert list(tmp_path.iterdir()) == [path]


def test_a_rebuild_names_what_the_corpus_lacks(tmp_path):
    with pytest.raises(InputError, match=r"has no \w+\.jsonl"):
        run("train", "--corpus", tmp_path, "--output", tmp_path / "models")
