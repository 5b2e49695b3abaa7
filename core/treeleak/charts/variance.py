"""Çöltekin's range plots, and the charts of what lies behind them."""

from typing import Any

import altair as alt
import pandas as pd

from treeleak.charts.theme import BLUE, GREEN, GREY, HEIGHT, INK, ORANGE, SKY, Chart

ROW_HEIGHT = 20
MARKERS = {  # where the reference lies: its legend, shape and colour in the paper
    "below": ("Reference: all {} higher", "triangle-up", BLUE),
    "inside": ("Reference: within the {}", "diamond", INK),
    "above": ("Reference: all {} lower", "triangle-down", ORANGE),
}
_TOP_LEGEND: dict[str, Any] = {"title": None, "orient": "top", "columns": 2}


def range_chart(
    table: pd.DataFrame, title: str, split: str, relative: bool, published: str | None = None
) -> Chart:
    """A thin bar for the seeds and a thick one for the splits of each treebank.

    `relative` subtracts each origin, as in Figure 1. Otherwise a marker shows the reference, as in
    Figures 2 to 7, and a tick the column `published`, of which the argument is the legend.
    """
    shift = table.origin if relative else 0
    order = table.splits_mean.fillna(table.seeds_mean) - shift
    y = _rows(table.treebank[order.sort_values(ascending=False).index])
    x: dict[str, Any] = {
        "title": title,
        "scale": alt.Scale(zero=False, padding=10),
        "axis": _axis(len(table)),
    }
    bars = {
        "splits": (f"{split.capitalize()} splits", SKY, 12),
        "seeds": ("Seeds, standard split", INK, 3),
    }
    bars = {source: bar for source, bar in bars.items() if table[f"{source}_n"].notna().any()}
    names, colours, _ = zip(*bars.values(), strict=True)
    scale = alt.Scale(domain=list(names), range=list(colours))
    legend = alt.Legend(**_TOP_LEGEND, symbolStrokeWidth=5)

    layers = []
    for source, (name, _, width) in bars.items():
        rows = table[["treebank"]].assign(source=name, n=table[f"{source}_n"])
        rows = rows.assign(**{end: table[f"{source}_{end}"] - shift for end in ("low", "high")})
        tooltip = [*_tooltip(low="Lowest", high="Highest"), alt.Tooltip("n:Q", title=name)]
        cap: Any = "square" if source == "seeds" else "butt"  # seeds that agree still leave a dot
        marks = alt.Chart(rows.dropna()).mark_rule(strokeWidth=width, strokeCap=cap)
        stroke = alt.Stroke("source:N", scale=scale, legend=legend)
        layers.append(marks.encode(alt.X("low:Q", **x), y, stroke, x2="high:Q", tooltip=tooltip))
    if relative:
        zero = alt.Chart(pd.DataFrame({"at": [0]})).mark_rule(color=GREY, strokeDash=[4, 4])
        layers.append(zero.encode(alt.X("at:Q", **x)))
    elif (markers := _markers(table, next(iter(bars)), published)) is not None:
        layers.append(markers.encode(alt.X("score:Q", **x), y))
    return alt.layer(*layers, height=_height(len(table)))


def _markers(table: pd.DataFrame, source: str, published: str | None) -> alt.Chart | None:
    styles = {place: (text.format(source), *rest) for place, (text, *rest) in MARKERS.items()}
    names = table[f"{source}_place"].map({place: style[0] for place, style in styles.items()})
    rows = table[["treebank"]].assign(score=table.reference, marker=names)
    if published:
        styles["published"] = (published, "cross", GREEN)
        context = table[["treebank"]].assign(score=table.published, marker=published)
        rows = pd.concat([rows, context])
    if rows.dropna().empty:
        return None
    domain, shapes, colours = map(list, zip(*styles.values(), strict=True))
    legend = alt.Legend(title=None, orient="bottom", columns=1)
    return (
        alt.Chart(rows.dropna())
        .mark_point(filled=True, size=110, opacity=1)
        .encode(
            alt.Shape("marker:N", scale={"domain": domain, "range": shapes}, legend=legend),
            alt.Fill("marker:N", scale={"domain": domain, "range": colours}, legend=legend),
            tooltip=[*_tooltip(score="Score"), alt.Tooltip("marker:N", title="Marker")],
        )
    )


def extremes_chart(tests: pd.DataFrame, title: str, alpha: float) -> Chart:
    """Each treebank's best seed minus its worst, marked by significance."""
    verdicts = [f"p < {alpha}", "Not significant"]
    rows = tests.assign(verdict=[verdicts[int(p >= alpha)] for p in tests.p])
    legend = alt.Legend(**_TOP_LEGEND)
    tooltip = [*_tooltip(difference=title), alt.Tooltip("p:Q", format=".2~g")]
    return (
        alt.Chart(rows, height=_height(len(rows)))
        .mark_point(filled=True, size=110, opacity=1)
        .encode(
            alt.X("difference:Q", title=title, axis=_axis(len(rows))),
            _rows(rows.sort_values("difference", ascending=False).treebank),
            alt.Color(
                "verdict:N", scale={"domain": verdicts, "range": [ORANGE, GREY]}, legend=legend
            ),
            alt.Shape("verdict:N", scale={"domain": verdicts}, legend=legend),
            tooltip=[*tooltip, alt.Tooltip("significant_pairs:Q", title="Significant pairs")],
        )
    )


def parts_chart(parts: pd.DataFrame, names: dict[str, str]) -> Chart:
    """Each treebank's variance as shares. A negative estimate is drawn as nothing."""
    variances = parts.set_index("treebank")[list(names)].clip(lower=0).dropna(axis=1, how="all")
    shares = variances.div(variances.sum(axis=1), axis=0)
    rows = shares.reset_index().melt("treebank", var_name="part", value_name="share")
    rows["sd"] = variances.melt().value ** 0.5
    rows["rank"] = rows.part.map(list(names).index)
    rows["part"] = rows.part.map(names)
    domain = [names[part] for part in variances]
    axis = _axis(len(parts), ".0%")
    return (
        alt.Chart(rows.dropna(), height=_height(len(parts)))
        .mark_bar()
        .encode(
            alt.X("share:Q", title="Share of the variance", scale={"domain": [0, 1]}, axis=axis),
            _rows(shares.sort_values(next(iter(names)), ascending=False).index.to_series()),
            alt.Color("part:N", scale={"domain": domain}, legend=alt.Legend(**_TOP_LEGEND)),
            order="rank:Q",
            tooltip=[*_tooltip(sd="Standard deviation"), alt.Tooltip("share:Q", format=".0%")],
        )
    )


def detection_chart(curve: pd.DataFrame, chosen: float, title: str) -> Chart:
    """How often two seeds differ by at least each amount, with the chosen amount marked."""
    names = {"observed": "These seeds", "expected": "Normal curve of the same spread"}
    rows = curve.rename(columns=names).melt("difference", list(names.values()), "line", "share")
    x = alt.X("difference:Q", title=title)
    lines = alt.Chart(rows).mark_line()
    lines = lines.encode(
        x,
        alt.Y("share:Q", title="Pairs of seeds that differ as much", axis={"format": ".0%"}),
        alt.Color("line:N", scale={"domain": list(names.values())}, legend={"title": None}),
        tooltip=[alt.Tooltip("difference:Q", format=".2f"), alt.Tooltip("share:Q", format=".0%")],
    )
    mark = alt.Chart(pd.DataFrame({"difference": [chosen]}))
    return alt.layer(mark.mark_rule(color=GREY, strokeDash=[4, 4]).encode(x), lines, height=HEIGHT)


def _rows(treebanks: pd.Series) -> alt.Y:
    axis = alt.Axis(labelOverlap=False, labelFlush=False, grid=True, ticks=False, labelPadding=6)
    return alt.Y("treebank:N", title=None, scale={"domain": treebanks.tolist()}, axis=axis)


def _axis(rows: int, number_format: str = "~r") -> alt.Axis:
    """A long chart has its scale at the top, where the reader starts."""
    return alt.Axis(
        orient="top" if rows > 15 else "bottom", tickCount=6, grid=True, format=number_format
    )


def _height(rows: int) -> int:
    return rows * (ROW_HEIGHT if rows > 8 else 2 * ROW_HEIGHT)


def _tooltip(**titles: str) -> list[alt.Tooltip]:
    numbers = [alt.Tooltip(f"{name}:Q", title=text, format=".2f") for name, text in titles.items()]
    return [alt.Tooltip("treebank:N", title="Treebank"), *numbers]
