"""The columns that the metrics compare, reduced to what the shared task counts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treeleak.corpus.columns import COLUMNS, Corpus

CONTENT_RELATIONS = (
    *("nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl", "dislocated"),
    *("advcl", "advmod", "discourse", "nmod", "appos", "nummod", "acl", "amod", "conj", "fixed"),
    *("flat", "compound", "list", "parataxis", "orphan", "goeswith", "reparandum", "root", "dep"),
)
FUNCTION_RELATIONS = ("aux", "cop", "mark", "det", "clf", "case", "cc")
UNIVERSAL_FEATURES = frozenset(
    {"PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number"}
    | {"Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident"}
    | {"Polarity", "Person", "Polite"}
)
ROOT, NO_HEAD = -2, -3  # -1 stands for a word without a partner


@dataclass(frozen=True)
class Annotation:
    """One number a word and column; equal numbers mean equal values."""

    parent: np.ndarray  # the head's index in the whole file
    relation: np.ndarray
    upos: np.ndarray
    xpos: np.ndarray
    features: np.ndarray
    lemma: np.ndarray

    @property
    def is_content(self) -> np.ndarray:
        return self.relation < len(CONTENT_RELATIONS)

    @property
    def is_function(self) -> np.ndarray:
        """Function words that hang on a word: MLAS counts them as features of that word."""
        listed = self.relation < len(CONTENT_RELATIONS) + len(FUNCTION_RELATIONS)
        return listed & ~self.is_content & (self.parent >= 0)


def annotations(*corpora: Corpus) -> list[Annotation]:
    """The annotation of each corpus, with one numbering for all."""
    relations = {name: code for code, name in enumerate(CONTENT_RELATIONS + FUNCTION_RELATIONS)}
    features: dict[str, int] = {}
    return [
        Annotation(
            parent=_parents(corpus),
            relation=_recode(corpus, "deprel", _without_subtype, relations),
            upos=corpus.hashes("upos"),
            xpos=corpus.hashes("xpos"),
            features=_recode(corpus, "feats", _universal_only, features),
            lemma=corpus.hashes("lemma"),
        )
        for corpus in corpora
    ]


def is_blank(corpus: Corpus, column: str) -> np.ndarray:
    """Which words have `_` in this column."""
    index = COLUMNS.index(column)
    start, next_start = corpus.fields[:, index], corpus.fields[:, index + 1]
    return (next_start - start == 2) & (corpus.data[start] == ord("_"))


def _parents(corpus: Corpus) -> np.ndarray:
    parent = np.repeat(corpus.starts[:-1], corpus.lengths) + corpus.heads - 1
    parent[corpus.heads == 0] = ROOT
    parent[corpus.heads < 0] = NO_HEAD
    return parent


def _without_subtype(relation: str) -> str:
    return relation.partition(":")[0]


def _universal_only(features: str) -> str:
    kept = (pair for pair in features.split("|") if pair.partition("=")[0] in UNIVERSAL_FEATURES)
    return "|".join(sorted(kept))


def _recode(
    corpus: Corpus, column: str, simplify: Callable[[str], str], codes: dict[str, int]
) -> np.ndarray:
    """Number a column's simplified values. Python sees each distinct value only once."""
    hashes = corpus.hashes(column)
    distinct = np.sort(np.unique_values(hashes))
    kind = np.searchsorted(distinct, hashes)
    example = np.empty(len(distinct), np.int64)
    example[kind] = np.arange(len(kind))
    index, data = COLUMNS.index(column), corpus.data.data
    values = (
        simplify(str(data[start : next_start - 1], "utf-8"))
        for start, next_start in corpus.fields[example, index : index + 2].tolist()
    )
    return np.array([codes.setdefault(value, len(codes)) for value in values], np.int64)[kind]
