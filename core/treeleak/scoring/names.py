"""The names of the CoNLL 2018 metrics, in the official order. Importing them compiles nothing."""

SEGMENTATION_METRICS = ("Tokens", "Sentences", "Words")
TAGGING_METRICS = ("UPOS", "XPOS", "UFeats", "AllTags", "Lemmas")
PARSING_METRICS = ("UAS", "LAS", "CLAS", "MLAS", "BLEX")
METRICS = SEGMENTATION_METRICS + TAGGING_METRICS + PARSING_METRICS
