import csv
from pathlib import Path
from random import Random

import shapely

from data.sample_town.files import write_sample
from data.sample_town.streets import lay_streets

SAMPLE = Path(__file__).parents[2] / "data" / "sample"


def test_the_shipped_sample_is_what_the_generator_writes(tmp_path):
    write_sample(tmp_path)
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
