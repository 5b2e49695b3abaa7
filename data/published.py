"""The published figures of the reference data, as the store's tables."""

from pathlib import Path

import pandas as pd

SOURCES = [
    (
        "sogaard2020",
        "Søgaard (2020), Some languages seem easier to parse because their treebanks leak. "
        "coastalcph/treebank-leakage, ud_spreadsheet.tsv, commit 1fccd86e75",
        "none stated",
    ),
    (
        "conll18",
        "Zeman et al. (2018), CoNLL 2018 shared task results, as copied in "
        "MinionAttack/conll-shared-task-tool, commit dafb515657",
        "MIT (the copy); the figures are the organisers'",
    ),
    (
        "udpipe1",
        "Straka and Straková, UDPipe 1 model manuals. ufal/udpipe, commit 9158bf7bb9",
        "MPL 2.0; the models are CC BY-NC-SA 4.0",
    ),
    (
        "udpipe2",
        "Straka, UDPipe 2 model tables. ufal/udpipe, branch udpipe-2, commit 223da86f48",
        "MPL 2.0; the models are CC BY-NC-SA 4.0",
    ),
    (
        "treebank-stats",
        "Universal Dependencies contributors, stats.xml and documentation of UD 2.5 to 2.7",
        "counts; each treebank has its own licence",
    ),
]
MEASURES = [
    "train_sentences",
    "train_words",
    "test_sentences",
    "test_words",
    "mean_test_length",
    "mean_dependency_length",
    "dug",
    "uug",
]


def published_tables(folder: Path) -> dict[str, pd.DataFrame]:
    def read(source: str) -> pd.DataFrame:
        return pd.read_csv(folder / f"{source}.csv", dtype={"release": str}).assign(source=source)

    sogaard = read("sogaard2020")
    # His scores are the best of CoNLL 2018, on UD 2.2; his measures are of UD 2.5.
    best = sogaard.dropna(subset="las")[["source", "treebank"]].assign(
        system="Best of CoNLL 2018", release="2.2", mode="raw", metric="LAS", value=sogaard.las
    )
    scores = pd.concat([best, read("conll18"), read("udpipe1"), read("udpipe2")])
    training = read("udpipe2-training").assign(source="udpipe2")
    scores = scores.merge(training, how="left", on=["source", "release", "treebank"])
    scores["pooled_training"] = scores.pop("pooled").eq("yes")

    sizes = read("treebank-stats")
    measures = pd.concat([sogaard.assign(release="2.5"), sizes]).reset_index(names="position")
    return {
        "sources": pd.DataFrame(SOURCES, columns=["source", "citation", "licence"]),
        "published_scores": scores.drop(columns="model"),
        "published_measures": measures[["source", "position", "release", "treebank", *MEASURES]],
    }
