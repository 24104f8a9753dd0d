"""A city of two million records and 20,000 stories: building it, building it again, adding to it and exporting it."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from darkfigure.reviews.attaching import keys_of
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy

RECORDS, STORIES, ADDED, VERDICTS = 2_000_000, 20_000, 100, 400


def run(inputs: Inputs) -> Iterator[Row]:
    records, stories = int(RECORDS * inputs.scale), int(STORIES * inputs.scale)
    tenth = _build(_make_city(inputs, records // 10, stories // 10))
    city = _make_city(inputs, records, stories)
    whole, study, exported = _build(city), city / "study", city / "incidents.csv"

    def seconds(command: str, *words: object) -> float:
        return run_command(*DARKFIGURE, command, study, *words).seconds

    usual = seconds("export", "incidents", "--output", exported)
    peer = run_command(*shlex.split(inputs.peer), city / "police.csv", exported).seconds if inputs.peer else None
    work = f"build {records:,} records and {stories:,} stories"
    yield Row(f"{work}, against the peer's linking", whole, peer, "2x", note=_linked(study))
    yield Row("the same, against a tenth of each", whole, tenth, "at most 10x")
    yield Row("build it again unchanged, against the build", seconds("build"), whole, "10x")
    yield Row(f"add {ADDED} stories, against the build", seconds("build", "--news", city / "more.jsonl"), whole, "10x")
    csv, geojson = (seconds("export", "police", "--format", form) for form in ("csv", "geojson"))
    yield Row("its police table as GeoJSON, against CSV", geojson, csv, "at most 3x")
    _rule_out_records(study)
    yield Row(f"the first export after {VERDICTS} verdicts", seconds("export", "incidents"), usual, "at most twice")
    yield Row("build it with those verdicts, against the build", seconds("build"), whole)
    yield Row("the first export after that build", seconds("export", "incidents"), usual, "at most twice")


def _make_city(inputs: Inputs, records: int, stories: int) -> Path:
    maker = shlex.split(inputs.city_maker) if inputs.city_maker else [sys.executable, "-m", "benchmarks.seeded_city"]
    city = inputs.scratch / f"city-{records}"
    run_command(*maker, city, records, stories + ADDED)
    lines = (city / "news.jsonl").read_bytes().splitlines(keepends=True)
    (city / "news.jsonl").write_bytes(b"".join(lines[:stories]))
    (city / "more.jsonl").write_bytes(b"".join(lines[stories:]))
    return city


def _build(city: Path) -> float:
    files = "--police", city / "police.csv", "--news", city / "news.jsonl"
    return run_command(*DARKFIGURE, "build", city / "study", *files, "--city", "Chicago, IL").seconds


def _linked(path: Path) -> str:
    """A story's id ends with the id of its record."""
    study = BuiltStudy.open(path)
    stories, ids = study.articles()["exact_id"].tolist(), study.results.records["id"]
    matched = study.incidents().query("status == 'matched'")
    records = ids.take([rows[0] for rows in matched["record_rows"]])
    own = sum(
        stories[row].endswith(one) for rows, one in zip(matched["article_rows"], records, strict=True) for row in rows
    )
    return f"{own / len(stories):.1%} of the stories are matched to their own record"


def _rule_out_records(path: Path) -> None:
    """The dearest verdict, given at once and with no page open, so that the export must link each incident afresh."""
    study = BuiltStudy.open(path)
    chosen = study.incidents().query("status == 'matched'")["record_rows"].head(VERDICTS)
    study.review_store.add(
        [
            reviewing.draft(study, row, "no_record", ruled_out=keys_of(study.results.records, rows))
            for row, rows in chosen.items()
        ]
    )
