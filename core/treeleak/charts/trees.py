"""Dependency trees, drawn so that isomorphic ones look alike."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from treeleak.charts.theme import BLUE, GREY, Chart

ROW_HEIGHT = 190


def layout(heads: Sequence[int]) -> tuple[list[float], list[int]]:
    """Each node's place across (0 to 1) and its depth. Node 0 is the artificial root."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    top_down = [0]
    for node in top_down:
        top_down += children[node]

    brackets, leaves = [""] * len(children), [1] * len(children)
    for node in reversed(top_down):
        children[node].sort(key=lambda child: (len(brackets[child]), brackets[child]))
        brackets[node] = f"({''.join(brackets[child] for child in children[node])})"
        leaves[node] = sum(leaves[child] for child in children[node]) or 1

    left, depth = [0] * len(children), [0] * len(children)
    for node in top_down:
        edge = left[node]
        for child in children[node]:
            left[child], depth[child] = edge, depth[node] + 1
            edge += leaves[child]
    return [(edge + width / 2) / leaves[0] for edge, width in zip(left, leaves, strict=True)], depth


def trees_chart(
    trees: Sequence[Sequence[int]],
    titles: Sequence[str],
    words: Sequence[Sequence[str]] | None = None,
    columns: int = 4,
) -> Chart:
    """A grid of trees, each a list of heads, with `words` beside the nodes if given."""
    layouts = [layout(heads) for heads in trees]
    deepest = max(max(depth) for _, depth in layouts)
    nodes, captions = [], []
    for index, (heads, (across, depth)) in enumerate(zip(trees, layouts, strict=True)):
        row, column = divmod(index, columns)
        places = [
            (column + 0.08 + 0.84 * x, row + 0.2 + 0.68 * level / deepest)
            for x, level in zip(across, depth, strict=True)
        ]
        names = ["root", *words[index]] if words else [""] * len(places)
        for node, head in enumerate([0, *heads]):
            nodes.append((*places[node], *places[head], names[node], node == 0))
        captions.append((column + 0.5, row + 0.06, titles[index]))

    rows = -(-len(trees) // columns)
    place: dict[str, Any] = {
        "x": alt.X("x:Q", axis=None, scale={"domain": [0, columns], "nice": False}),
        "y": alt.Y("y:Q", axis=None, scale={"domain": [rows, 0], "nice": False}),
    }
    points = pd.DataFrame(nodes, columns=["x", "y", "head_x", "head_y", "word", "root"])
    base = alt.Chart(points).encode(**place)
    colour = alt.Color(
        "root:N", scale={"domain": [False, True], "range": [BLUE, GREY]}, legend=None
    )
    headings = alt.Chart(pd.DataFrame(captions, columns=["x", "y", "title"])).encode(**place)
    return alt.layer(
        base.mark_rule(color=GREY, strokeWidth=1.5).encode(x2="head_x:Q", y2="head_y:Q"),
        base.mark_circle(size=130, opacity=1).encode(color=colour),
        base.mark_text(align="left", dx=9, fontSize=14, limit=120).encode(text="word:N"),
        headings.mark_text(fontSize=14).encode(text="title:N"),
        height=rows * max(ROW_HEIGHT, min(44 * deepest, 600) if words else 0),
    )
