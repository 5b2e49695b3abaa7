"""The leakage and the covariates of a split."""

from dataclasses import dataclass

import numpy as np

from treeleak.corpus.columns import Corpus
from treeleak.shapes.canonical import sentences_holding
from treeleak.shapes.forms import Forms, hash_corpus
from treeleak.shapes.kinds import FOCUS, SENTENCE_KINDS


@dataclass(frozen=True, eq=False)
class SplitMeasures:
    summary: dict[str, float | None]  # sizes, covariates and leakage; None where undefined
    counts: dict[str, tuple[int, int]]  # by kind: how many leak, and of how many
    lengths: np.ndarray  # of the test sentences
    seen: dict[str, np.ndarray]  # by kind, for each test sentence: training sentences like it
    comparable: np.ndarray  # the test sentences for which verbatim leakage is defined
    subtrees_seen: np.ndarray  # for each test word: training sentences that hold its subtree


def measure_split(train: Corpus, test: Corpus, focus: tuple[int, int] = FOCUS) -> SplitMeasures:
    """Measure how much of `test` occurs in `train`. Both hold gold trees."""
    return measure_forms(hash_corpus(train), hash_corpus(test), focus)


def measure_forms(train: Forms, test: Forms, focus: tuple[int, int] = FOCUS) -> SplitMeasures:
    """The same, where the hashes are at hand."""
    lengths = test.corpus.lengths
    comparable = ~test.corpus.masked & train.corpus.has_text
    seen = {
        kind: times_seen(train.sentences[kind], test.sentences[kind]) for kind in SENTENCE_KINDS
    }
    seen["verbatim"] *= comparable
    subtrees_seen = sentences_holding(train.subtrees, train.corpus.starts, test.subtrees)
    counted = {
        "dug": seen["dug"],
        "uug": seen["uug"],
        "focused_dug": seen["dug"][(lengths >= focus[0]) & (lengths <= focus[1])],
        "labelled": seen["labelled"],
        "verbatim": seen["verbatim"][comparable],
        "subtree": subtrees_seen,
    }
    counts = {kind: (int(np.count_nonzero(times)), len(times)) for kind, times in counted.items()}

    words_seen = sentences_holding(train.words, train.corpus.starts, test.words)
    train_edges, test_edges = edge_lengths(train.corpus), edge_lengths(test.corpus)
    between_words = train_edges[train.corpus.heads > 0], test_edges[test.corpus.heads > 0]
    summary = {
        "train_sentences": len(train.corpus),
        "train_words": train.corpus.words,
        "test_sentences": len(test.corpus),
        "test_words": test.corpus.words,
        "mean_test_length": _mean(lengths),
        "mean_dependency_length": _mean(np.abs(test_edges)),  # root edge included, as by Søgaard
        "unseen_word_rate": _mean(words_seen[np.repeat(comparable, lengths)] == 0),
        "edge_length_distance": wasserstein_distance(*between_words),
        **{kind: leaked / total if total else None for kind, (leaked, total) in counts.items()},
    }
    return SplitMeasures(summary, counts, lengths, seen, comparable, subtrees_seen)


def times_seen(train_forms: np.ndarray, test_forms: np.ndarray) -> np.ndarray:
    """For each test sentence's form, how many training sentences have it."""
    return sentences_holding(train_forms, np.arange(len(train_forms) + 1), test_forms)


def edge_lengths(corpus: Corpus) -> np.ndarray:
    """Head position minus word position, for every word."""
    return corpus.heads - corpus.positions


def wasserstein_distance(first: np.ndarray, second: np.ndarray) -> float | None:
    """The area between the cumulative distributions of two samples of integers."""
    if not len(first) or not len(second):
        return None
    low, high = min(first.min(), second.min()), max(first.max(), second.max())
    shares = [np.bincount(s - low, minlength=high - low + 1) / len(s) for s in (first, second)]
    return float(np.abs(np.cumsum(shares[0] - shares[1])).sum())


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
