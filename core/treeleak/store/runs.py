"""Writing runs: parser outputs scored here, and imported scores."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from treeleak.store.database import Store
from treeleak.store.inserting import as_columns, insert
from treeleak.store.schema import RUN_TABLES

if TYPE_CHECKING:
    from treeleak.scoring.metrics import Scores


@dataclass(frozen=True, kw_only=True)
class Run:
    """The labels of a run, which schema.sql explains. Equal labels mean the same run."""

    origin: Literal["run", "imported"] = "run"
    system: str
    version: str = ""
    options: str = ""
    mode: str
    release: str
    treebank: str
    fingerprint: str = ""
    design: str
    role: str = ""
    split: str = "standard"
    split_seed: int | None = None
    seed: int | None = None
    varied: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def labels(self) -> dict[str, Any]:
        return asdict(self) | {"settings": json.dumps(dict(self.settings), sort_keys=True)}

    @property
    def signature(self) -> str:
        """Everything that decides the result, on one line."""
        given = {name: v for name, v in self.labels.items() if v not in (None, "", "{}")}
        return "|".join(f"{name}:{value}" for name, value in given.items())

    @property
    def run_id(self) -> int:
        return int.from_bytes(hashlib.sha256(self.signature.encode()).digest()[:6])


@dataclass(frozen=True, eq=False)
class RunResult:
    run: Run
    scores: list[dict[str, Any]]  # rows of run_scores: metric, value, and counts where known
    measures: Mapping[str, float | None] = field(default_factory=dict)  # of the run's split
    sentences: Mapping[str, np.ndarray] = field(default_factory=dict)  # sentence_scores' columns
    cpu_seconds: float | None = None

    @classmethod
    def from_scores(
        cls,
        run: Run,
        scores: "Scores",
        metrics: Iterable[str],
        measures: Mapping[str, float | None],
        seen: Mapping[str, np.ndarray],
        test_sets: np.ndarray | None = None,
        cpu_seconds: float | None = None,
    ) -> "RunResult":
        """`measures` and `seen` are a `SplitMeasures`' summary and seen, or empty if unknown."""
        rows = []
        for metric in metrics:
            correct, gold, predicted = scores.counts[metric].sum(axis=0).tolist()
            counts = {"correct": correct, "gold": gold, "predicted": predicted}
            rows.append({"metric": metric, "value": scores.f1(metric), **counts})
        las = scores.counts["LAS"]
        sentences = {
            "position": np.arange(len(las)),
            "test_set": np.zeros(len(las), np.int64) if test_sets is None else test_sets,
            "words": las[:, 1],
            "predicted_words": las[:, 2],
            "exact": scores.exact,
            "upos": scores.counts["UPOS"][:, 0],
            "uas": scores.counts["UAS"][:, 0],
            "las": las[:, 0],
        }
        if seen:
            sentences["dug_seen"] = seen["dug"]
            for kind in ("uug", "labelled", "verbatim"):
                if measures.get(kind) is not None:
                    sentences[f"{kind}_leaked"] = seen[kind] > 0
        return cls(run, rows, measures, sentences, cpu_seconds)


def save_runs(store: Store, results: Sequence[RunResult]) -> None:
    """Store results in one transaction. A run that is already there is replaced."""
    by_id = {result.run.run_id: result for result in results}
    if not by_id:
        return
    runs = [
        {"run_id": run_id, "signature": result.run.signature, "cpu_seconds": result.cpu_seconds}
        | result.run.labels
        | dict(result.measures)
        for run_id, result in by_id.items()
    ]
    scores = [{"run_id": i, **row} for i, result in by_id.items() for row in result.scores]
    sentences = [{"run_id": i, **r.sentences} for i, r in by_id.items() if r.sentences]
    with store.transaction() as db:
        chosen = "WHERE run_id IN (SELECT unnest(?))"
        replaced = db.execute(f"SELECT list(run_id) FROM runs {chosen}", [list(by_id)]).fetchall()
        if replaced[0][0]:
            for table in RUN_TABLES:
                db.execute(f"DELETE FROM {table} {chosen}", replaced[0])
        insert(db, "runs", [as_columns(runs)])
        insert(db, "run_scores", [as_columns(scores)])
        insert(db, "sentence_scores", sentences)


def stored_signatures(store: Store) -> set[str]:
    return {signature for (signature,) in store.rows("SELECT signature FROM runs")}
