"""Which runs of an experiment belong together: one parser, mode and set of sizes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from treeleak.analysis.studies import MODES, parser_name
from treeleak.corpus.renamed import latest_name
from treeleak.shapes.kinds import KINDS
from treeleak.store.causal import design_runs
from treeleak.store.database import Store
from treeleak.tables.formatting import listed

if TYPE_CHECKING:
    from treeleak.experiments.planning import Experiment

PARSER = ["system", "version", "options", "mode"]
VARIED = {"controlled": "length", "randomised": "dose"}  # the setting that differs within a study


@dataclass(frozen=True)
class CausalStudy:
    design: str
    system: str
    version: str
    options: str
    mode: str
    settings: Mapping[str, Any]

    @property
    def parser(self) -> str:
        return f"{parser_name(self.system, self.version, self.options)}, {MODES[self.mode]}"

    @property
    def label(self) -> str:
        """Tells it from every other study of its design."""
        settings = self.settings
        sizes = f"{settings['train_size']:,} to train, {settings['test_size']:,} to test"
        parts = [self.parser, sizes]
        if self.design == "randomised":
            doses = listed([str(dose) for dose in settings["doses"]])
            parts.insert(0, f"{KINDS[settings['kind']]} leakage at dose {doses}")
        if settings["seed"]:
            parts.append(f"seed {settings['seed']}")
        return "; ".join(parts)


def study_of(experiment: "Experiment", settings: Mapping[str, Any]) -> CausalStudy:
    """The study to which an experiment adds its runs."""
    parser, design = experiment.parser, experiment.design.name
    return CausalStudy(
        design, parser.name, parser.version, parser.options, experiment.mode, settings
    )


def list_studies(store: Store, design: str) -> list[CausalStudy]:
    """The stored studies of a design. The first is the default: DUG, on the most treebanks."""
    sizes = _runs(store, design).groupby([*PARSER, "settings"]).latest_name.agg(["nunique", "size"])
    ranked = sizes.sort_values(["nunique", "size"], ascending=False, kind="stable").index
    studies = [
        CausalStudy(design, system, version, options, mode, json.loads(settings))
        for system, version, options, mode, settings in ranked
    ]
    return sorted(studies, key=lambda study: study.settings.get("kind", "dug"))


def study_runs(
    store: Store, study: CausalStudy, releases: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A study's runs, with each treebank once: in its newest release, unless `releases` names it.

    With `releases`, other treebanks are left out.
    """
    runs = _runs(store, study.design)
    labels = [getattr(study, name) for name in PARSER] + [_text(study.settings)]
    runs = runs[(runs[[*PARSER, "settings"]] == labels).all(axis=1)]
    if releases is not None:
        runs = runs[runs.release == runs.latest_name.map(releases)]
    return runs.merge(runs.drop_duplicates("latest_name")[["treebank", "release", "fingerprint"]])


def _runs(store: Store, design: str) -> pd.DataFrame:
    runs, varied = design_runs(store, design), VARIED[design]
    settings = {text: json.loads(text) for text in runs.settings.unique()}
    runs[varied] = runs.settings.map({text: own.pop(varied, 0) for text, own in settings.items()})
    runs["latest_name"] = runs.treebank.map(latest_name)
    return runs.assign(settings=runs.settings.map({t: _text(own) for t, own in settings.items()}))


def _text(settings: Mapping[str, Any]) -> str:
    return json.dumps(dict(settings), sort_keys=True)
