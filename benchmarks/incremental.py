"""Adding 100 articles to a study of 50,000, against building it whole."""

from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from benchmarks.stories import sample_options, stories, write_stories
from darkfigure.study.built import BuiltStudy


def run(inputs: Inputs) -> list[Row]:
    count, source = int(50_000 * inputs.scale), stories(inputs)
    held = write_stories(source, count, inputs.scratch / "held.jsonl")
    added = write_stories(source, 100, inputs.scratch / "added.jsonl")
    study = inputs.scratch / "growing"
    full = run_command(*DARKFIGURE, "build", study, "--news", held, *sample_options())
    more = run_command(*DARKFIGURE, "build", study, "--news", added)
    note = f"{BuiltStudy.open(study).summary.news.incidents:,} incidents"
    return [Row(f"add 100 articles to {count:,}, against the full build", more.seconds, full.seconds, "10x", note=note)]
