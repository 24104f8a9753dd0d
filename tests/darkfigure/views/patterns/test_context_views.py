import numpy as np
import pandas as pd

from darkfigure.study.filters import Filters
from darkfigure.views.patterns.areas import areas
from darkfigure.views.patterns.factor_findings import place_factors, weather_factors

ALL = Filters()
WEST, EAST = (-1000, 0), (1000, 0)


def test_areas_count_shares_only_over_years_with_news(town, rows):
    police = [rows(300, at=WEST), rows(100, at=WEST, in_news=True), rows(390, at=EAST), rows(10, at=EAST, in_news=True)]
    before_the_news = rows(500, at=WEST, first="2012-01-01", last="2015-12-31")
    finding = areas(town([*police, before_the_news], [rows(7, at=EAST, status="unreported"), rows(20)]), ALL)
    west, east = finding.table.to_dict("records")
    assert (west["Records"], west["Made the news, %"], west["Coverage"]) == (900, 25, "Higher")
    assert west["At least, %"] < 25 < west["At most, %"]
    assert (east["No record found"], east["Coverage"]) == (7, "Lower")
    assert "more often in West End, and less often in East End" in finding.sentence
    assert finding.chart.to_dict()


def test_only_the_kind_of_place_that_draws_incidents_is_linked(town, rows):
    bars = [(-1200, 900), (1100, 1200), (-900, -1100), (1000, -800), (0, 0), (200, -1600)]
    places = pd.concat([*(rows(1, at=at, spread=0, category="bar") for at in bars), rows(6, category="school")])
    police = [rows(2000), *(rows(200, at=at, spread=200, seed=seed) for seed, at in enumerate(bars))]
    finding = place_factors(town(police, places=places), ALL)
    assert finding.table[["Factor", "Link"]].to_numpy().tolist() == [
        ["Bar", "More incidents"],
        ["School", "No clear link"],
    ]
    assert "none has a clear link" in place_factors(town([rows(3000)], places=places), ALL).sentence


def test_heat_is_linked_only_when_it_matters_and_its_twin_is_left_out(town, rows):
    random, days = np.random.default_rng(0), pd.date_range("2016-01-01", "2019-12-31")
    heat = pd.Series(random.normal(60, 15, len(days)), days)
    weather = pd.DataFrame({"date": days, "TMAX": heat, "TMIN": heat - 20, "PRCP": random.exponential(size=len(days))})
    police = rows(12_000)
    assert "none has a clear link" in weather_factors(town([police], weather=weather), ALL).sentence
    kept = random.uniform(0, 100, len(police)) < heat[police["date"].dt.floor("D")].to_numpy()
    finding = weather_factors(town([police[kept]], weather=weather), ALL)
    assert finding.table.loc[finding.table["Link"] != "No clear link", "Factor"].tolist() == ["Highest temperature"]
    assert "repeating another measure: Lowest temperature" in finding.method


def test_a_missing_file_is_asked_for(town, rows):
    study = town([rows(100)])
    assert "no places" in place_factors(study, ALL).sentence and "no weather" in weather_factors(study, ALL).sentence
