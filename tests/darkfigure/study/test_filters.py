import datetime as dt
import json
import subprocess
import sys

import pytest
import shapely

import darkfigure
from darkfigure.errors import InputError
from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import SUBTYPE_NAMES, Filters
from darkfigure.study.reviewing import review_queue
from darkfigure.views.overview import describe_filters, describe_map
from darkfigure.views.patterns.by_year import by_year
from extraction.incident_types import SUBTYPES
from tests import grid_town
from tests.grid_town import SOUTH, STEP, WEST

NEWS = [
    ("west", "2020-06-11", "A man was shot and wounded Wednesday in the 200 block of Elder Street", "The Lantern"),
    ("east", "2020-06-13", "A driver was carjacked Friday in the 1800 block of Elder Street", "The Lantern"),
    ("late", "2020-09-02", "A man was stabbed and wounded Tuesday in the 1700 block of Fir Street", "Radio Marlow"),
    ("vague", "2020", "A burglar broke into a house in the 300 block of Ivy Street", "Radio Marlow"),
]
POLICE = [
    ("2020-06-10 23:50", "Shooting", "200 block Elder St"),
    ("2020-06-11 09:00", "Carjacking", "1900 block Ivy St"),
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters")
    halves = {"West End": (-1, 10), "East End, Upper": (10, 21)}
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": shapely.box(WEST + a * STEP, SOUTH - STEP, WEST + b * STEP, SOUTH + 0.02).__geo_interface__,
        }
        for name, (a, b) in halves.items()
    ]
    (folder / "areas.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    stories = [(name, day, f"{text}, police said.", source) for name, day, text, source in NEWS]
    changes = Changes(
        police=[grid_town.write_police(folder, [*POLICE, *grid_town.background()])],
        news=[grid_town.write_csv(folder / "news.csv", ["id", "published", "text", "source"], stories)],
        streets=[grid_town.write_streets(folder)],
        areas=folder / "areas.geojson",
        city=grid_town.CITY,
    )
    build_study(folder / "study", changes)
    return BuiltStudy.open(folder / "study")


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"sources": "radio marlow"}, {"late", "vague"}),
        ({"areas": "East End, Upper"}, {"east", "late"}),
        ({"subtypes": "shooting,carjacking"}, {"west", "east"}),
        ({"days": ("2020-06-12", "2020-12-31")}, {"east", "late"}),
        ({"days": (None, "2020-08-31")}, {"west", "east"}),
        ({"days": (dt.date(2020, 6, 10), dt.date(2020, 6, 11))}, {"west"}),
        ({"areas": "west end", "sources": ["The Lantern"]}, {"west"}),
    ],
)
def test_incidents_their_articles_and_the_queue_are_narrowed_alike(study, given, kept):
    filters = Filters.parse(**given).checked(study)
    assert set(filters.apply(study.incidents())["articles"].str[0]) == kept
    assert set(filters.apply(study.articles())["id"]) == kept
    assert len(filters.apply(study.mentions())) == len(review_queue(study, filters)) == len(kept)
    for name in TABLES:
        assert len(export_table(study, name, filters, True)) <= len(export_table(study, name, Filters(), True))


def test_records_have_areas_subtypes_and_days_but_no_news_source(study):
    def ids(**given):
        filters = Filters.parse(**given)
        assert filters.mask(study.cases()).sum() == filters.mask(study.records()).sum()
        return set(filters.apply(study.records())["id"])

    assert len(ids(sources="The Lantern")) == len(ids(areas="West End")) + len(ids(areas="East End, Upper")) == 902
    assert ids(days="2020-06-10") == {"R00001"}
    assert ids(subtypes="carjacking") == ids(days=("2020-06-10", "2020-06-11"), areas="East End, Upper") == {"R00002"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"areas": "Westend"}, "no area named 'Westend'. It has: West End; East End, Upper"),
        ({"sources": "The Lamp"}, "no news source named"),
        ({"subtypes": "piracy"}, "not a subtype"),
        ({"days": "31/3/2020"}, "Give a day such as"),
        ({"days": ("2020-03-02", "2020-03-01")}, "is after the last"),
        ({"area": "West End"}, "no filter named 'area'"),
    ],
)
def test_a_mistaken_filter_is_explained(study, given, message):
    with pytest.raises(InputError, match=message):
        darkfigure.open(study.path).table("incidents", **given)


def test_the_command_takes_every_filter(study):
    options = ["--area", "West End", "--source", "The Lantern", "--subtype", "shooting", "--from", "2020-06-01"]
    command = [sys.executable, "-m", "darkfigure", "export", study.path, "incidents", "--format", "jsonl", *options]
    result = subprocess.run(command, capture_output=True, check=True)
    assert [json.loads(line)["articles"] for line in result.stdout.splitlines()] == [["west"]]


def test_every_filter_is_put_in_words():
    filters = Filters.parse(2020, "Sexual violence", subtypes="rape", areas="Docks", days=(None, "2020-05-31"))
    assert describe_filters(filters) == "2020 · Sexual violence · Rape · Days to 31 May 2020 · Docks"
    assert set(SUBTYPE_NAMES) == {subtype for subtypes in SUBTYPES.values() for subtype in subtypes}


def test_a_map_that_leaves_the_page_names_its_city_years_and_types(study):
    filters = Filters(types=("sexual",), areas=("West End",))
    assert (
        describe_map(study, filters, by_year(study, filters).map) == "Marlow · 2018–2021 · Sexual violence · West End"
    )
