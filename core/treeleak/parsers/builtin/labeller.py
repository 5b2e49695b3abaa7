"""Name the relation of each arc of a finished tree."""

from collections import Counter

import numpy as np

from treeleak.parsers.builtin.atoms import Atoms, Distinct, neighbours
from treeleak.parsers.builtin.classifier import Classifier, Schedule, hash_features
from treeleak.parsers.builtin.perceptron import table_bits

SCHEDULE = Schedule(epochs=5, margin=30, dropout=40)
CELLS = 16
TEMPLATES = """
form, lemma, pos side, tag side, case side, xpos side, suffix2 pos, suffix3 side, shape head.shape pos,
head.form side, head.lemma side, head.tag side, head.xpos side, head.suffix2 side,
pos head.pos side, case head.case side, tag head.pos side, pos head.tag side, xpos head.xpos side,
form head.pos side, lemma head.pos side, head.lemma pos side, head.lemma case, lemma head.lemma,
pos head.pos distance, case head.pos agrees side,
marker.form pos head.pos, marker.form head.lemma, marker.form lemma, marker.pos case head.pos side,
first.form pos, first.pos pos head.pos side, first.case pos, last.pos pos head.pos, last.form pos,
children pos, children pos head.pos side, head.children pos side,
grand.pos head.pos pos side, head.first.form pos side,
before.case case head.pos side, after.case case head.pos side, before.form pos, after.form pos,
-1.pos pos +1.pos side, -1.form pos side, +1.form pos side, edge.form pos side, edge.pos pos head.pos side
""".replace("head.first.", "headfirst.").split(",")


class Labeller:
    """Trained on creation."""

    def __init__(
        self,
        atoms: Atoms,
        starts: np.ndarray,
        heads: np.ndarray,
        relations: Distinct,
        random: np.random.PCG64,
    ) -> None:
        attached = np.flatnonzero(heads > 0)
        seen, gold = np.unique(relations.indices[attached], return_inverse=True)
        root = Counter(relations.indices[heads == 0].tolist()).most_common(1)[0][0]
        names = [relations.strings[index] for index in seen] or ["dep"]
        self.relations = [*names, relations.strings[root]]
        self.bits = table_bits(CELLS * len(heads))
        parts = [dict(zip(("type", "subtype"), name.split(":", 1), strict=False)) for name in names]
        self.classifier = Classifier(parts, self.bits)
        rows = self._features(atoms, starts, heads)[attached]
        self.weights = self.classifier.train(rows, gold, np.arange(len(gold)), SCHEDULE, random)

    def label(self, atoms: Atoms, starts: np.ndarray, heads: np.ndarray) -> Distinct:
        chosen = self.classifier.predict(self.weights, self._features(atoms, starts, heads))
        return Distinct(self.relations, np.where(heads > 0, chosen, len(self.relations) - 1))

    def _features(self, atoms: Atoms, starts: np.ndarray, heads: np.ndarray) -> np.ndarray:
        words = np.arange(len(heads))
        head = np.where(heads > 0, np.repeat(starts[:-1], np.diff(starts)) + heads - 1, -1)
        places = relatives(head, atoms["is_marker"] > 0)
        places |= {"-1": neighbours(starts, -1), "+1": neighbours(starts, 1)}
        children = np.zeros(len(words) + 1, np.uint32)
        np.bitwise_or.at(children, head, np.uint32(1) << (atoms["pos"] % 31))
        own, other = atoms["agreement"], atoms["agreement"][head]
        agrees = (own.view(np.uint8) > 0) * (1 + (own.view(np.uint8) == other.view(np.uint8)))
        arcs = {
            "side": head > words,
            "distance": np.digitize(head - words, [-9, -4, -2, -1, 0, 2, 3, 5, 10]),
            "children": children[:-1],
            "agrees": agrees.astype(np.uint8).view(np.uint32),
        }
        return hash_features(TEMPLATES, atoms | arcs, places, self.bits)


def relatives(head: np.ndarray, is_marker: np.ndarray) -> dict[str, np.ndarray]:
    """For each word, the index of each of its relatives, or -1."""
    words = np.arange(len(head))

    def of(relative: np.ndarray, word: np.ndarray) -> np.ndarray:
        return np.where(word >= 0, relative[word], -1)

    def last_child(among: np.ndarray) -> np.ndarray:
        child = np.full(len(head) + 1, -1)
        np.maximum.at(child, head[among], words[among])
        return child[:-1]

    family = np.argsort(head, kind="stable")
    siblings = (head[family[:-1]] == head[family[1:]]) & (head[family[1:]] >= 0)
    elder, younger = family[:-1][siblings], family[1:][siblings]
    before, after = np.full((2, len(head)), -1)
    before[younger], after[elder] = elder, younger
    first = last_child(before < 0)
    edge = np.where((first >= 0) & (first < words), first, words)
    edge = edge[edge][edge]
    return {
        "head": head,
        "grand": of(head, head),
        "first": first,
        "last": last_child(words),
        "marker": last_child(is_marker),
        "headfirst": of(first, head),
        "before": before,
        "after": after,
        "edge": edge - 1,
    }
