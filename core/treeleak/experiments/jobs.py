"""The contract between designs, which plan jobs, and the runner, which carries them out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from treeleak.corpus.treebanks import Treebank
from treeleak.errors import TreeleakError
from treeleak.store.runs import Run


@dataclass(frozen=True, eq=False)
class Job:
    """One training and its test. Sentences are indices into `treebank.pooled()`, used in order.

    Indices may repeat, and those of train and test may overlap.
    """

    run: Run
    train: np.ndarray
    test: np.ndarray
    dev: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    test_sets: np.ndarray | None = None  # for each test sentence, the number of its test set


class Design(Protocol):
    @property
    def name(self) -> str: ...

    def plan(self, treebank: Treebank, labels: Run) -> Iterable[Job]:
        """The jobs for one treebank, or `Unsuitable`.

        `labels` names the parser, mode, data and design, with the default seed. Each job fills in
        the rest with `dataclasses.replace`. A job whose labels are in the store is not run again,
        so they must cover whatever decides its sentences. The runner plans twice, once to count
        and once to run: planning must be cheap, and give the same jobs each time.
        """


class Unsuitable(TreeleakError):
    """Why a design can't use a treebank. The runner notes it and goes on to the next."""
