"""The built-in parser beside UDPipe 1: accuracy, CPU time and memory.

UDPipe is trained on the three cheapest treebanks of the reference table, where the built-in
parser's fixed costs weigh most. Set TREELEAK_ALL_UDPIPE=1 for all nine (20 CPU-minutes).
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pandas as pd

from figures import Figure, peak_megabytes
from treeleak.corpus.columns import Corpus
from treeleak.corpus.reading import parse_conllu
from treeleak.corpus.treebanks import find_treebanks
from treeleak.parsers import udpipe_worker
from treeleak.parsers.blanking import blank
from treeleak.parsers.builtin.model import Model
from treeleak.parsers.modes import DEFAULT_SEED, Mode
from treeleak.scoring.metrics import score

AIMS: dict[Mode, str] = {"gold_morph": "≥ 77.0", "gold_tok": "≥ 68.5"}
PARSES = 3  # parsing takes milliseconds, so both sides get the best of several tries
T = TypeVar("T")


def measure(reference: Path) -> list[Figure]:
    release = reference / "ud" / "2.5"
    published = pd.read_csv(reference / "published" / "udpipe1.csv", dtype={"release": str})
    published = published.query("release == '2.5' and metric == 'LAS'")
    published = published.pivot(index="treebank", columns="mode", values="value")
    names = [source.name for source in find_treebanks([release]) if source.name in published.index]
    default = pd.read_csv(reference / "reference" / "udpipe-default.csv", index_col="treebank")
    cheapest = default.sort_values("train_cpu_seconds").index
    beside = cheapest if os.environ.get("TREELEAK_ALL_UDPIPE") else cheapest[:3]

    builtin_run(*split(release, beside[0]), "gold_tok")  # loads the compiled code
    figures = []
    for mode, aim in AIMS.items():
        runs = pd.DataFrame({name: builtin_run(*split(release, name), mode) for name in names}).T
        theirs = published.loc[names, mode]
        method = (
            f"{len(names)} treebanks of UD 2.5, seed {DEFAULT_SEED}; UDPipe 1.2's published mean "
            f"is {theirs.mean():.2f}, and is beaten on {(runs.las > theirs).sum()} of them"
        )
        words = f"{runs.train_words.sum():,.0f} words"
        figures += [
            Figure(f"Mean test LAS, {mode}", runs.las.mean(), "%", aim, method),
            Figure(f"Training all of them, {mode}", runs.training.sum(), "CPU-s", method=words),
            Figure(f"Parsing, {mode}", runs.test_words.sum() / runs.parsing.sum(), "words/CPU-s"),
        ]
        if mode == "gold_morph":
            gain = (runs.las[default.index] - default.las).mean()
            method = f"gold_morph, the {len(default)} treebanks of udpipe-default.csv"
            figures.append(Figure("LAS above UDPipe's defaults", gain, "points", "≥ 1.5", method))

    english = release / "UD_English-EWT"
    files = [english / f"en_ewt-ud-{part}.conllu.xz" for part in ("train", "test")]
    memory = peak_megabytes("parse", *files)
    method = "`treeleak parse` on English-EWT, gold_tok"
    figures.append(Figure("Peak memory", memory, "MB", "< 1,500", method))
    return figures + side_by_side(release, list(beside))


def side_by_side(release: Path, names: list[str]) -> list[Figure]:
    splits = [split(release, name) for name in names]
    runs = [(builtin_run(*pair, "gold_morph"), udpipe_run(*pair)) for pair in splits]
    ours, theirs = (pd.DataFrame(list(side)).mean() for side in zip(*runs, strict=True))
    setting = f"gold_morph, one process, {', '.join(names)}"

    def speed(name: str, stage: str, aim: str) -> Figure:
        method = f"{ours[stage]:.3g} against {theirs[stage]:.3g} CPU-s a treebank; {setting}"
        return Figure(f"{name}, beside UDPipe", theirs[stage] / ours[stage], "×", aim, method)

    method = f"{ours.las:.2f} against {theirs.las:.2f}, in the same runs"
    return [
        speed("Training speed", "training", "≥ 200"),
        speed("Parsing speed", "parsing", "≥ 5"),
        Figure("LAS, beside UDPipe", ours.las - theirs.las, "points", "≥ 1.5", method),
    ]


def split(release: Path, name: str) -> tuple[Corpus, Corpus]:
    treebank = next(find_treebanks([release / f"UD_{name}"])).load()
    assert treebank.train and treebank.test
    return treebank.train, treebank.test


def builtin_run(train: Corpus, test: Corpus, mode: Mode) -> dict[str, float]:
    blanked = blank(test, mode)
    assert isinstance(blanked, Corpus)
    model, training = timed(lambda: Model(train, mode, DEFAULT_SEED))
    parsed, parsing = timed(lambda: model.parse(blanked), PARSES)
    return {
        "las": score(test, parsed).f1("LAS"),
        "training": training,
        "parsing": parsing,
        "train_words": train.words,
        "test_words": test.words,
    }


def udpipe_run(train: Corpus, test: Corpus) -> dict[str, float]:
    """UDPipe's parser alone, with default options and no dev set."""
    blanked = blank(test, "gold_morph")
    assert isinstance(blanked, Corpus)
    train_text, test_text = train.to_bytes().decode(), blanked.to_bytes().decode()
    with tempfile.TemporaryDirectory() as scratch:
        options = ("none", "none", "", Path(scratch, "model"))
        model, training = timed(lambda: udpipe_worker.train_model(train_text, "", *options))
    text, parsing = timed(lambda: udpipe_worker.annotate(model, test_text, False, False), PARSES)
    parsed = parse_conllu(text.encode(), "UDPipe's output", expect="system")
    return {"las": score(test, parsed).f1("LAS"), "training": training, "parsing": parsing}


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result, and the least CPU time."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)
