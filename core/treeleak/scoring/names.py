"""The names of the CoNLL 2018 metrics, in the official order. Importing them compiles nothing."""

METRICS = (
    *("Tokens", "Sentences", "Words"),
    *("UPOS", "XPOS", "UFeats", "AllTags", "Lemmas"),
    *("UAS", "LAS", "CLAS", "MLAS", "BLEX"),
)
