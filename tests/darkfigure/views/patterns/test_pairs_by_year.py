import numpy as np
import pandas as pd
import pytest

from darkfigure.study.filters import Filters
from darkfigure.views.patterns.pairs_by_year import pairs_by_year
from geo.maps.layers import Points, Surface

ALL = Filters()


def test_each_year_has_its_pair_and_the_year_that_differs_is_named(town, rows):
    police = [rows(4000), rows(900, type="arson"), rows(700, first="2012-01-01", last="2015-12-31")]
    news = [rows(100), rows(30, at=(-1000, 0), first="2018-01-01", last="2018-12-31")]
    finding = pairs_by_year(town(police, news), ALL)
    titles = [panel.title for panel in finding.map.panels]
    assert [title[:4] for title in titles] == [str(year) for year in range(2016, 2020) for _ in range(2)]
    assert all("news" in title for title in titles[::2]) and all("police" in title for title in titles[1::2])
    assert finding.table[["News incidents", "Police records"]].sum().tolist() == [130, 4000]
    assert finding.sentence.endswith("in 1 of these 4 periods: 2018.")
    assert "dwells more" in dict(finding.notes)["2018"] and "Sunset St" in dict(finding.notes)["2018"]
    assert "Chance could explain" in dict(finding.notes)["2017"]
    assert len(finding.map.scales()) == 1
    shares = [np.nanmean(layer.values) * 16 for layer in finding.map.layers() if isinstance(layer, Surface)]
    assert shares == pytest.approx([100] * 8, rel=0.01)


def test_thin_years_are_pooled_unless_asked_for_and_then_drawn_one_by_one(town, rows):
    study = town([rows(2000)], [rows(7, first=f"{year}-02-01", last=f"{year}-11-30") for year in range(2016, 2020)])
    played = pairs_by_year(study, ALL, slider=True).map
    assert (len(played.panels), played.frames) == (2, ["2016–2017", "2018–2019"])
    single = pairs_by_year(study, ALL, years_a_map=1)
    assert [type(panel.layers[0]) for panel in single.map.panels] == [Points, Surface] * 4
    assert single.notes[0] == ("2016", "With only 7 news incidents, the two cannot be compared.")


def test_sources_that_share_no_year_have_no_pair(town, rows):
    finding = pairs_by_year(town([rows(500)], [rows(50, first="2001-01-01", last="2003-12-31")]), ALL)
    assert finding.too_few and "share no year" in finding.sentence


def test_news_that_is_a_sample_of_clumped_records_seldom_differs_in_any_year(town, rows):
    def differs(seed):
        records = pd.concat([rows(1000, seed=seed), rows(1001, at=(500, 500), seed=seed)], ignore_index=True)
        news = records.sample(100, random_state=seed)
        study = town([records.assign(in_news=records.index.isin(news.index))], [news])
        return (pairs_by_year(study, ALL).table["Clear difference"] == "Yes").any()

    assert sum(map(differs, range(30))) <= 4
