"""The lessons' own pictures: two causal diagrams, a histogram with marks, and ranked bars."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from treeleak.charts.diagrams import Arrow, Box, diagram
from treeleak.charts.theme import BLUE, GREEN, GREY, HEIGHT, ORANGE, PINK, RED, Chart

_FLOOR = -1.0  # failed fits go far below, and would squeeze the rest of the chart
_BIN = 0.04


def confounder_diagram(strength: float, effect: float) -> Chart:
    """Size moves both leakage and LAS. At a `strength` of 0 its arrow to leakage is gone."""
    boxes = {
        "size": Box("Training size\n(a confounder)", 1, 0, ORANGE),
        "leakage": Box("Leakage", 0, 1, BLUE),
        "las": Box("LAS", 2, 1, BLUE),
    }
    arrows = [Arrow("size", "las"), Arrow("leakage", "las", f"true effect {effect:+.1f}")]
    if strength:
        arrows.append(Arrow("size", "leakage"))
    return diagram(boxes, arrows, box_size=(0.8, 0.5), row_height=100)


def wrong_controls_diagram() -> Chart:
    boxes = {
        "size": Box("Training size\n(a confounder)", 1, 0, ORANGE),
        "leakage": Box("Leakage", 0, 1, BLUE),
        "memory": Box("Memory\n(a mediator)", 1, 1, GREEN),
        "las": Box("LAS", 2, 1, BLUE),
        "fame": Box("Fame\n(a collider)", 1, 2, PINK),
    }
    leads_to = {
        "size": ["leakage", "las"],
        "leakage": ["memory", "fame"],
        "memory": ["las"],
        "las": ["fame"],
    }
    arrows = [Arrow(cause, result) for cause, results in leads_to.items() for result in results]
    return diagram(boxes, arrows, box_size=(0.66, 0.52), row_height=95)


def lottery_chart(scores: np.ndarray, marks: Mapping[str, float]) -> Chart:
    """A histogram of explained variance over splits, with a line for each of at most two marks."""
    title = f"Explained variance (anything lower is drawn at {_FLOOR:g})"
    steps, splits = np.unique(np.floor(np.maximum(scores, _FLOOR) / _BIN), return_counts=True)
    bins = pd.DataFrame({"from": steps * _BIN, "to": (steps + 1) * _BIN, "splits": splits})
    lines = pd.DataFrame({"name": list(marks), "from": np.maximum(list(marks.values()), _FLOOR)})
    scale = alt.Scale(domain=[_FLOOR, max(0.5, bins.to.max(), *marks.values())], nice=False)
    x = alt.X("from:Q", title=title, scale=scale, axis={"tickCount": 6, "format": "~r"})
    tooltip = [
        alt.Tooltip("from:Q", title="From", format=".2f"),
        alt.Tooltip("to:Q", title="To", format=".2f"),
        alt.Tooltip("splits:Q", title="Splits"),
    ]
    bars = alt.Chart(bins).mark_rect(color=GREY, opacity=0.7, xOffset=0.5, x2Offset=-0.5)
    y = alt.Y("splits:Q", title="Random splits")
    colours = {"domain": list(marks), "range": [RED, BLUE]}
    colour = alt.Color("name:N", title=None, scale=colours)
    return alt.layer(
        bars.encode(x=x, x2="to:Q", y=y, y2=alt.datum(0), tooltip=tooltip),
        alt.Chart(lines).mark_rule(strokeWidth=3).encode(x=x, color=colour),
        height=HEIGHT,
    )


def models_chart(scores: pd.Series) -> Chart:
    """A bar for each model's explained variance. All but the best are grey."""
    rows = pd.DataFrame({"model": scores.index, "score": scores.to_numpy()})
    rows["colour"] = np.where(rows.score == rows.score.max(), BLUE, GREY)
    rows["end"] = rows.score.clip(lower=0)
    # The axis stays put while a slider moves the bars.
    scale = alt.Scale(domain=[min(-0.2, rows.score.min()), max(0.4, rows.score.max())])
    base = alt.Chart(rows).encode(y=alt.Y("model:N", title=None, sort=list(rows.model)))

    def along(field: str) -> alt.X:
        title = "Explained variance, on the published split"
        return alt.X(f"{field}:Q", title=title, scale=scale, axis={"tickCount": 6})

    return alt.layer(
        base.mark_bar(size=26).encode(x=along("score"), color=alt.Color("colour:N", scale=None)),
        base.mark_text(align="left", dx=6, fontSize=14).encode(
            x=along("end"), text=alt.Text("score:Q", format=".3f")
        ),
        height=HEIGHT,
    )
