"""A fitted factor model as a sentence, a chart and a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from darkfigure.views.finding import Finding
from darkfigure.views.patterns.wording import listed
from geo.maps import palette
from geo.stats.factors import Factors

if TYPE_CHECKING:
    from altair import TopLevelMixin

FEWEST_INCIDENTS = 50
MOST_MEASURES = 12
MORE, FEWER, DOUBTFUL, UNCLEAR = "More incidents", "Fewer incidents", "Borderline", "No clear link"

_BETTER_THAN_CHANCE = 0.52


def factor_finding(
    title: str,
    factors: Factors,
    *,
    names: list[str],
    steps: list[str],
    subject: str,
    measure_phrase: str,
    held_out: str,
    cautions: tuple[str, ...],
    method: str,
    controls: int = 0,
) -> Finding:
    """The last `controls` measures are shown, but the sentence is not about them."""
    # A link that does not carry over to unseen data is not reported, whatever its p-value.
    clear = factors.clear & (max(factors.forest_auc, factors.logistic_auc) >= _BETTER_THAN_CHANCE)
    otherwise = np.where((factors.low > 1) | (factors.high < 1), DOUBTFUL, UNCLEAR)
    table = pd.DataFrame(
        {
            "Factor": names,
            "Link": np.where(clear, np.where(factors.odds_ratio > 1, MORE, FEWER), otherwise),
            "Importance": factors.importance.round(3),
            "Odds ratio": factors.odds_ratio.round(2),
            "At least": factors.low.round(2),
            "At most": factors.high.round(2),
            "For": steps,
            "Odds ratio taken alone": factors.odds_ratio_alone.round(2),
        }
    )
    tested = table.iloc[: len(table) - controls].sort_values("Importance", ascending=False)
    linked = tested[tested["Link"].isin([MORE, FEWER])].to_dict("records")
    sentence = f"With the other factors held equal, none has a clear link to {subject}."
    if linked:
        best, *rest = linked
        others = [measure_phrase.format(row["Factor"]) for row in rest]
        sentence = (
            f"The strongest clear link to {subject} is {measure_phrase.format(best['Factor'])}: {best['For']} goes "
            f"with {best['Odds ratio']:.2f} times the odds ({best['At least']:.2f} to {best['At most']:.2f})"
            + (f"; {listed(others)} also {'has' if len(others) == 1 else 'have'} one." if others else ".")
        )
    scores = (
        f"On {held_out} that they had not seen, the random forest scores {factors.forest_auc:.2f} and the logistic "
        f"regression {factors.logistic_auc:.2f}, where 0.5 is chance and 1 is perfect (AUC). A link is not a cause."
    )
    table = table.sort_values("Importance", ascending=False)
    return Finding(
        title,
        sentence,
        chart=_importance_chart(table),
        table=table,
        cautions=(scores, *cautions),
        method=f"{method} Importance is how far the forest's held-out AUC falls when the factor is shuffled. Odds "
        "ratios are from logistic regression with 95% intervals; a link is clear if it survives a false-discovery "
        "correction and a model beats chance on held-out data, and borderline if its interval alone excludes 1.",
    )


def _importance_chart(table: pd.DataFrame) -> TopLevelMixin:
    import altair as alt

    colours = alt.Scale(
        domain=[MORE, FEWER, DOUBTFUL, UNCLEAR], range=[palette.NEWS, palette.POLICE, palette.POSSIBLE, palette.NEUTRAL]
    )
    return (
        alt.Chart(table, height=alt.Step(30))
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            alt.X("Importance:Q", title="Importance: how much worse the forest predicts without it").axis(tickCount=5),
            alt.Y("Factor:N", sort=None, title=None).axis(labelLimit=220),
            alt.Color("Link:N", scale=colours).legend(orient="bottom", title=None),
            tooltip=list(table.columns),
        )
    )
