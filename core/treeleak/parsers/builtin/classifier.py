"""Choose one of the seen labels for each word. The tagger and the labeller are such classifiers.

A label is made of parts (a tag of UPOS, Case, Number...; a relation of type and subtype). Each
part is learned on its own, so rare labels profit from common ones, and the prediction is the seen
label whose parts score best. A feature's weights for all parts lie side by side, starting at the
feature's hash, so scoring adds whole rows.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from treeleak.parsers.builtin.atoms import Atoms
from treeleak.parsers.builtin.perceptron import multipliers, train_averaged

ROW_BLOCK = 16  # rows are padded to whole vector registers


@dataclass(frozen=True)
class Schedule:
    epochs: int
    margin: int
    dropout: int  # of 256


def hash_features(
    templates: list[str], atoms: Atoms, places: dict[str, np.ndarray], bits: int
) -> np.ndarray:
    """Words x templates: where each feature's row starts.

    A template such as "head.pos form" joins the UPOS of the word at the place `head` with the
    word's own form. A place holds a word index for each word, -1 for none.
    """
    names = sorted({name for template in templates for name in template.split()})
    values = np.empty((len(names), len(atoms["form"])), np.uint32)
    for row, name in enumerate(names):
        place, _, atom = name.rpartition(".")
        values[row] = np.append(atoms[atom], np.uint32(0))[places[place]] if place else atoms[atom]
    uses = np.array([[name in template.split() for name in names] for template in templates])
    factors = multipliers(uses.size).reshape(uses.shape) * uses
    return _hash_rows(values, factors, 64 - bits).T.copy()


@njit(cache=True, nogil=True)
def _hash_rows(values: np.ndarray, factors: np.ndarray, shift: int) -> np.ndarray:
    words = values.shape[1]
    rows = np.empty((len(factors), words), np.uint32)
    keys = np.empty(words, np.uint64)
    for template in range(len(factors)):
        keys[:] = 0
        for atom in range(len(values)):
            factor = factors[template, atom]
            if factor:
                for word in range(words):
                    keys[word] += factor * (values[atom, word] + np.uint64(1))
        for word in range(words):
            rows[template, word] = keys[word] >> np.uint64(shift)
    return rows


class Classifier:
    """`labels` gives each label's parts as name -> value. The first part is decided first."""

    def __init__(self, labels: list[dict[str, str]], bits: int) -> None:
        names = dict.fromkeys(name for label in labels for name in label)
        columns, bounds = [], [0]
        for name in names:
            values, codes = np.unique([label.get(name, "") for label in labels], False, True)
            columns.append(bounds[-1] + codes)
            bounds.append(bounds[-1] + len(values))
        self.classes = np.stack(columns, axis=1)  # labels x parts
        self.bounds = np.array(bounds)  # part p owns classes bounds[p] to bounds[p + 1]
        self.width = -(-bounds[-1] // ROW_BLOCK) * ROW_BLOCK
        self.cells = (1 << bits) + self.width

    def train(
        self,
        rows: np.ndarray,
        gold: np.ndarray,
        words: np.ndarray,
        schedule: Schedule,
        random: np.random.PCG64,
    ) -> np.ndarray:
        """Weights learned from these words, given every word's features and gold label."""
        gold = gold.astype(np.int64)

        def learn(weights: np.ndarray, batch: np.ndarray, seed: int) -> None:
            label_set = (self.classes, self.bounds, self.width)
            _learn(weights, rows, gold, batch, *label_set, schedule.margin, schedule.dropout, seed)

        return train_averaged(learn, self.cells, words, schedule.epochs, random)

    def predict(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        order = np.argsort(self.classes[:, 0], kind="stable")
        classes = self.classes[order]
        firsts = np.searchsorted(classes[:, 0], np.arange(self.bounds[1] + 1))
        return order[_predict(weights, rows, classes, firsts, self.width)]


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
    rows: np.ndarray,
    gold: np.ndarray,
    batch: np.ndarray,
    classes: np.ndarray,
    bounds: np.ndarray,
    width: int,
    margin: int,
    dropout: int,
    seed: int,
) -> None:
    scores = np.empty(width, np.int32)
    kept = np.empty(rows.shape[1], np.uint32)
    for word in batch:
        count = 0
        for f in range(rows.shape[1]):
            seed = seed * 6364136223846793005 + 1442695040888963407  # Knuth's generator
            kept[count] = rows[word, f]
            count += (seed >> 56) & 255 >= dropout
        _score(weights, kept, count, scores)
        for part in range(len(bounds) - 1):
            right = np.uint64(classes[gold[word], part])
            rival, to_beat = right, scores[right] - margin
            scores[right] = to_beat
            for k in range(np.uint64(bounds[part]), np.uint64(bounds[part + 1])):
                if scores[k] > to_beat:
                    rival, to_beat = k, scores[k]
            if rival != right:
                for f in range(count):
                    weights[kept[f] + right] += 1
                    weights[kept[f] + rival] -= 1


@njit(cache=True, nogil=True)
def _predict(
    weights: np.ndarray, rows: np.ndarray, classes: np.ndarray, firsts: np.ndarray, width: int
) -> np.ndarray:
    scores = np.empty(width, np.int32)
    chosen = np.empty(len(rows), np.int64)
    for word in range(len(rows)):
        _score(weights, rows[word], rows.shape[1], scores)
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
