"""A treebank that is given in several releases is still one treebank."""

from collections.abc import Iterable

from treeleak.corpus.treebanks import Treebank
from treeleak.experiments.jobs import Design, Job, Unsuitable
from treeleak.store.runs import Run


class OncePerTreebank:
    """A design that uses each treebank in the first release in which it is suitable."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.name = design.name
        self.releases: dict[str, str] = {}

    def plan(self, treebank: Treebank, labels: Run) -> Iterable[Job]:
        release = self.releases.get(treebank.name, treebank.release)
        if release != treebank.release:
            raise Unsuitable(f"it counts once, in release {release}")
        jobs = list(self.design.plan(treebank, labels))
        self.releases[treebank.name] = release
        return jobs
