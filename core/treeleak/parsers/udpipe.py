"""UDPipe 1, run in a process of its own: its training holds the GIL and ignores Ctrl-C."""

import sys
from dataclasses import dataclass, field
from importlib import metadata

import numpy as np

from treeleak.corpus.columns import Corpus
from treeleak.errors import TreeleakError
from treeleak.parsers.modes import (
    DEFAULT_SEED,
    DEFAULT_TIME_LIMIT,
    MODES,
    MORPHOLOGY,
    Mode,
    predicted_metrics,
)
from treeleak.parsers.process import parse_in_process


def _installed_version() -> str:
    try:
        return metadata.version("ufal.udpipe")
    except metadata.PackageNotFoundError:
        raise TreeleakError("UDPipe is not installed: pip install ufal.udpipe") from None


@dataclass(frozen=True)
class UDPipeParser:
    """The three strings are UDPipe's own training options, such as "iterations=5;hidden_layer=50".

    UDPipe's random seed is fixed in its source. So the default seed runs UDPipe as it is, and any
    other shuffles the training sentences.
    """

    tokenizer: str = ""
    tagger: str = ""
    parser: str = ""
    time_limit: float = DEFAULT_TIME_LIMIT
    version: str = field(default_factory=_installed_version, init=False)
    name = "udpipe"
    modes = MODES
    varies = "training order only"

    def __post_init__(self) -> None:
        if "none" in (self.tokenizer, self.tagger, self.parser):
            raise TreeleakError("the mode decides which parts of UDPipe run: 'none' is no option")

    @property
    def options(self) -> str:
        parts = {"tokenizer": self.tokenizer, "tagger": self.tagger, "parser": self.parser}
        return " ".join(f"{part}:{options}" for part, options in parts.items() if options)

    def metrics(self, mode: Mode) -> tuple[str, ...]:
        return predicted_metrics(mode, MORPHOLOGY)

    def parse(
        self, train: Corpus, dev: Corpus | None, test: Corpus | str, mode: Mode, seed: int
    ) -> Corpus:
        if seed != DEFAULT_SEED:
            keys = np.random.PCG64(seed).random_raw(len(train))
            train = train.select(np.argsort(keys, kind="stable"))
        tokenizer = self.tokenizer if mode == "raw" else "none"
        tagger = "none" if mode == "gold_morph" else self.tagger
        command = [sys.executable, "-P", "-m", "treeleak.parsers.udpipe_worker"]
        command += ["{train}", "{dev}", "{test}", "{output}", tokenizer, tagger, self.parser]
        return parse_in_process(self.name, command, self.time_limit, train, dev, test, mode, seed)
