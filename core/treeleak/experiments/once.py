"""A treebank that is given in several releases is still one treebank."""

from collections.abc import Iterable

from treeleak.corpus.renamed import latest_name
from treeleak.corpus.treebanks import Treebank
from treeleak.experiments.jobs import Design, Job, Unsuitable
from treeleak.store.runs import Run


class OncePerTreebank:
    """A design that uses each treebank in the first release in which it is suitable."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.name = design.name
        self.releases: dict[str, str] = {}  # by the treebank's latest name

    def plan(self, treebank: Treebank, labels: Run) -> Iterable[Job]:
        name = latest_name(treebank.name)
        release = self.releases.get(name, treebank.release)
        if release != treebank.release:
            raise Unsuitable(f"it counts once, in release {release}")
        jobs = list(self.design.plan(treebank, labels))
        self.releases[name] = release
        return jobs
