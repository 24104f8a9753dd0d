"""Every view that claims more than chance, on towns with nothing to find and on towns with a planted effect.

`DARKFIGURE_RUNS=100 pytest -s` on this file prints the rates that docs/methods.md sums up.
"""

import os

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from darkfigure.study.filters import Filters
from darkfigure.views.patterns import factor_findings
from darkfigure.views.patterns.areas import areas
from darkfigure.views.patterns.by_time import by_time, hours_of_the_week
from darkfigure.views.patterns.by_year import change_between_periods
from darkfigure.views.patterns.cluster_findings import clusters, hot_spots
from darkfigure.views.patterns.density_findings import coverage_ratio, density_pair
from darkfigure.views.patterns.pairs_by_year import pairs_by_year
from geo.stats import factors

RUNS = int(os.environ.get("DARKFIGURE_RUNS", 12))
ALL = Filters()
DAYS = pd.date_range("2016-01-01", "2019-12-31")
# Events, and the mean number of records that one event leaves on its block within the hour.
SIZES = {"sparse": (70, 1), "clumped": (70, 4), "ample": (2000, 1), "ample and clumped": (700, 4)}


@pytest.fixture(autouse=True)
def no_forest(monkeypatch):
    """The forest ranks the factors and decides nothing, and it would take most of the time."""
    monkeypatch.setattr(factors, "_splits", lambda data: ())


class Draw:
    """One run's town. With an `effect`, events are that many times as likely where or when the view looks."""

    def __init__(self, town, rows, size, seed, effect):
        self.town, self.rows, self.seed, self.effect = town, rows, seed, effect
        self.events, self.burst = SIZES[size]
        self.random = np.random.default_rng([seed, 7])
        self.pool = rows(20 * self.events, seed=seed)

    def gather(self):
        """Put most events in a few districts, as in any real town."""
        centres = self.random.uniform(-1500, 1500, (6, 2)).tolist()
        districts = [
            self.rows(2 * self.events, at=at, spread=160, seed=100 * self.seed + 1000 + n)
            for n, at in enumerate(centres)
        ]
        self.pool = pd.concat([self.pool[: 8 * self.events], *districts], ignore_index=True)
        return self.pool

    def near(self, *spots, metres=600):
        points = self.pool[["x", "y"]].to_numpy()
        return np.any([np.hypot(*(points - spot).T) < metres for spot in spots], axis=0)

    def study(self, exposure=0, **files):
        weights = self.effect ** np.broadcast_to(exposure, len(self.pool)).astype(float)
        events = self.pool.sample(self.events, weights=weights, replace=self.effect != 1, random_state=self.random)
        records = events.loc[events.index.repeat(self.random.geometric(1 / self.burst, len(events)))]
        study = self.town([records], **files)
        study.covered_spans = lambda kind: [(DAYS[0].date(), DAYS[-1].date())]
        return study

    def beside_news(self):
        """The news has incidents of its own, from the same districts, and each of them once."""
        weights = self.effect ** (self.gather()["x"] < 0).astype(float)
        count = max(60, self.events // 4)
        return self.study(news=[self.pool.sample(count, weights=weights, replace=True, random_state=self.random)])

    def with_news(self, exposure):
        """A story tells of a whole event, so the records of one burst make the news together."""
        self.pool["in_news"] = self.random.random(len(self.pool)) < 0.25 * self.effect**exposure
        return self.study()


def make_weather(random):
    """Seasons, warm and cold spells, showers, and snow on a few winter days."""
    spells = signal.lfilter([1], [1, -0.7], random.normal(0, 6, len(DAYS)))
    high = 66 - 21 * np.cos(2 * np.pi * (DAYS.day_of_year.to_numpy() - 20) / 365) + spells
    rain = (random.random(len(DAYS)) < 0.35) * random.gamma(0.7, 0.5, len(DAYS))
    return pd.DataFrame({"date": DAYS, "TMAX": high, "PRCP": rain.round(2), "SNOW": (10 * rain * (high < 40)).round(1)})


def linked(finding):
    links = finding.table.loc[~finding.table["Factor"].str.startswith("Weekend"), "Link"]
    return links.str.match("More|Fewer|Only").any()


def outlined(finding):
    return finding.map is not None and len(finding.map.panels[0].layers) > 1


def weather(draw):
    daily = make_weather(draw.random)
    high = daily["TMAX"].to_numpy()[(draw.pool["date"] - DAYS[0]).dt.days]
    return linked(factor_findings.weather_factors(draw.study((high - 66) / 60, weather=daily), ALL))


def places(draw):
    draw.gather()
    bars = draw.rows(10, seed=5000 + draw.seed, category="bar")
    shops = draw.rows(15, at=draw.random.uniform(-1200, 1200, 2).tolist(), spread=250, category="shop")
    exposure = 2 * draw.near(*bars[["x", "y"]].to_numpy(), metres=300)
    study = draw.study(exposure, places=pd.concat([bars, shops]))
    study.street_spacing = 150
    return linked(factor_findings.place_factors(study, ALL))


def area_coverage(draw):
    study = draw.with_news(draw.gather()["x"] < 0)
    study.area_columns = 8
    finding = areas(study, ALL)
    return finding.table["Coverage"].str.match("Higher|Lower").any() or "areas differ" in finding.sentence


def coverage_outline(draw):
    return outlined(coverage_ratio(draw.with_news(draw.gather()["x"] < 0), ALL))


def pair_difference(draw):
    return "more than chance would explain" in density_pair(draw.beside_news(), ALL).sentence


def yearly_difference(draw):
    return (pairs_by_year(draw.beside_news(), ALL).table["Clear difference"] == "Yes").any()


def change_outline(draw):
    pool = draw.gather()
    return outlined(change_between_periods(draw.study((pool["x"] < 0) & (pool["year"] > 2017)), ALL))


def hot_spot(draw):
    return hot_spots(draw.study(2 * draw.near((500, 500))), ALL).table is not None


def new_or_fading_hot_spot(draw):
    pool = draw.gather()
    table = hot_spots(draw.study(2 * (draw.near((0, 0)) & (pool["year"] > 2017))), ALL).table
    return table is not None and table["Class"].isin(["New", "Fading"]).any()


def cluster_trend(draw):
    table = clusters(draw.study(draw.gather()["year"] > 2017), ALL).table
    return table is not None and table["Trend"].isin(["Rising", "Falling"]).any()


def season(draw):
    study = draw.study(draw.gather()["date"].dt.month.isin([6, 7, 8]))
    return "most frequent" in by_time(study, ALL, cycle="season").sentence


def time_of_day(draw):
    return "most frequent" in by_time(draw.study(draw.gather()["date"].dt.hour.between(16, 21)), ALL).sentence


def busiest_hours(draw):
    return "busiest" in hours_of_the_week(draw.study(draw.gather()["date"].dt.hour >= 21), ALL).sentence


VIEWS = [weather, places, area_coverage, coverage_outline, change_outline, hot_spot, new_or_fading_hot_spot]
VIEWS += [pair_difference, yearly_difference, cluster_trend, season, time_of_day, busiest_hours]


def claims(view, town, rows, size, *, effect, runs):
    count = sum(bool(view(Draw(town, rows, size, seed, effect))) for seed in range(runs))
    print(f"\n{view.__name__}, {size}, effect {effect}: {count} of {runs}")
    return count


@pytest.mark.parametrize("size", SIZES if RUNS > 12 else ["sparse", "clumped"])
@pytest.mark.parametrize("view", VIEWS)
def test_nothing_is_claimed_much_more_than_once_in_twenty(view, size, town, rows):
    assert claims(view, town, rows, size, effect=1, runs=RUNS) <= stats.binom.ppf(0.99, RUNS, 0.05)


@pytest.mark.parametrize("size", ["ample", "ample and clumped"] if RUNS > 12 else ["ample"])
@pytest.mark.parametrize("view", VIEWS)
def test_a_threefold_effect_is_found(view, size, town, rows):
    runs = RUNS // 4
    assert claims(view, town, rows, size, effect=3, runs=runs) >= (0.5 if size == "ample" else 0.2) * runs
