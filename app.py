"""Home: does leakage raise LAS? The story on one screen."""

import math

import streamlit as st

from treeleak.analysis import story
from treeleak.ui import display, page

# For each test: what it asks, the unit of its estimate, and the page that has the details.
CARDS = {
    story.RAW: ("Do leakier treebanks score higher?", "ρ", "2_Covariants"),
    story.ADJUSTED: ("And at equal size and sentence length?", "ρ", "2_Covariants"),
    story.CONTROLLED: ("And in samples of one size and length?", "ρ", "4_Controlled_experiment"),
    story.RANDOMISED: ("And if a coin decides what leaks?", "LAS", "4_Controlled_experiment"),
}

page.start("Does leakage raise LAS?")
st.markdown(
    "A test sentence *leaks* when a training sentence has the same tree shape. "
    "Here are four tests, of growing strength, of whether that raises a parser's score (LAS)."
)
told = page.load(story.tell_story)
display.finding(told.finding)

for column, (name, (asks, unit, script)) in zip(
    st.columns(4, border=True), CARDS.items(), strict=True
):
    with column.container(gap="xsmall"):
        st.page_link(
            f"pages/{script}.py",
            label=f"**{name}**",
            icon=":material/arrow_forward:",
            icon_position="right",
        )
        result = told.tests[name].result
        st.markdown(asks)
        if math.isnan(result.estimate):
            display.note(f"No estimate: {result.reason}.")
            continue
        number = f"{result.estimate:+.2f}"
        st.markdown(f"### ρ = {number}" if unit == "ρ" else f"### {number} {unit}", anchors=False)
        interval = f"95% interval {result.low:+.2f} to {result.high:+.2f}"
        display.note(f"{result.reason or interval}. {told.tests[name].scope}")

# Imported only now, so that a cold server shows the finding before it loads the chart library.
from treeleak.charts.intervals import interval_chart  # noqa: E402

left, right = st.columns(2, gap="large")
if len(told.correlations):
    with left:
        title = "Spearman's ρ of leakage (DUG) and LAS"
        chart = interval_chart(told.correlations, "test", "estimate", title=title, domain=(-1, 1))
        display.show_chart(chart, "Three correlations of leakage and LAS")
if len(told.effects):
    with right:
        title = "Leaked minus unleaked sentences (LAS points)"
        chart = interval_chart(told.effects, "test", "estimate", title=title)
        display.show_chart(chart, "Observed gap and randomised effect")

with st.container(border=True, gap="xsmall"):
    st.page_link(
        "pages/5_Variance.py",
        label="**The noise floor**",
        icon=":material/arrow_forward:",
        icon_position="right",
    )
    display.text(page.load(story.noise_floor) or "No parser has several seeds or splits here yet.")
