"""The forms by which sentences and words match."""

from dataclasses import dataclass

import numpy as np

from treeleak.corpus.columns import Corpus
from treeleak.shapes.canonical import sequence_hashes, subtree_hashes, tree_hashes

NO_TEXT = 0  # the verbatim form of a sentence whose words are masked


@dataclass(frozen=True, eq=False)
class Forms:
    """A corpus of trees with all its hashes."""

    corpus: Corpus
    sentences: dict[str, np.ndarray]  # by kind, a hash for each sentence
    subtrees: np.ndarray  # a hash for each word
    words: np.ndarray


def shape_hashes(heads: np.ndarray, starts: np.ndarray, directed: bool) -> np.ndarray:
    """The DUG (directed) or UUG hash of each tree."""
    return tree_hashes(heads, starts, np.zeros(len(heads), np.uint64), directed)


def hash_corpus(corpus: Corpus) -> Forms:
    """All forms of a gold corpus."""
    heads, starts = corpus.heads, corpus.starts
    labels, words = corpus.hashes("deprel"), corpus.hashes("form")
    verbatim = sequence_hashes(words, starts)
    verbatim[corpus.masked] = NO_TEXT
    sentences = {
        "dug": shape_hashes(heads, starts, directed=True),
        "uug": shape_hashes(heads, starts, directed=False),
        "labelled": tree_hashes(heads, starts, labels, True),
        "verbatim": verbatim,
    }
    return Forms(corpus, sentences, subtree_hashes(heads, starts, labels), words)


def sentence_forms(corpus: Corpus) -> dict[str, np.ndarray]:
    """For each kind of leakage, a hash for each sentence."""
    return hash_corpus(corpus).sentences
