"""How the figures of a paper fared, by where they stand in it."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from treeleak.charts.theme import BLUE, GREY, ORANGE, SKY, Chart


def verdict_bars(claims: pd.DataFrame, verdicts: Sequence[str]) -> Chart:
    """A bar for each place in the paper. `verdicts` run from exact to not measured."""
    rows = claims[["Where", "Verdict"]].assign(rank=claims.Verdict.map(list(verdicts).index))
    places = rows.Where.unique().tolist()
    colours = {"domain": list(verdicts), "range": [BLUE, SKY, ORANGE, GREY]}
    return (
        alt.Chart(rows, height=20 * len(places))
        .mark_bar()
        .encode(
            x=alt.X("count():Q", title="Published figures", axis={"tickMinStep": 1, "format": "d"}),
            y=alt.Y("Where:N", title=None, sort=places, axis={"labelOverlap": False}),
            color=alt.Color("Verdict:N", scale=colours, legend={"title": None, "orient": "top"}),
            order="rank:Q",
            tooltip=["Where:N", "Verdict:N", alt.Tooltip("count():Q", title="Figures")],
        )
    )
