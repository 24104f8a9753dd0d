import csv
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import pytest
import shapely

from darkfigure.exports.catalogue import export_table
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.sample import sample_study
from data.sample_town.files import write_sample
from data.sample_town.streets import lay_streets

SAMPLE = Path(__file__).parents[2] / "data" / "sample"


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    return folder, write_sample(folder)


def test_a_study_of_the_sample_finds_what_was_planted(generated):
    planted, study = generated[1], BuiltStudy.open(sample_study())
    cases = {event: case for told in planted.values() for event, case in told.items()}
    gaps = {event for event in cases if not event.recorded}
    right, wrong = defaultdict(set), Counter()
    for row in study.incidents().query("status in ('matched', 'unreported')").itertuples():
        told = {event for article in row.articles for event in planted[article]}
        wanted = row.records[0] if row.status == "matched" else None
        fitting = {event for event in told if cases[event] == wanted and (wanted or event in gaps)} - right[row.status]
        right[row.status] |= fitting
        wrong[row.status] += not fitting
    assert wrong["matched"] <= 0.01 * len(right["matched"])
    assert len(right["matched"]) >= 0.95 * sum(map(bool, cases.values()))
    assert wrong["unreported"] <= 0.05 * len(right["unreported"])
    assert len(right["unreported"]) >= 0.8 * len(gaps)
    estimate = export_table(study, "estimates", Filters()).iloc[0]
    assert estimate["low"] <= len(gaps) / (len(gaps) + sum(map(bool, cases.values()))) <= estimate["high"]


def test_the_shipped_sample_is_what_the_generator_writes(generated):
    tmp_path = generated[0]
    for name in "news.jsonl", "places.csv", "weather.csv":
        assert (tmp_path / name).read_text(encoding="utf8") == (SAMPLE / name).read_text(encoding="utf8")
    # A coordinate's last digit may differ between builds of the geometry libraries.
    ours, shipped = (csv.reader((folder / "police.csv").read_text().splitlines()) for folder in (tmp_path, SAMPLE))
    assert [row[:4] for row in ours] == [row[:4] for row in shipped]
    assert sum(path.stat().st_size for path in SAMPLE.iterdir()) < 3_000_000


def test_the_streets_form_one_network_with_no_number_used_twice():
    segments = lay_streets(Random(1))
    numbers = [(s.street, number) for s in segments for number in range(s.first, s.last + 1, 2)]
    assert len(numbers) == len(set(numbers))
    assert shapely.union_all([segment.line.buffer(1) for segment in segments]).geom_type == "Polygon"
