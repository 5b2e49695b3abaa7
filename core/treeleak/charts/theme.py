"""The one look of every chart: safe for colour-blind readers, on light and dark, on a projector."""

from typing import Any

import altair as alt
from altair.utils.schemapi import disable_debug_mode

# Altair otherwise checks each part of a chart against the Vega-Lite schema as it is built, which
# costs more than the rest of a page. The tests validate whole charts instead.
disable_debug_mode()
alt.data_transformers.disable_max_rows()

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart

# After Okabe and Ito, with the blue lightened to stand out on a dark page too.
BLUE = "#1F83C4"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PINK = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8C939D"  # for what is out of focus, and for reference lines
PALETTE = [BLUE, ORANGE, GREEN, RED, PINK, SKY, GREY]
INK = "currentColor"  # the page's text colour, light or dark; black in an exported file

HEIGHT = 320  # of the plot alone, without axes and legend

_TEXT = {"labelFontSize": 13, "titleFontSize": 14, "labelColor": INK, "titleColor": INK}
_CONFIG = {
    "axis": {**_TEXT, "titleFontWeight": "normal", "labelLimit": 280, "titlePadding": 8},
    "axisX": {"labelPadding": 6},
    "axisY": {"labelFlush": False},  # Streamlit's theme would push the top label off its row
    "padding": {"top": 8, "right": 8, "bottom": 4, "left": 4},
    "legend": {
        **_TEXT,
        "orient": "bottom",
        "labelLimit": 360,
        "symbolOpacity": 1,
        "offset": 14,
        "padding": 0,
    },
    "header": _TEXT,
    "title": {"fontSize": 15, "color": INK, "anchor": "start"},
    "mark": {"color": BLUE},
    "text": {"color": INK, "fontSize": 12},
    "rule": {"color": INK},
    "line": {"strokeWidth": 2.5},
    "range": {"category": PALETTE},
}


def themed(chart: Chart) -> dict[str, Any]:
    """The chart as a Vega-Lite specification in the theme. It changes no global state."""
    spec = chart.to_dict(validate=False)
    _make_titles_safe(spec)
    own = spec.get("config", {})
    own.pop("view", None)  # Altair's default size would override the page's
    spec["config"] = alt.utils.update_nested(_CONFIG, own, copy=True)
    panels = {"row", "column", "facet"} & set(spec.get("encoding", {}))
    if ("mark" in spec or "layer" in spec) and not panels:
        spec.setdefault("autosize", {"type": "fit-x", "contains": "padding"})
    return spec


def _make_titles_safe(part: object) -> None:
    """Vega-Lite pastes titles into expressions, where a user's backslash would start an escape."""
    if isinstance(part, list):
        for item in part:
            _make_titles_safe(item)
    elif isinstance(part, dict):
        if isinstance(part.get("title"), str):
            part["title"] = part["title"].replace("\\", "\N{SET MINUS}")
        _make_titles_safe([value for key, value in part.items() if key != "datasets"])
