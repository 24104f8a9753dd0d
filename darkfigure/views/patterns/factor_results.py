"""A fitted factor model as a sentence, a chart and a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from darkfigure.views.finding import Finding
from darkfigure.views.patterns.wording import listed
from geo.maps import palette
from geo.stats.factors import Factors
from geo.stats.odds import Odds

if TYPE_CHECKING:
    from altair import TopLevelMixin

FEWEST_INCIDENTS = 50
MOST_MEASURES = 12
MORE, FEWER, ALONE = "More incidents", "Fewer incidents", "Only when taken alone"
DOUBTFUL, UNCLEAR = "Borderline", "No clear link"

_COLOURS = {
    MORE: palette.NEWS,
    FEWER: palette.POLICE,
    ALONE: palette.MATCHED,
    DOUBTFUL: palette.POSSIBLE,
    UNCLEAR: palette.NEUTRAL,
}

_BETTER_THAN_CHANCE = 0.52
_STRENGTHS = ((0.8, "well"), (0.7, "fairly well"), (_BETTER_THAN_CHANCE, "only weakly"), (0, "no better than chance"))


def factor_finding(
    title: str,
    factors: Factors,
    *,
    names: list[str],
    steps: list[str],
    subject: str,
    held_out: str,
    cautions: tuple[str, ...],
    method: str,
    lead_in: str = "",
    controls: int = 0,
) -> Finding:
    """The last `controls` measures are shown, but the sentence is not about them."""
    odds, alone = factors.odds, factors.odds_alone
    # A link that does not carry over to unseen data is not reported, whatever its p-value.
    best_auc = max(factors.forest_auc, factors.logistic_auc)
    predicts = best_auc >= _BETTER_THAN_CHANCE
    links = np.select(
        [
            odds.clear & predicts,
            alone.clear & predicts,
            (np.maximum(odds.low, alone.low) > 1) | (np.minimum(odds.high, alone.high) < 1),
        ],
        [np.where(odds.ratio > 1, MORE, FEWER), ALONE, DOUBTFUL],
        UNCLEAR,
    )
    table = pd.DataFrame(
        {
            "Factor": names,
            "Link": links,
            "Importance": factors.importance.round(3) + 0,  # no minus zero
            "For": steps,
            "Odds ratio, others equal": _with_intervals(odds),
            "Odds ratio, alone": _with_intervals(alone),
        }
    )
    sentence = _summary(table.iloc[: len(table) - controls], subject, lead_in)
    scores = (
        f"On {held_out} that they had not seen, the random forest scores {factors.forest_auc:.2f} and the logistic "
        f"regression {factors.logistic_auc:.2f}, where 0.5 is chance and 1 is perfect (AUC)."
    )
    strength = next(words for least, words in _STRENGTHS if best_auc >= least)
    caution = (
        f"A link is not a cause. Tried on other {held_out}, these factors together predict {strength}: "
        f"{best_auc:.2f}, where 0.5 is a guess and 1 is perfect."
    )
    table = table.sort_values("Importance", ascending=False)
    return Finding(
        title,
        sentence,
        chart=_importance_chart(table),
        table=table,
        cautions=(caution, *cautions),
        method=f"{method} {scores} Importance is how far the forest's held-out AUC falls when the factor is shuffled. "
        "Odds ratios are from logistic regression with 95% intervals; a link is clear if it survives a false-discovery "
        "correction and a model beats chance on held-out data, and borderline if an interval merely excludes 1.",
    )


def _with_intervals(odds: Odds) -> list[str]:
    return [
        f"{ratio:.2f} ({low:.2f} to {high:.2f})"
        for ratio, low, high in zip(odds.ratio, odds.low, odds.high, strict=True)
    ]


def _summary(table: pd.DataFrame, subject: str, lead_in: str) -> str:
    def named(rows: pd.DataFrame) -> str:
        return lead_in + listed([f"“{name}”" for name in rows["Factor"]])

    table = table.sort_values("Importance", ascending=False)
    linked, alone = table[table["Link"].isin([MORE, FEWER])], table[table["Link"] == ALONE]
    if len(linked):
        best = linked.iloc[0]
        others = f"; there is also one to {named(linked[1:])}" if len(linked) > 1 else ""
        return (
            f"The strongest clear link to {subject} is {named(linked[:1])}, where {best['For']} multiplies the odds "
            f"by {best['Odds ratio, others equal']}{others}."
        )
    if len(alone):
        return (
            f"Taken one at a time, {named(alone)} clearly {'go' if len(alone) > 1 and not lead_in else 'goes'} with "
            f"{subject}, but no factor does with the others held equal."
        )
    doubtful = table[table["Link"] == DOUBTFUL]
    hint = f"; the evidence for {named(doubtful)} is borderline" if len(doubtful) else ""
    return f"Of the factors tested, none has a clear link to {subject}{hint}."


def _importance_chart(table: pd.DataFrame) -> TopLevelMixin:
    import altair as alt

    links = [link for link in _COLOURS if (table["Link"] == link).any()]
    colours = alt.Scale(domain=links, range=[_COLOURS[link] for link in links])
    return (
        alt.Chart(table, height=alt.Step(30))
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            alt.X("Importance:Q", title="Importance: how much worse the prediction is without it").axis(tickCount=5),
            alt.Y("Factor:N", sort=None, title=None).axis(labelLimit=220),
            alt.Color("Link:N", scale=colours).legend(orient="bottom", title=None),
            tooltip=list(table.columns),
        )
    )
