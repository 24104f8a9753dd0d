from xml.etree import ElementTree

import altair as alt
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from darkfigure.views.chart_picture import chart_svg

NAME = '<b>"Café" & $x$'


def drawn(chart):
    """The first panel."""
    return ElementTree.fromstring(chart_svg(chart)).find("{*}g")


def numbers(element, *names):
    return [float(element.get(name)) for name in names]


def labels(panel, anchor):
    return {text.text: numbers(text, "x", "y") for text in panel.findall(f"{{*}}text[@text-anchor='{anchor}']")}


def test_bars_stand_end_to_end_and_end_at_their_value_on_the_axis():
    rows = pd.DataFrame({"name": ["Few", NAME, NAME], "kind": ["a", "a", "b"], "count": [1, 2, 4]})
    colours = alt.Color("kind:N", scale=alt.Scale(domain=["a", "b"], range=["red", "blue"]))
    panel = drawn(alt.Chart(rows).mark_bar().encode(alt.X("count:Q"), alt.Y("name:N", sort="-x"), colours))
    ticks, bars = labels(panel, "middle"), panel.findall("{*}rect")
    assert list(labels(panel, "end")) == [NAME, "Few"]
    assert [bar.get("fill") for bar in bars] == ["red", "red", "blue"]
    assert [sum(numbers(bar, "x", "width")) for bar in bars] == pytest.approx([ticks[n][0] for n in "126"], abs=0.1)
    assert numbers(bars[2], "x")[0] == pytest.approx(ticks["2"][0], abs=0.1)


@settings(max_examples=25)
@given(st.floats(0.001, 1000), st.floats(1, 1000), st.sampled_from(["linear", "log"]))
def test_every_axis_has_a_few_ticks_and_holds_its_values(low, times, kind):
    rows = pd.DataFrame({"name": ["a", "b", "c"], "ratio": [low, low * times, None]})
    across = alt.X("ratio:Q", title=None).scale(type=kind)
    panel = drawn(alt.Chart(rows).mark_circle(size=70, color="red").encode(across, alt.Y("name:N")))
    ticks = labels(panel, "middle")
    assert 2 <= len(ticks) <= 17
    for dot, value in zip(panel.findall("{*}circle"), rows["ratio"].dropna(), strict=True):
        for label, (x, _) in ticks.items():
            apart = numbers(dot, "cx")[0] - x
            assert abs(apart) < 0.1 or (apart > 0) == (value > float(label.replace(",", "")))


def test_a_line_breaks_at_a_missing_year_and_rises_upwards():
    rows = pd.DataFrame({"year": [2020, 2021, 2022, 2023], "share": [0.1, 0.2, None, 0.9]})
    panel = drawn(alt.Chart(rows).mark_line(color="red").encode(x="year:O", y="share:Q"))
    heights = [numbers(dot, "cy")[0] for dot in panel.findall("{*}circle")]
    assert len(heights) == 3 and heights == sorted(heights, reverse=True)
    assert panel.find("{*}path[@stroke='red']").get("d").count("M") == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda chart: chart.mark_area(),
        lambda chart: chart.encode(y="sum(b):Q"),
        lambda chart: chart.encode(size="b:Q"),
        lambda chart: chart.transform_filter("datum.b > 1"),
    ],
)
def test_what_it_cannot_draw_is_refused_and_not_drawn_wrongly(change):
    chart = alt.Chart(pd.DataFrame({"a": [1], "b": [2]})).mark_bar(color="red").encode(x="a:O", y="b:Q")
    with pytest.raises(NotImplementedError):
        chart_svg(change(chart))
