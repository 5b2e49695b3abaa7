"""Do the two papers' figures hold?"""

import streamlit as st

from treeleak.analysis.replication.anderson_tables import table_claims
from treeleak.analysis.replication.anderson_text import text_claims
from treeleak.analysis.replication.claims import VERDICTS, as_table, tally
from treeleak.analysis.replication.coltekin import coltekin_claims
from treeleak.analysis.variance import list_setups
from treeleak.ui import display, page, widgets

PAPERS = {"anderson": "Anderson et al. 2021", "coltekin": "Çöltekin 2020"}
METHOD = """
Every figure of ours is computed from the store, so it moves when you ingest a full release or run
more experiments.

- **Exact**: the paper's own data give the printed digits, and its p where it prints one.
- **Agrees on other data**: the published figure lies in the range shown after ours. That is the 95%
  interval for a correlation, a mean or a share, and the middle 90% of 1,000 random splits for
  explained variance. A wide range makes agreement easy, so read it.
- **Differs**: neither holds. *Why* gives what is known to differ.

Partial correlations follow the paper's method here: Spearman's ρ of linear residuals. Only the
CoNLL18 rows are published. For the UDPipe columns, the published scores of UDPipe 1.2 on UD 2.5 and
of UDPipe 2 on UD 2.6 stand in, both with gold tokenisation.
"""

page.start("Replication")
first, second, third = st.columns([2, 1, 2], vertical_alignment="bottom")
with first:
    paper = widgets.switch("Paper", PAPERS, "paper")
if paper == "anderson":
    claims = [*page.load(table_claims), *page.load(text_claims)]
else:
    setups = {setup: setup.label for setup in page.load(list_setups)}
    with third:
        setup = widgets.select("Our parser", setups, "parser") if setups else None
    claims = page.load(coltekin_claims, setup)
with second:
    verdict = widgets.select("Verdict", ["all", *VERDICTS], "verdict")

table = as_table(claims)
display.finding(tally(table))
shown = table if verdict == "all" else table[table.Verdict == verdict]
if shown.empty:
    st.info("No figure of this paper has that verdict.")
else:
    display.show_table(shown, f"Replication of {PAPERS[paper]}", wrap=True)
display.method(METHOD)
