"""Choose one of the seen labels for each word. The tagger and the labeller are such classifiers.

A label is made of parts (a tag of UPOS, Case, Number...; a relation of type and subtype). Each
part is learned on its own, so rare labels profit from common ones, and the prediction is the seen
label whose parts score best. A feature's weights for all classes lie side by side, starting at
the feature's hash, so scoring adds whole rows.
"""

import numpy as np
from numba import njit

from treeleak.parsers.builtin.atoms import Atoms
from treeleak.parsers.builtin.perceptron import (
    NEXT_CHANCE,
    TOP_BYTE,
    Settings,
    hash_factors,
    template_table,
    train_averaged,
)

ROW_BLOCK = 16  # rows are padded to whole vector registers
EXTRA_BITS = 2  # features are counted by a finer hash than the one that places their weights
IGNORED = 0  # in place of the row of a feature that training shows less than twice

Places = dict[str, np.ndarray]  # name -> for each word, the index of another word or -1


class Classifier:
    """The features of a training set, and the labels to choose from.

    A template such as "head.pos form" joins the atom `pos` at the place `head` with the word's
    own `form`. `labels` gives each label's parts as name -> value; the first part is decided first.
    """

    def __init__(
        self,
        templates: str,
        labels: list[dict[str, str]],
        settings: Settings,
        atoms: Atoms,
        places: Places,
    ) -> None:
        columns, bounds = [], [0]
        for name in dict.fromkeys(name for label in labels for name in label):
            values, codes = np.unique([part.get(name, "") for part in labels], return_inverse=True)
            columns.append(bounds[-1] + codes)
            bounds.append(bounds[-1] + len(values))
        self.classes = np.stack(columns, axis=1)  # labels x parts
        self.bounds = np.array(bounds)  # part p owns the classes bounds[p] to bounds[p + 1]
        self.width = -(-bounds[-1] // ROW_BLOCK) * ROW_BLOCK
        self.names = ["none", *dict.fromkeys(templates.replace(",", " ").split())]
        self.templates = template_table(templates, self.names)
        self.bits = settings.table_bits(len(atoms["form"]))
        self.counts = np.zeros(1 << (self.bits + EXTRA_BITS), np.uint8)
        self.training_rows = self.rows(atoms, places, counting=True)

    def rows(self, atoms: Atoms, places: Places, counting: bool = False) -> np.ndarray:
        """Words x templates: where each feature's row of weights starts."""
        values = np.zeros((len(self.names), len(atoms["form"])), np.uint32)
        for index, name in enumerate(self.names[1:], start=1):
            place, _, atom = name.rpartition(".")
            own = atoms[atom]
            values[index] = np.append(own, np.uint32(0))[places[place]] if place else own
        factors, shift = hash_factors(self.templates.shape), 64 - self.bits - EXTRA_BITS
        return _hash(values, self.templates, factors, shift, self.counts, counting)

    def train(
        self, gold: np.ndarray, words: np.ndarray, settings: Settings, random: np.random.PCG64
    ) -> np.ndarray:
        """The weights learned from some training words, given the label of every one."""
        task = (self.training_rows, gold.astype(np.int64), self.classes, self.bounds, self.width)

        def learn(weights: np.ndarray, batch: np.ndarray, seed: np.uint64) -> None:
            _learn(weights, batch, *task, settings.margin, settings.dropout, seed)

        steps = settings.steps(len(words), len(gold))
        return train_averaged(learn, (1 << self.bits) + self.width, words, steps, random)

    def predict(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        order = np.argsort(self.classes[:, 0], kind="stable")
        classes = self.classes[order]
        firsts = np.searchsorted(classes[:, 0], np.arange(self.bounds[1] + 1))
        return order[_predict(weights, rows, classes, firsts, self.width)]


@njit(cache=True, nogil=True)
def _hash(
    values: np.ndarray,
    templates: np.ndarray,
    factors: np.ndarray,
    shift: int,
    counts: np.ndarray,
    counting: bool,
) -> np.ndarray:
    rows = np.empty((values.shape[1], len(templates)), np.uint32)
    for word in range(len(rows)):
        for t in range(len(templates)):
            key = np.uint64(0)
            for k in range(templates.shape[1]):
                key += np.uint64(values[templates[t, k], word] + 1) * factors[t, k]
            rows[word, t] = key >> np.uint64(shift)
    keys = rows.ravel()
    if counting:
        for fine in keys:
            counts[fine] += counts[fine] < 2
    for index, fine in enumerate(keys):
        keys[index] = fine >> EXTRA_BITS if counts[fine] == 2 else IGNORED
    return rows


@njit(cache=True, nogil=True, inline="always")
def _score(weights: np.ndarray, rows: np.ndarray, count: int, scores: np.ndarray) -> None:
    # Four rows a pass and unsigned indices let the compiler emit plain vector additions.
    width = np.uint64(len(scores))
    scores[:] = 0
    for f in range(0, count - 3, 4):
        a, b, c, d = rows[f], rows[f + 1], rows[f + 2], rows[f + 3]
        for k in range(width):
            scores[k] += weights[a + k] + weights[b + k] + weights[c + k] + weights[d + k]
    for f in range(count - count % 4, count):
        a = rows[f]
        for k in range(width):
            scores[k] += weights[a + k]


@njit(cache=True, nogil=True)
def _learn(
    weights: np.ndarray,
    batch: np.ndarray,
    rows: np.ndarray,
    gold: np.ndarray,
    classes: np.ndarray,
    bounds: np.ndarray,
    width: int,
    margin: int,
    dropout: int,
    chance: np.uint64,
) -> None:
    scores, kept = np.empty(width, np.int32), np.empty(rows.shape[1], np.uint32)
    for word in batch:
        count = 0
        for f in range(len(kept)):
            chance *= NEXT_CHANCE
            kept[count] = rows[word, f]
            count += (np.int64(chance >> TOP_BYTE) >= dropout) & (rows[word, f] != IGNORED)
        _score(weights, kept, count, scores)
        for part in range(len(bounds) - 1):
            best = right = np.uint64(classes[gold[word], part])
            scores[right] -= margin
            best_score = scores[right]
            for k in range(np.uint64(bounds[part]), np.uint64(bounds[part + 1])):
                if scores[k] > best_score:
                    best, best_score = np.uint64(k), scores[k]
            if best != right:
                for f in range(count):
                    weights[kept[f] + right] += 1
                    weights[kept[f] + best] -= 1


@njit(cache=True, nogil=True)
def _predict(
    weights: np.ndarray, rows: np.ndarray, classes: np.ndarray, firsts: np.ndarray, width: int
) -> np.ndarray:
    """Labels are sorted by first part: those from firsts[k] to firsts[k + 1] have class k."""
    scores, kept = np.empty(width, np.int32), np.empty(rows.shape[1], np.uint32)
    chosen = np.empty(len(rows), np.int64)
    for word in range(len(rows)):
        count = 0
        for f in range(len(kept)):
            kept[count] = rows[word, f]
            count += rows[word, f] != IGNORED
        _score(weights, kept, count, scores)
        first = 0
        for k in range(len(firsts) - 1):
            if scores[k] > scores[first]:
                first = k
        best = -(1 << 62)
        for label in range(firsts[first], firsts[first + 1]):
            total = 0
            for part in range(1, classes.shape[1]):
                total += scores[np.uint64(classes[label, part])]
            if total > best:
                best, chosen[word] = total, label
    return chosen
