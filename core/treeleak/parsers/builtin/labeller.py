"""Name the relation of each arc of a finished tree, with the whole family in view."""

import numpy as np

from treeleak.parsers.builtin.atoms import Atoms, Distinct, neighbours
from treeleak.parsers.builtin.classifier import Classifier, Places
from treeleak.parsers.builtin.perceptron import Settings

SETTINGS = Settings(epochs=6, margin=60, dropout=40, cells_per_word=12)
DISTANCE_BINS = [-9, -4, -2, -1, 0, 2, 3, 5, 10]
TEMPLATES = """
    form, lemma, pos side, tag side, case side, xpos side, suffix2 pos, suffix3 side,
    head.form side, head.lemma side, head.tag side, head.xpos side, head.suffix2 side,
    pos head.pos side, case head.case side, tag head.pos side, pos head.tag side,
    xpos head.xpos side, form head.pos side, lemma head.pos side, head.lemma pos side,
    head.lemma case, lemma head.lemma, shape head.shape pos, pos head.pos distance,
    case head.pos agrees side, grandparent.pos head.pos pos side,
    marker.form pos head.pos, marker.form head.lemma, marker.form lemma,
    marker.pos case head.pos side, first.form pos, first.pos pos head.pos side, first.case pos,
    last.pos pos head.pos, last.form pos, children pos, children pos head.pos side,
    head.children pos side, eldest.form pos side, before.case case head.pos side,
    after.case case head.pos side, before.form pos, after.form pos,
    -1.pos pos +1.pos side, -1.form pos side, +1.form pos side,
    outside.form pos side, outside.pos pos head.pos side
"""


class Labeller:
    """Trained on creation. The root always gets the label that roots have most in training."""

    def __init__(
        self,
        atoms: Atoms,
        starts: np.ndarray,
        heads: np.ndarray,
        relations: Distinct,
        random: np.random.PCG64,
    ) -> None:
        attached = np.flatnonzero(heads)
        seen = np.unique(relations.indices[attached])
        names = [relations.strings[index] for index in seen] or ["dep"]
        root = np.bincount(relations.indices[heads == 0]).argmax()
        self.relations = [*names, relations.strings[root]]
        parts = [dict(zip(("type", "subtype"), name.split(":", 1), strict=False)) for name in names]
        self.classifier = Classifier(TEMPLATES, parts, SETTINGS, *_describe(atoms, starts, heads))
        gold = np.searchsorted(seen, relations.indices)
        self.weights = self.classifier.train(gold, attached, SETTINGS, random)

    def label(self, atoms: Atoms, starts: np.ndarray, heads: np.ndarray) -> Distinct:
        rows = self.classifier.rows(*_describe(atoms, starts, heads))
        chosen = self.classifier.predict(self.weights, rows)
        return Distinct(self.relations, np.where(heads, chosen, len(self.relations) - 1))


def _describe(atoms: Atoms, starts: np.ndarray, heads: np.ndarray) -> tuple[Atoms, Places]:
    words = np.arange(len(heads))
    head = np.where(heads, np.repeat(starts[:-1], np.diff(starts)) + heads - 1, -1)
    children = np.zeros(len(words) + 1, np.uint32)  # the last entry takes the roots
    np.bitwise_or.at(children, head, np.uint32(1) << (atoms["pos"] % 31))
    own, heads_own = atoms["agreement"].view(np.uint8), atoms["agreement"][head].view(np.uint8)
    arcs = {
        "side": head > words,
        "distance": np.digitize(head - words, DISTANCE_BINS),
        "children": children[:-1],
        "agrees": ((own > 0) * (1 + (own == heads_own))).reshape(-1, 4) @ 3 ** np.arange(4),
    }
    near = neighbours(starts, 1)
    return atoms | arcs, near | _relatives(head, atoms["is_marker"] > 0, near["-1"])


def _relatives(head: np.ndarray, is_marker: np.ndarray, previous: np.ndarray) -> Places:
    words = np.arange(len(head))

    def last_child(among: np.ndarray) -> np.ndarray:
        child = np.full(len(head) + 1, -1)
        np.maximum.at(child, head[among], words[among])
        return child[:-1]

    by_head = np.argsort(head, kind="stable")
    siblings = (head[by_head[:-1]] == head[by_head[1:]]) & (head[by_head[1:]] >= 0)
    elder, younger = by_head[:-1][siblings], by_head[1:][siblings]
    before, after = np.full((2, len(head)), -1)
    before[younger], after[elder] = elder, younger
    first = last_child(before < 0)
    leftwards = np.where((first >= 0) & (first < words), first, words)
    phrase_start = leftwards[leftwards[leftwards]]  # three levels down is nearly always enough
    return {
        "head": head,
        "grandparent": np.where(head >= 0, head[head], -1),
        "first": first,
        "last": last_child(words),
        "marker": last_child(is_marker),
        "eldest": np.where(head >= 0, first[head], -1),
        "before": before,
        "after": after,
        "outside": previous[phrase_start],
    }
