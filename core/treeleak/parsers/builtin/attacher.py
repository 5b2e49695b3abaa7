"""Find each word's head."""

import numpy as np

from treeleak.parsers.builtin import transitions
from treeleak.parsers.builtin.atoms import Atoms
from treeleak.parsers.builtin.perceptron import multipliers, table_bits, train_averaged
from treeleak.parsers.builtin.transitions import COLUMNS, FACTS, PLACES, WORD_ATOMS

EPOCHS=10
MARGIN=60
DROPOUT=40
EXPLORE=230
CELLS=32
TEMPLATES = """
s0.form, s0.lemma, s0.tag, s0.case, s0.xpos, s0.suffix2 s0.pos, s0.suffix3,
b0.form, b0.lemma, b0.tag, b0.case, b0.xpos, b0.suffix2 b0.pos, b0.suffix3,
s1.form, s1.lemma, s1.tag, s1.case, s1.xpos, b1.form, b1.case, b1.xpos, b2.form,
s0.pos b0.pos, s0.case b0.case, s0.tag b0.tag, s0.xpos b0.xpos, s0.form b0.pos, s0.pos b0.form, s0.lemma b0.lemma,
s0.lemma b0.case, s0.case b0.lemma, s0.tag b0.pos, s0.pos b0.tag, s0.suffix2 b0.suffix2, s0.suffix2 b0.pos,
s1.pos s0.pos, s1.case s0.case, s1.tag s0.tag, s1.xpos s0.xpos, s1.form s0.pos, s1.pos s0.form, s1.lemma s0.lemma,
s1.lemma s0.case, s1.case s0.lemma, s1.suffix2 s0.suffix2,
s1.pos s0.pos b0.pos, s1.case s0.case b0.case, s1.xpos s0.xpos b0.xpos, s1.pos s0.pos b0.form, s1.pos s0.form b0.pos,
s0.pos b0.pos b1.pos, s0.case b0.case b1.case, s0.xpos b0.xpos b1.xpos, s0.pos b0.form b1.pos, s0.pos b0.pos b1.form,
b0.pos b1.pos b2.pos, s0.pos b0.pos b1.pos b2.pos, b0.pos b1.pos b2.pos b3.pos, s1.pos s0.pos b0.pos b1.pos,
s2.pos s1.pos s0.pos, s2.pos s1.pos s0.pos b0.pos,
s0.pos s0l.pos b0.pos, s0.pos s0r.pos b0.pos, s0.pos b0.pos b0l.pos, s1.pos s0.pos s0l.pos, s1.pos s1r.pos s0.pos, s1.pos s1l.pos s0.pos, s1.pos s0.pos s0r.pos,
s0l.form s0.pos, s0r.form s0.pos, b0l.form b0.pos, s1l.form s1.pos, b0l.form s0.pos b0.pos, s0l.form s1.pos s0.pos,
s0.pos s0l.pos s0l2.pos, s0.pos s0r.pos s0r2.pos, b0.pos b0l.pos b0l2.pos, s0.case b0.pos b0l.case, s1.pos s1r.case s0.case,
s0m.form s0.pos b0.pos, s0m.form s1.lemma, s0m.form b0.lemma, s0m.form s1.pos s0.pos, b0m.form s0.lemma, b0m.form s0.pos b0.pos, s0m.form b0m.form, s0m.form s1m.form,
d0 s0.pos b0.pos, d0 s0.form, d0 b0.form, d1 s1.pos s0.pos, d1 s0.form, d0 d1,
s0lc s0.pos, s0rc s0.pos, b0lc b0.pos, s1lc s1.pos, s1rc s1.pos, s0lc s0.pos b0.pos, b0lc s0.pos b0.pos, s0lc s1.pos s0.pos,
agree0 s0.pos b0.pos, agree1 s1.pos s0.pos, between0 s0.pos b0.pos, between1 s1.pos s0.pos,
s0v s0.pos, b0v b0.pos, depth s0.pos b0.pos, ahead s0.case b0.pos, verb.case s0.case b0.pos, swapped, swapped s0.pos b0.pos,
s0-.pos s0.pos b0.pos, s0.pos s0+.pos b0-.pos b0.pos, b0-.form s0.pos b0.pos, s1.pos s1+.pos s0-.pos s0.pos
""".split(",")

SLOTS = [f"{place}.{atom}" for place in PLACES for atom in WORD_ATOMS] + FACTS
FACTORS = multipliers(len(SLOTS))

def compile_templates():
    index = {name: slot for slot, name in enumerate(SLOTS)}
    return np.array([[index[name] for name in [*t.split(), "none", "none", "none"][:4]] for t in TEMPLATES], np.uint32)

class Attacher:
    def __init__(self, atoms, starts, heads, random):
        self.bits = table_bits(CELLS * len(heads))
        self.templates = compile_templates()
        views = [np.stack([a[name] for name in COLUMNS], axis=1) for a in atoms]
        words = np.concatenate(views)
        k = len(views)
        sentences = len(starts) - 1
        starts = np.concatenate([[0], np.cumsum(np.tile(np.diff(starts), k))])
        heads = np.tile(heads.astype(np.int32), k)
        order = transitions.projective_order(heads, starts)

        def learn(weights, batch, seed):
            transitions.run(weights, words, starts, batch, self.templates, FACTORS, self.bits, heads, order, True, MARGIN, DROPOUT, EXPLORE, seed)

        self.weights = train_averaged(learn, (1 << self.bits) + 4, np.arange(sentences * k), EPOCHS // k, random)

    def attach(self, atoms, starts):
        words = np.stack([atoms[name] for name in COLUMNS], axis=1)
        heads = np.zeros(len(words), np.int32)
        transitions.run(self.weights, words, starts, np.arange(len(starts) - 1), self.templates, FACTORS, self.bits, heads, heads, False, 0, 0, 0, 0)
        return heads
