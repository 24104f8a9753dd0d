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


@pytest.fixture(scope="module")
def study():
    return BuiltStudy.open(sample_study())


def cases_in(planted):
    return {event: case for told in planted.values() for event, case in told.items()}


def shares_found(study, planted):
    """Precision and recall, of the links and of the list."""
    cases = cases_in(planted)
    gaps = {event for event in cases if not event.recorded}
    right, rows = defaultdict(set), Counter()
    for row in study.incidents().query("status in ('matched', 'unreported')").itertuples():
        if articles := planted.keys() & set(row.articles):
            told = {event for article in articles for event in planted[article]}
            wanted = row.records[0] if row.status == "matched" else None
            right[row.status] |= {event for event in told if cases[event] == wanted and (wanted or event in gaps)}
            rows[row.status] += 1
    wanted = {"matched": sum(map(bool, cases.values())), "unreported": len(gaps)}
    return [(len(right[status]) / rows[status], len(right[status]) / wanted[status]) for status in wanted]


def test_a_study_of_the_sample_finds_what_was_planted_in_the_papers(generated, study):
    links, listed = shares_found(study, {name: told for name, told in generated[1].items() if "news" in name})
    assert links[0] >= 0.99 and links[1] >= 0.95
    assert listed[0] >= 0.95 and listed[1] >= 0.8


def test_alerts_find_their_records_by_the_name_of_a_hall(generated, study):
    links, listed = shares_found(study, {name: told for name, told in generated[1].items() if "alert" in name})
    assert links[0] >= 0.95 and links[1] >= 0.95
    assert listed[0] == 1 and listed[1] >= 0.7


def test_the_hall_of_a_sexual_offence_is_not_named(study):
    in_halls = study.incidents().query("type == 'sexual' and exact_address.str.endswith(' Hall')")
    assert len(in_halls) > 20 and set(in_halls["address"]) == {"A residence hall"}
    point, police = ["longitude", "latitude"], export_table(study, "police", Filters())
    assert len(in_halls[point].drop_duplicates()) == 1 and in_halls["area"].nunique() == 1
    beside = police.merge(in_halls[point], on=point)
    assert len(beside) and not beside["address"].str.endswith(" Hall").any()


def test_crashes_and_fires_are_set_aside(study):
    ordinary = "crash|collision|Fire displaces|Blaze|Firefighters|closes|opens on"
    assert study.set_aside()["exact_headline"].str.contains(ordinary).sum() >= 20
    assert not study.incidents()["exact_headline"].str.contains(ordinary).any()


def test_the_estimate_holds_the_planted_share_that_the_readme_states(generated, study):
    cases = cases_in(generated[1])
    gaps = sum(not event.recorded for event in cases)
    covered = gaps + sum(map(bool, cases.values()))
    assert f"{gaps} of those {covered}, or {gaps / covered:.1%}" in (SAMPLE / "README.md").read_text("utf8")
    estimate = export_table(study, "estimates", Filters()).iloc[0]
    assert estimate["low"] <= gaps / covered <= estimate["high"]
    assert estimate["high"] - estimate["low"] < 0.15


def test_the_shipped_sample_is_what_the_generator_writes(generated):
    tmp_path = generated[0]
    for name in "news.jsonl", "alerts.jsonl", "campus-log.csv", "places.csv", "weather.csv":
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
