"""Evaluations as findings: the taggers side by side, and a topic's measures against cutoff and rank."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from darkfigure.views.finding import Finding
from extraction.evaluation import WHOLE_ADDRESS, Counts, Evaluation, TopicResult
from extraction.incident_types import TYPE_LABELS
from geo.maps.palette import CATEGORIES, NEUTRAL

TAGGER_LABELS = {
    "crf": "CRF (default)",
    "thesis_crf": "Thesis CRF",
    "self_trained": "Thesis CRF, self-trained",
    "xgboost": "XGBoost",
    "xgboost_pca": "XGBoost with PCA",
    "ensemble": "CRF and XGBoost together",
    "regex": "Regular expressions",
}
MEASURE_LABELS = {
    WHOLE_ADDRESS: "Whole address",
    "B": "First word (B)",
    "I": "Inner words (I)",
    "E": "Last word (E)",
    "O": "Other words (O)",
}

_CUTOFF_STEP = 10
_MOST_RANKS = 500


def tagger_finding(evaluation: Evaluation, measure: str) -> Finding:
    ranked = sorted(evaluation.taggers.items(), key=lambda item: -item[1][measure].f1)
    table = pd.DataFrame(
        {"Tagger": TAGGER_LABELS.get(name, name), **_shares(counts[measure]), "Name for a build": name}
        for name, counts in ranked
    )
    measures = ["Precision", "Recall", "F1"]
    bars = alt.Chart(table.melt("Tagger", measures, "Measure", "Share"), height=40 * len(table) + 90).mark_bar()
    chart = bars.encode(
        x=alt.X("Share:Q", scale=alt.Scale(domain=[0, 1]), title=None, axis=alt.Axis(tickCount=10)),
        y=alt.Y("Tagger:N", sort=list(table["Tagger"]), title=None, axis=alt.Axis(labelLimit=220)),
        yOffset=alt.YOffset("Measure:N", sort=measures),
        color=_colour(measures),
        tooltip=["Tagger", "Measure", "Share"],
    )
    best = ranked[0][1]
    return Finding(
        title=f"Taggers compared: {MEASURE_LABELS[measure].lower()}",
        sentence=f"On {evaluation.articles:,} articles with {best[WHOLE_ADDRESS].wanted:,} addresses, the best tagger "
        f"is {table['Tagger'][0]}, with an F1 of {best[measure].f1:.2f}.",
        chart=chart,
        table=table,
        method="Precision is the share of what a tagger found that is right; recall is the share of the labels that it "
        "found; F1 is their harmonic mean. A whole address is right only if it starts and ends exactly as labelled.",
    )


def topic_finding(topic: str, result: TopicResult, *, by_rank: bool) -> Finding:
    chosen = result.at(result.cutoff)
    if by_rank:
        ranks = list(enumerate(result.by_rank(), 1))
        axis, points, marked = "Rank", dict(ranks[:: 1 + len(ranks) // _MOST_RANKS]), chosen.found
        rank, best = max(ranks, key=lambda ranked: ranked[1].f1)
        sentence = f"Taking the best-scored articles first, F1 peaks at {best.f1:.2f}, after {rank:,} of them."
    else:
        axis, marked = "Cutoff", result.cutoff
        points = {cutoff: result.at(cutoff) for cutoff in range(0, 1001, _CUTOFF_STEP)}
        sentence = (
            f"At the cutoff in use, {result.cutoff} (the dashed line), {chosen.found:,} of {len(result.scores):,} "
            f"articles pass. They hold {chosen.right:,} of the {chosen.wanted:,} labelled as such reports: "
            f"an F1 of {chosen.f1:.2f}."
        )
    return Finding(
        title=f"{TYPE_LABELS.get(topic, topic)}: reports of a specific incident, by {axis.lower()}",
        sentence=sentence,
        chart=_curves(points, axis, marked),
        method="A linear SVM scores each article from 0 to 1000. A cutoff keeps those that score at least that much; "
        "a rank keeps that many of the best. Scaled utility earns 2 for each right article and loses 1 for each "
        "wrong one, scaled so that keeping none gives 0.33 and a perfect list gives 1.",
    )


def _curves(points: Mapping[int, Counts], axis: str, marked: int) -> alt.LayerChart:
    rows = ({axis: x, **_shares(c), "Scaled utility": round(c.scaled_utility, 3)} for x, c in points.items() if c.found)
    measures = ["Precision", "Recall", "F1", "Scaled utility"]
    table = pd.DataFrame(rows, columns=[axis, *measures]).melt(axis, measures, "Measure", "Share")
    lines = alt.Chart(table, height=380).mark_line()
    lines = lines.encode(
        x=alt.X(f"{axis}:Q", scale=alt.Scale(nice=False)),
        y=alt.Y("Share:Q", scale=alt.Scale(domain=[0, 1]), title=None),
        color=_colour(measures),
        tooltip=[axis, "Measure", "Share"],
    )
    rule = alt.Chart(pd.DataFrame({axis: [marked]})).mark_rule(color=NEUTRAL, strokeDash=[4, 4]).encode(x=f"{axis}:Q")
    return alt.LayerChart(layer=[lines, rule])


def _shares(counts: Counts) -> dict[str, float]:
    return {"Precision": round(counts.precision, 3), "Recall": round(counts.recall, 3), "F1": round(counts.f1, 3)}


def _colour(measures: list[str]) -> alt.Color:
    scale = alt.Scale(domain=measures, range=list(CATEGORIES[: len(measures)]))
    return alt.Color("Measure:N", scale=scale, legend=alt.Legend(orient="top", title=None))
