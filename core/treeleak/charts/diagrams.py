"""Boxes and arrows: a causal diagram, or the steps of a design."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from treeleak.charts.theme import GREY, INK, Chart

# A triangle points up at angle 0. The slant on screen depends on the width, known only there.
_HEAD_ANGLE = "atan2((datum.x - datum.x0) * width, (datum.y0 - datum.y) * height) * 180 / PI"
_LETTER = 0.52  # its width in font sizes: text shrinks to fit the boxes of a narrow chart
_GAP = 1.14  # an arrow ends this far from a box's centre, in half box sizes


class Box(NamedTuple):
    text: str  # "\n" breaks a line
    column: float
    row: float  # from the top
    colour: str = GREY


class Arrow(NamedTuple):
    source: str
    target: str
    label: str = ""
    dashed: bool = False


def diagram(
    boxes: Mapping[str, Box],
    arrows: Sequence[Arrow],
    box_size: tuple[float, float] = (0.72, 0.62),
    row_height: int = 90,
) -> Chart:
    """Boxes on a grid, joined by arrows that name them by key. `box_size` is in grid cells."""
    half = np.array(box_size) / 2
    places = np.array([(box.column, box.row) for box in boxes.values()], float)
    corner = places.min(axis=0) - half
    extent = places.max(axis=0) + half - corner
    centres, half = dict(zip(boxes, (places - corner) / extent, strict=True)), half / extent

    frames = pd.DataFrame(
        [(*centres[key], *(centres[key] - half), *(centres[key] + half)) for key in boxes],
        columns=["x", "y", "left", "top", "right", "bottom"],
    ).assign(text=[box.text for box in boxes.values()], colour=[b.colour for b in boxes.values()])
    lines = []
    for arrow in arrows:
        source, target = centres[arrow.source], centres[arrow.target]
        inside = (target - source) * _GAP / np.max(np.abs(target - source) / half)
        middle = (source + target) / 2
        lines.append((*(source + inside), *(target - inside), *middle, arrow.label, arrow.dashed))
    links = pd.DataFrame(lines, columns=["x0", "y0", "x", "y", "mx", "my", "text", "dashed"])

    def at(x: str, y: str) -> dict:
        return {
            "x": alt.X(f"{x}:Q", axis=None, scale={"domain": [0, 1]}),
            "y": alt.Y(f"{y}:Q", axis=None, scale={"domain": [1, 0]}),
        }

    colour = {"field": "colour", "type": "nominal", "scale": None}
    dashes = alt.ExprRef("datum.dashed ? [5, 5] : [1, 0]")
    centred = alt.ExprRef("-8 * (length(split(datum.text, '\\n')) - 1)")
    longest = max(len(line) for box in boxes.values() for line in box.text.split("\n"))
    fitting = alt.ExprRef(f"min(13, width * {2 * half[0] / (_LETTER * longest):.5f})")
    boxed, linked = alt.Chart(frames), alt.Chart(links)
    return alt.layer(
        boxed.mark_rect(cornerRadius=8, fillOpacity=0.15, strokeWidth=2).encode(
            **at("left", "top"), x2="right:Q", y2="bottom:Q", fill=colour, stroke=colour
        ),
        boxed.mark_text(fontSize=fitting, lineBreak="\n", lineHeight=16, dy=centred).encode(
            **at("x", "y"), text="text:N"
        ),
        linked.mark_rule(color=INK, strokeWidth=1.5, strokeDash=dashes).encode(
            **at("x0", "y0"), x2="x:Q", y2="y:Q"
        ),
        linked.mark_point(
            shape="triangle",
            filled=True,
            size=90,
            color=INK,
            opacity=1,
            angle=alt.ExprRef(_HEAD_ANGLE),
        ).encode(**at("x", "y")),
        linked.mark_text(fontSize=13, dy=-12).encode(**at("mx", "my"), text="text:N"),
        height=round(row_height * extent[1]) + 10,
        view={"stroke": None},
    )
