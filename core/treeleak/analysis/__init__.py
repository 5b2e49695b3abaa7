"""One module a question. Commands, pages and notebooks all call these."""
