"""Does leakage cause LAS? Two experiments of growing strength."""

from treeleak.ui import page
from treeleak.ui.causal import controlled_section, randomised_section

page.start("Controlled experiment")
controlled_section()
randomised_section()
