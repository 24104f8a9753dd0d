import json
import subprocess
import sys

TEXT = "A man was shot on Tuesday night in the 300 block of Tallow Lane, police said. Café owners were shaken."


def extract(*arguments):
    command = [sys.executable, "-m", "darkfigure", "extract", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf8", check=False)


def test_one_line_for_every_article_and_problems_on_standard_error(tmp_path):
    first = json.dumps({"id": "a", "title": "Café", "published": "2020-03-04", "text": TEXT})
    (tmp_path / "news.jsonl").write_text(
        f'{first}\nbroken\n{{"id": "b", "title": "", "published": null, "text": ""}}\n'
    )
    (tmp_path / "empty.txt").touch()
    result = extract(tmp_path / "news.jsonl", tmp_path / "empty.txt")
    story, blank = map(json.loads, result.stdout.splitlines())
    [mention] = story["mentions"]
    assert (story["id"], story["title"], story["published"]) == ("a", "Café", "2020-03-04")
    assert TEXT[mention["start"] : mention["end"]] == mention["text"]
    assert (mention["role"], mention["date"]) == ("incident", "2020-03-03")
    assert (blank["id"], blank["mentions"], blank["central"]) == ("b", [], [])
    assert "news.jsonl, line 2" in result.stderr
    assert "Skipped: 2" in result.stderr


def test_a_missing_file_is_a_message(tmp_path):
    result = extract(tmp_path / "absent.jsonl")
    assert result.returncode != 0
    assert "absent.jsonl" in result.stderr
    assert "Traceback" not in result.stderr
