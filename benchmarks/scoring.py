"""Scoring beside the official scorer, and the cost of a comparison."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import stats
from udtools import udeval

from figures import Figure, best_seconds, command, uncompressed
from treeleak.corpus.columns import Corpus
from treeleak.corpus.reading import read_conllu
from treeleak.corpus.treebanks import find_treebanks
from treeleak.scoring.metrics import score
from treeleak.stats.comparison import compare_counts

Pairs = Sequence[tuple[Path, Path]]
IN_PROCESS = "reading both files and all 13 metrics, in process"


def measure(reference: Path) -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        english = uncompressed(reference / "ud/2.5/UD_English-EWT", folder / "english")
        gold = english / "en_ewt-ud-train.conllu"
        corpus = read_conllu(gold)
        output = folder / "output.conllu"
        wrong = np.random.default_rng(0).random(corpus.words) < 0.2
        flattened = np.where(wrong & (corpus.heads > 0), _roots(corpus), corpus.heads)
        output.write_bytes(corpus.with_columns(head=flattened).to_bytes())

        release = uncompressed(reference / "ud/2.2", folder / "2.2")
        outputs = uncompressed(reference / "conll18-outputs", folder / "outputs")
        raw = [
            (next(release.glob(f"*/{source.code}-ud-test.conllu")), file)
            for source in find_treebanks([release])
            for file in outputs.glob(f"*/{source.code}.conllu")
        ]
        return [
            *_beside_udeval(f"{corpus.words:,} words, gold tokenisation", [(gold, output)], 30),
            *_beside_udeval(f"{len(raw)} raw-text outputs", raw, 10),
            Figure(
                "`treeleak score`, whole command",
                best_seconds(lambda: command("score", *raw[0])),
                "s",
                "1.5 s",
                f"{raw[0][1].stem}, raw text",
            ),
            *_bootstrap(),
        ]


def _roots(corpus: Corpus) -> np.ndarray:
    """Each word's sentence root. Hanging words on it keeps a tree, which udeval demands."""
    return np.repeat(corpus.positions[corpus.heads == 0], corpus.lengths)


def _beside_udeval(what: str, pairs: Pairs, aim: int) -> list[Figure]:
    def ours() -> list[float]:
        return [score(read_conllu(g), read_conllu(s, "system")).f1("LAS") for g, s in pairs]

    def official() -> list[float]:
        load = udeval.load_conllu_file
        return [100 * udeval.evaluate(load(str(g)), load(str(s)))["LAS"].f1 for g, s in pairs]

    theirs: list[float] = []
    their_seconds = best_seconds(lambda: theirs.extend(official()), repeats=1)
    np.testing.assert_allclose(ours(), theirs)
    seconds = best_seconds(ours)
    return [
        Figure(f"Scoring {what}", seconds, "s", method=IN_PROCESS),
        Figure(
            f"Scoring {what}, against udeval",
            their_seconds / seconds,
            "× as fast",
            f"{aim} ×",
            f"udeval took {their_seconds:.1f} s and gave the same LAS",
        ),
    ]


def _bootstrap() -> list[Figure]:
    random = np.random.default_rng(0)
    words = random.integers(3, 40, 2000)
    correct = random.binomial(words, 0.8, (20, len(words)))
    counts = np.stack(np.broadcast_arrays(correct, words, words), axis=-1)

    def difference(a: np.ndarray, b: np.ndarray, gold: np.ndarray, axis: int) -> np.ndarray:
        return 100 * (b.sum(axis) - a.sum(axis)) / gold.sum(axis)

    columns = (correct[0], correct[1], words)
    scipy_seconds = best_seconds(
        lambda: stats.bootstrap(
            columns, difference, n_resamples=10_000, batch=100, paired=True, method="percentile"
        )
    )
    method = "10,000 samples of 2,000 simulated sentences"
    one = best_seconds(lambda: compare_counts(counts[:1], counts[1:2]))
    ten = best_seconds(lambda: compare_counts(counts[:10], counts[10:]))
    return [
        Figure("Paired bootstrap, one run a side", one, "s", "a fraction of a second", method),
        Figure("Paired bootstrap, ten runs a side", ten, "s", method=method),
        Figure(
            "Paired bootstrap, against SciPy's", scipy_seconds / one, "× as fast", method=method
        ),
    ]
