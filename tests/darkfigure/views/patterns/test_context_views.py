import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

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
    assert west["Expected, %"] == pytest.approx(100 * 110 / 800, abs=0.5)
    assert finding.sentence.startswith("In 2016–2019, 110 of 800 police records of theft were matched")
    assert "more often than expected in West End: 100 of 400 did (25%), where its mix" in finding.sentence
    assert finding.chart.to_dict()


def test_a_few_stray_links_do_not_bring_their_offences_into_the_base(town, rows):
    grave = [rows(160, type="assault"), rows(40, type="assault", in_news=True)]
    scuffles = [rows(3000, type="assault", minor=True), rows(1, type="assault", minor=True, in_news=True)]
    finding = areas(town([*grave, *scuffles, rows(9000), rows(3, in_news=True)]), ALL)
    assert "40 of 200 police records of assault, minor offences aside, were" in finding.sentence
    assert any("4 records that did make the news" in caution for caution in finding.cautions)
    thefts = areas(town([*grave, rows(9000), rows(30, in_news=True)]), ALL)
    assert "70 of 9,230 police records of assault and theft" in thefts.sentence


def test_an_area_with_no_story_is_told_from_one_with_too_few_records(town, rows):
    def at(ward, count, **columns):
        return rows(count, at=(-2000 + 800 * ward - 400, 0), spread=90, **columns)

    study = town([at(1, 900), at(1, 100, in_news=True), at(2, 200), at(3, 48), at(4, 12)])
    study.area_columns = 5
    finding = areas(study, ALL)
    assert finding.table["Coverage"].tolist()[1:] == [
        "Lower: none at all",
        "None, but within chance",
        "Too few to tell",
        "Too few to tell",
    ]
    blank, shaded = finding.map.panels[0].layers
    assert (blank.name, [shape.title for shape in blank.shapes]) == ("Too few to tell", ["Ward 4", "East End"])
    assert [shape.value for shape in shaded.shapes] == [10, 0, 0]


def test_only_the_kind_of_place_that_draws_incidents_is_linked(town, rows):
    bars = [(-1200, 900), (1100, 1200), (-900, -1100), (1000, -800), (0, 0), (200, -1600)]
    places = pd.concat([*(rows(1, at=at, spread=0, category="bar") for at in bars), rows(6, category="school")])
    police = [rows(2000), *(rows(200, at=at, spread=200, seed=seed) for seed, at in enumerate(bars))]
    finding = place_factors(town(police, places=places), ALL)
    assert finding.table[["Factor", "Link"]].to_numpy().tolist() == [
        ["Bar", "More incidents"],
        ["School", "No clear link"],
    ]
    assert "spots half as far from the nearest place listed as “bar” had about" in finding.sentence
    assert "not strong enough to show" in place_factors(town([rows(3000)], places=places), ALL).sentence


def test_heat_is_linked_only_when_it_matters_and_its_twin_is_left_out(town, rows):
    random, days = np.random.default_rng(0), pd.date_range("2016-01-01", "2019-12-31")
    heat = pd.Series(random.normal(60, 15, len(days)), days)
    weather = pd.DataFrame({"date": days, "TMAX": heat, "TMIN": heat - 20, "PRCP": random.exponential(size=len(days))})
    police = rows(12_000)
    assert "the data do not show" in weather_factors(town([police], weather=weather), ALL).sentence
    kept = random.uniform(0, 100, len(police)) < heat[police["date"].dt.floor("D")].to_numpy()
    finding = weather_factors(town([police[kept]], weather=weather), ALL)
    assert finding.table.loc[finding.table["Link"] != "No clear link", "Factor"].tolist() == ["Highest temperature"]
    assert "closely follows another: “Lowest temperature”" in finding.method
    assert re.match(
        r"In 2016–2019, days 10 °F warmer had about 1[6-9]% more police records than other", finding.sentence
    )


def test_a_busy_season_is_not_put_down_to_its_weather(town, rows):
    random, days = np.random.default_rng(0), pd.date_range("2016-01-01", "2019-12-31")
    heat = 15 + 10 * days.month.isin([6, 7, 8]) + random.normal(0, 3, len(days))
    weather = pd.DataFrame({"date": days, "TMAX": heat, "SNOW": 30.0 * (days.day_of_year == 20)})
    summers = rows(6000)[lambda table: table["date"].dt.month.isin([6, 7, 8])]
    finding = weather_factors(town([rows(3000), summers], weather=weather), ALL)
    links = finding.table.set_index("Factor")["Link"]
    assert (links["Highest temperature"], links["Snowfall"]) == ("Only when taken alone", "Too few to tell")
    assert "days 5 °C warmer" in finding.sentence and "may be down to the time of year" in finding.sentence


def test_a_missing_file_is_asked_for(town, rows):
    study = town([rows(100)])
    assert "no places" in place_factors(study, ALL).sentence and "no weather" in weather_factors(study, ALL).sentence


def test_choosing_an_area_does_not_make_its_places_matter(town, rows):
    study = town([rows(4000)], places=rows(60, category="bar").query("x < 0"))
    sentence = place_factors(study, Filters(types=("theft",), areas=("West End",))).sentence
    assert (
        "police records of theft in West End were more or less common" in sentence and "not strong enough" in sentence
    )


def test_years_of_half_the_town_do_not_make_that_halfs_places_matter(town, rows, police_file):
    early, late = rows(9000, last="2017-12-31").query("x < 0"), rows(1500, first="2018-01-01")
    part = (date(2016, 1, 1), date(2017, 12, 31)), (-2000, -2000, 0, 2000)
    files = [police_file(pd.concat([early, late]), parts=[part])]
    finding = place_factors(town([early, late], places=rows(60, category="bar").query("x < 0"), files=files), ALL)
    assert finding.table["Link"].tolist() == ["No clear link"]
    assert any("50% of the area" in caution for caution in finding.cautions)
