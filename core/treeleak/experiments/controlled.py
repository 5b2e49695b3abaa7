"""The controlled experiment of Anderson, Søgaard and Gómez-Rodríguez (2021).

Sentence length and training size are fixed, and DUG varies as it happens to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from treeleak.corpus.treebanks import Treebank
from treeleak.experiments.jobs import Job, Unsuitable
from treeleak.store.runs import Run

SMALLER_SIZES = [(500, 100), (300, 50), (150, 25), (100, 20), (50, 10)]  # to train, to test


class TooFewSentences(Unsuitable):
    """It keeps the treebank's lengths, from which other settings can be proposed."""

    def __init__(self, message: str, lengths: np.ndarray) -> None:
        super().__init__(message)
        self.counts = dict(enumerate(np.bincount(lengths).tolist()))


@dataclass(frozen=True)
class ControlledDesign:
    """The defaults are the paper's. More lengths or repeats reuse every run of fewer."""

    lengths: tuple[int, ...] = (12,)
    train_size: int = 1000
    test_size: int = 200
    repeats: int = 1
    seed: int = 0
    name = "controlled"

    @property
    def settings(self) -> dict[str, int]:
        """What runs must share to be analysed together."""
        return {"train_size": self.train_size, "test_size": self.test_size, "seed": self.seed}

    @property
    def need(self) -> str:
        lengths = " or ".join(map(str, self.lengths))
        return f"over {self.train_size + self.test_size:,} sentences of {lengths} words"

    def admits(self, sentences: int) -> bool:
        return sentences > self.train_size + self.test_size

    def plan(self, treebank: Treebank, labels: Run) -> Iterator[Job]:
        lengths = treebank.pooled().lengths
        usable = [length for length in self.lengths if self.admits(np.sum(lengths == length))]
        if not usable:
            raise TooFewSentences(f"it needs {self.need}", lengths)
        for length in usable:
            for repeat in range(self.repeats):
                rng = np.random.default_rng(
                    [int(treebank.fingerprint, 16), self.seed, length, repeat]
                )
                drawn = rng.permutation(np.flatnonzero(lengths == length))
                train, rest = drawn[: self.train_size], drawn[self.train_size :]
                test = rest[: len(rest) // self.test_size * self.test_size]
                settings = self.settings | {"length": length}
                run = replace(
                    labels, split="sample", split_seed=repeat, seed=repeat, settings=settings
                )
                yield Job(run, train, test, test_sets=np.arange(len(test)) // self.test_size)


def supported_settings(
    design: ControlledDesign, treebanks: dict[str, dict[int, int]], lengths: list[int]
) -> list[dict[str, int]]:
    """How many treebanks would qualify at the design's sizes and at smaller ones.

    `treebanks` gives the sentences of each length. Tried are `lengths`, and any other length at
    which the design's own sizes fit.
    """
    fitting = {n for counts in treebanks.values() for n in counts if design.admits(counts[n])}
    smaller = [sizes for sizes in SMALLER_SIZES if not design.admits(sum(sizes) + 1)]
    rows = []
    for length in sorted({*lengths, *fitting}):
        for train_size, test_size in [(design.train_size, design.test_size), *smaller]:
            other = ControlledDesign((length,), train_size, test_size)
            count = sum(other.admits(counts.get(length, 0)) for counts in treebanks.values())
            sizes = {"train_size": train_size, "test_size": test_size}
            rows.append({"length": length, **sizes, "treebanks": count})
    return rows
