"""Any other parser, as an external command."""

import os
import shlex
from dataclasses import dataclass

from treeleak.corpus.columns import Corpus
from treeleak.errors import TreeleakError
from treeleak.parsers.modes import DEFAULT_TIME_LIMIT, MODES, MORPHOLOGY, Mode, predicted_metrics
from treeleak.parsers.process import parse_in_process


@dataclass(frozen=True)
class CommandParser:
    """`command` may hold {train}, {dev}, {test}, {output}, {mode} and {seed}.

    `predicts` names the columns among lemma, upos, xpos and feats that it fills.
    """

    command: str
    name: str = "command"
    version: str = "unversioned"
    predicts: tuple[str, ...] = ()
    time_limit: float = DEFAULT_TIME_LIMIT
    modes = MODES

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise TreeleakError("the parser's name can't be empty")
        if not set(self.predicts) <= set(MORPHOLOGY):
            raise TreeleakError(f"predicts takes a list of columns among {', '.join(MORPHOLOGY)}")
        if not any("{test}" in word for word in self._words()):
            raise TreeleakError("the parser's command needs {test}, the file to parse")

    @property
    def options(self) -> str:
        predicts = f" (predicts {', '.join(sorted(self.predicts))})" if self.predicts else ""
        return self.command + predicts

    @property
    def varies(self) -> str:
        if "{seed}" in self.command:
            return "the seed given to the command"
        return "nothing (the command takes no seed)"

    def metrics(self, mode: Mode) -> tuple[str, ...]:
        return predicted_metrics(mode, self.predicts)

    def parse(
        self, train: Corpus, dev: Corpus | None, test: Corpus | str, mode: Mode, seed: int
    ) -> Corpus:
        words = self._words()
        return parse_in_process(self.name, words, self.time_limit, train, dev, test, mode, seed)

    def _words(self) -> list[str]:
        # On Windows a backslash belongs to a path and escapes nothing.
        line = self.command.replace("\\", "\\\\") if os.name == "nt" else self.command
        try:
            return shlex.split(line)
        except ValueError as error:
            raise TreeleakError(f"the parser's command can't be split: {error}") from None
